"""Results as Arrow tables and as files of them. Arrow is imported late, as most commands make no table."""

import json
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa

METADATA_KEY = "flyorch"


def rounded(hz: float, sign: str = "", error: float | None = None) -> str:
    """Return a rate and its error with one decimal, or more where a mean over many cells would read as 0."""
    decimals = 1 if abs(hz) >= 1 or not hz else 2 if abs(hz) >= 0.1 else 3
    return f"{hz:{sign}.{decimals}f}" + ("" if error is None else f" ± {error:.{decimals}f}")


def arrow_table(parts: Iterable[Mapping[str, Any]], record: Mapping[str, Any]) -> "pa.Table":
    """Stack parts whose columns are arrays, or single values that hold for all of a part's rows."""
    import pyarrow as pa

    def table(part: Mapping[str, Any]) -> pa.Table:
        rows = max(len(values) for values in part.values() if isinstance(values, np.ndarray))
        return pa.table(
            {
                name: pa.array(values, from_pandas=True)
                if isinstance(values, np.ndarray)
                else pa.repeat(values, rows)
                for name, values in part.items()
            }
        )

    stacked = pa.concat_tables(map(table, parts), promote_options="default")
    return stacked.replace_schema_metadata({METADATA_KEY: json.dumps(record)})


class Listing(ABC):
    """This is a result that comes to a list of dataclasses, which is its attribute named in `listed`."""

    listed: ClassVar[str]

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Return all that it says besides the rows."""

    def as_json(self) -> dict[str, Any]:
        return {**self.record(), self.listed: list(map(asdict, getattr(self, self.listed)))}

    def table(self) -> "pa.Table":
        import pyarrow as pa

        rows = (record := self.as_json()).pop(self.listed)
        return pa.Table.from_pylist(rows, metadata={METADATA_KEY: json.dumps(record)})


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield a file to write, which then appears whole, in place of any that was there, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        yield (draft := Path(folder) / f"draft{path.suffix.lower()}")
        draft.replace(path)


def write_table(table: "pa.Table", path: Path) -> None:
    """Write Parquet, or CSV in which no text can be taken for a formula."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv
    import pyarrow.parquet

    def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_list(column.type):
            column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
        if column.type == pa.string():
            column = pc.replace_substring_regex(column, r"^[=+\-@\t\r]", r"'\0")
        return column

    with drafted(path) as draft:
        if draft.suffix == ".csv":
            pyarrow.csv.write_csv(pa.table(list(map(plain, table.columns)), table.column_names), draft)
        else:
            pyarrow.parquet.write_table(table, draft)
