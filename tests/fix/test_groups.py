"""The groups that `fix` keeps on one side of a split."""

import random
from dataclasses import replace

import numpy as np
import pytest

from corpuslens.fixing.splitting import groups_of
from corpuslens.release.split import related_groups
from corpuslens_analyses.text.cleaning import normalised
from corpuslens_analyses.text.similar import copy_groups
from support import make_bench, make_dataset


@pytest.mark.parametrize("columns", ["text", "text id", "text author", "id author"])
def test_the_rows_that_stay_get_the_groups_that_their_audit_would_find(columns):
    chance, size = random.Random(columns), 200
    long = [" ".join(f"w{chance.randrange(999)}" for _ in range(30)) for _ in range(40)]
    texts = [*long, *(f"{one} more" for one in long), *map(str.upper, long), "@a", "@b", "!", None]
    values = {
        "text": chance.choices(texts + texts[-4:] * 5, k=size),
        "id": [str(chance.randrange(600)) for _ in range(size)],
        "author": [str(chance.randrange(600)) for _ in range(size)],
    }
    dataset = make_dataset(["abusive"] * size, **{name: values[name] for name in columns.split()})
    stays = np.array([chance.random() < 0.7 for _ in range(size)])
    kept = replace(dataset, rows=dataset.rows[stays].reset_index(drop=True))
    bench = make_bench(dataset)
    found = groups_of(kept, copy_groups(bench, dataset)[stays], normalised(bench, dataset)[stays])
    assert 10 < len(set(found)) < stays.sum()
    assert found.tolist() == related_groups(make_bench(kept), kept).tolist()
