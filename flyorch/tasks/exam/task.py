"""One question of a paper, as a task."""

import marshal
import re
import sys
from pathlib import Path

from flyorch.journal.results import Result, Results
from flyorch.process.sandbox import Sandbox
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import Command, capture
from flyorch.process.toolchains import paths_named
from flyorch.tasks.exam import checker
from flyorch.tasks.exam.paper import Case, question
from flyorch.tasks.files import Changes
from flyorch.tasks.one_module import OneModule, module_snapshot
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import EDITING_RULE, EVALUATION_SECONDS, CannotScore
from flyorch.text import last_words


def exam_snapshot(name: str) -> Snapshot:
    asked = question(name)
    cases = [(case.name, case.call, case.expected) for case in asked.program.visible]
    return module_snapshot(asked.program.name, asked.source, cases)


class ExamTask(OneModule):
    """The score counts the hidden tests too. Unlike the discount task's, it runs the agent's code."""

    def __init__(self, name: str, snapshot: Snapshot, is_sandboxed: bool = False) -> None:
        self._program, self._is_sandboxed = question(name).program, is_sandboxed
        super().__init__(snapshot, f"{self._program.name}.py")
        self._last_answers: dict[str, list[str]] = {}
        """These are for the source that was scored last, which the synthetic agent goes on to edit."""

    def score(self, changes: Changes, baseline: Results) -> Results:
        source = self._source(changes)
        given = self._answers(source)
        self._last_answers, tests = {source: given}, []
        for case, answer in zip(self._program.cases, given, strict=True):
            if answer == case.expected:
                tests.append(Result(name=case.name, outcome="passed"))
            else:
                message = f"{case.call} gave {answer}, not {case.expected}"
                tests.append(Result(name=case.name, outcome="failed", message=message))
        return Results(tests=tests)

    def briefing(self, results: Results) -> str:
        return (
            f"Goal: make each function in {self._path} do what its docstring says. "
            "More tests than you can see will check that.\n"
            f"You may edit only {self._path}. {EDITING_RULE}\n"
            "The test command is: python3 -m unittest"
        )

    def known_edit(self, changes: Changes, mends: bool) -> tuple[str, str] | None:
        if mends:
            return self._path, self._program.source
        source = self._source(changes)
        given = self._last_answers.get(source) or self._answers(source)
        answered = zip(self._program.cases, given, strict=True)
        passing = next((case for case, answer in answered if answer == case.expected), None)
        return (self._path, _failing_on(passing, source)) if passing else None

    def _source(self, changes: Changes) -> str:
        file = self._file_after(changes)
        return file.content.decode("utf-8-sig", errors="replace") if file else ""

    def _answers(self, source: str) -> list[str]:
        calls = [case.call for case in self._program.cases]
        with Scratch() as folder:
            argv, order = [sys.executable, "-I", "-S", checker.__file__], marshal.dumps([source, calls])
            command = Command(argv, Path(folder), {}, EVALUATION_SECONDS, order)
            if self._is_sandboxed:
                command = Sandbox(command.cwd / "home", [command.cwd], [*paths_named(argv)]).around(command)
            ended, output = capture(command)
        if ended.ending in ("not_started", "guardian_died"):
            raise CannotScore(f"The exam's checker {ended}. {last_words(output)}")
        if len(given := checker.read_answers(output)) == len(calls):
            return given
        return [f"nothing, as the program {ended}"] * len(calls)


def _failing_on(case: Case, source: str) -> str:
    """Add a wrong special case, which costs that test and leaves the others to be broken later."""
    function, _, arguments = case.call.partition("(")
    return re.sub(
        rf'def {function}\((.*)\):\n(?:    """.*"""\n)?',
        lambda head: f"{head[0]}    if ({head[1]}) == ({arguments}:\n        raise NotImplementedError\n",
        source,
    )
