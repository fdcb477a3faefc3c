"""Runs a task's setup and tests in a copy, and proves, before anything is spent, that they see that copy."""

import os
import re
import secrets
import shlex
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flyorch.process.supervisor import Command, Exit, capture
from flyorch.tasks.files import File
from flyorch.tasks.origin import bring_along, environment_for
from flyorch.tasks.results import NoReport, Result, read_junit
from flyorch.tasks.rules import Editable, is_litter
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import JUNIT, WORKSPACE, TaskFile
from flyorch.tasks.workspace import Copy
from flyorch.text import last_words, some_of

SETUP_SECONDS = 1800
CURE = (
    "For an editable install, add its virtual environment to `link`, or set "
    'env = { PYTHONPATH = "{workspace}/src" }. A build step belongs in `test`, not in `setup`.'
)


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
            inside_another = any(folder.startswith(other + "/") for other in self._task.link)
            if not inside_another and folder not in copy.kept:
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


def import_tracing(folder: Path) -> dict[str, str]:
    """Makes Python leave a file under `folder` for each module it imports, at the module's own path."""
    return {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}


def refuse_imports_of_original(traces: Path, origin: Path, editable: Sequence[str]) -> None:
    """Catches a suite that sees some of the copy and some of the original, which breakage would not."""
    imported: set[Path] = set()
    for folder, _, files in os.walk(traces):
        source = Path("/", Path(folder).relative_to(traces)).resolve()
        imported.update(source / f"{name.partition('.')[0]}.py" for name in files)
    if leaks := [path for path in editable if origin / path in imported]:
        raise CannotScore(f"The tests import {some_of(leaks)} from the original, not from the copy. {CURE}")


def refuse_unless_breakage_shows(
    commands: Commands, copy: Copy, editable: Sequence[str], untouched: Sequence[SuiteRun]
) -> None:
    with_tests = [run for run in untouched if run.tests] or untouched
    steady = set.intersection(*map(_outcomes, with_tests))
    token = "flyorch_" + secrets.token_hex(4)
    nonsense = f'{token} ) broken on purpose ( "\n'.encode()
    # Where the files are broken already, more nonsense can look the same, but emptiness does not.
    for content in (nonsense, b""):
        copy.reset({path: File(content, copy.snapshot.kind(path)) for path in editable})
        broken = commands.run_tests(copy)
        results_moved = not steady <= _outcomes(broken) if steady else bool(broken.tests)
        if token in broken.output or results_moved:
            return
    raise CannotScore(
        "The tests do not see the copy's editable files: breaking all of them changed no result. "
        f"Check `editable`. {CURE}"
    )


def _outcomes(run: SuiteRun) -> set[tuple[str, ...]]:
    # Addresses, times and temporary names differ between any two runs.
    return {(test.name, test.outcome, re.sub(r"\S*[\d/]\S*", "", test.message)) for test in run.tests}
