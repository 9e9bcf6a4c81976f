"""Which public datasets have some of a dataset's texts, as far as the sampled hashes show."""

from collections.abc import Mapping
from math import ceil, sqrt

import numpy as np

from corpuslens.pipeline.reference.atlas import Public
from corpuslens.pipeline.reference.hashes import Matches
from corpuslens.results import PublicTexts, SharedTexts
from corpuslens_analyses import posts, stats

# Unrelated datasets have a few long texts in common, such as a bot's notice or a quotation.
FEWEST_MATCHES = 3
SMALLEST_SHARE = 0.005  # Of the smaller of the two samples.


def public_texts(matched: Matches, others: Mapping[str, Public]) -> PublicTexts:
    """The largest share comes first. Of a dataset's versions, only the closest is named."""
    named: dict[str, SharedTexts] = {}
    for slug in sorted(others, key=lambda s: (-matched.found[s], s != others[s].newest)):
        public, found = others[slug], matched.found[slug]
        if found >= _needed(min(matched.sampled, public.hashes)) and public.newest not in named:
            named[public.newest] = _shared(slug, public.name, found, matched.sampled)
    return PublicTexts(
        sampled=matched.sampled,
        datasets=len({public.newest for public in others.values() if public.hashes}),
        smallest_share=_smallest_visible(matched.sampled),
        found=list(named.values()),
    )


def _needed(sampled: int) -> float:
    return max(FEWEST_MATCHES, SMALLEST_SHARE * sampled)


def _smallest_visible(sampled: int) -> float | None:
    """The share that gives enough matches at least 19 times in 20. None if no share does."""
    # The square root of a Poisson count has a standard deviation of about one half.
    expected = (sqrt(ceil(_needed(sampled))) + stats.Z_95 / 2) ** 2
    return expected / sampled if expected < sampled else None


def _shared(slug: str, name: str, found: int, sampled: int) -> SharedTexts:
    share = found / sampled
    low, high = map(float, posts.bounds(np.asarray(share), np.asarray(sampled)))
    digits = ".0%" if 0.05 <= share <= 0.95 else ".1%" if low >= 0.001 else ".3%"
    sentence = (
        f"About {share:{digits}} of its longer texts are already in the public dataset {name} "
        f"(95% interval: {low:{digits}} to {high:{digits}})."
    )
    if found == sampled:
        sentence = f"All {sampled:,} of its sampled texts are already in the public dataset {name}."
    return SharedTexts(slug, name, share, (low, high), found, sentence)
