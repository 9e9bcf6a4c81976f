"""The metrics of `annotators`, and what is said about the groups and the camps."""

from collections.abc import Mapping
from math import inf

from corpuslens_analyses.layouts import counted, percent
from corpuslens_analyses.methods.annotators.attributes import LEVEL, Attribute
from corpuslens_analyses.methods.annotators.camps import Camps
from corpuslens_analyses.methods.annotators.groups import Group
from corpuslens_analyses.methods.annotators.measure import Annotators
from corpuslens_analyses.ranking import joined, past_threshold, worst_first
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.view import Metric, Ranked, View

GROUP_EFFECT = Metric(
    "annotator_group_effect",
    "Effect of the annotators' group",
    ".2f",
    "How widely the groups of one attribute are spread, in standard deviations of the votes.",
    worse="high",
    headline=False,
    cause="annotators",
    ranked=Ranked("effect of the annotators' group", size_up_to=inf),
)
CAMP_GAP = Metric(
    "camp_gap",
    "Gap between camps",
    ".2f",
    "How much better annotators agree within two camps than between them, on the scale of alpha.",
    worse="high",
    warning=0.15,
    serious=0.4,
    headline=False,
    cause="annotators",
    ranked=Ranked("gap between camps of annotators", size_up_to=inf),
)
MOST_FINDINGS = 2
_WHY = "The labels depend on who was asked, and a model learns the view of the larger group."
_ADVICE = "Say who labelled the data, and test a model against the votes of each group."


def judged(result: Annotators, view: View) -> list[tuple[str, Judgement]]:
    effects = {column: one.effect for column, one in result.attributes.items()}
    return worst_first(view, GROUP_EFFECT, effects)


def differing(result: Annotators) -> list[str]:
    """The attributes that pass the corrected test, with the clearest first."""
    ordered = sorted(result.attributes, key=lambda column: result.attributes[column].p_value)
    return [name for name in ordered if result.attributes[name].adjusted_p_value < LEVEL]


def of_attributes(result: Annotators, view: View) -> list[Finding]:
    """A difference that passes the test is a note. A user's thresholds can make it a warning."""
    judgements = dict(judged(result, view))
    large = [column for column, one in judgements.items() if one.severity]
    columns = list(dict.fromkeys([*large, *differing(result)]))[:MOST_FINDINGS]
    untested = view.judge(GROUP_EFFECT, None)
    return [
        judgements.get(column, untested).finding(_difference(column, result), _WHY, _ADVICE)
        for column in columns
    ]


def _difference(column: str, result: Annotators) -> str:
    attribute = result.attributes[column]
    # The group that accounts for most of the spread, so not a small one that is far out by chance.
    name, group = max(
        attribute.groups.items(), key=lambda entry: entry[1].people * entry[1].shift.value ** 2
    )
    size, is_higher = abs(group.shift.value), group.shift.value > 0
    if result.scale == "nominal":
        does = f"call a text abusive {size * 100:.0f} percentage points "
        does += f"{'more' if is_higher else 'less'} often"
    else:
        does = f"rate a text {size:.2f} points {'higher' if is_higher else 'lower'}"
    kind = "Votes" if result.scale == "nominal" else "Ratings"
    return (
        f"{kind} differ by the annotators' {column} ({corrected(attribute)}). The {group.people} "
        f"people in the group “{name}” {does} than the others who voted on it. Without them, "
        f"{_changes(group, result)} would change."
    )


def corrected(attribute: Attribute) -> str:
    value = attribute.adjusted_p_value
    return "corrected p " + ("< 0.001" if value < 0.001 else f"= {value:.3f}")


def _changes(group: Group, result: Annotators) -> str:
    share = percent(group.labels_changed / result.rows)
    return f"{counted(group.labels_changed, 'final label')} ({share})"


def of_camps(camps: Camps, result: Annotators, judgement: Judgement) -> Finding:
    stricter, milder = camps.stricter, camps.milder
    what = (
        "By their votes, the annotators can be divided into two camps, with a gap in agreement of "
        f"{camps.gap.value:.2f}. One camp of {stricter.people} people gives an abusive label in "
        f"{stricter.abusive_share:.1%} of its votes, and the other camp of {milder.people} in "
        f"{milder.abusive_share:.1%}."
    )
    if camps.attribute:
        attribute = result.attributes[camps.attribute]
        higher, lower = sorted(attribute.shift, key=lambda name: -attribute.shift[name])[:2]
        what += f" The camps are the annotator groups “{higher}” and “{lower}”, in that order."
        if attribute.effect is None:
            what += (
                f" With only {stricter.people + milder.people} people, no test can show that other "
                "members of these groups would differ in the same way."
            )
    return judgement.finding(what, _WHY, _ADVICE)


def about_camps(camps: Camps, result: Annotators) -> list[str]:
    """The sentences that follow the finding in the section."""
    stricter, milder = camps.stricter, camps.milder
    sentences = [
        f"Without the first camp, {_changes(stricter, result)} would change, and without the "
        f"second, {_changes(milder, result)}."
    ]
    if None not in (stricter.alpha_within, milder.alpha_within, stricter.alpha_between):
        sentences.append(
            f"Alpha is {stricter.alpha_within:.3f} within the first, {milder.alpha_within:.3f} "
            f"within the second, and {stricter.alpha_between:.3f} between the first and the rest."
        )
    return sentences


def conclusions(results: Mapping[str, Annotators], view: View) -> list[str]:
    sentences = []
    by_attribute = [
        f"{joined(columns)} in {view.name(slug)}"
        for slug, one in results.items()
        if (columns := differing(one))
    ]
    if by_attribute:
        sentences.append(f"Votes differ by the annotators' {'; by '.join(by_attribute)}.")
    gaps = {slug: one.camps.gap for slug, one in results.items() if one.camps}
    if named := past_threshold(view, CAMP_GAP, gaps):
        sentences.append(f"The annotators can be divided into two camps in {named}.")
    harder = [view.name(slug) for slug, one in results.items() if _disputes_are_harder(one)]
    if harder:
        sentences.append(
            f"The classifier is right less often on disputed texts than on unanimous ones in "
            f"{joined(harder)}."
        )
    return sentences


def _disputes_are_harder(result: Annotators) -> bool:
    unanimous, disputed = (result.classifier.get(kind) for kind in ("unanimous", "disputed"))
    return bool(unanimous and disputed and disputed.accuracy.high < unanimous.accuracy.low)
