"""The order in which the analyses measure the datasets."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.tasks import Tasks

T = TypeVar("T")


class Turn(NamedTuple):
    analysis: Analysis[Any]
    dataset: Dataset


def needs_a_model(analysis: Analysis[Any]) -> bool:
    return not {"encoder", "encoder_later", "vectors"}.isdisjoint(analysis.uses)


def take_turns(
    turns: Sequence[Turn],
    measure: Callable[[Turn], T],
    done: Callable[[Turn, T, float], None],
    has_room: Callable[[], bool],
) -> None:
    """The workers are kept supplied, and this process meanwhile measures what needs no model."""
    quick = deque(turn for turn in turns if not needs_a_model(turn.analysis))
    slow = deque(_in_order([turn for turn in turns if needs_a_model(turn.analysis)]))
    with Tasks() as tasks:
        while quick or slow or tasks:
            if slow and (has_room() or not (quick or tasks)):
                turn = slow.popleft()
            elif quick:
                turn = quick.popleft()
            else:
                turn = None
                tasks.wait()
            if turn:
                tasks.start(partial(measure, turn), partial(done, turn))
            tasks.resume()


def _in_order(turns: Sequence[Turn]) -> list[Turn]:
    """One language after another, so that memory holds the inputs of few at a time.

    In each, classification comes first, because training is the longest job.
    """
    languages = list(dict.fromkeys(turn.dataset.language for turn in turns))

    def place(turn: Turn) -> tuple[int, bool]:
        return languages.index(turn.dataset.language), turn.analysis.perspective != "classification"

    return sorted(turns, key=place)
