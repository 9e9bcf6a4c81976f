"""Checks the probe's choice with the fine-tuned classifier, at a cost that has a fixed bound."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.methods.mixes.examples import joined
from corpuslens_analyses.methods.mixes.results import FineTuning
from corpuslens_analyses.methods.mixes.scoring import Resamples, figure
from corpuslens_analyses.methods.mixes.trials import OWN_ALONE, Choice, Round, Trials
from corpuslens_analyses.models import folds, hub
from corpuslens_analyses.models.predictors import Scores
from corpuslens_analyses.models.recipe import Recipe, recipe_of

_FOLDS = 3  # Fewer than the probe has, because each costs two fine-tunings.
_ENOUGH_TESTS = 1000


def fine_tuned(trials: Trials, choice: Choice) -> FineTuning:
    rounds = _rounds(trials)
    labels = trials.own.labels[np.concatenate([one.test for one in rounds])]
    resamples = Resamples(labels, np.random.default_rng(trials.bench.settings.seed))
    chosen, own = (resamples.f1(_scores(trials, one, rounds)) for one in (choice, OWN_ALONE))
    return FineTuning(
        datasets=trials.slugs(choice),
        tested_on=len(labels),
        f1=figure(chosen),
        own_f1=figure(own),
        gain=figure(chosen - own),
    )


def _rounds(trials: Trials) -> list[Round]:
    """The first rounds of a cross-validation, until they have tested enough texts."""
    labels = trials.own.labels
    fold_of_row = np.empty(len(labels), dtype=np.intp)
    # The rows are in random order, so dealing out each side in turn gives even folds.
    fold_of_row[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % _FOLDS
    rounds: list[Round] = []
    for train, test in folds.rounds(fold_of_row, trials.groups):
        if sum(len(one.test) for one in rounds) < _ENOUGH_TESTS:
            rounds.append(Round(train, test))
    return rounds


def _scores(trials: Trials, choice: Choice, rounds: Sequence[Round]) -> Scores:
    borrowed, own = trials.borrowed(choice), trials.own
    if choice.with_own:
        trainings = [joined([borrowed, own.at(one.train)]) for one in rounds]
        tests = [one.test for one in rounds]
    else:
        trainings, tests = [borrowed], [np.concatenate([one.test for one in rounds])]
    bench, language = trials.bench, trials.subject.language
    model = hub.encoder(bench, language), recipe_of(bench.settings, language)
    calls = [
        (*model, one.texts, one.labels, own.at(test).texts, bench.settings.seed, bench.device)
        for one, test in zip(trainings, tests, strict=True)
    ]
    return np.concatenate(bench.run(fine_tuned_scores, calls, "fine-tuning on mixes"))


def fine_tuned_scores(
    encoder: hub.Pretrained,
    recipe: Recipe,
    texts: Sequence[str],
    labels: NDArray[np.bool_],
    test_texts: Sequence[str],
    seed: int,
    device: str,
) -> Scores:
    """Only the log-odds are kept, because the classifier belongs to no dataset."""
    from corpuslens_analyses.models import training

    classifier = training.fine_tune(encoder, recipe, texts, labels, seed, device, ("", ""))
    return training.scored(encoder, classifier, test_texts, device)
