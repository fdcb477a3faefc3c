"""Opening a table of any format, and recognising its columns."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from flyneural.connectome.columns import recognise, unnamed_column
from flyneural.connectome.tables import FeatherTable, ParquetTable, Table
from flyneural.connectome.text_tables import TextTable
from flyneural.connectome.values import cleaned, is_text
from flyneural.errors import BrainError
from flyneural.labels import canonical
from flyneural.progress import OnStage

UNREADABLE = {
    b"PK\x03\x04": "a ZIP archive or a spreadsheet. Unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet. Save it as CSV",
    b"FEA1": "in version 1 of Feather. Save it again with a current pyarrow",
    b"version https://git-lfs": "a Git LFS pointer, not the table. Run `git lfs pull`",
}


def open_table(path: Path, most_bytes: int, is_header: Callable[[list[str]], bool]) -> Table:
    """Open a table by what the file holds, whatever its name."""
    if not path.is_file():
        raise BrainError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > most_bytes:
        raise Table(path, most_bytes).too_large()
    with path.open("rb") as file:
        start = file.read(32)
    for magic, advice in UNREADABLE.items():
        if start.startswith(magic):
            raise BrainError(f"{path} is {advice}.")
    if start.startswith(b"ARROW1"):
        return FeatherTable(path, most_bytes)
    if start.startswith(b"PAR1"):
        return ParquetTable(path, most_bytes)
    return TextTable(path, most_bytes, is_header)


class Source:
    """A source is a table whose columns have been recognised."""

    def __init__(
        self,
        path: Path,
        most_bytes: int,
        known: Mapping[str, Sequence[str]],
        required: Sequence[str],
        chosen: Mapping[str, str],
    ) -> None:
        self.table: Table = open_table(
            path, most_bytes, lambda names: set(required) <= set(recognise(names, known, chosen))
        )
        self.columns = recognise(self.table.names, known, chosen)
        if "id" in required and "id" not in self.columns and "id" not in chosen:
            indexed = open_table(path, most_bytes, lambda names: unnamed_column(names) is not None)
            if (position := unnamed_column(indexed.names)) is not None:
                self.table, self.columns = (
                    indexed,
                    {"id": position, **recognise(indexed.names, known, chosen)},
                )
        self.annotations: dict[str, int] = {}
        """These are further columns to read, which mean nothing to the model."""
        for column in required:
            if column not in self.columns:
                wanted = (
                    repr(chosen[column]) if column in chosen else f"such as {', '.join(known[column][:4])}"
                )
                raise BrainError(
                    f"{path} has no {column} column ({wanted}); its header is: "
                    f"{', '.join(self.table.names[:12])[:200]!r}. Name it under [columns] in the profile."
                )

    def annotate(self, taken: Collection[str], numbers: Collection[str]) -> None:
        """Also read the columns whose names are not `taken`, except those recognised as `numbers`."""
        skipped = {position for column, position in self.columns.items() if column in numbers}
        for position, name in enumerate(map(canonical, self.table.names)):
            if name and name not in taken and name not in self.columns and position not in skipped:
                self.annotations.setdefault(name, position)

    def batches(self, on_stage: OnStage) -> Iterator[dict[str, pa.Array]]:
        """Yield the rows in batches, without blank ones or a header that repeats where files were joined."""
        wanted = self.columns | self.annotations
        first = self.table.names[next(iter(wanted.values()))]
        for raw in self.table.read(list(wanted.values()), on_stage):
            arrays = [cleaned(values) for values in raw]
            if arrays[0].null_count or is_text(arrays[0]):
                kept = reduce(pc.or_, [values.is_valid() for values in arrays[: len(self.columns)]])
                if is_text(arrays[0]):
                    kept = pc.and_(kept, pc.not_equal(arrays[0], first).fill_null(True))
                arrays = [values.filter(kept) for values in arrays]
            if len(arrays[0]):
                yield dict(zip(wanted, arrays, strict=True))
