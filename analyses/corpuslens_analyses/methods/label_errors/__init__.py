"""Which labels the votes contradict, and which others a person should look at first."""

from corpuslens_analyses import needs
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.label_errors import measure, present
from corpuslens_analyses.workbench import Workbench


def _texts_or_votes(dataset: Dataset, bench: Workbench) -> str | None:
    return needs.text(dataset, bench) if dataset.votes is None else None


ANALYSIS = Analysis(
    id="label-errors",
    title="Labels to review",
    question="Which labels do the votes or the other texts contradict?",
    perspective="annotation",
    method="Where a text has several votes, its final label is compared with their majority. "
    "Each text is also scored by models that have seen neither it nor a copy of it. Confident "
    "learning on a word model gives the disputed share and the length of the list for review. "
    "A model of spelling and meaning chooses the texts, and any votes help to order them.",
    citations=[
        "Northcutt, Jiang and Chuang (2021). Confident learning: estimating uncertainty in dataset "
        "labels. Journal of Artificial Intelligence Research 70, 1373–1411."
    ],
    metrics=[present.OUTVOTED_SHARE, present.SUSPECT_SHARE],
    needs=[_texts_or_votes],
    uses=["encoder_later"],  # A small file is audited without downloading it.
    measure=measure.measure,
    present=present.present,
    flags={
        measure.OUTVOTED: "Most of the votes contradict the label.",
        measure.SUSPECT: "The text suggests another label.",
    },
)
