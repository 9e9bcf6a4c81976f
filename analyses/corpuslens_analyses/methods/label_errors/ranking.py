"""The order in which labels should be reviewed. A second, slower model helps to set it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.label_errors import kernels, votes
from corpuslens_analyses.methods.label_errors.word_model import WordModel
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.sentences import Vectors, layer_vectors
from corpuslens_analyses.text import cleaning
from corpuslens_analyses.workbench import Workbench

SAMPLE = 4000  # The kernel model learns from this many texts. Its cost grows with its cube.
LEADING = 1000  # It also reads this many of the word model's suspects from outside the sample.
ENCODED_FROM = 500  # For fewer texts than this, the encoder is not loaded.
_RIDGE = 8
_STEP = "ranking labels"
_VOTE_ODDS = 3  # A vote counts as if annotators were right three times in four.


class Ranking(NamedTuple):
    """The listed texts, with the most doubtful label first."""

    places: NDArray[np.intp]  # In the word model's `rows`.
    doubts: NDArray[np.float64]  # The estimated probability of another class than the label.
    suggested: NDArray[np.intp]
    encoder: str | None


def ranking(bench: Workbench, dataset: Dataset, words: WordModel) -> Ranking:
    """The texts alone decide what is listed. The votes then help to put the list in order."""
    is_encoded = len(words.rows) >= ENCODED_FROM
    chances = _chances(bench, dataset, words, is_encoded=is_encoded)
    is_label = np.eye(len(words.classes), dtype=bool)[words.labels]
    suggested = np.where(is_label, 0, chances).argmax(axis=1)
    disputed = np.union1d(np.flatnonzero(chances.argmax(axis=1) != words.labels), words.suspects)
    disputed = disputed[~_has_label(dataset, words, suggested)[disputed]]
    doubts = _doubts(chances[disputed], words.labels[disputed])
    listed = disputed[np.argsort(-doubts, kind="stable")[: len(words.suspects)]]
    tally = votes.tally(dataset, words.rows[listed], words.classes)
    vote_weights = float(_VOTE_ODDS) ** (tally - tally.max(axis=1, keepdims=True))
    doubts = _doubts(chances[listed] * vote_weights, words.labels[listed])
    order = np.argsort(-doubts, kind="stable")
    encoder = str(hub.encoder(bench, dataset.language)) if is_encoded else None
    return Ranking(listed[order], doubts[order], suggested[listed[order]], encoder)


def _doubts(weights: NDArray[np.float64], labels: NDArray[np.intp]) -> NDArray[np.float64]:
    return np.asarray(1 - weights[np.arange(len(labels)), labels] / weights.sum(axis=1))


def _has_label(dataset: Dataset, words: WordModel, classes: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each text already has this class, as its only label or as one of several."""
    if dataset.labels is None:
        return np.asarray(classes == words.labels)
    asked = pd.MultiIndex.from_arrays([words.rows, np.array(words.classes)[classes]])
    return asked.isin(pd.MultiIndex.from_frame(dataset.labels[["row", "label"]]))


def _chances(
    bench: Workbench, dataset: Dataset, words: WordModel, *, is_encoded: bool
) -> NDArray[np.float64]:
    """Each text's probability of each class, from the one or two models that have read it."""
    sample = np.arange(min(len(words.rows), SAMPLE))
    # A text whose copy has another label is not learned from, or each would accuse the other.
    contested = pd.Index(words.groups).duplicated(keep=False)
    training = sample[~contested[sample]]
    word_scores = np.log(words.chances)
    by_words = word_scores, words.labels[sample], len(words.classes)
    (chances,) = bench.run(_weighed, [by_words], _STEP)
    if len(np.unique(words.labels[training])) < len(words.classes):
        return chances
    leading = words.suspects[words.suspects >= SAMPLE][:LEADING]
    read = np.concatenate([training, sample[contested[sample]], leading])
    rows = words.rows[read]
    texts = cleaning.normalised(bench, dataset).iloc[rows].tolist()
    layers = layer_vectors(bench, dataset, rows) if is_encoded else None
    by_both = word_scores[read], texts, layers, words.labels[training]
    chances = chances.copy()
    (chances[read],) = bench.run(_with_kernel_model, [by_both], _STEP)
    return chances


def _with_kernel_model(
    word_scores: NDArray[np.float64],
    texts: list[str],
    layers: Vectors | None,
    labels: NDArray[np.intp],
) -> NDArray[np.float64]:
    """Probabilities from both models. The first texts, which have `labels`, are learned from."""
    classes = word_scores.shape[1]
    kernel = kernels.of_spelling(texts, len(labels))
    if layers is not None:
        kernel += kernels.of_meaning(layers, len(labels))
    targets = np.eye(classes, dtype=np.float32)[labels]
    scores = np.hstack([word_scores, kernels.held_out_scores(kernel, targets, _RIDGE)])
    return _weighed(scores, labels, classes)


def _weighed(
    scores: NDArray[np.float64], labels: NDArray[np.intp], classes: int
) -> NDArray[np.float64]:
    """Probabilities from models' scores. The first rows, which have `labels`, set the weights."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaled = StandardScaler().fit(scores[: len(labels)]).transform(scores)
    model = LogisticRegression(solver="newton-cg").fit(scaled[: len(labels)], labels)
    chances = np.full((len(scores), classes), np.finfo(float).eps)
    chances[:, model.classes_] += model.predict_proba(scaled)
    return chances
