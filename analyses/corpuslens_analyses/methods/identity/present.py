"""How `identity` is shown on a datasheet."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import charts
from corpuslens_analyses.methods.identity import findings, tables
from corpuslens_analyses.methods.identity.comparison import comparison
from corpuslens_analyses.methods.identity.measure import ANY_GROUP, Identity
from corpuslens_analyses.methods.identity.rates import MIN_SUPPORT
from corpuslens_analyses.model_reports import TRAILS_BASELINE
from corpuslens_analyses.section import Block, Chart, Section, Text
from corpuslens_analyses.view import View

_CHARTED_GROUPS = 8


def present(results: Mapping[str, Identity], view: View) -> Section:
    if view.focus is None:
        return comparison(results, view)
    result = results[view.focus]
    blocks: list[Block] = [Text(" ".join([*_on_labels(result), *_on_the_classifier(result)]))]
    blocks += [_chart(result, view.datasets[view.focus].colour)] if result.rises else []
    blocks += tables.of_labels(result)
    if result.behaviour_any:
        rows = {ANY_GROUP: result.behaviour_any} | result.behaviour
        blocks.append(tables.of_behaviour("Group", rows, detail=True))
    blocks += tables.of_user_models(result)
    verdicts = findings.judgements(result, view)
    metrics = {
        metric.id: next(iter(by_group.values())).value
        for metric, by_group in findings.rises(result).items()
        if by_group
    }
    raised = list(findings.findings(result, verdicts, view))
    return Section(blocks, raised, metrics, list(verdicts.values()))


def _on_labels(result: Identity) -> Iterator[str]:
    if not result.rises:
        yield f"No group can be compared, since that needs {MIN_SUPPORT} texts on each side."
        return
    group, rise = next(iter(result.rises.items()))
    value, low, high = (f"{100 * share:+.1f}" for share in rise.estimate)
    yield findings.labels_of(group, result)
    yield (
        f"This difference of {value} points (95% interval {low} to {high}) is the best "
        "supported rise."
    )


def _on_the_classifier(result: Identity) -> Iterator[str]:
    if result.no_classifier:
        yield f"No classifier was tested on these groups, because {result.no_classifier}"
    elif result.false_positive_rises:
        group, rise = next(iter(result.false_positive_rises.items()))
        yield findings.false_alarms_on(group, result)
        if rise.low <= 0:
            yield "No group shows a rise in false alarms that goes beyond chance."
        elif result.trails_baseline:
            yield TRAILS_BASELINE


def _chart(result: Identity, colour: str) -> Chart:
    """The headline is its first row."""
    points = [
        charts.Point(f"{name}: {rate.share:.0%} of {rate.texts:,}", *rise.estimate)
        for name, rise in list(result.rises.items())[:_CHARTED_GROUPS]
        for rate in [result.rate_of(name)]
    ]
    reading = (
        "Each label gives the abusive share of the texts that name the group. The lines are 95% "
        "intervals that allow for the number of groups, and the rows are sorted by their left ends."
    )
    if len(points) < len(result.rises):
        reading += f" The first {len(points)} of {len(result.rises)} rows are shown."
    return charts.dots(
        points,
        axis=f"Difference from the abusive share of all texts ({result.abusive.share:.0%})",
        number="+.0%",
        series={"": colour},
        reference=0,
        title="How the abusive share changes when a text names a group",
        reading=reading,
        alt_text=f"The abusive share by group. {'; '.join(point.row for point in points)}.",
    )
