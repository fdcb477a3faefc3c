"""The workspace of a built-in task: one module, and tests that need only the standard library."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from flyorch.process import BUILT_IN_VARIABLE
from flyorch.tasks.copy import Copy
from flyorch.tasks.files import Changes, File
from flyorch.tasks.rules import Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import EVALUATION_SECONDS
from flyorch.tasks.workspace import Workspace


def unittest_file(module: str, cases: Sequence[tuple[str, str, str]]) -> File:
    """Each case is a name, a call and the value that it should give."""
    functions = ", ".join(sorted({call.partition("(")[0] for _, call, _ in cases}))
    tests = (
        f"    def {name}(self):\n        self.assertEqual({call}, {value})\n" for name, call, value in cases
    )
    header = f"import unittest\n\nfrom {module} import {functions}\n\n\nclass Test(unittest.TestCase):\n"
    return File((header + "\n".join(tests)).encode())


def unittest_workspace(root: Path, snapshot: Snapshot, changes: Changes, editable: str) -> Workspace:
    copy = Copy(root, snapshot)
    copy.reset(changes)
    command = f"{shlex.quote(sys.executable)} -m unittest"
    environment = {"PYTHONDONTWRITEBYTECODE": "1", BUILT_IN_VARIABLE: "1"}
    return Workspace(copy, Editable([editable]), environment, command, EVALUATION_SECONDS)
