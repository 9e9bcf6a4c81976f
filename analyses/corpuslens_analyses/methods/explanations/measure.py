"""What `explanations` measures."""

import numpy as np

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.explanations import survey
from corpuslens_analyses.methods.explanations.cases import Case, probe_cases, quoted_cases
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.attribution import Masking
from corpuslens_analyses.models.of_model import OfModel, only_if_any, require_new_texts
from corpuslens_analyses.models.predictors import Predictor, log_odds
from corpuslens_analyses.models.splits import Rows, split
from corpuslens_analyses.result import Result
from corpuslens_analyses.text.terms import MIN_DOCUMENTS, terms
from corpuslens_analyses.workbench import Workbench, shared

_FEWEST_SURVEYED = 400  # Training texts fill up a smaller test set.
_TOP_WORDS = 8


class Explained(Result):
    source: str | None  # The slug of the text's dataset; None for a probe sentence.
    abusive: bool | None
    words: list[str]
    separator: str
    base: float  # Log-odds. With the weights it adds up to the classifier's output.
    weights: list[float]
    probability: float


class OfOne(Result):
    """The explanations of one model."""

    texts: list[Explained]  # Those that may be shown.
    explained: int  # The number of the dataset's own texts that are behind the two lists.
    towards_abusive: dict[str, float]  # Weights, summed over those texts.
    towards_neutral: dict[str, float]


class ModelExplanations(OfModel[OfOne]):
    pass


class Explanations(OfOne):
    user_models: list[ModelExplanations] = only_if_any()


def measure(dataset: Dataset, bench: Workbench) -> Explanations:
    def of_model(model: Predictor, rows: Rows) -> OfOne:
        require_new_texts(model)
        return _of_one(bench, dataset, model)

    own = _of_one(bench, dataset, classifiers.predictor_of(bench, dataset))
    return Explanations(**dict(own), user_models=ModelExplanations.each(bench, dataset, of_model))


def _of_one(bench: Workbench, dataset: Dataset, predictor: Predictor) -> OfOne:
    sides, spellings = split(bench, dataset), listable(bench, dataset)
    filling = sides.train[: max(0, _FEWEST_SURVEYED - len(sides.test))]
    texts = classifiers.texts_at(bench, dataset, np.concatenate([sides.test, filling]))
    pushes = survey.pushes(bench, predictor, texts, dataset.language, spellings)
    ranked = [(spellings[word], pushes[word]) for word in sorted(pushes, key=pushes.__getitem__)]
    return OfOne(
        texts=_explained(bench, predictor, dataset.language),
        explained=len(texts),
        towards_abusive={word: push for word, push in ranked[::-1][:_TOP_WORDS] if push > 0},
        towards_neutral={word: push for word, push in ranked[:_TOP_WORDS] if push < 0},
    )


def listable(bench: Workbench, dataset: Dataset) -> dict[str, str]:
    """The spelling of each word that is common enough to be published."""
    counted = terms(bench, dataset)
    common = np.flatnonzero(counted.document_counts >= MIN_DOCUMENTS)
    return {counted.words[i]: counted.spellings[i] for i in common}


@shared
def _maskings(bench: Workbench, language: str) -> list[tuple[Case, Masking]]:
    """All models of a language explain the same texts."""
    cases = [*probe_cases(bench, language), *quoted_cases(bench, language)]
    return [(case, Masking(case.words, case.separator)) for case in cases]


def _explained(bench: Workbench, model: Predictor, language: str) -> list[Explained]:
    from scipy.special import expit

    maskings = _maskings(bench, language)
    (scores,) = log_odds(bench, [(model, [text for _, one in maskings for text in one.texts])])
    explained = []
    for case, masking in maskings:
        own, scores = np.split(scores, [len(masking.texts)])
        base, weights = masking.attribution(own)
        probability = expit(base + weights.sum())
        explained.append(
            Explained(
                **case._asdict(), base=base, weights=weights.tolist(), probability=probability
            )
        )
    return explained
