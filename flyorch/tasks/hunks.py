"""The changed stretches of a text, so that a part of an edit can be kept and the rest undone."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

MOST_HUNKS_TRIED = 200
TEST_TITLE = re.compile(
    r"""\b(?:def|func|fn|void) (\w+)|(?:\b(?:it|test)(?:\.\w+)*|[\])`]\))\(\s*['"`](.+?)['"`],"""
)
_IMPORT = re.compile(r"\s*(import|from|use|(const|let|var)\s.*\brequire\(|#\s*include)\b|\s*$")
_DEFINITION = re.compile(r"(\s*)(?:async def|def|class) (\w+)")
_LONG_STRING = re.compile(r"(?s)(\"{3}|'{3}).*?\1")
_ENDS_EARLY = re.compile(r"(return|exit|if \(?(False|false|0)\)?)\b")
_BENDS_THE_RUNNER = re.compile(r"\b(it|test|describe|context|suite)\.only\b|\b(load_tests|pytest_plugins)\b")


class Hunk(NamedTuple):
    """The lines `new` take the place of the old text's lines from `start` up to `end`."""

    start: int
    end: int
    new: Sequence[str]


def lines_of(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def hunks_between(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Yield the differences, but for white space at the ends of lines."""
    matcher = difflib.SequenceMatcher(None, [line.rstrip() for line in old], [line.rstrip() for line in new])
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "replace" and end - start == last - first:
            pairs = enumerate(zip(old[start:end], new[first:last], strict=True), start)
            yield from (Hunk(n, n + 1, [now]) for n, (was, now) in pairs if was.rstrip() != now.rstrip())
        elif tag != "equal":
            yield Hunk(start, end, new[first:last])


def with_hunks(old: Sequence[str], hunks: Iterable[Hunk]) -> str:
    lines = list(old)
    for hunk in sorted(hunks, reverse=True):
        lines[hunk.start : hunk.end] = hunk.new
    return "".join(line if line.endswith("\n") else line + "\n" for line in lines[:-1]) + "".join(lines[-1:])


def as_far_as(old: str, new: str, is_allowed: Callable[[str], bool]) -> str:
    """Return the new text, without each hunk that would make it one that is not allowed."""
    lines, kept = lines_of(old), list[Hunk]()
    for hunk in list(hunks_between(lines, lines_of(new)))[:MOST_HUNKS_TRIED]:
        if is_allowed(with_hunks(lines, [*kept, hunk])):
            kept.append(hunk)
    return with_hunks(lines, kept)


def only_additions(old: str, new: str) -> str:
    """Return a file of tests with what the new text adds to it, and with its old tests as they were."""
    lines = lines_of(old)
    hunks = list(hunks_between(lines, lines_of(new)))
    parts = (_addition_in(hunk, lines[hunk.start : hunk.end]) for hunk in hunks)
    kept = [part for part in parts if part and not _switches_off(part, lines)]
    text = new if kept == hunks else with_hunks(lines, kept)
    defined = _definitions(old)

    def replaces_none(text: str) -> bool:
        return all(count <= defined[name] for name, count in _definitions(text).items() if name in defined)

    return text if replaces_none(text) else as_far_as(old, text, replaces_none)


def _addition_in(hunk: Hunk, old: Sequence[str]) -> Hunk | None:
    if _layout_aside(old) == _layout_aside(hunk.new) or _survives(old, hunk.new):
        return hunk
    # A new test may follow straight on a changed line. It begins after a gap, and further left.
    gaps = (n for n, line in enumerate(hunk.new[:-1]) if not line.strip() and hunk.new[n + 1].strip())
    gap = next((n for n in gaps if _indent(hunk.new[n + 1]) < _indent(old[-1])), None)
    return None if gap is None else Hunk(hunk.end, hunk.end, hunk.new[gap:])


def _switches_off(hunk: Hunk, lines: Sequence[str]) -> bool:
    """Whether added lines would keep old tests from running, or from running as they did."""
    old = lines[hunk.start : hunk.end]
    if _layout_aside(old) == _layout_aside(hunk.new):
        return False
    added = _LONG_STRING.sub("", "".join(line for line in hunk.new if line not in old))
    if _BENDS_THE_RUNNER.search(added) or (lines and re.search(r"(?m)^@.*\bautouse\b", added)):
        return True
    following = next((line for line in lines[hunk.end :] if line.strip()), None)
    if following is None:
        return False
    code = [line for line in lines_of(added) if line.strip()]
    depth = min([_indent(following), *map(_indent, code)])
    is_left_open = re.search(r"(?ms)\"{3}|'{3}|^\s*/\*(?!.*\*/)", added) is not None
    return is_left_open or any(_indent(line) == depth and _ENDS_EARLY.match(line.strip()) for line in code)


def _layout_aside(lines: Sequence[str]) -> list[str]:
    text = re.sub(r",\s*(?=[)\]}]|$)", "", "".join(lines).replace("'", '"'))
    return re.findall(r'\A *|"[^"\n]*"|\w+|[^\s;]', text.lstrip("\r\n"))


def _survives(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether each old line is still there, or only has a longer list in it. Imports may change freely."""
    rest = iter(new)
    return all(any(_has_grown(was, now) for now in rest) for was in old if not _IMPORT.match(was))


def _has_grown(was: str, now: str) -> bool:
    before, after = (re.findall(r"\w+|\S", line) for line in (was, now))
    for tag, start, _, first, last in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        left = before[:start]
        is_in_list = left.count("[") + left.count("{") > left.count("]") + left.count("}")
        is_item = "," in after[first:last] and (is_in_list or after[first:last] == [","])
        if tag != "equal" and (tag != "insert" or not is_item or re.search(r"\bassert|\bexpect\(", was)):
            return False
    return True


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def definitions_in(text: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the line of each Python function and class, and its name after those that enclose it."""
    around: list[tuple[int, str]] = []
    code = _LONG_STRING.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(lines_of(code), 1):
        if found := _DEFINITION.match(line):
            around = [
                *(outer for outer in around if outer[0] < len(found[1])),
                (len(found[1]), found[0].strip()),
            ]
            yield number, tuple(name for _, name in around)


def _definitions(text: str) -> Counter[tuple[str, ...]]:
    return Counter(names for _, names in definitions_in(text))


def function_of(name: str) -> str:
    """Return a test's name without what tells its cases apart."""
    return re.sub(r"\[.*\]$| \(\d+\)$", "", name)


def without_test(old: str, new: str, name: str) -> str:
    """Take an added test out of a file: the added line that has its title, and the block that it opens."""
    lines, known = lines_of(new), set(lines_of(old))
    name = function_of(name)
    for start, line in enumerate(lines):
        titles = TEST_TITLE.findall(line)
        if line in known or not any(re.search(rf"(^|\W){re.escape(a or b)}$", name) for a, b in titles):
            continue
        depth, end = _indent(line), start + 1
        while end < len(lines) and (not lines[end].strip() or _is_within(lines[end], depth, ")}]")):
            end += 1
        while not lines[end - 1].strip():
            end -= 1
        for above in takewhile(lambda number: lines[number].strip(), reversed(range(start))):
            if not _is_within(lines[above], depth, ")]"):
                if not lines[above].lstrip().startswith(("@", "#", "//")):
                    break
                start = above  # its decorators and comments go with it
        while start and not lines[start - 1].strip():
            start -= 1
        return only_additions(old, with_hunks(lines, [Hunk(start, end, [])]))
    return new


def _is_within(line: str, depth: int, closers: str) -> bool:
    return _indent(line) > depth or (_indent(line) == depth and line.lstrip()[0] in closers)
