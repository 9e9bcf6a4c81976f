"""The files of a dataset as records that can be changed and written again."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from corpuslens.declarations.files import Columns, File
from corpuslens.fixing.nested import Change, as_it_is, changed_at
from corpuslens.reading.tables import paths
from corpuslens.reading.tables.table import Form, Table, fold, matches

Role = Literal["own", "labels", "votes", "posts", "annotators", "redownload"]
NO_ROW = -1
BOM = codecs.BOM_UTF8


@dataclass(eq=False)
class Sheet:
    """One file. `records` and `rows` have one item for each record."""

    file: File
    role: Role
    name: str
    form: Form
    header: list[str] | None
    records: list[Any]
    rows: NDArray[np.intp]  # Positions in the old version, or NO_ROW.
    table: Table  # The file as it was read. It does not follow any change.
    columns: Columns
    is_joined_on_id: bool = False
    labels: "Sheet | None" = None  # The separate file with the labels of these rows.
    split: str | None = None  # The split of all its rows, if no column gives one.
    has_bom: bool = False

    @property
    def holds_objects(self) -> bool:
        return self.form.kind in ("json", "jsonl", "parquet")

    def change(self, column: str, change: Change, only: Iterable[int] | None = None) -> None:
        """Changes this column in every record, or in the records at these positions."""
        position, path = self._locate(column)
        name = self.header[position] if self.header else ""
        for index in range(len(self.records)) if only is None else only:
            record = self.records[index]
            if isinstance(record, list):
                if position < len(record):
                    record[position] = changed_at(record[position], path, change)
            elif name in record:
                record[name] = changed_at(record[name], path, change)
            else:
                self.records[index] = changed_at(record, f".{name}{path}", change)

    def values(
        self,
        column: str,
        within: Callable[[Change], Change] = as_it_is,
        only: Iterable[int] | None = None,
    ) -> list[Any]:
        """The values that `change` would meet. `within` may lead further into each of them."""
        position, path = self._locate(column)
        if within is as_it_is and only is None and not (path or self.holds_objects):
            # Most files are plain grids, whose cells can be read without a call for each.
            return [record[position] for record in self.records if position < len(record)]
        found = []

        def note(value: Any) -> Any:
            found.append(value)
            return value

        self.change(column, within(note), only)
        return found

    def put(self, column: str, index: int, value: Any) -> None:
        self.change(column, lambda _: value, [index])

    def add_column(self, wanted: str, values: Sequence[Any]) -> str:
        """Gives the name, or else the position, by which a declaration finds the new column."""
        if self.form.kind == "lines":
            self.as_csv()
        taken = set(map(fold, self.header or []))
        names = chain([wanted, f"new_{wanted}"], (f"new_{wanted}_{n}" for n in count(2)))
        name = next(name for name in names if name not in taken)
        width = len(self.header or self.records[0])
        for record, value in zip(self.records, values, strict=True):
            if isinstance(record, list):
                record += [None] * (width - len(record)) + [value]
            else:
                record[name] = value
        if self.header is None or (self.holds_objects and isinstance(self.records[0], list)):
            name = str(width + 1)
        self.header = self.header and [*self.header, name]
        return name

    def rename(self, column: str, name: str) -> bool:
        """Whether it could be done, which it cannot for a field inside another."""
        if self.header is None:
            return False
        old = self.header[self.position(column)]
        if self.holds_objects:
            if not any(old in record for record in self.records):
                return False
            self.records = [
                {name if key == old else key: value for key, value in record.items()}
                for record in self.records
            ]
        self.header[self.position(column)] = name
        return True

    def as_csv(self) -> None:
        """A file with one text on each line has no room for a column or a line break."""
        self.form, self.header = Form("delimited", ",", quoting=True), ["text"]
        self.name = f"{self.name.rpartition('.')[0] or self.name}.csv"
        self.declare(text="text")

    def declare(self, **columns: Any) -> None:
        self.columns = self.columns.model_copy(update=columns)

    def keep(self, kept: NDArray[np.bool_]) -> None:
        self.records, self.rows = list(compress(self.records, kept)), self.rows[kept]

    def leads_into_a_cell(self, column: str) -> bool:
        return bool(self._locate(column)[1])

    def position(self, column: str) -> int:
        return self._locate(column)[0]

    def _locate(self, column: str) -> tuple[int, str]:
        """The position of the column, and the rest of the path if that leads into its cells."""
        for root in paths.roots(column):
            if found := matches(self.header or [], root):
                return found[0], column.removeprefix(root)
        return int(column) - 1, ""
