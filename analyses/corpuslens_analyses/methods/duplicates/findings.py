"""The metrics of `duplicates`, and what is said about each of them."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from corpuslens_analyses.layouts import counted, percent
from corpuslens_analyses.methods.duplicates.measure import Duplicates, Repeats
from corpuslens_analyses.methods.duplicates.overlap import LONG_TEXT
from corpuslens_analyses.ranking import past_threshold, worst_first
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.view import Metric, Ranked, View

DUPLICATE_SHARE = Metric(
    "duplicate_share",
    "Duplicates",
    ".1%",
    "The share of texts that repeat an earlier one, apart from case and punctuation.",
    worse="high",
    warning=0.05,
    serious=0.2,
    cause="copies",
    ranked=Ranked("duplicates", is_plural=True, size_up_to=inf),
)
CONFLICT_SHARE = Metric(
    "conflict_share",
    "Conflicting labels",
    ".1%",
    "The share of rows whose text or id occurs again with another label.",
    worse="high",
    warning=0.01,
    serious=0.05,
    headline=False,
    cause="copies",
    ranked=Ranked("conflicting labels", is_plural=True, size_up_to=inf),
)
LEAK_SHARE = Metric(
    "leak_share",
    "Leaked between splits",
    ".1%",
    "The largest share of a split with a duplicate in the largest split. The verdict leaves out "
    "short texts, and near duplicates with the opposite label.",
    worse="high",
    warning=0.01,
    serious=0.1,
    headline=False,
    cause="copies",
    ranked=Ranked("leaks between splits", is_plural=True, size_up_to=inf),
)
OVERLAP_SHARE = Metric(
    "overlap_share",
    "Shared texts",
    ".1%",
    "The largest share of the texts that one other dataset has too. Short texts can agree by "
    "chance, so the verdict leaves them out.",
    worse="high",
    warning=0.05,
    serious=0.5,
    headline=False,
    cause="overlap",
)
_NOTABLE_NEAR = 0.05
_NOTABLE_SHARE = 0.001  # Nearly every large dataset has a few conflicts and leaks.


class Claim(NamedTuple):
    """A sentence of the section. If it is also a finding, the finding repeats it."""

    what: str
    judgement: Judgement | None = None
    finding: Finding | None = None


def surplus(repeats: Repeats) -> float:
    return repeats.surplus / repeats.rows


def metrics(result: Duplicates) -> dict[str, float]:
    conflicts = _conflicting(result)[1]
    found = {CONFLICT_SHARE.id: conflicts.conflicting_rows / conflicts.rows}
    if result.texts:
        found[DUPLICATE_SHARE.id] = surplus(result.texts["normalised"])
    if result.leaks:
        found[LEAK_SHARE.id] = max(leak.leaked / leak.rows for leak in result.leaks.values())
    if result.overlap_with_others:
        found[OVERLAP_SHARE.id] = max(result.overlap_with_others.values())
    return found


def claims(result: Duplicates, view: View) -> list[Claim]:
    possible = (
        _copies(result, view),
        _near_copies(result),
        _ids(result, view),
        _conflicts(result, view),
        _leak(result, view),
        _overlap(result, view),
    )
    return [claim for claim in possible if claim]


def conclusions(results: Mapping[str, Duplicates], view: View) -> list[str]:
    sentences = []
    copies = {s: one.texts["normalised"].surplus_share for s, one in results.items() if one.texts}
    if named := past_threshold(view, DUPLICATE_SHARE, copies):
        sentences.append(f"Many texts are copies in {named}.")
    elif copies and all(view.judge(DUPLICATE_SHARE, one).is_decided for one in copies.values()):
        sentences.append("None of the datasets with texts has many copies.")
    overlaps = {slug: one.largest_overlap for slug, one in results.items()}
    if named := past_threshold(view, OVERLAP_SHARE, overlaps):
        sentences.append(f"Another dataset has many of the texts of {named}.")
    return sentences


def _judged(
    what: str, judgement: Judgement, why: str, advice: str, *, noted: bool = False
) -> Claim:
    """With `noted`, a share that raises no warning can still raise a note."""
    is_notable = noted and (judgement.value or 0) > _NOTABLE_SHARE
    finding = judgement.finding(what, why, advice) if judgement.severity or is_notable else None
    return Claim(what, judgement, finding)


def _copies(result: Duplicates, view: View) -> Claim | None:
    if not (copies := result.texts.get("normalised")):
        return None
    return _judged(
        f"{percent(surplus(copies)).capitalize()} of the texts ({copies.surplus:,}) repeat an "
        f"earlier text, and the most frequent one occurs {copies.largest:,} times."
        if copies.surplus
        else "No text is a copy of another.",
        view.judge(DUPLICATE_SHARE, copies.surplus_share),
        "A random split puts copies on both sides, which inflates a model's score.",
        "Remove the copies before you split the data.",
    )


def _near_copies(result: Duplicates) -> Claim | None:
    if not result.texts:
        return None
    near, copies = result.texts["near"], result.texts["normalised"]
    if not (further := near.surplus - copies.surplus):
        return None
    # Plain copies are left out of the share, so that they neither raise this note nor hide it.
    share = further / (copies.rows - copies.surplus)
    what = f"Without plain copies, {percent(share)} of the texts are near duplicates of another."
    if share <= _NOTABLE_NEAR or copies.conflict_share is None:
        return Claim(what)
    why = "Retweets and templates make a dataset less varied than its size suggests."
    advice = "Keep each group of near duplicates on one side of a split."
    return Claim(what, finding=Finding("note", what, why, advice, cause=DUPLICATE_SHARE.cause))


def _ids(result: Duplicates, view: View) -> Claim | None:
    if not (ids := result.ids):
        return None
    # Where there are texts, the same rows are judged as copies of a text.
    judgement = None if result.texts else view.judge(DUPLICATE_SHARE, ids.surplus_share)
    if not ids.groups:
        return Claim("No id is repeated.", judgement) if judgement else None
    details = [f"{ids.conflicting_groups:,} with different labels"]
    if ids.groups_across_splits:
        details.append(f"{ids.groups_across_splits:,} in more than one split")
    what = f"The dataset repeats {counted(ids.groups, 'id')}: {' and '.join(details)}."
    reasons = "The same post counts more than once.", "Keep one row for each id."
    if judgement:
        return _judged(what, judgement, *reasons, noted=True)
    if ids.surplus_share is None or surplus(ids) <= _NOTABLE_SHARE:
        return Claim(what)
    return Claim(what, finding=Finding("note", what, *reasons, cause=DUPLICATE_SHARE.cause))


def _conflicting(result: Duplicates) -> tuple[str, Repeats]:
    """The repeats by text or by id, whichever have more rows in conflict."""
    kinds = {"text": result.texts.get("normalised"), "id": result.ids}
    found = [(kind, one) for kind, one in kinds.items() if one]
    return max(found, key=lambda entry: entry[1].conflicting_rows / entry[1].rows)


def _conflicts(result: Duplicates, view: View) -> Claim:
    kind, repeats = _conflicting(result)
    return _judged(
        f"The labels conflict for {counted(repeats.conflicting_groups, f'repeated {kind}')}, on "
        f"{percent(repeats.conflicting_rows / repeats.rows)} of the rows."
        if repeats.conflicting_groups
        else "No post has conflicting labels.",
        view.judge(CONFLICT_SHARE, repeats.conflict_share),
        "No model can get both labels right.",
        "Decide on one label for each of these posts.",
        noted=kind == "text",  # The note on repeated ids already names their conflicts.
    )


def _leak(result: Duplicates, view: View) -> Claim | None:
    if not result.leaks:
        return None
    shares = {name: leak.judged_share for name, leak in result.leaks.items()}
    name, judgement = worst_first(view, LEAK_SHARE, shares)[0]
    name = name or max(result.leaks, key=lambda name: result.leaks[name].leaked)
    leak = result.leaks[name]
    share = leak.leaked / leak.rows
    what = (
        f"The {result.largest_split} split has a duplicate of {percent(share)} of the {name} split "
        f"({counted(leak.leaked, 'row')})."
    )
    judged = percent(share if judgement.value is None else judgement.value)
    if not leak.leaked:
        what = f"No row of the {name} split has a duplicate in the {result.largest_split} split."
    elif judged != percent(share) and view.severity(LEAK_SHARE, share):
        what += (
            " Without short texts and near duplicates with the opposite label, "
            f"the share is {judged}."
        )
    return _judged(
        what,
        judgement,
        "A model is tested on posts that it was trained on, which inflates its score.",
        "Split the data again, and keep all the duplicates of a post on one side.",
        noted=True,
    )


def _overlap(result: Duplicates, view: View) -> Claim | None:
    if not result.overlap_with_others:
        return None
    judgement = view.judge(OVERLAP_SHARE, result.largest_overlap)
    ranked_by = result.long_overlap if judgement.severity else result.overlap
    slug = max(result.overlap_with_others, key=lambda slug: (ranked_by[slug], slug))
    share, of_long = percent(result.overlap[slug]), percent(result.long_overlap[slug])
    what = f"{view.name(slug)} has {share} of this dataset's texts too."
    if not result.overlap[slug]:
        what = "No other dataset of this language in the report has any of these texts."
    elif share != of_long and view.severity(OVERLAP_SHARE, result.overlap[slug]):
        what += f" Of the texts with at least {LONG_TEXT} characters, it has {of_long}."
    return _judged(
        what,
        judgement,
        "Training on one of them and testing on the other does not show that a model generalises.",
        "Remove the shared texts first, or treat the two as one dataset.",
    )
