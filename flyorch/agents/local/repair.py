"""The search for a repair: ranks lines, tries edits, and keeps those that mend a test and break none."""

import ast
import itertools
import json
import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, Self

from flyorch.agents.local.source import Edit, Function, Source, small_edits
from flyorch.agents.local.synthesis import Example, fitting_expressions

WHOLE_COMMAND = "the test command"
LEAST_CPU_SECONDS = 0.5

Line = tuple[str, int]
TRIALS_PER_TURN = 300
TRIALS_AFTER_A_GAIN = 40  # the first edit that helps is often a lucky one, with the true one close by
EXPRESSIONS_PER_LINE = 3


class OutOfTime(Exception):
    pass


@dataclass
class Outcome:
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    lines: dict[str, set[Line]] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)

    def note(self, name: str, problem: str | None, lines: Iterable[Line]) -> None:
        self.lines[name] = set(lines)
        if problem is None:
            self.passed.add(name)
        else:
            self.failed[name] = problem

    @property
    def solved(self) -> bool:
        return bool(self.passed) and not self.failed


class Tests(Protocol):
    can_spy: bool

    def run(self, trace: bool = False) -> Outcome:
        """Test the files as they are."""

    def run_with(self, source: Source, edited: Source, to_beat: Outcome | None) -> Outcome:
        """Test an edit without leaving it behind. With `to_beat`, end as soon as it cannot do better."""


def crashed() -> Outcome:
    return Outcome(failed={WHOLE_COMMAND: "It crashed, hung or found no tests."})


def time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise OutOfTime
    return left


@dataclass
class Memory:
    """The agent remembers this from turn to turn within an attempt."""

    suspects: list[Line] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return cls()
        return cls([(file, line) for file, line in stored["suspects"]], set(stored["tried"]))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"suspects": self.suspects, "tried": sorted(self.tried)}))


@dataclass(frozen=True)
class Gain:
    before: Source
    after: Source
    line: int
    outcome: Outcome


class Repair:
    def __init__(self, suite: Tests, sources: dict[str, Source], memory: Memory, outcome: Outcome) -> None:
        self._suite, self._sources, self._memory = suite, sources, memory
        self.outcome = outcome
        self.trials = 0
        self.out_of_time = False

    def gains(self) -> Iterator[Gain]:
        while not self.outcome.solved and not self.out_of_time and (gain := self._best_gain()):
            gain.after.save()
            self._sources[gain.after.path], self.outcome = gain.after, gain.outcome
            self._memory.tried.clear()  # an edit that was no use may be now
            yield gain

    def _best_gain(self) -> Gain | None:
        best, last_trial = None, TRIALS_PER_TURN
        try:
            for source, edit in self._candidates():
                if self.trials >= last_trial:
                    break
                gain = self._try(source, edit)
                if gain and gain.outcome.solved:
                    return gain
                if gain and (best is None or gain.outcome.passed > best.outcome.passed):
                    best, last_trial = gain, min(TRIALS_PER_TURN, self.trials + TRIALS_AFTER_A_GAIN)
        except OutOfTime:
            self.out_of_time = True
        return best

    def _try(self, source: Source, edit: Edit) -> Gain | None:
        key = f"{source.path}:{edit.start}:{edit.end}:{edit.text}"
        if key in self._memory.tried or not (edited := source.edited(edit)):
            return None
        outcome = self._run_with(source, edited, self.outcome)
        self._memory.tried.add(key)
        return Gain(source, edited, edit.line, outcome) if outcome.passed > self.outcome.passed else None

    def _run_with(self, source: Source, edited: Source, to_beat: Outcome | None) -> Outcome:
        self.trials += 1
        return self._suite.run_with(source, edited, to_beat)

    def _candidates(self) -> Iterator[tuple[Source, Edit]]:
        small: dict[str, dict[int, list[Edit]]] = {}
        for path, line in search_order(self._sources.values(), self._memory.suspects, self.outcome):
            source = self._sources[path]
            if path not in small:
                small[path] = defaultdict(list)
                for edit in small_edits(source):
                    small[path][edit.line].append(edit)
            yield from ((source, edit) for edit in small[path][line])
            if small[path][line] and self._suite.can_spy:
                yield from ((source, edit) for edit in self._new_expressions(source, line))

    def _new_expressions(self, source: Source, line: int) -> Iterator[Edit]:
        """Make this line return a spy, to learn what the tests want of it, and then look for a formula."""
        returns = (node for node in ast.walk(source.tree) if isinstance(node, ast.Return))
        value = next((node.value for node in returns if node.lineno == line), None)
        key = f"{source.path}:{line}:expressions"
        if not isinstance(value, ast.BinOp | ast.Name | ast.Call) or key in self._memory.tried:
            return
        if spying := source.edited(source.replacing(value, "_flyorch_spy(locals())")):
            examples = self._run_with(source, spying, None).examples
            constants = [node.value for node in ast.walk(value) if isinstance(node, ast.Constant)]
            literals = [number for number in constants if isinstance(number, int | float)]
            for text in itertools.islice(fitting_expressions(examples, literals), EXPRESSIONS_PER_LINE):
                yield source.replacing(value, text)
        self._memory.tried.add(key)


def rank_by_coverage(outcome: Outcome) -> list[tuple[Line, float]]:
    """Rank lines by their Ochiai score, which is high if failing tests run them and passing tests do not."""
    failing = Counter(line for name in outcome.failed for line in outcome.lines.get(name, ()))
    passing = Counter(line for name in outcome.passed for line in outcome.lines.get(name, ()))
    scores = {
        line: count / math.sqrt(len(outcome.failed) * (count + passing[line]))
        for line, count in failing.items()
    }
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))


def search_order(sources: Iterable[Source], suspects: Sequence[Line], outcome: Outcome) -> Iterator[Line]:
    """Yield remembered suspects, then the functions and files that the failures name, then the rest."""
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
    remembered = [line for line in suspects if line in ranks]
    yield from dict.fromkeys(remembered + sorted(ranks, key=lambda line: ranks[line]))


def _is_named(name: str, said: str, words: set[str]) -> bool:
    return name in words or ("_" in name.strip("_") and name in said)
