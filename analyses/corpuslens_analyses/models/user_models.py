"""The models that a user supplies: a classifier, a Python function or a column of predictions."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.model_choice import Choice, ModelKind, ScoreFunction
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.heads import Head, head_of
from corpuslens_analyses.models.neural_jobs import classified
from corpuslens_analyses.models.predictors import Call, Scores
from corpuslens_analyses.workbench import UserModel, Workbench

_EDGE = 1e-15  # A probability of 0 or 1 is moved by this much, so that its log-odds are finite.
_TEXTS_AT_ONCE = 256


def as_log_odds(probabilities: ArrayLike) -> Scores:
    inside = np.clip(np.asarray(probabilities, dtype=np.float64), _EDGE, 1 - _EDGE)
    return np.asarray(np.log(inside / (1 - inside)))


@dataclass(frozen=True)
class SequenceClassifier:
    name: str
    source: hub.Pretrained
    head: Head
    kind: ClassVar[ModelKind] = "classifier"

    @property
    def description(self) -> str:
        return f"the classifier {self.source}, and its score is {self.head.meaning}"

    @property
    def fingerprint(self) -> str:
        return repr((self.name, self.source.name, self.source.fingerprint, self.head))

    def call(self, bench: Workbench, texts: Sequence[str]) -> Call:
        return Call(classified, (self.source, self.head, list(texts), bench.device))


@dataclass(frozen=True, eq=False)
class Function:
    """Nothing shows whether a function has changed, so each build takes it for a new one."""

    name: str
    function: ScoreFunction
    fingerprint: str = field(default_factory=lambda: uuid.uuid4().hex)
    _known: dict[str, float] = field(default_factory=dict)  # A call may cost money.
    kind: ClassVar[ModelKind] = "function"
    description: ClassVar[str] = "a Python function"

    def call(self, bench: Workbench, texts: Sequence[str]) -> Scores:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            batch = new[start : start + _TEXTS_AT_ONCE]
            scores = self._checked(self.function(list(batch)), len(batch))
            self._known.update(zip(batch, scores.tolist(), strict=True))
        return as_log_odds([self._known[text] for text in texts])

    def _checked(self, returned: Any, texts: int) -> Scores:
        try:
            scores = np.asarray(returned, dtype=np.float64)
        except (TypeError, ValueError):
            fault = "something that is not a list of numbers"
        else:
            if scores.shape not in ((texts,), (texts, 1)):
                fault = f"the shape {scores.shape} for {texts} texts"
            elif len(outside := scores[~((scores >= 0) & (scores <= 1))]):
                fault = f"the score {outside[0]:g}"
            else:
                return scores.ravel()
        raise UserError(
            f"model: the function '{self.name}' returned {fault}. It must take a list of texts, "
            "and return one probability of abuse from 0 to 1 for each."
        )


@dataclass(frozen=True, eq=False)
class Predictions:
    """A dataset's column of predictions. It can score only the texts that it has."""

    by_text: "pd.Series[float]"
    name: ClassVar[str] = "Supplied predictions"
    kind: ClassVar[ModelKind] = "predictions"
    description: ClassVar[str] = "a column of the dataset"

    def call(self, bench: Workbench, texts: Sequence[str]) -> Scores:
        return as_log_odds(self.by_text.loc[list(texts)])


def find(choices: Sequence[Choice]) -> list[UserModel]:
    """Fetches and checks the models. Those that share a name are numbered."""
    models = [_found(choice) for choice in choices]
    names = Counter(model.name for model in models)
    return [
        replace(model, name=f"{model.name} {number}") if names[model.name] > 1 else model
        for number, model in enumerate(models, 1)
    ]


def _found(choice: Choice) -> SequenceClassifier | Function:
    source = choice.source
    if not isinstance(source, str):
        own = getattr(source, "__name__", type(source).__name__)
        return Function(choice.name or own.replace("<lambda>", "function"), source)
    is_path = Path(source).is_absolute() or source.startswith(".") or Path(source).exists()
    if is_path and not Path(source).is_dir():
        raise UserError(f"--model: {source} is not a folder. Give a model's folder or its hub id.")
    found = hub.classifier(source)
    path = found.path()
    head = head_of(path if path.is_dir() else path.parent, source, choice.outputs)
    return SequenceClassifier(choice.name or found.name.rpartition("/")[2], found, head)
