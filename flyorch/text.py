"""Makes text from users, agents and tests safe and short enough to show."""

import re
from collections.abc import Iterable, Sequence

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSEEN = re.compile(f"{_CONTROLS.pattern}|[\u200b\u2028\u2029\u2060\ufeff\U000e0000-\U000e007f]")


def plain(text: str) -> str:
    """Remove terminal escapes and control characters, but keep line breaks and tabs."""
    return _CONTROLS.sub("", _ESCAPES.sub("", text))


def revealed(text: str) -> str:
    """Spell out the characters that would hide or reorder code, for a reader who must see all of it."""
    return _UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def one_line(text: str, length: int = 200) -> str:
    return clip(" ".join(plain(text[: length * 20]).split()), length)


def last_words(output: str, length: int = 300) -> str:
    """Return the end of a program's output, where it usually says what went wrong."""
    words = " ".join(plain(output[-length * 20 :]).split())
    return words if len(words) <= length else "…" + words[1 - length :]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name) for name in names[:most]) + more


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def in_columns(rows: Iterable[Sequence[object]]) -> str:
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
