"""Finds the reports that a run of the test command has written, and reads its tests from them."""

import re
from collections.abc import Iterator
from pathlib import Path

from flyorch.journal.results import Result
from flyorch.process.supervisor import NOT_STARTED, Exit
from flyorch.tasks.runners.registry import NoReport, read_run
from flyorch.tasks.runners.runner import Call, blocked
from flyorch.tasks.taskfile import JUNIT, TaskFile


class Reports:
    """Make this before the command starts, so that it can tell the reports of earlier runs."""

    def __init__(self, task: TaskFile, call: Call, named: Path) -> None:
        self._task, self._call, self._named = task, call, named
        self._earlier = dict(self._in_the_project())

    def read(self, ended: Exit, output: str) -> list[Result]:
        call, named, command = self._call, self._named, self._task.test
        parts = {Path(f"{named}{end}"): end for end in re.findall(r"\{report\}(\.[\w.-]+)", command)}
        fresh = [path for path, time in self._in_the_project() if self._earlier.get(path) != time]
        places = sorted({named, *parts, *named.parent.rglob("*.xml"), *fresh})
        written = [path for path in places if path.is_file() and path.stat().st_size]
        if call.names_report and not written:
            raise NoReport("wrote no JUnit XML to {junit}" if JUNIT in command else "wrote no report")
        tests = read_run(call, written, output)
        if not tests and ended.exit_code in NOT_STARTED:
            raise NoReport("could not start")
        if not tests and call.names_report:
            raise NoReport("ran no tests")
        unwritten = (end for path, end in parts.items() if path not in written)
        return tests + [blocked(f"(the report {end[1:]})", output) for end in unwritten]

    def _in_the_project(self) -> Iterator[tuple[Path, int]]:
        for match in (match for pattern in self._task.reports for match in self._call.root.glob(pattern)):
            files = match.rglob("*.xml") if match.is_dir() else [match]
            yield from ((file, file.lstat().st_mtime_ns) for file in files)
