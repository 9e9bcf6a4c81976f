"""One text under the classifiers that builds have left in the cache."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.table import Table
from rich.text import Text
from scipy.special import expit

from corpuslens.cache import Cache
from corpuslens.jobs import stored_values
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models.attribution import Masking
from corpuslens_analyses.models.device import check_device
from corpuslens_analyses.models.neural_jobs import fine_tune, scored
from corpuslens_analyses.models.recipe import Classifier
from corpuslens_analyses.text.cleaning import clean
from corpuslens_analyses.text.words import whole_words

_NOTABLE = 0.1  # Log-odds.


class Reading(NamedTuple):
    slug: str
    language: str
    probability: float
    weights: list[tuple[str, float]]


def explain(text: str, language: str | None, cache: Cache, device: str) -> list[Reading]:
    check_device(device, here=True)
    (cleaned,) = clean([text])
    if not whole_words(cleaned, "")[0]:
        raise UserError("Give a text with at least one word, besides mentions and links.")
    newest: dict[tuple[str, str], Classifier] = {}
    for one in stored_values(cache, fine_tune):
        if not language or one.language == language.lower():
            newest.setdefault((one.language, one.slug), one)
    if not newest:
        wanted = f" for '{language}'" if language else ""
        raise UserError(
            f"No classifier{wanted} in {cache.folder}. Run `corpuslens demo`, `audit` or `build` "
            "first, with the same --cache-dir."
        )
    readings = []
    for (code, slug), one in sorted(newest.items()):
        words, separator = whole_words(cleaned, code)
        masking = Masking(words, separator)
        base, weights = masking.attribution(scored(one.encoder, one, masking.texts, device))
        by_word = list(zip(words, weights, strict=True))
        readings.append(Reading(slug, code, expit(base + weights.sum()), by_word))
    return readings


def verdict_table(readings: Sequence[Reading]) -> Table:
    caption = "The weights are in log-odds. A positive one pushes towards abusive."
    table = Table("Trained on", "Verdict", "Abusive", "Words", caption=caption, show_lines=True)
    for reading in readings:
        words = (
            Text(f"{word}[{weight:+.1f}]", "red" if weight > 0 else "blue")
            if abs(weight) >= _NOTABLE
            else Text(word)
            for word, weight in reading.weights
        )
        table.add_row(
            Text(f"{reading.slug} ({reading.language})"),
            "abusive" if reading.probability > 0.5 else "neutral",
            f"{reading.probability:.0%}",
            Text(" ").join(words),
        )
    return table
