"""The description of one analysis: what it needs, measures and reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.result import Evidence, Result, WithEvidence
from corpuslens_analyses.section import Section
from corpuslens_analyses.view import Metric, View
from corpuslens_analyses.workbench import Workbench

__all__ = ["Analysis", "Evidence", "Result", "WithEvidence"]

Perspective = Literal["meta", "semantic", "annotation", "classification"]
Input = Literal["peers", "encoder", "encoder_later", "vectors", "suite", "user_models"]
Need: TypeAlias = Callable[[Dataset, Workbench], str | None]
R = TypeVar("R", bound=Result)


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis(Generic[R]):
    """`measure` computes one dataset's result and draws nothing. `present` computes nothing.

    `present` gets the results of all datasets that are compared, by slug. It is called once for
    each of them as `view.focus`, for the datasheets, and once with no focus, for the comparison.
    """

    id: str
    title: str
    question: str
    perspective: Perspective
    method: str
    measure: Callable[[Dataset, Workbench], R | WithEvidence[R]]
    present: Callable[[Mapping[str, R], View], Section]
    citations: Sequence[str] = ()
    metrics: Sequence[Metric] = ()
    # Quick checks without models, each giving None or what is lacking and how to supply it.
    needs: Sequence[Need] = ()
    # Inputs to fetch before the first long step, so that a missing one stops the build at once.
    # "encoder_later" is for an analysis that needs the encoder only for some datasets.
    uses: Sequence[Input] = ()
    compares: Literal["language", "collection"] = "language"
    # By kind of evidence: the sentence that tells the dataset's owner why a row is flagged.
    flags: Mapping[str, str] = field(default_factory=dict)
    # The kinds among those that `fix` repairs on its own, so that they need no decision.
    repaired_by_fix: Sequence[str] = ()
    # From the results of the whole collection, the keys that it adds to comparison.json.
    export: Callable[[Mapping[str, R], View], Mapping[str, Any]] | None = None

    def lacks(self, dataset: Dataset, bench: Workbench) -> str | None:
        return next(filter(None, (need(dataset, bench) for need in self.needs)), None)

    def measured(self, dataset: Dataset, bench: Workbench) -> WithEvidence[R]:
        """The outcome of `measure`, with empty evidence if it gives none."""
        outcome = self.measure(dataset, bench)
        if isinstance(outcome, WithEvidence):
            return outcome
        return WithEvidence(outcome, Evidence.of())
