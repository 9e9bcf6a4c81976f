"""Writes a made-up dataset of any size: `python synthetic.py DECLARATION ROWS DAVIDSON_CSV`.

It has the statistics that decide speed: words and authors follow Zipf's law, and some texts repeat.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_LETTERS = "etaoinshrdlucmfwypvbgk"
_WORDS = 500_000
_WORDS_A_TEXT = 20
_ANNOTATORS = 10_000
_LABELS = np.array(["hate", "offensive", "neither"])
_TARGETS = ["women", "Muslims", "immigrants", "gay people"]
_DECLARATION = """\
name = "{slug}"
language = "en"
files = ["{slug}.csv"]
labels = {{ abusive = ["hate", "offensive"], neutral = ["neither"] }}
votes = {{ file = "{slug}-votes.csv", label = "vote", annotator = "annotator" }}

[columns]
id = "id"
text = "text"
label = "label"
author = "author"
time = "time"
target = "target"
"""


def write(declaration: Path, rows: int, common_words: Sequence[str] = ()) -> None:
    """`common_words` take the first ranks, so that tokenizers and word lists meet real words."""
    folder, slug = declaration.parent, declaration.stem
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(rows)
    labels = random.choice(3, rows, p=[0.1, 0.25, 0.65])
    texts = _texts(random, labels, common_words)
    copies = random.integers(rows, size=(2, rows // 30))
    texts[copies[0]] = texts[copies[1]]
    seconds = pd.to_timedelta(random.integers(4e7, size=rows), unit="s")
    pd.DataFrame(
        {
            "id": np.arange(rows),
            "text": texts,
            "label": _LABELS[labels],
            "author": random.zipf(1.1, rows) % (rows // 5),
            "time": pd.Timestamp("2022-01-01") + seconds,
            "target": np.where(labels == 0, random.choice(_TARGETS, rows), ""),
        }
    ).to_csv(folder / f"{slug}.csv", index=False)

    votes = np.where(random.random(3 * rows) < 0.15, random.choice(3, 3 * rows), labels.repeat(3))
    voters = (random.integers(_ANNOTATORS, size=(rows, 1)) + np.array([0, 7, 99])) % _ANNOTATORS
    pd.DataFrame(
        {"id": np.arange(rows).repeat(3), "annotator": voters.ravel(), "vote": _LABELS[votes]}
    ).to_csv(folder / f"{slug}-votes.csv", index=False)
    declaration.write_text(_DECLARATION.format(slug=slug))


def _texts(random: np.random.Generator, labels: np.ndarray, common: Sequence[str]) -> np.ndarray:
    letters = random.choice(list(_LETTERS), (_WORDS, 9)).view("U9").ravel()
    vocabulary = [word[: 3 + min(6, rank.bit_length() // 3)] for rank, word in enumerate(letters)]
    vocabulary[1 : 1 + len(common)] = common
    vocabulary[8:11] = "@someone", "https://example.org/a1", "&amp;"
    lengths = 1 + random.poisson(_WORDS_A_TEXT - 1, len(labels))
    ranks = random.zipf(1.1, lengths.sum()) % _WORDS
    starts = np.concatenate([[0], lengths.cumsum()])
    # Each class favours twenty words of its own.
    ranks[starts[:-1]] = 100 + 20 * labels + random.integers(30, size=len(labels))
    lists = pa.ListArray.from_arrays(starts, pa.array(vocabulary).take(ranks))
    return pc.binary_join(lists, " ").to_numpy(zero_copy_only=False)


if __name__ == "__main__":
    path, count, davidson = sys.argv[1:]
    uses = pd.read_csv(davidson)["tweet"].str.split().explode().value_counts()
    write(Path(path), int(count), uses.index.tolist())
