"""`python -m unittest`, which also writes each test's outcome into the folder of this file.

It runs in the project's own Python, which may be old, and has nothing of ours.
"""

from __future__ import annotations

import doctest
import json
import os
import sys
import unittest
from pathlib import Path
from typing import Any


def describe(test: unittest.TestCase, outcome: str, message: str) -> dict[str, object]:
    group, _, title = test.id().rpartition(".")
    # A module that did not load, or a setUpClass that failed, comes in the guise of a test.
    if not isinstance(test, unittest.TestCase) or type(test).__module__ == "unittest.loader":
        name = getattr(test, "_testMethodName", test.id())
        path = name.replace(".", "/") + ".py"
        return {"name": name, "outcome": outcome, "message": message, "placeholder": True, "file": path}
    module = None if isinstance(test, doctest.DocTestCase) else sys.modules.get(type(test).__module__)
    file = getattr(module, "__file__", None) or ""
    return {"name": f"{group}::{title}", "outcome": outcome, "message": message, "file": file}


class Recording(unittest.TextTestResult):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.started: list[unittest.TestCase] = []

    def startTest(self, test: unittest.TestCase) -> None:  # noqa: N802
        self.started.append(test)
        super().startTest(test)

    def stopTestRun(self) -> None:  # noqa: N802
        super().stopTestRun()
        rows = {id(test): describe(test, "passed", "") for test in self.started}
        surprises = [(test, "It was expected to fail.") for test in self.unexpectedSuccesses]
        skips, failures = self.skipped + self.expectedFailures, self.failures + self.errors + surprises
        for outcome, found in (("skipped", skips), ("failed", failures)):
            for part, message in found:
                test = getattr(part, "test_case", part)  # a subtest counts as its test
                rows[id(test)] = describe(test, outcome, message)
        report = list(rows.values()) or [{"name": "(no tests)", "outcome": "skipped", "placeholder": True}]
        if self.shouldStop and not failures:
            report.append({"name": "unittest (cut short)", "outcome": "skipped", "cut_short": True})
        Path(__file__).with_name(f"unittest-{os.getpid()}.json").write_text(json.dumps(report))


class RecordingRunner(unittest.TextTestRunner):
    resultclass = Recording


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    unittest.main(module=None, testRunner=RecordingRunner, argv=["python -m unittest", *sys.argv[1:]])
