"""Reads the patches that a run keeps, which Git wrote with no renames."""

import codecs
import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["added", "changed", "deleted", "moved"]
MOST_COMPARED = 5000
MODES = {"100644": "a plain file", "100755": "an executable file", "120000": "a symbolic link"}


class Row(NamedTuple):
    """This is the head of a hunk, or a line with its sign and its number on each side that has it."""

    text: str
    old: int | None
    new: int | None


@dataclass(frozen=True)
class FileDiff:
    path: str
    kind: Kind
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
        head, hunk, body = f"\n{rest.decode(errors='backslashreplace')}".partition("\n@@ ")
        kind: Kind = (
            "added" if "\nnew file " in head else "deleted" if "\ndeleted file " in head else "changed"
        )
        yield FileDiff(name[2:].decode(errors="replace"), kind, _remark(head), [*_rows(hunk[1:] + body)])


def with_moves(patch: bytes) -> list[FileDiff]:
    """Show a new file that has half of a deleted one's lines as moved, so that its edits stand out."""
    files = dict(enumerate(files_in(patch), 1))
    gone = {place: _lines(file) for place, file in files.items() if file.kind == "deleted"}
    source_of = {line: place for place, lines in gone.items() for line in lines}
    for place, file in [*files.items()]:
        new = _lines(file) if file.kind == "added" else []
        for source, shared in Counter(filter(None, map(source_of.get, new))).most_common(1):
            if source in files and max(len(gone[source]), len(new)) <= min(2 * shared, MOST_COMPARED):
                hunks = "".join([*difflib.unified_diff(gone[source], new)][2:])
                said = f"It was {files.pop(source).path}{'' if hunks else ', with the same lines'}."
                files[place] = FileDiff(file.path, "moved", f"{said} {file.remark}".strip(), [*_rows(hunks)])
    return [*files.values()]


def _lines(file: FileDiff) -> list[str]:
    """Return the lines of a new or deleted file. Git's note that the last has no end stays with that."""
    return re.findall(r"(?m)^[+-](.*\n(?:\\.*\n)?)", "".join(f"{row.text}\n" for row in file.rows))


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
