"""Reading a table in batches: Feather, Parquet, or text as people save it.

Text may have any usual delimiter and encoding, title rows and ragged rows, and may be gzipped.
"""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO, cast

import pyarrow as pa
import pyarrow.csv

from flyneural.errors import BrainError
from flyneural.progress import OnStage
from flyneural.text import encoding_of

BATCH_ROWS = 1 << 17

DELIMITERS = ",\t;| "
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>")
HEADER_LINES = 50  # how far down the header may be
LONGEST_LINE = 1 << 20
BLOCK = 1 << 22
SAMPLE_BYTES = 1 << 26  # what decides the encoding, which covers all of any known table of neurons
GZIP_MARK = b"\x1f\x8b"

UNREADABLE = {
    b"PK\x03\x04": "a ZIP archive or a spreadsheet. Unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet. Save it as CSV",
    b"FEA1": "in version 1 of Feather. Save it again with a current pyarrow",
    b"version https://git-lfs": "a Git LFS pointer, not the table. Run `git lfs pull`",
}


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


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


class TextTable(Table):
    def __init__(self, path: Path, most_bytes: int, is_header: Callable[[list[str]], bool]) -> None:
        """The header is the first line that `is_header` accepts, or else the widest."""
        super().__init__(path, most_bytes)
        with self.unpacked() as (stream, _):
            self.encoding = encoding_of(stream.read(SAMPLE_BYTES))
        with self.opened() as (text, _):
            candidates = list(self.possible_headers(text))
        if not candidates:
            raise BrainError(f"{path} is empty. Give a table with a header row.")
        if accepted := [header for header in candidates if is_header(header.names)]:
            # Splitting at spaces comes last, or a title such as "Neurons by id" would pass for the header.
            best = min(accepted, key=lambda header: (header.delimiter == " ", len(header.names) < 2))
        else:
            unspaced = [header for header in candidates if header.delimiter != " "]
            best = max(unspaced, key=lambda header: len(header.names))
        self.header_line, self.delimiter, self.names = best

    def possible_headers(self, text: TextIO) -> Iterator[Header]:
        """Yield each early line, split each way. A sniffer would be misled by title rows and ragged rows."""
        for number in range(1, HEADER_LINES + 1):
            line = text.readline(LONGEST_LINE)
            if "\0" in line:
                raise BrainError(
                    f"{self.path} is not a table. Give CSV, TSV, gzipped text, Parquet or Feather."
                )
            if line.strip():
                for delimiter in DELIMITERS:
                    names = next(self.parse([line[:65536]], delimiter))
                    yield Header(number, delimiter, [name.strip() for name in names])

    @staticmethod
    def parse(lines: Iterable[str], delimiter: str) -> Any:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)

    @contextmanager
    def unpacked(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Yield the table's bytes, and the file on disk, whose position tells the progress."""
        with self.failing_plainly(), self.path.open("rb") as file:
            is_packed = file.peek(2).startswith(GZIP_MARK)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file, file

    @contextmanager
    def opened(self) -> Iterator[tuple[TextIO, IO[bytes]]]:
        with self.unpacked() as (stream, file), io.TextIOWrapper(stream, self.encoding, "replace") as text:
            yield text, file

    def read(self, columns: Sequence[int], on_stage: OnStage) -> Iterator[list[pa.Array]]:
        size, characters, line = self.path.stat().st_size, 0, self.header_line
        with self.opened() as (text, file):
            for _ in range(self.header_line):
                text.readline(LONGEST_LINE)
            while block := self.next_block(text):
                characters += len(block)
                if characters > self.most_bytes:
                    raise self.too_large()
                yield self.split(block, columns, line)
                line += block.count("\n")
                on_stage(f"Reading {self.path.name}")(file.tell(), size)

    def next_block(self, text: TextIO) -> str:
        """Read whole lines, and end outside quotes if the quotes pair up."""
        lines = [text.read(BLOCK), text.readline(LONGEST_LINE)]
        if len(lines[1]) == LONGEST_LINE:
            raise BrainError(f"{self.path} has a line of over 1 MB, which is the limit. Is it a table?")
        quotes = lines[0].count('"') + lines[1].count('"')
        while quotes % 2 and len(lines) < 1000:
            lines.append(text.readline(LONGEST_LINE))
            quotes += lines[-1].count('"')
        return "".join(lines)

    def split(self, block: str, columns: Sequence[int], first_line: int) -> list[pa.Array]:
        names = [str(column) for column in range(len(self.names))]
        if self.delimiter != " " and ' "' not in block and block.count('"') % 2 == 0:
            try:
                table = pyarrow.csv.read_csv(
                    pa.py_buffer(block.encode()),
                    pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=8 * BLOCK),
                    pyarrow.csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
                return [table.column(column).combine_chunks() for column in columns]
            except pa.ArrowInvalid:
                pass
        # Arrow takes only rows of the header's length. This slower way pads short ones.
        rows, reader = [], self.parse(io.StringIO(block), self.delimiter)
        for row in reader:
            swallowed = any(value.count(self.delimiter) and value.endswith("\n") for value in row[-1:])
            if swallowed or "".join(row[len(names) :]).strip():
                raise BrainError(
                    f"{self.path}, line {first_line + reader.line_num}: a quote is left open, or there are "
                    f"more values than the header's {len(names)}. Quote values that hold {self.delimiter!r}."
                )
            if row and not row[0].startswith("#"):
                rows.append(row + [""] * (len(names) - len(row)))
        return [pa.array([row[column] for row in rows], pa.string()) for column in columns]

    def where(self, column: int, value: str) -> str:
        with self.opened() as (text, _):
            reader = self.parse(text, self.delimiter)
            for row in reader:
                cell = row[column].strip() if column < len(row) else ""
                same = cell == value or (not value and cell in MISSING)
                if same and reader.line_num > self.header_line and "".join(row).strip():
                    return f"{self.path}, line {reader.line_num}, column {self.names[column]!r}"
        return super().where(column, value)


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
