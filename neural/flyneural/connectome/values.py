"""From a table's values to exact numbers. A value that could mean two things is refused."""

import re
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from flyneural.connectome.tables import Table
from flyneural.errors import BrainError

MISSING = pa.array(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"])
EXACT_IN_FLOAT = 10**15
ROUNDED = (
    "was rounded by a spreadsheet or stored as a floating-point number, so its last digits are lost. "
    "Export the table again with ids as text or 64-bit integers"
)
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def is_text(values: pa.Array) -> bool:
    return values.type in (pa.string(), pa.large_string(), pa.string_view())


def cleaned(values: pa.Array) -> pa.Array:
    """Text without the space around it, and every way to say "unknown" as null."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_floating(values.type):
        return pc.if_else(pc.is_nan(values), None, values)
    if is_text(values):
        values = pc.utf8_trim_whitespace(values.cast(pa.string()))
        return pc.if_else(pc.is_in(values, MISSING), None, values)
    return values


def refuse(table: Table, column: int, value: object, problem: str) -> NoReturn:
    text = "" if value is None else str(value)
    shown = f"{text[:40]!r}" if text else "an empty value"
    raise BrainError(f"{table.where(column, text)}: {shown} {problem}.")


def whole_numbers(table: Table, column: int, values: pa.Array, ids: bool) -> NDArray[np.int64]:
    noun = "an id (a whole number from 0 to 2^63 - 1)" if ids else "a number of synapses (a whole number)"
    if values.null_count:
        refuse(table, column, None, f"is not {noun}. Fill it in, or delete the row")
    numbers = None
    if pa.types.is_integer(values.type) or (is_text(values) and pc.all(pc.ascii_is_decimal(values)).as_py()):
        try:
            numbers = values.cast(pa.int64()).to_numpy()
        except pa.ArrowInvalid:
            numbers = None
    if numbers is None or numbers.min(initial=0) < 0:
        distinct = values.dictionary_encode()
        parsed = []
        for value in distinct.dictionary.to_pylist():
            number = whole_number(value, ids)
            if number is None:
                lossy = ids and (
                    isinstance(value, float) or re.fullmatch(r"[\d.,]+([eE]\+?\d+|\d{15}\.0+)", str(value))
                )
                refuse(table, column, value, ROUNDED if lossy else f"is not {noun}. Write plain digits")
            parsed.append(number)
        numbers = np.array(parsed, np.int64)[distinct.indices.to_numpy()]
    if ids and numbers.max(initial=0) >= 10 * EXACT_IN_FLOAT:
        refuse_rounded(table, column, numbers)
    return np.asarray(numbers, np.int64)


def whole_number(value: object, ids: bool) -> int | None:
    if isinstance(value, float):
        return int(value) if value.is_integer() and 0 <= value < EXACT_IN_FLOAT else None
    text = re.sub(r"^'|^=\"(.*)\"$|^\+", r"\1", str(value))  # how people keep a spreadsheet off long numbers
    # "1,000" and "1.000" may be one or a thousand. Other groups of digits can only be thousands.
    separators = (
        "[ \u00a0\u202f'\u2019,.]"
        if ids and not re.fullmatch(r"\d+[.,]000", text)
        else "[ \u00a0\u202f'\u2019]"
    )
    if re.fullmatch(rf"[1-9]\d{{0,2}}({separators}\d{{3}})+", text):
        text = re.sub(separators, "", text)
    if fraction := re.fullmatch(r"(\d{1,15})[.,](0{1,2}|0{4,})", text):
        text = fraction[1]
    return int(text) if re.fullmatch("[0-9]{1,30}", text) and int(text) < 1 << 63 else None


def refuse_rounded(table: Table, column: int, ids: NDArray[np.int64]) -> None:
    """A spreadsheet keeps 15 digits and a double 53 bits. Few true long ids look like either by chance."""
    long = np.unique(ids[ids >= 10 * EXACT_IN_FLOAT][:4096])
    lost_digits = np.searchsorted(EXACT_IN_FLOAT * 10 ** np.arange(4), long, "right")
    as_double = long.astype(np.float64)
    for suspects in (
        long[long % 10**lost_digits == 0],
        long[as_double.astype(np.uint64) == long.view(np.uint64)],
    ):
        if len(suspects) >= max(3, 0.8 * len(long)):
            refuse(table, column, suspects[0], f"looks like the other long ids: it {ROUNDED}")


def decimals(table: Table, column: int, values: pa.Array) -> NDArray[np.float64]:
    if is_text(values):
        if getattr(table, "delimiter", ",") != ",":
            values = pc.replace_substring_regex(values, r"^([-+]?\d+),(\d{1,2}|\d{4,})$", r"\1.\2")
        wrong = values.filter(pc.invert(pc.match_substring_regex(values, f"^{NUMBER}$")))
        if len(wrong):
            refuse(table, column, wrong[0].as_py(), "is not a number. Write it like 1234.5")
    return np.asarray(values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False), np.float64)


def points(table: Table, column: int, values: pa.Array) -> NDArray[np.float64]:
    """From lists of three numbers, or text such as "[1 2 3]" and "{x:1, y:2, z:3}"."""
    found = np.full((len(values), 3), np.nan)
    for row, value in enumerate(values.to_pylist()):
        if isinstance(value, dict):
            value = value.get("coordinates") or [value.get(axis) for axis in "xyz"]
        numbers = re.findall(NUMBER, value)[-3:] if isinstance(value, str) else value
        if isinstance(numbers, list) and len(numbers) == 3:
            found[row] = [np.nan if number is None else float(number) for number in numbers]
        elif numbers or (isinstance(value, str) and value.strip("[]{}() ")):
            refuse(table, column, value, "is not a position. Write three numbers, like [1, 2, 3]")
    return found
