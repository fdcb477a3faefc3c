"""Runs a task's setup and test commands in a copy."""

import os
import shlex
import tempfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from flyorch.process.supervisor import Command, Exit, capture
from flyorch.tasks.copy import Copy
from flyorch.tasks.junit import NoReport, read_junit
from flyorch.tasks.linking import bring_along, environment_for
from flyorch.tasks.results import Result
from flyorch.tasks.rules import Editable, is_litter
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import JUNIT, WORKSPACE, TaskFile
from flyorch.text import last_words, some_of

SETUP_SECONDS = 1800


@dataclass(frozen=True)
class SuiteRun:
    ended: Exit
    output: str
    tests: list[Result]
    problem: str
    """Why there are no tests to count, if there are none."""


class Commands:
    """`check_in` raises when the run is interrupted. `hidden` names variables that the tests must not get."""

    def __init__(self, task: TaskFile, check_in: Callable[[], None], hidden: Collection[str]) -> None:
        self._task, self._check_in, self._hidden = task, check_in, hidden

    def make_copy(self, root: Path, snapshot: Snapshot) -> Copy:
        copy = Copy(root, snapshot)
        for folder in self._task.link:
            if (
                not any(folder.startswith(other + "/") for other in self._task.link)
                and folder not in copy.kept
            ):
                bring_along(Path(self._task.workspace), folder, root, self._check_in)
                copy.kept.add(folder)
        if self._task.setup.strip():
            self._set_up(copy)
        return copy

    def environment(self, root: Path, report: str) -> dict[str, str]:
        # Without bytecode, an edit within the second of a run cannot be hidden by a stale .pyc.
        env = {"PYTHONDONTWRITEBYTECODE": "1", **environment_for(self._task.link, root)}
        for name, value in self._task.env.items():
            expanded = os.path.expandvars(value.replace("$PATH", env.get("PATH", "$PATH")))
            env[name] = expanded.replace(WORKSPACE, str(root)).replace(JUNIT, report)
        return env

    def test_command(self, report: str) -> str:
        return self._task.test.replace(JUNIT, shlex.quote(report))

    def run_tests(self, copy: Copy, extra: Mapping[str, str] | None = None) -> SuiteRun:
        with tempfile.TemporaryDirectory(prefix="flyorch-") as folder:
            report = Path(folder, "junit.xml")
            env = self.environment(copy.root, str(report)) | dict(extra or {})
            # One broken file must not hide the other tests, nor a set's order make two runs differ.
            options = env.get("PYTEST_ADDOPTS") or os.environ.get("PYTEST_ADDOPTS", "")
            env["PYTEST_ADDOPTS"] = f"{options} --continue-on-collection-errors".strip()
            env.setdefault("PYTHONHASHSEED", os.environ.get("PYTHONHASHSEED", "0"))
            ended, output = self._run(self.test_command(str(report)), copy.root, env, self._task.timeout)
            if ended.ending != "exited":
                return SuiteRun(ended, output, [], str(ended))
            try:
                tests = read_junit(report, copy.root)
            except NoReport as problem:
                return SuiteRun(ended, output, [], f"{ended} and {problem}")
        return SuiteRun(ended, output, tests, "")

    def _set_up(self, copy: Copy) -> None:
        env = self.environment(copy.root, os.devnull)
        ended, output = self._run(self._task.setup, copy.root, env, SETUP_SECONDS)
        if not ended.succeeded:
            raise CannotScore(f"The task's `setup` {ended}: {last_words(output)} Correct the command.")
        made = copy.differences()
        if edited := [path for path in made.altered if Editable(self._task.editable).allows(path)]:
            raise CannotScore(
                f"`setup` rewrites {some_of(edited)}. Take that out of `setup` or of `editable`."
            )
        copy.kept.update(path for path in (*made.altered, *made.strays) if not is_litter(path))

    def _run(self, line: str, root: Path, env: Mapping[str, str], seconds: float) -> tuple[Exit, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in self._hidden}
        command = Command(["/bin/sh", "-c", line], root, {**inherited, **env, "PWD": str(root)}, seconds)

        def should_stop() -> bool:
            self._check_in()
            return False

        ended, output = capture(command, should_stop)
        return ended, output.replace(str(root), ".")
