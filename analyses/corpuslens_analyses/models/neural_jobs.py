"""The jobs that run a neural network.

Each imports torch only when it runs. So a process that hands them to others, or finds their values
in the cache, does not pay for that import.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.models.recipe import Classifier, Recipe

if TYPE_CHECKING:
    from corpuslens_analyses.models.heads import Head


def fine_tune(
    source: Pretrained,
    recipe: Recipe,
    texts: Sequence[str],
    labels: NDArray[np.bool_],
    seed: int,
    device: str,
    dataset: tuple[str, str],
) -> Classifier:
    from corpuslens_analyses.models import training

    return training.fine_tune(source, recipe, texts, labels, seed, device, dataset)


def scored(
    source: Pretrained, classifier: Classifier, texts: Sequence[str], device: str
) -> NDArray[np.float64]:
    from corpuslens_analyses.models import training

    return training.scored(source, classifier, texts, device)


def classified(
    source: Pretrained, head: "Head", texts: Sequence[str], device: str
) -> NDArray[np.float64]:
    from corpuslens_analyses.models import sequence_classifier

    return sequence_classifier.classified(source, head, texts, device)


def encode(source: Pretrained, texts: Sequence[str], device: str) -> NDArray[np.float32]:
    from corpuslens_analyses.models import embedding

    return embedding.of_texts(source, texts, device)


def embed_words(source: Pretrained, words: Sequence[str], device: str) -> NDArray[np.float32]:
    from corpuslens_analyses.models import embedding

    return embedding.of_words(source, words, device)
