"""An audit as a notebook shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from corpuslens.release.figures import figures
from corpuslens.report import outline
from corpuslens.report.attachments import embedded
from corpuslens.report.templating import Templates
from corpuslens.results import AuditData

if TYPE_CHECKING:
    import altair as alt


def summary_html(audit: AuditData, drawn: Sequence[outline.Part]) -> str:
    """Figures, findings and each section's first chart, without scripts, styles or paths."""
    pictures = [
        (item.block, embedded(f"chart{item.picture.suffix}", item.picture.content), item.picture)
        for item in map(outline.first_chart, drawn)
        if item and item.picture
    ]
    by_slug = {slug: figures(audit, dataset) for slug, dataset in audit.datasets.items()}
    return Templates(audit.collection).render(
        "notebook.html", audit=audit, figures=by_slug, pictures=pictures, form="notebook"
    )


def altair_charts(parts: Sequence[outline.Part]) -> "dict[str, alt.TopLevelMixin]":
    import altair as alt

    return {
        item.id: alt.Chart.from_dict({**item.spec, "title": chart.title})
        for item, chart in outline.charts(parts)
    }
