"""Tries edits, a bounded number a turn, and keeps those that mend a test and break none."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from flyorch.agents.local.edits import small_edits
from flyorch.agents.local.memory import Memory
from flyorch.agents.local.outcome import Outcome, OutOfTime, Tests
from flyorch.agents.local.source import Edit, Source
from flyorch.agents.local.suspicion import search_order
from flyorch.agents.local.synthesis import fitting_expressions

TRIALS_PER_TURN = 300
TRIALS_AFTER_A_GAIN = 40  # the first edit that helps is often a lucky one, with the true one close by
EXPRESSIONS_PER_LINE = 3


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
        """Returns a spy from this line to learn what the tests want of it, then looks for a formula."""
        returns = (
            node for node in ast.walk(source.tree) if isinstance(node, ast.Return) and node.lineno == line
        )
        value, key = next((node.value for node in returns), None), f"{source.path}:{line}:expressions"
        if not isinstance(value, ast.BinOp | ast.Name | ast.Call) or key in self._memory.tried:
            return
        if spying := source.edited(source.replacing(value, "_flyorch_spy(locals())")):
            examples = self._run_with(source, spying, None).examples
            constants = [node.value for node in ast.walk(value) if isinstance(node, ast.Constant)]
            literals = [number for number in constants if isinstance(number, int | float)]
            for text in itertools.islice(fitting_expressions(examples, literals), EXPRESSIONS_PER_LINE):
                yield source.replacing(value, text)
        self._memory.tried.add(key)
