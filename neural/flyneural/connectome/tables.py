"""Reading a table in batches, and the two binary formats."""

import csv
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from flyneural.errors import BrainError
from flyneural.progress import OnStage

BATCH_ROWS = 1 << 17


class Table:
    """Columns are asked for by position, as the names in a file may repeat."""

    names: list[str]

    def __init__(self, path: Path, most_bytes: int) -> None:
        self.path, self.most_bytes = path, most_bytes

    def read(self, columns: Sequence[int], on_stage: OnStage) -> Iterator[list[pa.Array]]:
        raise NotImplementedError

    def where(self, column: int, value: str) -> str:
        """Name the place of a bad value."""
        return f"{self.path}, column {self.names[column]!r}"

    def too_large(self) -> BrainError:
        return BrainError(f"{self.path} holds over {self.most_bytes / 1e9:g} GB, the limit for such a table.")

    @contextmanager
    def failing_plainly(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, EOFError, zlib.error, csv.Error, UnicodeError) as error:
            if getattr(error, "errno", None):
                raise
            cause = str(error).partition("\n")[0][:120]
            raise BrainError(f"{self.path} is damaged or cut off ({cause}). Get or save it again.") from error


class FeatherTable(Table):
    def __init__(self, path: Path, most_bytes: int) -> None:
        super().__init__(path, most_bytes)
        with self.failing_plainly(), pa.OSFile(str(path)) as file:
            self.names = pa.ipc.open_file(file).schema.names

    def read(self, columns: Sequence[int], on_stage: OnStage) -> Iterator[list[pa.Array]]:
        included = sorted(set(columns))
        with self.failing_plainly(), pa.OSFile(str(self.path)) as file:
            reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(included_fields=included))
            for number in range(reader.num_record_batches):
                batch = reader.get_batch(number)
                yield [batch.column(included.index(column)) for column in columns]
                on_stage(f"Reading {self.path.name}")(number + 1, reader.num_record_batches)


class ParquetTable(Table):
    def __init__(self, path: Path, most_bytes: int) -> None:
        import pyarrow.parquet

        super().__init__(path, most_bytes)
        with self.failing_plainly():
            self.names = pyarrow.parquet.read_schema(path).names

    def read(self, columns: Sequence[int], on_stage: OnStage) -> Iterator[list[pa.Array]]:
        names, done = [self.names[column] for column in columns], 0
        with self.failing_plainly(), pyarrow.parquet.ParquetFile(self.path) as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=sorted(set(names))):
                yield [batch.column(batch.schema.names.index(name)) for name in names]
                done += len(batch)
                on_stage(f"Reading {self.path.name}")(done, file.metadata.num_rows)
