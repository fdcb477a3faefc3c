"""Runs the project's tests for the local agent: through the harness where it can, else as a whole."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from flyorch.agents.local.repair import LEAST_CPU_SECONDS, WHOLE_COMMAND, Outcome, crashed, time_left
from flyorch.agents.local.source import Source

HARNESS_FOLDER = Path(__file__).parent / "harness"


class Suite:
    def __init__(
        self, command: str, env: Mapping[str, str], files: Collection[str], seconds: float, deadline: float
    ) -> None:
        self._command, self._env, self._seconds, self._deadline = command, dict(env), seconds, deadline
        self._files = {str(Path(name).resolve()): name for name in files}
        self._cpu_seconds = 0.0  # no limit until one run has shown what is normal
        self.can_spy = self._has_harness = self._start_harness()

    def run(self, trace: bool = False) -> Outcome:
        return self._run(None, trace)

    def run_with(self, source: Source, edited: Source, to_beat: Outcome | None) -> Outcome:
        edited.save()
        try:
            return self._run(to_beat, trace=False)
        finally:
            source.save()

    def _run(self, to_beat: Outcome | None, trace: bool) -> Outcome:
        seconds = self._time_allowed()
        if self._has_harness:
            outcome = self._run_in_harness(to_beat, trace, seconds)
        else:
            outcome = self._run_whole(seconds)
        self._time_allowed()  # a run that the deadline cut short proves nothing
        return outcome

    def _time_allowed(self) -> float:
        return min(self._seconds, time_left(self._deadline))

    def _start_harness(self) -> bool:
        (their_orders, orders), (reports, their_reports) = os.pipe(), os.pipe()
        env = self._env | {
            "FLYORCH_HARNESS": f"{their_orders} {their_reports}",
            "PYTEST_PLUGINS": ",".join(filter(None, [self._env.get("PYTEST_PLUGINS"), "flyorch_harness"])),
            "PYTHONPATH": os.pathsep.join(filter(None, [self._env.get("PYTHONPATH"), str(HARNESS_FOLDER)])),
        }
        command = re.sub(r"-m unittest$", "-m flyorch_harness", self._command)
        # The command may set a PYTHONPATH of its own.
        command = re.sub(r"\bPYTHONPATH=", 'PYTHONPATH="$FLYORCH_HARNESS_FOLDER":', command)
        env["FLYORCH_HARNESS_FOLDER"] = str(HARNESS_FOLDER)
        self._server = _start(command, env, subprocess.DEVNULL, their_orders, their_reports)
        os.close(their_orders)
        os.close(their_reports)
        self._orders, self._reports = os.fdopen(orders, "w", buffering=1), os.fdopen(reports)
        greeting = self._receive(self._time_allowed())
        # A module that the runner has already loaded would not see an edit.
        if "loaded" in greeting and self._files.keys().isdisjoint(greeting["loaded"]):
            return True
        _end(self._server)
        return False

    def _receive(self, seconds: float) -> dict[str, Any]:
        ready = select.select([self._reports], [], [], seconds)[0]
        reply: dict[str, Any] = json.loads((self._reports.readline() if ready else "") or "{}")
        return reply

    def _run_in_harness(self, to_beat: Outcome | None, trace: bool, seconds: float) -> Outcome:
        order = {
            "traced": list(self._files) if trace else [],
            "to_mend": list(to_beat.failed) if to_beat else [],
            "to_keep": list(to_beat.passed) if to_beat else [],
            "cpu_seconds": self._cpu_seconds,
            "seconds": seconds,
        }
        self._orders.write(json.dumps(order) + "\n")
        report = self._receive(seconds + 1)
        if not report.get("results"):
            return crashed()
        self._cpu_seconds = self._cpu_seconds or LEAST_CPU_SECONDS + 5 * report["cpu_seconds"]
        outcome = Outcome(examples=[(variables, wanted) for variables, wanted in report["examples"]])
        for result in report["results"]:
            lines = ((self._files[file], line) for file, line in result.get("lines", []))
            outcome.note(result["name"], result["problem"], lines)
        return outcome

    def _run_whole(self, seconds: float) -> Outcome:
        with tempfile.TemporaryFile() as output:
            process = _start(self._command, self._env, output.fileno())
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
            if _end(process) == 0:
                return Outcome(passed={WHOLE_COMMAND})
            output.seek(max(0, output.seek(0, os.SEEK_END) - 4000))
            return Outcome(failed={WHOLE_COMMAND: output.read().decode(errors="replace")})


def _start(line: str, env: Mapping[str, str], output: int, *pipes: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", line],
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        pass_fds=pipes,
        start_new_session=True,
    )


def _end(process: subprocess.Popen[bytes]) -> int:
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait()
