"""Reads a plan: Markdown, a folder of Markdown, or the JSON of `gh issue list`."""

import hashlib
import re
import sys
import textwrap
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import BaseModel, TypeAdapter, ValidationError

from flyneural.text import decode_text
from flyorch.errors import FlyorchError
from flyorch.queues.journal import Entry
from flyorch.runner.settings import MOST_GOAL_CHARACTERS
from flyorch.text import one_line, plain

MOST_ITEMS, MOST_BYTES = 500, 30_000_000
STDIN = Path("-")
SUFFIXES = (".md", ".markdown", ".txt", ".json")
HOW = "Write each goal as `- [ ] goal`, or under a heading `## goal`."
_BOX = re.compile(r"\[\s*([xX✓✔]?)\s*\](?![(\[:])\s*")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_TYPED_BULLET = re.compile(r"(?m)^([ \t]*)(?:[•◦▪\u2013][ \t]*|[-*+])(?=\[[ xX]?\])")


class _Issue(BaseModel):
    number: int
    title: str
    body: str | None


class _Item(NamedTuple):
    place: str
    title: str
    text: str
    context: str = ""
    is_open: bool = True


def read_plan(path: Path, warn: Callable[[str], object]) -> list[Entry]:
    """Return the items in order, with those that are ticked."""
    if path != STDIN and not path.exists():
        raise FlyorchError(f"There is no plan at {path}. Give a Markdown file, a folder of them, or JSON.")
    entries, seen = list[Entry](), Counter[str]()
    for file in plan_files(path):
        items = _read_file(file)
        if not items and file != path:
            warn(f"{file} has no item, and is passed over. {HOW}")
        for item in items:
            place = " ".join(plain(f"{'' if file == path else file.stem} {item.place}").split())
            seen[place] += 1
            title = " ".join(plain(item.title).split()) or item.text.strip().partition("\n")[0]
            key = hashlib.sha256(f"{place} {seen[place]}".encode()).hexdigest()[:16]
            goal = f"{title if item.title.strip() else ''}\n{item.text}".strip()
            entries.append(Entry(key=key, title=title, goal=goal, context=item.context, is_open=item.is_open))
    if not entries:
        raise FlyorchError(f"{path} has no item. {HOW}")
    if (count := sum(entry.is_open for entry in entries)) > MOST_ITEMS:
        raise FlyorchError(f"{path} has {count:,} open items, and the limit is {MOST_ITEMS}. Split the plan.")
    for entry in (entry for entry in entries if entry.is_open):
        if max(len(entry.goal), len(entry.context)) > MOST_GOAL_CHARACTERS:
            raise FlyorchError(
                f"The item {one_line(entry.title, 60)!r}, or the text above it, has over "
                f"{MOST_GOAL_CHARACTERS:,} characters. Shorten it, and name a file that holds the rest."
            )
    return entries


def plan_files(path: Path) -> list[Path]:
    """List a folder's plans, with 2 before 10, but none in a folder inside it, as those may be done."""
    if path == STDIN or not path.is_dir():
        return [path]
    files = (file for file in path.glob("[!.]*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return sorted(
        files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name.lower())
    )


def _read_file(path: Path) -> list[_Item]:
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise FlyorchError(f"{path} is over {MOST_BYTES // 1_000_000} MB, too big for a plan. Split it.")
    if "\0" in (text := decode_text(content)):
        raise FlyorchError(f"{path} is not text. Save the plan as Markdown.")
    if path.suffix.lower() != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$', text):
        items = _Markdown(_TYPED_BULLET.sub(r"\1- ", _FRONT_MATTER.sub("", _tidy(text)))).items()
        return [item for item in items if f"{item.title}{item.text}".strip()]
    try:
        issues = TypeAdapter(list[_Issue]).validate_json(text)
    except ValidationError:
        raise FlyorchError(f"{path} is not what `gh issue list --json number,title,body` prints.") from None
    return [_Item(f"#{one.number}", f"{one.title} (#{one.number})", _tidy(one.body or "")) for one in issues]


