"""A patch's files, each with the lines that it gains and loses."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from flyorch.tasks.files import Changes
from flyorch.tasks.rules import is_code
from flyorch.tasks.snapshot import Snapshot, as_text

_COMMENT = re.compile(r"#(?!\[)|//|/?\*|>>>")
_NOT_THE_PRODUCT = re.compile(r"(docs?|examples?|bench(es|marks?)?)/|setup\.py$")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Edit:
    path: str
    old: str
    new: str
    added: list[Line]
    removed: list[Line]
    """Neither list has comments, or code that has only moved, even to another file."""

    @property
    def is_program(self) -> bool:
        is_script = (self.old or self.new).startswith("#!") or self.path.endswith(
            (".bash", ".pl", ".pm", ".mk", "akefile")
        )
        return (is_code(self.path) or is_script) and not _NOT_THE_PRODUCT.match(self.path)

    def follows(self, line: Line, after: Line) -> bool:
        """Whether only comments and gaps stand between two of the new lines."""
        between = self.new.split("\n", after.number)[line.number : after.number - 1]
        return all(not text.strip() or _COMMENT.match(text.strip()) for text in between)

    def adds(self, sign: re.Pattern[str]) -> list[Line]:
        return [line for line in self.added if sign.search(line.text)]


def edits_in(changes: Changes, snapshot: Snapshot) -> list[Edit]:
    old, new = (
        {path: snapshot.text(path) for path in changes},
        {path: as_text(changes[path]) for path in changes},
    )
    added, removed = _not_in(new, old), _not_in(old, new)
    return [Edit(path, old[path], new[path], added[path], removed[path]) for path in changes]


def _not_in(texts: dict[str, str], others: dict[str, str]) -> dict[str, list[Line]]:
    spare = {path: Counter(_lines(others[path])) for path in texts}
    own: dict[str, list[Line]] = {path: [] for path in texts}
    for path, text in texts.items():
        for number, line in enumerate(_lines(text), 1):
            spare[path][line] -= 1
            if spare[path][line] < 0 and line and not _COMMENT.match(line):
                own[path].append(Line(number, line))
    moved = {line for path in filter(is_code, texts) for line in +spare[path]}
    return {path: [line for line in found if line.text not in moved] for path, found in own.items()}


def _lines(text: str) -> list[str]:
    return [line.strip()[:1000] for line in text.split("\n")]
