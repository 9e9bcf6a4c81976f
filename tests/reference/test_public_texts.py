"""The search for a dataset's texts in the public ones, and its way into a report."""

import json
import unicodedata
from functools import partial
from hashlib import blake2b

import numpy as np
import pandas as pd
import pytest

import corpuslens
from corpuslens.declarations.entries import read_collection
from corpuslens.pipeline import build
from corpuslens.pipeline.reference import hashes, writing
from corpuslens.pipeline.reference.atlas import Public, read_atlas, read_hashes
from corpuslens.pipeline.reference.placing import placed
from corpuslens.pipeline.reference.sharing import public_texts
from corpuslens_analyses.text.columns import to_arrow


def texts(count, name="post"):
    return [f"This is the long {name} with the number {number}" for number in range(count)]


def sample(values):
    return hashes.sampled_hashes(to_arrow(values))


def search(own, theirs):
    public = Public(
        name="P", language="en", rows=1, newest="p", counts_as="p", hashes=len(theirs), metrics={}
    )
    return public_texts(hashes.matches(own, {"p": theirs}), {"p": public})


def test_the_hashes_follow_their_definition():
    """If you change the definition, the shipped hashes are void: run `make reference`."""
    written = [
        f"RT @a_1: Größe, «Привет» 你好。 😀 &amp; number {n}! http://t.co/x" for n in range(40)
    ]
    letters = [f"gro\u0308ßeпривет你好number{n}".encode() for n in range(40)]
    digests = [blake2b(text, digest_size=6).digest() for text in letters]
    expected = sorted(int.from_bytes(one[1:], "little") for one in digests if one[0] % 4 == 0)
    assert expected and sample(written).tolist() == expected
    assert hashes.unpacked(hashes.packed(sample(written))).tolist() == expected


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        partial(unicodedata.normalize, "NFD"),
        "@USER {} URL".format,
        "<user> {}\u0964\r\n".format,
        lambda text: text.replace(" ", "\xa0"),
    ],
)
def test_a_copy_is_found_as_another_publisher_would_write_it(change):
    plain = texts(100, "résumé")
    assert sample(map(change, plain)).tolist() == sample(plain).tolist()


def test_short_and_missing_texts_are_not_sampled():
    own = sample([None, "", *(f"@a_long_handle_of_someone thank you {n}" for n in range(500))])
    found = search(own, sample(texts(100)))
    assert (found.sampled, found.smallest_share, found.found) == (0, None, [])


def test_the_interval_holds_the_planted_share_and_the_stated_share_is_seen():
    covered = seen = 0
    for trial in range(40):
        own = texts(2000, f"post of trial {trial}")
        sampled, others = sample(own), texts(2000, "other")
        (shared,) = search(sampled, sample(own[:400] + others)).found
        covered += shared.interval[0] <= 0.2 <= shared.interval[1]
        unrelated = search(sampled, sample(others))
        assert not unrelated.found
        faintest = own[: round(unrelated.smallest_share * len(own))]
        seen += len(search(sampled, sample(faintest + others)).found)
    assert covered >= 36 and seen >= 37


def test_a_million_unrelated_texts_raise_no_alarm_in_the_shipped_atlas():
    chance = np.random.default_rng(0)
    own = np.unique(chance.integers(256**hashes.HASH_BYTES, size=250_000, dtype=np.uint64))
    assert not public_texts(hashes.matches(own, read_hashes()), read_atlas().datasets).found


def declare(folder, slug, own, abusive=100, more=""):
    labels = ["abusive"] * abusive + ["neutral"] * (len(own) - abusive)
    (folder / slug).mkdir()
    pd.DataFrame({"text": own, "label": labels}).to_csv(folder / slug / f"{slug}.csv")
    (folder / f"{slug}.toml").write_text(
        f'name = "Set {slug}"\nlanguage = "en"\nfiles = ["{slug}.csv"]\n{more}\n'
        'columns = {text = "text", label = "label"}\n'
        'labels = {abusive = ["abusive"], neutral = ["neutral"]}\n',
        encoding="utf-8",
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Twelve datasets, of which `d0` also has an older version and a copy, and a synthetic one."""
    folder = tmp_path_factory.mktemp("atlas")
    contents = {f"d{n}": texts(400, f"post of set {n}") for n in range(12)}
    contents |= {"old": contents["d0"][:150], "copy": contents["d0"], "fake": texts(400)}
    keys = {"old": 'superseded_by = "d0"', "fake": "synthetic = true"}
    summaries, entries = {}, []
    for position, (slug, own) in enumerate(contents.items()):
        declare(folder, slug, own, more=keys.get(slug, ""))
        entries += read_collection(folder / f"{slug}.toml")[1]
        figures = {"metrics": {"abusive_share": position / 30}, "judgements": {}}
        summaries[slug] = {"language": "en", "rows": len(own)} | figures
    sampled = {slug: sample(own) for slug, own in contents.items()}
    writing.write(folder / "reference", entries, summaries, sampled, {})
    return folder


def audited(folder, slug, monkeypatch):
    monkeypatch.setattr(build, "placed", partial(placed, folder=folder / "reference"))
    options = {"out": folder / f"site-{slug}", "cache_dir": folder / "cache", "data_dir": folder}
    return corpuslens.build(
        folder / f"{slug}.toml", only=["classes"], pdf=False, quiet=True, **options
    )


def test_a_report_shows_the_place_and_the_public_texts(folder, monkeypatch):
    declare(folder, "ours", texts(400, "post of set 3")[:120] + texts(280, "own post"), abusive=140)
    site = audited(folder, "ours", monkeypatch).out / "datasets" / "ours"
    results = json.loads((site / "results.json").read_text(encoding="utf-8"))
    place, (shared,) = results["reference"]["abusive_share"], results["public_texts"]["found"]
    assert (place["percentile"], place["datasets"]) == (11 / 12, 12)
    assert shared["slug"] == "d3" and shared["interval"][0] < 0.3 < shared["interval"][1]
    page = (site / "index.html").read_text(encoding="utf-8")
    assert page.count("It has a higher share of abusive rows than 9 in 10 public datasets.") == 2
    assert page.count("already in the public dataset Set d3") == 2


@pytest.mark.parametrize(("in_catalogue", "named"), [(True, ["copy"]), (False, ["d0", "copy"])])
def test_a_dataset_is_not_ranked_against_itself(folder, monkeypatch, in_catalogue, named):
    monkeypatch.setattr("corpuslens.declarations.entries.Entry.in_catalogue", in_catalogue)
    dataset = audited(folder, "d0", monkeypatch).dataset
    assert dataset.reference["abusive_share"].datasets == 11
    assert [one.slug for one in dataset.public_texts.found] == named


def test_davidsons_file_is_found_in_davidson(real_data):
    tweets = pd.read_csv(real_data / "davidson" / "labeled_data.csv")["tweet"]
    found = public_texts(hashes.matches(sample(tweets), read_hashes()), read_atlas().datasets).found
    # The second dataset has 200 of Davidson's tweets, annotated again.
    assert [one.slug for one in found] == ["davidson", "paradigms"]
    assert found[0].share == 1 and found[1].interval[0] < 200 / len(tweets) < found[1].interval[1]
