"""One interface from cleaned texts to scores, whatever kind of model gives them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.models import hub
from corpuslens_analyses.models.neural_jobs import scored
from corpuslens_analyses.models.recipe import Classifier
from corpuslens_analyses.workbench import Workbench

Scores: TypeAlias = NDArray[np.float64]


class Call(NamedTuple):
    """A job that gives the log-odds of abuse for each text, and its arguments."""

    job: Callable[..., Scores]
    arguments: tuple[Any, ...]


class Predictor(Protocol):
    def call(self, bench: Workbench, texts: Sequence[str]) -> Call | Scores:
        """A Call only describes the work, so that a build can cache it or send it to a cluster.

        Work that must be neither cached nor sent is done at once, and gives the log-odds.
        """


@dataclass(frozen=True)
class FineTuned:
    classifier: Classifier

    def call(self, bench: Workbench, texts: Sequence[str]) -> Call:
        encoder = hub.encoder(bench, self.classifier.language)
        return Call(scored, (encoder, self.classifier, list(texts), bench.device))


def log_odds(bench: Workbench, pairs: Sequence[tuple[Predictor, Sequence[str]]]) -> list[Scores]:
    """Each predictor's log-odds of abuse for its texts. Above zero means abusive."""
    answers = [predictor.call(bench, texts) for predictor, texts in pairs]
    calls = [answer for answer in answers if isinstance(answer, Call)]
    by_job = {
        job: iter(bench.run(job, [one.arguments for one in calls if one.job is job], "predicting"))
        for job in dict.fromkeys(call.job for call in calls)
    }
    return [next(by_job[one.job]) if isinstance(one, Call) else one for one in answers]


def probabilities(bench: Workbench, predictor: Predictor, texts: Sequence[str]) -> Scores:
    from scipy.special import expit

    (scores,) = log_odds(bench, [(predictor, texts)])
    return np.asarray(expit(scores))
