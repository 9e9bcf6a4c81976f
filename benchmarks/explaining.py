"""The stages of the row on explanations: `python explaining.py FOLDER STAGE [ARGUMENT...]`.

Both sides explain the same classifier, leave out whole words, and use the same partition tree. So
there is one right answer, which shap gives when its budget has no limit. A stage prints its outcome
as JSON. The clock starts after the imports and after one short text.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.models.attribution import Masking

Words = Sequence[str]
Weights = NDArray[np.float64]
Score = Callable[[list[str]], NDArray[np.float64]]  # From texts to log-odds.
UNLIMITED = 10**9
_WARM_UP = ["Warm", "it", "up"]


class Task(NamedTuple):
    encoder: Any
    classifier: Any
    texts: list[Words]

    def scoring(self, device: str) -> Score:
        """The network stays loaded, since shap asks for a few texts at a time."""
        from corpuslens_analyses.models.device import hardware
        from corpuslens_analyses.models.training import _network
        from corpuslens_analyses.models.windows import Windows

        on = hardware(device)
        network = _network(self.encoder, self.classifier, on)
        windows = partial(Windows, self.encoder, self.classifier.recipe, on=on)
        return lambda texts: windows(texts).log_odds(network)


def _one_by_one(score: Score) -> Score:
    """As a transformers pipeline does by default, which is what shap's examples explain."""
    return lambda texts: np.concatenate([score([text]) for text in texts])


def by_us(score: Score, texts: Sequence[Words]) -> list[Weights]:
    """As in an audit, the masked forms of all texts are scored in one call."""
    maskings = [Masking(words, " ") for words in texts]
    scores = score([text for one in maskings for text in one.texts])
    ends = np.cumsum([len(one.texts) for one in maskings])
    parts = zip(maskings, np.split(scores, ends[:-1]), strict=True)
    return [one.attribution(own).weights for one, own in parts]


def by_shap(score: Score, max_evals: int, texts: Sequence[Words]) -> list[Weights]:
    import shap

    class WholeWords(shap.maskers.Text):
        def clustering(self, s: str) -> NDArray[np.float64]:
            return _halving_tree(len(s.split()))

    masker = WholeWords(r"\s+", mask_token=" ")
    explainer = shap.PartitionExplainer(lambda masked: score(list(map(str, masked))), masker)
    return list(explainer(list(map(" ".join, texts)), max_evals=max_evals, silent=True).values)


def _halving_tree(size: int) -> NDArray[np.float64]:
    """Our partition tree, as a scipy linkage."""
    links: list[tuple[int, int, int, int]] = []

    def join(start: int, end: int) -> int:
        if end - start == 1:
            return start
        middle = (start + end) // 2
        links.append((join(start, middle), join(middle, end), end - start, end - start))
        return size + len(links) - 1

    join(0, size)
    return np.array(links, dtype=np.float64)


def error(found: Sequence[Weights], exact: Sequence[Weights]) -> float:
    """A text's largest error as a share of its largest weight, averaged over the texts."""
    shares = [np.abs(a - b).max() / np.abs(b).max() for a, b in zip(found, exact, strict=True)]
    return float(np.mean(shares))


def smallest_budget(is_enough: Callable[[int], bool], most: int) -> int:
    """`most` must be enough. The search starts low, since the error does not fall steadily."""
    low, high = 2, 3  # shap spends two evaluations on the empty text and the whole one.
    while high < most and not is_enough(high):
        low, high = high, min(most, high + 1 + high // 4)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def _remembering(score: Score, known: dict[str, float]) -> Score:
    def remembered(texts: list[str]) -> NDArray[np.float64]:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, score(new), strict=True))
        return np.array([known[text] for text in texts])

    return remembered


def _prepare(folder: Path, data_dir: str, *lengths: str) -> Task:
    """Davidson's classifier, and for each length the first abusive Reddit post that is nearest."""
    from corpuslens.cache import Cache
    from corpuslens.declarations.entries import resolve
    from corpuslens.reading.load import load
    from corpuslens_analyses.models import classifiers, hub
    from corpuslens_analyses.text.words import whole_words
    from corpuslens_analyses.workbench import Workbench

    davidson, reddit = (
        load(resolve(slug, Path()), data_dir=Path(data_dir), cache=Cache(folder))[0]
        for slug in ("davidson", "cad-v1-1")
    )
    posts = classifiers.texts_at(Workbench([reddit]), reddit, np.flatnonzero(reddit.is_abusive))
    split = [" ".join(whole_words(post, "en")[0]).split() for post in posts]
    texts = [min(split, key=lambda words: abs(len(words) - int(length))) for length in lengths]
    bench = Workbench([davidson])
    (classifier,) = classifiers.trained(bench, "en")["davidson"]
    return Task(hub.encoder(bench, "en"), classifier, texts)


def run(folder: Path, stage: str, *arguments: str) -> dict[str, float]:
    task_file, tree_file = folder / "task.pickle", folder / "full-tree.pickle"
    if stage == "prepare":
        task_file.write_bytes(pickle.dumps(tuple(_prepare(folder, *arguments))))
        return {}
    task = Task(*pickle.loads(task_file.read_bytes()))
    score = task.scoring("auto/float32" if stage == "one-by-one" else "auto")
    if stage == "full-tree":
        known: dict[str, float] = {}
        exact = by_shap(_remembering(score, known), UNLIMITED, task.texts)
        tree_file.write_bytes(pickle.dumps((exact, known)))
        return {}
    exact, known = pickle.loads(tree_file.read_bytes())
    if stage == "budget":
        # The search reads the full tree's own scores, so rounding adds nothing to shap's error.
        def is_enough(max_evals: int) -> bool:
            found = by_shap(_remembering(score, known), max_evals, task.texts)
            return error(found, exact) <= float(arguments[0])

        return {"max_evals": smallest_budget(is_enough, 4 * max(map(len, task.texts)) ** 2)}
    if stage == "ours":
        explain = partial(by_us, score)
    else:
        score = _one_by_one(score) if stage == "one-by-one" else score
        explain = partial(by_shap, score, int(arguments[0]))
    explain([_WARM_UP])
    started = time.perf_counter()
    found = explain(task.texts)
    return {"seconds": time.perf_counter() - started, "error": error(found, exact)}


if __name__ == "__main__":
    print(json.dumps({"seconds": 0} | run(Path(sys.argv[1]), *sys.argv[2:])))
