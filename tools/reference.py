"""Rewrites datasets/reference/ from site/atlas.toml. `make reference` runs it.

It also records the figures of the demo. The tests measure the demo anyway, so by those figures
they notice a change in the code that moves a number, without the real datasets.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cyclopts

import corpuslens
from corpuslens.cache import Cache
from corpuslens.declarations.entries import read_collection
from corpuslens.options import Places
from corpuslens.pipeline.reference import writing
from corpuslens.pipeline.reference.atlas import FOLDER
from corpuslens.pipeline.reference.hashes import sampled_hashes
from corpuslens.reading.load import load
from corpuslens.resources import shipped
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.text import cleaning

ATLAS = Path(__file__).parents[1] / "site" / "atlas.toml"
DEMO = shipped("datasets") / "demo" / "corpuslens.toml"


def rewrite(
    *,
    data_dir: Path | None = None,
    cache_dir: Path | None = None,
    site: Path | None = None,
    only: str = "",
) -> None:
    """Build the atlas, and write its figures and hashes into the package.

    Parameters
    ----------
    data_dir
        A folder that holds the datasets, so that they need not be downloaded.
    cache_dir
        The cache to build with. By default, your cache folder.
    site
        An atlas that the present code has already built. It is read, and not built again.
    only
        Run only these analyses, to try the command. The tests reject the result.
    """
    places = Places(data_dir=data_dir, cache_dir=cache_dir)
    entries = read_collection(ATLAS)[1]
    atlas = _comparison(site) if site else _built(ATLAS, places, only)
    if absent := [entry.slug for entry in entries if entry.slug not in atlas["datasets"]]:
        raise UserError(f"The atlas lacks {', '.join(absent)}, so nothing was written.")
    defaults = Settings().model_dump(mode="json")
    if changed := [k for k, value in atlas["run"]["settings"].items() if value != defaults.get(k)]:
        raise UserError(f"The atlas was not built with the default of {', '.join(changed)}.")

    cache, hashes = Cache(places.cache_folder), {}
    for entry in entries:
        dataset, _ = load(entry, data_dir=places.data_folder, cache=cache)
        hashes[entry.slug] = sampled_hashes(cleaning.raw(dataset))
    demo = _built(DEMO, places, only)["datasets"]
    made_from = writing.inputs(entries) | {
        "command": atlas["run"]["command"],
        "demo": {slug: writing.figures_of(summary) for slug, summary in demo.items()},
    }
    writing.write(FOLDER, entries, atlas["datasets"], hashes, made_from)
    size = sum(path.stat().st_size for path in FOLDER.iterdir())
    print(f"Wrote {len(entries)} datasets to {FOLDER} ({size / 1e6:.2f} MB).")


def _built(collection: Path, places: Places, only: str) -> dict:
    with TemporaryDirectory() as folder:
        chosen = only.split(",") if only else ()
        corpuslens.build(collection, out=folder, pdf=False, only=chosen, **vars(places))
        return _comparison(Path(folder))


def _comparison(site: Path) -> dict:
    if not (path := site / "comparison.json").is_file():
        raise UserError(f"--site: {site} has no comparison.json. Name the folder of a built atlas.")
    return json.loads(path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    try:
        cyclopts.run(rewrite)
    except UserError as error:
        sys.exit(str(error))
