"""`corpuslens.fix`, from top to bottom. Nothing is written until the result has been read back."""

import gc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ParamSpec, Protocol

import numpy as np
import pandas as pd

from corpuslens.cache import Cache
from corpuslens.decisions import Decision, DecisionFile, choosable_labels, default_path
from corpuslens.declarations.checking import checked
from corpuslens.declarations.declaration import Declaration
from corpuslens.declarations.entries import Entry, resolve, slugify
from corpuslens.declarations.labelling import label_key
from corpuslens.diffing.rows import label_sets
from corpuslens.evidence import row_keys
from corpuslens.fixing import choosing, declaring, leftovers
from corpuslens.fixing.draft import Draft
from corpuslens.fixing.log import log_of
from corpuslens.fixing.opening import open_sheets
from corpuslens.fixing.options import FixOptions
from corpuslens.fixing.outcome import Fixed
from corpuslens.fixing.pseudonyms import replace_names
from corpuslens.fixing.relabelling import has_corrections, relabel
from corpuslens.fixing.sheets import NO_ROW
from corpuslens.fixing.splitting import choose_split, groups_of, write_split
from corpuslens.fixing.texts import fix_texts
from corpuslens.keywords import documented, from_keywords
from corpuslens.ledger import Ledger
from corpuslens.options import Place
from corpuslens.reading.load import load
from corpuslens.spreadsheet import frame_to_csv
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.layouts import counted
from corpuslens_analyses.text import cleaning
from corpuslens_analyses.text.similar import Groups, copy_groups
from corpuslens_analyses.workbench import Workbench

P = ParamSpec("P")


class _Fix(Protocol[P]):
    def __call__(self, declaration: Place, *args: P.args, **kwargs: P.kwargs) -> Fixed: ...


def _taking(options: Callable[P, object]) -> Callable[[Callable[..., Fixed]], _Fix[P]]:
    return lambda function: documented(function, options)


@_taking(FixOptions)
def fix(declaration: Place, **keywords: Any) -> Fixed:
    """Write a new version of a dataset with its faults repaired. The source is never changed.

    The keywords are the flags of `corpuslens fix`. Bad input raises `UserError`.

    Parameters
    ----------
    declaration
        The path of the dataset's declaration, or its slug in the catalogue.
    """
    return write_version(resolve(str(declaration), Path.cwd()), from_keywords(FixOptions, keywords))


