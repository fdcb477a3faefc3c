"""A Python file as bytes and as a tree, and edits that leave the rest of its text alone."""

import ast
import codecs
import itertools
import warnings
from dataclasses import dataclass
from pathlib import Path

LARGEST_FILE_BYTES = 300_000


@dataclass(frozen=True)
class Edit:
    line: int
    start: int
    end: int
    text: str


class Source:
    def __init__(self, path: str, content: bytes, tree: ast.Module) -> None:
        self.path, self.content, self.tree = path, content, tree
        mark = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
        lengths = map(len, content[mark:].splitlines(keepends=True))
        self._line_starts = list(itertools.accumulate(lengths, initial=mark))

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def text(self, node: ast.expr) -> str:
        return self.content[slice(*self.span(node))].decode()

    def line_text(self, line: int) -> str:
        return b"".join(self.content.splitlines()[line - 1 : line]).decode().strip()

    def replacing(self, node: ast.expr | ast.stmt, text: str) -> Edit:
        return Edit(node.lineno, *self.span(node), text)

    def edited(self, edit: Edit) -> "Source | None":
        """None where the result is not Python."""
        return parse(self.path, self.content[: edit.start] + edit.text.encode() + self.content[edit.end :])

    def save(self) -> None:
        Path(self.path).write_bytes(self.content)


def parse(path: str, content: bytes) -> Source | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Source(path, content, ast.parse(content.decode("utf-8-sig")))
    except (SyntaxError, ValueError, RecursionError):
        return None


def load(path: str) -> Source | None:
    file = Path(path)
    readable = file.suffix == ".py" and file.is_file() and file.stat().st_size <= LARGEST_FILE_BYTES
    return parse(path, file.read_bytes()) if readable else None
