"""A table's known columns, and their values as exact numbers. One that could mean two things is refused."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from flyneural.connectome.layouts import recognise, unnamed_column
from flyneural.connectome.tables import MISSING, Table, open_table
from flyneural.errors import BrainError
from flyneural.indices import EXACT_IN_FLOAT
from flyneural.labels import canonical
from flyneural.progress import OnStage, ignore_stage

ROUNDED = (
    "was rounded by a spreadsheet or stored as a floating-point number, so its last digits are lost. "
    "Export the table again with ids as text or 64-bit integers"
)
SPACERS = " \u00a0\u202f'\u2019"  # between groups of three digits
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def is_text(values: pa.Array) -> bool:
    return values.type in (pa.string(), pa.large_string(), pa.string_view())


def cleaned(values: pa.Array) -> pa.Array:
    """Trim the space around text, and turn every way to say "unknown" into null."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_floating(values.type):
        return pc.if_else(pc.is_nan(values), None, values)
    if is_text(values):
        values = pc.utf8_trim_whitespace(values.cast(pa.string()))
        return pc.if_else(pc.is_in(values, pa.array(MISSING)), None, values)
    return values


def plain_digits(values: pa.Array) -> NDArray[np.int64] | None:
    """Convert the usual case quickly, or return None if any value is not plain digits."""
    if pa.types.is_integer(values.type) or (is_text(values) and pc.all(pc.ascii_is_decimal(values)).as_py()):
        with suppress(pa.ArrowInvalid):
            numbers: NDArray[np.int64] = values.cast(pa.int64()).to_numpy()
            return numbers if numbers.min(initial=0) >= 0 else None
    return None


def whole_number(value: object, ids: bool) -> int | None:
    text = re.sub(r"^'|^=\"(.*)\"$|^\+", r"\1", str(value))  # how people keep a spreadsheet off long numbers
    if not ids and re.fullmatch(r"\d+([.,]\d+)?[eE]\+?\d{1,2}", text):
        value = float(text.replace(",", "."))
    if isinstance(value, float):
        return int(value) if value.is_integer() and 0 <= value < EXACT_IN_FLOAT else None
    # "1,500" synapses may be a fraction, and the id "1.000" may be one or a thousand.
    separator = f"[{SPACERS},.]" if ids and not re.fullmatch(r"\d+[.,]000", text) else f"[{SPACERS}]"
    if re.fullmatch(rf"[1-9]\d{{0,2}}({separator}\d{{3}})+", text):
        text = re.sub(separator, "", text)
    if fraction := re.fullmatch(r"(\d{1,15})[.,](0{1,2}|0{4,})", text):
        text = fraction[1]
    return int(text) if re.fullmatch("[0-9]{1,30}", text) and int(text) < 1 << 63 else None