@contextmanager
def _without_collections() -> Iterator[None]:
    """Each record is a list, and none is in a cycle. Searching them took a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collections()
def write_version(entry: Entry, options: FixOptions) -> Fixed:
    folder, cache = Path(options.to), Cache(options.cache_folder)
    slug = slugify(options.slug or entry.slug)
    toml_name, log_name = f"{slug}.toml", f"{slug}-private-log.csv"
    dataset, provenance = load(entry, data_dir=options.data_folder, cache=cache)
    decisions = _decisions(entry, dataset, options)
    caps = choosing.caps_of(options, dataset)
    sheets, aside, sources = open_sheets(entry, dataset, options.data_folder, cache)
    _check_folder(folder, [entry.file, *sources])
    draft = Draft(entry.declaration, sheets)
    if provenance.replaced:  # The conditions and the votes are those of the published files.
        votes = entry.declaration.votes
        draft.declare(where={}, where_not={}, votes=votes if votes and votes.file else None)

    fates = _decided(dataset, decisions).join(fix_texts(draft, dataset, options))
    planned = _planned(dataset, fates, draft)
    copies, normalised = _copies(planned)
    if lost := choosing.texts_dropped_whole(fates, copies):
        draft.notes.append(
            f"Your decisions drop every copy of {counted(lost, 'repeated text')}, so none is left. "
            "To remove only the surplus copies, leave them undecided."
        )
    if options.deduplicate:
        choosing.drop_copies(fates, copies)
        leftovers.note_lost_details(draft, fates["copy_of"])
    costs = {}
    for cap in caps:
        choosing.apply_cap(fates, cap)
        costs[cap.name] = choosing.costs(fates, planned.rows["label"], cap)
    fates["conflict"] = choosing.open_conflicts(fates, copies)
    stays = fates["dropped"].isna()
    if not stays.any():
        raise UserError("Your decisions drop every row, so there is nothing to write.")
    kept = replace(planned, rows=planned.rows[stays].reset_index(drop=True))
    if options.split:
        groups = groups_of(kept, copies[stays], normalised[stays])
        if (splits := choose_split(draft, kept, groups)) is not None:
            fates.loc[stays, "new_split"] = splits.to_numpy()

    relabel(draft, dataset, fates)
    _drop_records(draft, dataset, stays)
    write_split(draft, fates)
    leftovers.clear_columns(draft, options.clear)
    names = replace_names(draft) if options.pseudonyms else {}
    unmasked = cleaning.raw(dataset).filter(fates["masked"].to_numpy())
    leftovers.look_for_leftovers(draft, names, unmasked, masking=options.mask)
    _forget_absent_classes(draft, dataset, kept, stays)
    unknown = sorted(set(decisions).difference(fates["key"].tolist()))
    unmatched = {key: decisions[key].action for key in unknown}
    _add_notes(draft, dataset, fates, unmatched, options)

    files, keys = declaring.files_of(draft, {toml_name, log_name})
    keys["previous"], is_reachable = declaring.previous_of(entry, folder)
    if not is_reachable:
        draft.notes.append(
            "`previous` gives only the name of the old declaration, since its path would show "
            "your folders. For the section on changes in the datasheet, set it to a path or slug."
        )
    new_rows = _read_back(slug, keys, files, draft, fates, cache)
    log = log_of(dataset, new_rows, fates, aside, unmatched.items())
    files |= {toml_name: declaring.as_toml(keys), log_name: frame_to_csv(log)}
    ledger = Ledger(folder, f".corpuslens-fix-{slug}", "--to")
    ledger.write(files, remove=ledger.read().files)
    counts = {kind: len(found) for kind, found in names.items()}
    return Fixed(folder / toml_name, log, folder / log_name, counts, costs, draft.notes)


def _decisions(entry: Entry, dataset: Dataset, options: FixOptions) -> Mapping[str, Decision]:
    if not options.apply:
        return {}
    if options.decisions and not Path(options.decisions).is_file():
        raise UserError(f"--decisions: there is no file {options.decisions}.")
    path = Path(options.decisions or default_path(entry))
    return DecisionFile(path, choosable_labels(dataset)).read()


def _check_folder(folder: Path, sources: list[Path]) -> None:
    """The ledger would let a version that `fix` wrote be replaced, even while it is the source."""
    if any(source.resolve().parent == folder.resolve() for source in sources):
        raise UserError(
            f"--to: {folder} holds the version that is being fixed. Name another folder."
        )


def _decided(dataset: Dataset, decisions: Mapping[str, Decision]) -> pd.DataFrame:
    """For each row, what is to become of it. The later steps fill in the rest."""
    keys, labels = row_keys(dataset), label_sets(dataset)
    actions = keys.map({key: one.action for key, one in decisions.items()}).astype("str")
    chosen = keys.map({key: one.new_label for key, one in decisions.items()}).astype("str")
    splits = dataset.rows.reindex(columns=["split"])["split"].astype("str")
    return pd.DataFrame(
        {
            "key": keys,
            "decision": actions,
            "label": labels,
            "new_label": chosen.fillna(labels),
            "new_class": chosen.fillna(dataset.rows["label"].astype("str")),
            "dropped": actions.map({"drop": choosing.DECIDED}).astype("str"),
            "copy_of": pd.Series(index=keys.index, dtype="Int64"),
            "split": splits,
            "new_split": splits,
        }
    )


def _planned(dataset: Dataset, fates: pd.DataFrame, draft: Draft) -> Dataset:
    """The rows with their new texts and labels. Copies are those that its audit would find."""
    classes = pd.Categorical(fates["new_class"], categories=choosable_labels(dataset))
    rows = dataset.rows.assign(label=classes)
    rows = rows.assign(text=fates["text"]) if dataset.has("text") else rows
    return replace(dataset, rows=rows, placeholders=tuple(draft.declaration.placeholders))


def _copies(planned: Dataset) -> "tuple[Groups, pd.Series[str]]":
    """The groups of copies, and the normalised texts by which they were found."""
    bench = Workbench([planned])
    return copy_groups(bench, planned), cleaning.normalised(bench, planned)


def _drop_records(draft: Draft, dataset: Dataset, stays: "pd.Series[bool]") -> None:
    """A record that is joined on an id stays for as long as any row has that id."""
    id_stays = stays
    if dataset.has("id"):
        id_stays = stays.groupby(dataset.rows["id"]).transform("max").fillna(stays).astype(bool)
    for sheet in draft.sheets:
        of_rows = (id_stays if sheet.is_joined_on_id else stays).to_numpy()
        sheet.keep(of_rows[sheet.rows] | (sheet.rows == NO_ROW))


def _forget_absent_classes(
    draft: Draft, old: Dataset, kept: Dataset, stays: "pd.Series[bool]"
) -> None:
    """Where other labels are neutral, an abusive label that no row has passes for a mistake."""
    labels = draft.declaration.labels
    gone = set(old.classes) - set(kept.rows["label"].unique())
    if not gone:
        return
    draft.notes.append(f"No row is left of: {', '.join(sorted(gone))}.")
    if has_corrections(draft):  # The labels that were corrected are still in the files.
        gone -= set(old.rows["label"][stays].unique())
    if labels.others == "neutral" and old.votes is None and old.labels is None:
        left = [name for name in labels.abusive if label_key(name) not in map(label_key, gone)]
        draft.declare(labels=labels.model_copy(update={"abusive": left or labels.abusive}))


def _add_notes(
    draft: Draft,
    dataset: Dataset,
    fates: pd.DataFrame,
    unmatched: Mapping[str, str],
    options: FixOptions,
) -> None:
    are_spans_stale = any(sheet.columns.spans for sheet in draft.sheets) and bool(
        (fates["repaired"] | fates["masked"]).any()
    )
    is_answered = any(draft.declaration.datasheet.model_dump().values())
    conflicts = int(fates["conflict"].sum())
    possible = {
        f"Decisions that match no row, and were not applied: {len(unmatched):,}. The id, text or "
        "label of their rows has changed since the review. The log lists them.": unmatched,
        f"{counted(conflicts, 'row')} are copies with conflicting labels. One "
        "row of each label stays until you decide with `corpuslens review`.": conflicts,
        "The post ids are kept. Anyone who can look up a post by its id can find its author and "
        "its text.": dataset.has("id") and dataset.has("author") and options.pseudonyms,
        "Where a text has changed, the positions in its spans no longer fit. To keep them, add "
        "--no-repair and --no-mask.": are_spans_stale,
        "Of the re-downloaded posts, only the id, text, author and time are kept.": any(
            sheet.form.kind == "jsonl" for sheet in draft.with_role("redownload")
        ),
        "The description, caveats and datasheet answers were copied. Check that they still hold.": (
            draft.declaration.caveats or is_answered
        ),
    }
    draft.notes += [note for note, applies in possible.items() if applies]


def _read_back(
    slug: str,
    keys: dict[str, Any],
    files: dict[str, bytes],
    draft: Draft,
    fates: pd.DataFrame,
    cache: Cache,
) -> pd.DataFrame:
    """The new version's rows, by their positions in the old one. They must be those intended."""
    try:
        declaration = checked(Declaration, keys, Path(f"{slug}.toml"))
        new, _ = load(Entry(slug, declaration, Path(), in_memory=files), data_dir=None, cache=cache)
    except UserError as error:
        raise UserError(
            f"Nothing was written, because the new version cannot be read. {error}"
        ) from None
    positions = np.full(len(new.rows), NO_ROW)
    for sheet in draft.with_role("own"):
        is_here = (new.rows["file"] == sheet.name).to_numpy() & bool(sheet.records)
        positions[is_here] = sheet.rows[new.rows["row"][is_here] - 1]
    rows = new.rows.assign(label=label_sets(new)).set_axis(pd.Index(positions)).sort_index()
    meant = fates[fates["dropped"].isna()]
    if not (rows.index.equals(meant.index) and _alike(rows["label"], meant["new_label"])):
        raise UserError(
            "Nothing was written, because the new version would not have the rows and labels that "
            "it should. This can happen if the id is made of a column that a step changes. Turn "
            "that step off, for example with --no-pseudonyms or --no-mask."
        )
    return rows


def _alike(found: "pd.Series[str]", meant: "pd.Series[str]") -> bool:
    pairs = pd.DataFrame({"found": found, "meant": meant}).drop_duplicates()
    return all(label_key(a) == label_key(b) for a, b in pairs.itertuples(index=False))
