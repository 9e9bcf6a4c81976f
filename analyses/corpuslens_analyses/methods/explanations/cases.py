"""The texts that are explained word by word, and shown."""

from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from corpuslens_analyses import languages
from corpuslens_analyses.models import held_out
from corpuslens_analyses.text.cleaning import clean, mask
from corpuslens_analyses.text.words import whole_words
from corpuslens_analyses.workbench import Workbench

_QUOTED_TEXTS = 4  # More if that is needed for each dataset that may be quoted to have one.
_SHORT = range(4, 17)  # In words. Up to this length, the weights are exact.
_LONGEST = 40


class Case(NamedTuple):
    words: list[str]
    separator: str
    source: str | None = None  # The slug of its dataset; None for a probe sentence.
    abusive: bool | None = None


def probe_cases(bench: Workbench, language: str) -> list[Case]:
    shipped = languages.language(language).probes
    probes = clean([*bench.settings.probes.get(language, ()), *shipped])
    return [Case(*whole_words(probe, language)) for probe in probes if probe]


def quoted_cases(bench: Workbench, language: str) -> list[Case]:
    """Test texts of each dataset that may be quoted, in turn."""
    sets = held_out.held_out_sets(bench, language)
    queues = [_telling(bench, test) for test in sets.values() if test.dataset.quote]
    in_turn = [case for case in chain(*zip_longest(*queues)) if case]
    return in_turn[: max(_QUOTED_TEXTS, len(queues))]


def _telling(bench: Workbench, test: held_out.HeldOut) -> list[Case]:
    """Short texts come first, and among them those that only some classifiers get wrong."""
    slug, language = test.dataset.slug, test.dataset.language
    readings = held_out.predictions(bench, language).values()
    wrong = np.mean([(by_set[slug][0] > 0) != test.abusive for by_set in readings], axis=0)
    lengths = {i: len(whole_words(test.texts[i], language)[0]) for i in test.kept}
    order = sorted(
        (i for i, length in lengths.items() if length <= _LONGEST),
        key=lambda i: (lengths[i] not in _SHORT, not 0 < wrong[i] < 1, not wrong[i]),
    )
    # The text that is explained is the very text that is shown, so it is masked first.
    return [
        Case(*whole_words(mask(test.texts[i]), language), slug, bool(test.abusive[i]))
        for i in order[:_QUOTED_TEXTS]
    ]
