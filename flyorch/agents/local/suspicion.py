"""Ranks lines by how likely they are to hold the fault."""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flyorch.agents.local.edits import Function
from flyorch.agents.local.outcome import Line, Outcome
from flyorch.agents.local.source import Source


def rank_by_coverage(outcome: Outcome) -> list[tuple[Line, float]]:
    """The Ochiai score: high for a line that failing tests run and passing tests do not."""
    failing = Counter(line for name in outcome.failed for line in outcome.lines.get(name, ()))
    passing = Counter(line for name in outcome.passed for line in outcome.lines.get(name, ()))
    scores = {
        line: count / math.sqrt(len(outcome.failed) * (count + passing[line]))
        for line, count in failing.items()
    }
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))


def search_order(sources: Iterable[Source], suspects: Sequence[Line], outcome: Outcome) -> Iterator[Line]:
    """Remembered suspects first, then functions and files that the failures name, then all the rest."""
    said = " ".join(f"{name} {message}" for name, message in outcome.failed.items()).lower()
    words = {*re.findall(r"\w+", said), *re.findall(r"[a-z0-9]+", said)}
    ranks: dict[Line, tuple[bool, bool]] = {}
    for source in sources:
        named: set[int] = set()
        for node in ast.walk(source.tree):
            if isinstance(node, Function) and _is_named(node.name.lower(), said, words):
                named.update(range(node.lineno, (node.end_lineno or 0) + 1))
        file_named = _is_named(Path(source.path).stem.lower(), said, words)
        for number in range(1, len(source.content.splitlines()) + 1):
            ranks[source.path, number] = (number not in named, not file_named)
    yield from dict.fromkeys(
        [*(line for line in suspects if line in ranks), *sorted(ranks, key=ranks.__getitem__)]
    )


def _is_named(name: str, said: str, words: set[str]) -> bool:
    return name in words or ("_" in name.strip("_") and name in said)
