"""Where a figure stands among the public datasets that it can be compared with."""

from collections.abc import Iterable, Mapping
from math import ceil
from statistics import median

from corpuslens.declarations.collection import Collection
from corpuslens.pipeline.reference.atlas import Public
from corpuslens.results import Basis, Standing
from corpuslens_analyses import languages
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.view import Metric, Ranked

FEWEST_DATASETS = 10
# Datasets of similar size have from a third to three times as many rows. Very small and very large
# datasets are rare, so the second factor is taken where the first gives too few.
SIZE_FACTORS = (3, 5)


def has_default_settings(ranked: Ranked, collection: Collection, language: str) -> bool:
    """Whether the figure was measured as in the atlas."""
    chosen = dict(collection.settings) | {"suites": collection.suites}
    defaults = dict(Settings())
    return all(
        language not in map(str.lower, chosen[name])
        if isinstance(chosen[name], dict)
        else chosen[name] == defaults[name]
        for name in ranked.settings
    )


def standing(
    metric: Metric, value: float, rows: int, language: str, others: Mapping[str, Public]
) -> Standing | None:
    """None if too few of the others can be compared with it."""
    assert metric.ranked
    for factor in SIZE_FACTORS:
        basis = _basis(metric.ranked, rows, language, factor)
        values = [public.metrics[metric.id] for public in _peers(metric.id, basis, others)]
        if len(values) >= FEWEST_DATASETS:
            break
    else:
        return None
    # A difference that the report's digits do not show supports no claim.
    different = [other for other in values if _shown(other, metric) != _shown(value, metric)]
    below = sum(other < value for other in different)
    equal, above = len(values) - len(different), len(different) - below
    return Standing(
        percentile=(below + equal / 2) / len(values),
        datasets=len(values),
        below=below,
        equal=equal,
        above=above,
        median=median(values),
        basis=basis,
        sentence=_sentence(metric.ranked, below, equal, above, basis),
    )


def _shown(value: float, metric: Metric) -> str:
    return format(value, f"z{metric.format}")


def _basis(ranked: Ranked, rows: int, language: str, factor: int) -> Basis:
    min_rows = max_rows = None
    if ranked.size_up_to:
        min_rows = ceil(min(rows, ranked.size_up_to) / factor)
        max_rows = rows * factor if rows * factor < ranked.size_up_to else None
    return Basis(language if ranked.by_language else None, min_rows, max_rows)


def _peers(metric: str, basis: Basis, others: Mapping[str, Public]) -> Iterable[Public]:
    """Of the versions and copies of a dataset only one counts, and the newest is preferred."""
    found: dict[str, Public] = {}
    for slug, public in others.items():
        fits = (
            metric in public.metrics
            and basis.language in (None, public.language)
            and (basis.min_rows or 0) <= public.rows <= (basis.max_rows or public.rows)
        )
        if fits and (public.counts_as not in found or slug == public.counts_as):
            found[public.counts_as] = public
    return found.values()


def _sentence(ranked: Ranked, below: int, equal: int, above: int, basis: Basis) -> str:
    """It speaks of the largest of the three groups, and rounds its share down."""
    more, less, same = (
        ("more", "fewer", "about as many")
        if ranked.is_plural
        else ("a higher", "a lower", "about the same")
    )
    count, total = max(below, equal, above), below + equal + above
    if count == equal:
        claim = f"{same} {ranked.noun} as"
    else:
        claim = f"{more if count == below else less} {ranked.noun} than"
    share = f"all {total} comparable" if count == total else f"{10 * count // total} in 10"
    language = f" in {languages.language(basis.language).name}" if basis.language else ""
    # Without an upper end, the sizes are alike only in how much of them a model reads.
    size = " of similar size" if basis.max_rows else ""
    return f"It has {claim} {share} public datasets{size}{language}."
