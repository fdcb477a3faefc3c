"""Reads the patches that a run keeps, which Git wrote with no renames."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

MODES = {"100644": "a plain file", "100755": "an executable file", "120000": "a symbolic link"}


class Row(NamedTuple):
    """This is the head of a hunk, or a line with its sign and its number on each side that has it."""

    text: str
    old: int | None
    new: int | None


@dataclass(frozen=True)
class FileDiff:
    path: str
    kind: Literal["added", "changed", "deleted"]
    remark: str
    """This says what no row shows, such as a new mode."""
    rows: list[Row]

    def count(self, sign: str) -> int:
        return sum(row.text.startswith(sign) for row in self.rows)


def files_in(patch: bytes) -> Iterator[FileDiff]:
    for part in re.split(rb"(?m)^diff --git ", patch)[1:]:
        names, _, rest = part.partition(b"\n")
        name = names[: len(names) // 2]
        name = codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name
        head, hunk, body = f"\n{rest.decode(errors='replace')}".partition("\n@@ ")
        kind: Literal["added", "changed", "deleted"] = (
            "added" if "\nnew file " in head else "deleted" if "\ndeleted file " in head else "changed"
        )
        yield FileDiff(name[2:].decode(errors="replace"), kind, _remark(head), [*_rows(hunk[1:] + body)])


def _remark(head: str) -> str:
    mode = re.search(r"\nnew (?:file )?mode (\d+)", head)
    is_usual = not mode or mode[0].endswith("file mode 100644")
    said = [] if not mode or is_usual else [f"It is now {MODES.get(mode[1], 'of another kind')}."]
    return " ".join(said + ["It is binary, so no lines are shown."] * ("\nGIT binary patch\n" in head))


def _rows(hunks: str) -> Iterator[Row]:
    old = new = 0
    for line in hunks.split("\n")[:-1]:
        if start := re.match(r"@@ -(\d{1,9})\S* \+(\d{1,9})", line):
            old, new = int(start[1]), int(start[2])
        is_old, is_new = line.startswith((" ", "-")), line.startswith((" ", "+"))
        yield Row(line, old if is_old else None, new if is_new else None)
        old, new = old + is_old, new + is_new