@dataclass(frozen=True)
class Column:
    """These are values from one column of a table, which is kept so that an error can point to the place."""

    table: Table
    position: int
    values: pa.Array

    def refuse(self, value: object, problem: str) -> NoReturn:
        text = "" if value is None else str(value)
        shown = f"{text[:40]!r}" if text else "an empty value"
        raise BrainError(f"{self.table.where(self.position, text)}: {shown} {problem}.")

    def whole_numbers(self, ids: bool = True) -> NDArray[np.int64]:
        noun = "an id (a whole number from 0 to 2^63 - 1)" if ids else "a number of synapses (a whole number)"
        if self.values.null_count:
            self.refuse(None, f"is not {noun}. Fill it in, or delete the row")
        numbers = plain_digits(self.values)
        if numbers is None:
            distinct = self.values.dictionary_encode()
            parsed = []
            for value in distinct.dictionary.to_pylist():
                parsed.append(whole_number(value, ids))
                if parsed[-1] is None:
                    lossy = ids and re.fullmatch(r"[\d.,]+([eE]\+?\d+|\d{15}\.0+)", str(value))
                    cure = "Write plain digits" + ", and any sign in a column named sign" * (not ids)
                    self.refuse(value, ROUNDED if lossy else f"is not {noun}. {cure}")
            numbers = np.array(parsed, np.int64)[distinct.indices.to_numpy()]
        if ids and numbers.max(initial=0) >= 10 * EXACT_IN_FLOAT:
            self._refuse_rounded(numbers)
        return numbers

    def _refuse_rounded(self, ids: NDArray[np.int64]) -> None:
        """A spreadsheet keeps 15 digits and a double 53 bits. Few true ids look like either by chance."""
        long = ids[ids >= 10 * EXACT_IN_FLOAT]
        long = np.unique(long[:: len(long) // 4096 + 1])
        lost_digits = np.searchsorted(EXACT_IN_FLOAT * 10 ** np.arange(4), long, "right")
        in_spreadsheet = long % 10**lost_digits == 0
        in_double = (long.astype(np.float64).astype(np.uint64) == long.view(np.uint64)) & (lost_digits > 2)
        for suspects, fewest in ((long[in_spreadsheet], 2), (long[in_double], 3)):
            if len(suspects) >= max(fewest, 0.8 * len(long)):
                self.refuse(suspects[0], f"ends as the other long ids do, so it {ROUNDED}")

    def decimals(self) -> NDArray[np.float64]:
        if is_text(values := self.values):
            pointed = pc.replace_substring_regex(values, r"^([-+]?\d+),(\d{1,2}|\d{4,})$", r"\1.\2")
            wrong = values.filter(pc.invert(pc.match_substring_regex(pointed, f"^{NUMBER}$")))
            # Beside decimal commas, a point may mark thousands.
            if not len(wrong) and not pointed.equals(values):
                wrong = values.filter(pc.match_substring(values, "."))
            values = pointed
            if len(wrong):
                self.refuse(wrong[0].as_py(), "is not plainly a number. Write it like 1234.5")
        return np.asarray(values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False), np.float64)

    def points(self) -> NDArray[np.float64]:
        """Read positions from lists of three numbers, or from text like "[1 2 3]" and "{x:1, y:2, z:3}"."""
        found = np.full((len(self.values), 3), np.nan)
        for row, value in enumerate(self.values.to_pylist()):
            if isinstance(value, dict):
                value = value.get("coordinates") or [value.get(axis) for axis in "xyz"]
            numbers = re.findall(NUMBER, value)[-3:] if isinstance(value, str) else value
            if isinstance(numbers, list) and len(numbers) == 3:
                found[row] = [np.nan if number is None else float(number) for number in numbers]
            elif numbers or (isinstance(value, str) and value.strip("[]{}() ")):
                self.refuse(value, "is not a position. Write three numbers, like [1, 2, 3]")
        return found

    def signs(self) -> NDArray[np.int64]:
        numbers = self.decimals()
        if len(wrong := np.flatnonzero(np.abs(numbers) != 1)):
            self.refuse(self.values[wrong[0]].as_py(), "is not a sign. Write 1 to excite, or -1 to inhibit")
        return numbers.astype(np.int64)


class Source:
    """A source is a table whose columns have been recognised."""

    def __init__(
        self,
        path: Path,
        most_bytes: int,
        known: Mapping[str, Sequence[str]],
        required: Sequence[str],
        chosen: Mapping[str, str],
        cure: str = "Name it under [columns] in the profile.",
    ) -> None:
        self.table: Table = open_table(
            path, most_bytes, lambda names: set(required) <= set(recognise(names, known, chosen))
        )
        self.columns = recognise(self.table.names, known, chosen)
        if "id" in required and "id" not in self.columns and "id" not in chosen:
            indexed = open_table(path, most_bytes, lambda names: unnamed_column(names) is not None)
            if (position := unnamed_column(indexed.names)) is not None:
                self.table = indexed
                self.columns = {"id": position, **recognise(indexed.names, known, chosen)}
        self.annotations: dict[str, int] = {}
        """These are further columns to read, which mean nothing to the model."""
        for column in required:
            if column not in self.columns:
                wanted = repr(chosen[column]) if column in chosen else " or ".join(known[column][:3])
                raise BrainError(
                    f"{path} has no {column} column ({wanted}); its header is: "
                    f"{', '.join(self.table.names[:12])[:200]!r}. {cure}"
                )

    def annotate(self, taken: Collection[str], numbers: Collection[str]) -> None:
        """Also read the columns whose names are not `taken`, except those recognised as `numbers`."""
        skipped = {position for column, position in self.columns.items() if column in numbers}
        for position, name in enumerate(map(canonical, self.table.names)):
            if name and name not in taken and name not in self.columns and position not in skipped:
                self.annotations.setdefault(name, position)

    def batches(self, on_stage: OnStage = ignore_stage) -> Iterator[dict[str, Column]]:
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
                columns = zip(wanted.items(), arrays, strict=True)
                yield {name: Column(self.table, position, values) for (name, position), values in columns}
