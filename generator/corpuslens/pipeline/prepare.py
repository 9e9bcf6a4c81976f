"""From a collection's entries to the workbench that analyses measure on."""

from collections.abc import Sequence
from typing import NamedTuple

from corpuslens.cache import Cache
from corpuslens.declarations.collection import Collection
from corpuslens.declarations.entries import Entry, other_versions, resolve
from corpuslens.options import Places
from corpuslens.pipeline.model_choices import chosen_models
from corpuslens.progress import Progress
from corpuslens.reading.load import load
from corpuslens.reading.provenance import Provenance
from corpuslens.reading.resource_files import find_resource
from corpuslens.reading.tables.sources import Missing
from corpuslens.resources import shipped
from corpuslens_analyses import languages
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed, UserError
from corpuslens_analyses.models import user_models
from corpuslens_analyses.resource import Resource
from corpuslens_analyses.workbench import Workbench, no_suite


class Prepared(NamedTuple):
    bench: Workbench
    entries: list[Entry]  # Those that were read, in the order of `bench.datasets`.
    provenance: dict[str, Provenance]
    # By slug, why a dataset is left out under `skip_missing`. A reason may hold local paths.
    missing: dict[str, str]


def prepare(
    collection: Collection,
    entries: Sequence[Entry],
    places: Places,
    progress: Progress,
    models: object = None,
) -> Prepared:
    """`models` is the value of `--model`, or of its keyword."""
    choices = chosen_models(models, collection)
    if places.data_folder and not places.data_folder.is_dir():
        raise UserError(f"--data-dir: there is no folder {places.data_dir}.")
    cache = Cache(places.cache_folder)

    def read(entry: Entry) -> tuple[Dataset, Provenance]:
        return load(entry, data_dir=places.data_folder, cache=cache)

    def suite(language: str) -> Dataset:
        if language in declared:
            return declared[language]
        if not (slug := languages.language(language).suite):
            return no_suite(language)
        entry = resolve(slug, shipped("datasets"))
        try:
            return read(entry)[0]
        except UserError:
            # The cause is left out because it holds local paths, and this sentence is published.
            raise NotAssessed(
                "the test suite could not be downloaded.",
                f"Build with a network, or put its files in {entry.data_folder}/ under --data-dir.",
            ) from None

    def resource(slug: str) -> Resource:
        if all(entry.declaration.synthetic for entry in entries):
            raise NotAssessed("the data is synthetic, and this analysis is about real writing.")
        return find_resource(slug, data_dir=places.data_folder, cache=cache)

    datasets, provenance, missing = [], {}, {}
    with progress.step("read", len(entries)) as advance:
        for entry in entries:
            try:
                dataset, provenance[entry.slug] = read(entry)
                datasets.append(dataset)
            except Missing as error:
                if not collection.skip_missing:
                    raise
                missing[entry.slug] = str(error)
            advance()
        subjects = [entry.slug for entry in entries if not entry.is_reference]
        if subjects and all(slug in missing for slug in subjects):
            raise UserError(f"Every dataset is missing. The first cause is: {missing[subjects[0]]}")
        entries = [entry for entry in entries if entry.slug not in missing]
        declared = {
            language.lower(): read(resolve(name, shipped("datasets")))[0]
            for language, name in collection.suites.items()
        }
    bench = Workbench(
        datasets,
        collection.settings,
        references=[entry.slug for entry in entries if entry.is_reference],
        find_suite=suite,
        find_resource=resource,
        find_models=lambda: user_models.find(choices),
    )
    bench.versions = other_versions(entries)
    return Prepared(bench, entries, provenance, missing)
