"""What the built-in tasks share: one module to mend, with tests that need only the standard library."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from flyorch.journal.results import Results
from flyorch.process import BUILT_IN_VARIABLE
from flyorch.tasks.files import Changes, File
from flyorch.tasks.git import make_repository
from flyorch.tasks.rules import Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import EVALUATION_SECONDS, Task
from flyorch.tasks.workspace import Copy, Workspace


def module_snapshot(module: str, source: str, cases: Sequence[tuple[str, str, str]]) -> Snapshot:
    """Make a module and its tests. Each case is a name, a call and the value that it should give."""
    functions = ", ".join(sorted({call.partition("(")[0] for _, call, _ in cases}))
    tests = (
        f"    def {name}(self):\n        self.assertEqual({call}, {value})\n" for name, call, value in cases
    )
    header = f"import unittest\n\nfrom {module} import {functions}\n\n\nclass Test(unittest.TestCase):\n"
    texts = {f"{module}.py": source, f"test_{module}.py": header + "\n".join(tests)}
    return Snapshot.of_files((path, File(text.encode())) for path, text in texts.items())


class OneModule(Task):
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self._snapshot, self._path = snapshot, path

    def baseline(self) -> Results:
        return self.score({}, Results(tests=[]))

    def create_workspace(self, root: Path, changes: Changes, agent_uses_git: bool = True) -> Workspace:
        copy = Copy(root, self._snapshot)
        if agent_uses_git:
            make_repository(root)
        copy.reset(changes)
        return self.reopen_workspace(copy, Results(tests=[]))

    def reopen_workspace(self, copy: Copy, baseline: Results) -> Workspace:
        command = f"{shlex.quote(sys.executable)} -m unittest"
        environment = {"PYTHONDONTWRITEBYTECODE": "1", BUILT_IN_VARIABLE: "1"}
        return Workspace(copy, Editable([self._path]), environment, command, EVALUATION_SECONDS)

    def _file_after(self, changes: Changes) -> File | None:
        return changes.get(self._path, self._snapshot.get(self._path))
