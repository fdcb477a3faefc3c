"""What a tool gives back: a short JSON object, a page of rows, or an error as a value."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from flyorch.errors import FlyorchError
from flyorch.lab.views import JsonObject, ToolFailure
from flyorch.text import clip, plain

MOST_CHARACTERS = 1400
ENVELOPE = 60  # for `ok`, the revision, `replayed` and `left_out`
CORRECT_IT = "Correct it and call again."
Named = TypeVar("Named")


class ToolError(FlyorchError):
    """This is raised anywhere under a tool, and returned to its caller as a value."""

    def __init__(
        self, code: str, message: str, *, hint: str, field: str | None = None, allowed: str | None = None
    ) -> None:
        super().__init__(f"{message} {hint}")
        self.failure = ToolFailure(
            code=code,
            message=clip(plain(message), 300),
            field=field and clip(plain(field), 80),
            allowed=allowed and clip(plain(allowed), 450),
            hint=clip(plain(hint), 350),
        )

    def value(self) -> JsonObject:
        return {"ok": False, "error": self.failure.model_dump()}


def refusal(code: str, message: str, cure: str = "", **where: str | None) -> ToolError:
    """Return the error of a call that changed nothing. `where` may give its `field` and what is `allowed`."""
    return ToolError(code, message, hint=f"Nothing was changed. {cure}".strip(), **where)


def invalid(field: str, message: str, allowed: str | None = None, cure: str = CORRECT_IT) -> ToolError:
    return refusal("invalid_input", message, cure, field=field, allowed=allowed)


def choices(names: Iterable[object]) -> str:
    listed = ", ".join(map(str, names))
    return f"one of {listed}" if listed else "none yet"


def one_of(known: Mapping[Any, Named], name: str | int | None, field: str) -> Named:
    """Return what a field names, by default the first, or refuse the field with the latest choices."""
    if name is not None and name not in known:
        raise invalid(field, f"{field} cannot be {clip(str(name), 64)} here.", choices(list(known)[-40:]))
    return next(iter(known.values())) if name is None else known[name]


def encode(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def untrusted(text: str, length: int = 600) -> JsonObject:
    """Mark what somebody wrote as data, and clip it to `length` characters of JSON."""
    text = clip(plain(text), length)
    while len(encode(text)) > length + 2:
        text = clip(text, len(text) - max(1, (len(encode(text)) - length - 2) // 2))
    return {"untrusted_text": text}


def rounded(number: float | None, digits: int = 4) -> float | int | None:
    """Round to a few significant digits, as results are short."""
    if number is None:
        return None
    short = float(f"{number:.{digits}g}")
    return int(short) if short.is_integer() and abs(short) < 1e15 else short


def fitted(result: JsonObject, **lists: Sequence[object]) -> JsonObject:
    """Add as much of each list to `result` as fits, the earlier lists first. `left_out` counts the rest."""
    kept: dict[str, list[object]] = {name: [] for name in lists}
    room = MOST_CHARACTERS - ENVELOPE - len(encode(result | kept))
    for name, items in lists.items():
        for item in items:
            if (size := len(encode(item)) + 1) > room:
                break
            room -= size
            kept[name].append(item)
    left_out = sum(len(items) - len(kept[name]) for name, items in lists.items())
    return result | kept | ({"left_out": left_out} if left_out else {})


def page_of(rows: Sequence[object], start: int, /, key: str = "rows", **fixed: object) -> JsonObject:
    """Return `fixed` with as many rows from `start` as fit beside it, but at least one."""
    if start and start >= len(rows):
        cure = "Give the next_start of the page before, or leave start out."
        raise invalid("start", f"There is no row {start}.", f"0 to {max(len(rows) - 1, 0)}", cure)
    result = fitted({**fixed, "total": len(rows), "next_start": len(rows)}, **{key: rows[start:]})
    page, _ = result[key] or list(rows[start : start + 1]), result.pop("left_out", 0)
    return result | {key: page, "next_start": start + len(page) if start + len(page) < len(rows) else None}
