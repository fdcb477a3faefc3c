"""Reads a plan: Markdown, a folder of Markdown, or the JSON of `gh issue list`."""

import hashlib
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path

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
_BOX = re.compile(r"\[\s*([xX✓✔]?)\s*\](?:\s+|$)")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n")
_TYPED_BULLET = re.compile(r"(?m)^([ \t]*)[•◦▪\u2013][ \t]*(?=\[)")


class _Issue(BaseModel):
    number: int
    title: str
    body: str | None


def read_plan(path: Path, warn: Callable[[str], object]) -> list[Entry]:
    """Return the items in order, with those that are ticked."""
    if path != STDIN and not path.exists():
        raise FlyorchError(f"There is no plan at {path}. Give a Markdown file, a folder of them, or JSON.")
    entries, seen = list[Entry](), Counter[str]()
    for file in plan_files(path):
        found = _read_file(file)
        if not found and file != path:
            warn(f"{file} has no item, and is passed over. {HOW}")
        for entry in found:
            seen[entry.key] += 1
            is_repeat = seen[entry.key] > 1
            entries.append(
                entry.model_copy(update={"key": f"{entry.key}-{seen[entry.key]}"}) if is_repeat else entry
            )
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


def _read_file(path: Path) -> list[Entry]:
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise FlyorchError(f"{path} is over {MOST_BYTES // 1_000_000} MB, too big for a plan. Split it.")
    if "\0" in (text := decode_text(content)):
        raise FlyorchError(f"{path} is not text. Save the plan as Markdown.")
    if path.suffix.lower() != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$', text):
        return list(_Markdown(_TYPED_BULLET.sub(r"\1- ", _FRONT_MATTER.sub("", _tidy(text)))).entries())
    try:
        issues = TypeAdapter(list[_Issue]).validate_json(text)
    except ValidationError:
        raise FlyorchError(f"{path} is not what `gh issue list --json number,title,body` prints.") from None
    return [_entry(f"{one.title} (#{one.number})", _tidy(one.body or ""), "", True) for one in issues]


def _tidy(text: str) -> str:
    return plain(re.sub(r"\r\n?", "\n", text))


def _entry(title: str, text: str, context: str, is_open: bool) -> Entry:
    title = " ".join(plain(title).split())
    goal = f"{title}\n{text}".strip()
    key = hashlib.sha256(" ".join(goal.split()).encode()).hexdigest()[:16]
    return Entry(key=key, title=title or goal.partition("\n")[0], goal=goal, context=context, is_open=is_open)


class _Markdown:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._tree = SyntaxTreeNode(MarkdownIt().parse(text))
        self._headings = {_span(node)[0]: node for node in self._tree.children if node.type == "heading"}
        title = next((node for node in self._headings.values() if node.tag == "h1"), None)
        self._title = range(*_span(title)) if title else range(0)

    def entries(self) -> Iterator[Entry]:
        tasks = list(_tasks_in(self._tree))
        return (entry for entry in (self._of_tasks(tasks) if tasks else self._of_headings()) if entry.goal)

    def _of_tasks(self, tasks: list[tuple[SyntaxTreeNode, re.Match[str]]]) -> Iterator[Entry]:
        """An item's context is the preamble, and then what its own section says before its first item."""
        preamble, contexts = None, dict[int, str]()
        for node, box in tasks:
            first, end = _span(node)
            section = max((line for line in self._headings if line < first), default=0)
            if section in self._title and preamble is None:
                preamble, contexts[section] = self._text(0, first), ""
            preamble = self._text(0, section) if preamble is None else preamble
            own = contexts.setdefault(section, self._text(section, first))
            title = box.string[box.end() :].partition("\n")[0]
            text = textwrap.dedent("\n".join(self._lines[first + 1 : end]))
            yield _entry(title, text, f"{preamble}\n\n{own}".strip(), not box[1])

    def _of_headings(self) -> Iterator[Entry]:
        starts = [line for line, node in self._headings.items() if node.tag in ("h1", "h2")]
        preamble = None
        for first, end in pairwise([*starts, len(self._lines)]):
            if (heading := self._headings[first]).tag == "h2":
                preamble = self._text(0, first) if preamble is None else preamble
                box = _BOX.match(title := heading.children[0].content)
                text = "\n".join(self._lines[_span(heading)[1] : end])
                yield _entry(title[box.end() if box else 0 :], text, preamble, not (box and box[1]))

    def _text(self, first: int, end: int) -> str:
        return "\n".join(self._lines[line] for line in range(first, end) if line not in self._title).strip()


def _tasks_in(parent: SyntaxTreeNode) -> Iterator[tuple[SyntaxTreeNode, re.Match[str]]]:
    """Yield each item that has a box. Those inside an open one are its steps, and no goals of their own."""
    for node in parent.children:
        opening = node.children[0] if node.type == "list_item" and node.children else None
        box = _BOX.match(opening.children[0].content) if opening and opening.children else None
        if box:
            yield node, box
        if not box or box[1]:
            yield from _tasks_in(node)


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    assert node.map, "every block has its lines"
    return node.map


def matched(known: list[Entry], read: list[Entry]) -> list[Entry]:
    """Return the known items in their places, as the plan now has them, and then the new open ones.

    An item is known by its whole text, or else by its first line. One that has left the plan is closed.
    """
    places = {entry.key: place for place, entry in enumerate(known)}
    entries = [entry.model_copy(update={"is_open": False}) for entry in known]
    keys = {entry.key for entry in read}
    gone = [(entry.title, place) for place, entry in enumerate(known) if entry.key not in keys]
    titles = Counter(entry.title for entry in read) + Counter(title for title, _ in gone)
    reworded = {title: place for title, place in gone if titles[title] == 2}
    for entry in read:
        if (place := places.get(entry.key, reworded.get(entry.title))) is not None:
            entries[place] = entry
        elif entry.is_open:
            entries.append(entry)
    return entries
