"""Runs inside the project's own Python, as a pytest plug-in or in place of `-m unittest`.

It stops the test runner just after start-up and forks it once for each trial, so that a trial pays
only for importing the project. It uses the standard library alone, and keeps to Python 3.8.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import json
import os
import select
import signal
import sys
import time
import unittest
from typing import Any

MOST_EXAMPLES = 200


class Spy:
    """This is returned in place of a value, to learn what a test compares that value with."""

    def __init__(self, examples: list[Any], variables: dict[str, Any]) -> None:
        self.examples = examples
        self.variables = {name: value for name, value in variables.items() if type(value) in (int, float)}

    def __eq__(self, other: object) -> bool:
        wanted = getattr(other, "expected", other)  # pytest.approx
        if type(wanted) in (int, float) and len(self.examples) < MOST_EXAMPLES:
            self.examples.append([self.variables, wanted])
        return True


class Trial:
    def __init__(self, order: dict[str, Any], channel: int) -> None:
        self.channel = channel
        self.traced = set(order["traced"])
        self.to_mend = set(order["to_mend"])
        self.to_keep = set(order["to_keep"])
        self.give_up = bool(self.to_mend)
        self.results: list[dict[str, Any]] = []
        self.examples: list[Any] = []
        self.lines: set[tuple[str, int]] = set()
        self.problem: str | None = None
        self.skipped = False

    def begin(self) -> None:
        self.lines, self.problem, self.skipped = set(), None, False
        if self.traced:
            sys.settrace(self.trace)

    def trace(self, frame: Any, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in self.traced:
            return None
        if event == "line":
            self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self.trace

    def end(self, name: str) -> bool:
        """Note a test's result, and return whether the edit on trial can still turn out to be a gain."""
        sys.settrace(None)
        passed = self.problem is None and not self.skipped
        if not self.skipped:
            self.results.append({"name": name, "problem": self.problem, "lines": sorted(self.lines)})
        if name in self.to_mend:
            self.to_mend.remove(name)
            self.give_up &= not passed
            return not (self.give_up and not self.to_mend)
        return passed or name not in self.to_keep

    def finish(self) -> None:
        report = {"results": self.results, "examples": self.examples, "cpu_seconds": time.process_time()}
        with os.fdopen(self.channel, "w") as channel:
            channel.write(json.dumps(report) + "\n")
        os._exit(0)


def serve(orders: int, reports: int) -> Trial:
    """Fork for each order, and return only in the child, which then goes on to run the tests."""
    loaded = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    with os.fdopen(orders) as incoming, os.fdopen(reports, "wb", buffering=0) as outgoing:
        outgoing.write(json.dumps({"loaded": [name for name in loaded if name]}).encode() + b"\n")
        for line in incoming:
            order = json.loads(line)
            from_child, to_parent = os.pipe()
            child = os.fork()
            if not child:
                os.setpgid(0, 0)
                # Processor time, unlike the clock, ends an endless loop at the same point on a busy machine.
                signal.setitimer(signal.ITIMER_PROF, order["cpu_seconds"])
                running = Trial(order, to_parent)
                vars(builtins)["_flyorch_spy"] = functools.partial(Spy, running.examples)
                return running
            os.close(to_parent)
            with os.fdopen(from_child, "rb") as channel:
                report = channel.readline() if select.select([channel], [], [], order["seconds"])[0] else b""
            with contextlib.suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
            outgoing.write(report if report.endswith(b"\n") else b"{}\n")
    os._exit(0)


# The variable is taken away, so that a test which starts pytest itself gets an ordinary one.
descriptors = os.environ.pop("FLYORCH_HARNESS", "")
trial = serve(*map(int, descriptors.split())) if descriptors else None


class PytestHooks:
    def __init__(self, running: Trial) -> None:
        self.trial = running

    def pytest_collection_finish(self, session: Any) -> None:
        self.session = session
        session.items.sort(key=lambda item: item.nodeid not in self.trial.to_mend)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.trial.results.append({"name": report.nodeid, "problem": str(report.longrepr)[-300:]})

    def pytest_runtest_logstart(self) -> None:
        self.trial.begin()

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.trial.skipped |= report.skipped
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            self.trial.problem = (crash.message if crash else str(report.longrepr))[:300]

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if not self.trial.end(nodeid):
            self.session.shouldstop = "no gain"

    def pytest_unconfigure(self) -> None:
        self.trial.finish()


def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> None:
    if trial:
        plugins = early_config.pluginmanager
        plugins.register(PytestHooks(trial))
        args += ["--maxfail=0", "--tb=line"]
        args += ["-n0"] if plugins.hasplugin("xdist") else []
        args += ["--no-cov"] if plugins.hasplugin("pytest_cov") else []


def flattened(suite: Any) -> list[Any]:
    return [test for part in suite for test in flattened(part)] if hasattr(suite, "__iter__") else [suite]


def problem_in(result: unittest.TestResult) -> str | None:
    tracebacks = [traceback for _, traceback in result.errors + result.failures]
    return tracebacks[-1].strip().splitlines()[-1][:300] if tracebacks else None


def run_unittest(running: Trial) -> None:
    tests = flattened(unittest.defaultTestLoader.discover("."))
    for test in sorted(tests, key=lambda test: test.id() not in running.to_mend):
        result = unittest.TestResult()
        running.begin()
        unittest.TestSuite([test]).run(result)
        running.skipped = bool(result.skipped)
        running.problem = problem_in(result)
        if not running.end(test.id()):
            break
    running.finish()


if __name__ == "__main__" and trial:
    run_unittest(trial)
