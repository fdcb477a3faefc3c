"""Runs a built-in task's tests inside the agent, which gives the same outcomes as a fork for each trial.

That is safe only because those programs are pure functions, so one trial can leave nothing to the next.
"""

import signal
import sys
import unittest
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from flyorch.agents.local.harness.flyorch_harness import Spy, flattened, problem_in
from flyorch.agents.local.repair import LEAST_CPU_SECONDS, Outcome, crashed, time_left
from flyorch.agents.local.source import Source

MOST_LINES = 5_000  # in one test; counted, so that an endless loop ends at once and alike on any machine


class Endless(KeyboardInterrupt):
    """This derives from the one kind of exception that unittest lets through."""


class Comparer:
    """This stands in for a test case where only the verdict matters, since wording a failure is slow."""

    def assertEqual(self, given: object, wanted: object) -> None:  # noqa: N802
        if given != wanted:
            raise AssertionError


class BuiltInTests:
    can_spy = True

    def __init__(self, path: str, deadline: float) -> None:
        self._path, self._deadline = path, deadline
        self._lines: list[int] = []
        program, self._module = ModuleType(Path(path).stem), ModuleType(f"test_{Path(path).stem}")
        exec(Path(path).read_bytes(), vars(program))
        sys.modules[program.__name__] = program
        exec(Path(f"test_{path}").read_bytes(), vars(self._module))
        self._imported = [name for name in vars(program) if name in vars(self._module) and name[:2] != "__"]
        cases = flattened(unittest.defaultTestLoader.loadTestsFromModule(self._module))
        self._cases: dict[str, unittest.TestCase] = {case.id(): case for case in cases}
        signal.signal(signal.SIGPROF, _give_up)

    def run(self, trace: bool = False) -> Outcome:
        return self._run(Path(self._path).read_bytes(), None)

    def run_with(self, source: Source, edited: Source, to_beat: Outcome | None) -> Outcome:
        return self._run(edited.content, to_beat)

    def _run(self, content: bytes, to_beat: Outcome | None) -> Outcome:
        time_left(self._deadline)
        outcome = Outcome()
        names: dict[str, Any] = {"_flyorch_spy": partial(Spy, outcome.examples)}
        tracer = sys.gettrace()
        try:
            # For a loop of few lines whose values grow without end.
            signal.setitimer(signal.ITIMER_PROF, LEAST_CPU_SECONDS)
            exec(compile(content, self._path, "exec"), names)
            vars(self._module).update({name: names[name] for name in self._imported})
            sys.settrace(self._trace_call)
            if to_beat is None or self._beats(to_beat):
                self._run_cases(outcome)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except (Endless, Exception):
            signal.setitimer(signal.ITIMER_PROF, 0)
            return crashed()
        finally:
            sys.settrace(tracer)
        return outcome

    def _beats(self, other: Outcome) -> bool:
        return any(map(self._passes, other.failed)) and all(map(self._passes, sorted(other.passed)))

    def _passes(self, name: str) -> bool:
        self._lines.clear()
        try:
            getattr(type(self._cases[name]), name.rpartition(".")[2])(Comparer())
        except Exception:
            return False
        return True

    def _run_cases(self, outcome: Outcome) -> None:
        for name, case in self._cases.items():
            self._lines.clear()
            case.run(result := unittest.TestResult())
            outcome.note(name, problem_in(result), ((self._path, line) for line in self._lines))

    def _trace_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._trace_line if frame.f_code.co_filename == self._path else None

    def _trace_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self._lines.append(frame.f_lineno)
            if len(self._lines) > MOST_LINES:
                raise Endless
        return self._trace_line


def _give_up(number: int, frame: FrameType | None) -> None:
    raise Endless