def _tidy(text: str) -> str:
    return plain(re.sub(r"\r\n?", "\n", text))


class _Markdown:
    """An item is told each line that is in no item, unless that belongs to a part with only other items.

    A part is a heading's section, or a bullet with all that is under it.
    """

    def __init__(self, text: str) -> None:
        self._lines, tree = text.split("\n"), SyntaxTreeNode(MarkdownIt().parse(text))
        self._parts = dict(_sections(tree, len(self._lines)))
        title = next((node for node in self._parts if node.tag == "h1"), None)
        self._parts |= {node: range(*_span(node)) for node in tree.walk() if node.type == "list_item"}
        self._goals = list(_tasks_in(tree)) or [node for node in self._parts if node.tag == "h2"]
        self._owners: list[SyntaxTreeNode | None] = [None] * len(self._lines)
        self._around: dict[SyntaxTreeNode, list[SyntaxTreeNode]] = {goal: [] for goal in self._goals}
        starts = [self._parts[goal].start for goal in self._goals]
        for part, lines in sorted(self._parts.items(), key=lambda pair: -len(pair[1])):
            inside = self._goals[bisect_left(starts, lines.start) : bisect_left(starts, lines.stop)]
            for goal in (goal for goal in inside if part not in (goal, title)):
                self._around[goal].append(part)
            if inside and part is not title:
                self._owners[lines.start : lines.stop] = [part] * len(lines)
        self._told = defaultdict[SyntaxTreeNode | None, list[int]](list)
        for number in set(range(len(self._lines))).difference(range(*_span(title)) if title else ()):
            self._told[self._owners[number]].append(number)

    def items(self) -> Iterator[_Item]:
        for goal in self._goals:
            around, lines = self._around[goal], self._parts[goal]
            told = sorted(chain(*(self._told[owner] for owner in (None, *around))))
            context = re.sub(r"\n\s*\n", "\n\n", "\n".join(self._lines[number] for number in told)).strip()
            box = _BOX.match(title := _first_line(goal))
            first = _span(goal)[1] if goal.type == "heading" else lines.start + 1
            text = textwrap.dedent("\n".join(self._lines[first : lines.stop]))
            title = title[box.end() if box else 0 :]
            place = " / ".join([*map(_first_line, around), title])
            yield _Item(place, title, text, context, is_open=not (box and box[1]))


def _sections(tree: SyntaxTreeNode, end: int) -> Iterator[tuple[SyntaxTreeNode, range]]:
    headings, next_of_level = [node for node in tree.children if node.type == "heading"], dict[str, int]()
    sections = []
    for heading in reversed(headings):
        stop = min((line for tag, line in next_of_level.items() if tag <= heading.tag), default=end)
        next_of_level[heading.tag] = _span(heading)[0]
        sections.append((heading, range(_span(heading)[0], stop)))
    return reversed(sections)


def _tasks_in(parent: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    """Yield each item that has a box. Those inside one are its steps, and no goals of their own."""
    for node in parent.children:
        yield from [node] if node.type == "list_item" and _BOX.match(_first_line(node)) else _tasks_in(node)


def _first_line(node: SyntaxTreeNode) -> str:
    return next((one.content for one in node.walk() if one.type == "inline"), "").partition("\n")[0]


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    assert node.map, "every block has its lines"
    return node.map


def without_ticks(text: str) -> str:
    return " ".join(re.sub(r"\[[ xX]?\]", "", text).split())


def matched(known: list[Entry], read: list[Entry]) -> list[Entry]:
    """Return the known items in their places, as the plan now has them, and then the new open ones."""
    entries = {entry.key: entry.model_copy(update={"is_open": False}) for entry in known}
    entries |= {entry.key: entry for entry in read if entry.is_open or entry.key in entries}
    return list(entries.values())
