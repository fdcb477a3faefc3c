"""What the runner needs from a task, and the workspace that the built-in tasks share."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.results import Results
from flyorch.process import BUILT_IN_VARIABLE
from flyorch.tasks.files import Changes, File
from flyorch.tasks.git import make_repository
from flyorch.tasks.rules import Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.workspace import Copy, Workspace

RULES = 2
"""This is the version of the scoring rules. A run that began under another is scored again as it resumes."""
EVALUATION_SECONDS = 30.0
DEFAULT_INSTRUCTIONS = {
    Instruction.INVESTIGATE: "Analyze the failure and explain the likely cause without editing.",
    Instruction.FIX: "Fix the code while preserving the tests.",
    Instruction.TEST: "Run the tests and report the result.",
}
# Worded without the instructions' own verbs, so that it cannot be taken for one.
EDITING_RULE = (
    "Changing any other file, or adding code elsewhere, disqualifies the attempt. "
    "Edit only when the instruction asks for a repair: other edits are undone."
)


class CannotScore(FlyorchError):
    """An infrastructure failure: it says nothing about the agent's work."""


class Task(Protocol):
    def baseline(self) -> Results:
        """Scores the untouched files. Call this or `resume` first."""

    def proven_baseline(self) -> Results:
        """The same, but it raises unless an edit would show in the score."""
        return self.baseline()

    def resume(self, baseline: Results, scores_next: bool) -> None:
        """Raises if the tests no longer work. `scores_next` says that a score will show that anyway."""
        return

    def cautions(self) -> Sequence[str]:
        """What the user should know about the baseline before paying."""
        return ()

    def score(self, changes: Changes, baseline: Results) -> Results:
        """Scores from outside the workspace, or raises CannotScore."""

    def create_workspace(self, root: Path, changes: Changes, agent_uses_git: bool = True) -> Workspace:
        """It is a Git repository, unless neither the agent nor the tests can tell."""

    def reopen_workspace(self, copy: Copy, baseline: Results) -> Workspace:
        """The one that a crash left. It runs nothing, and needs neither `baseline()` nor `resume()` first."""

    def briefing(self, results: Results) -> str:
        """What the first prompt of a strict attempt says after the instruction."""

    def known_edit(self, changes: Changes, mends: bool) -> tuple[str, str] | None:
        """For the synthetic agent: a path and its content, with every bug mended or else with one more."""
        return None


def unittest_file(module: str, cases: Sequence[tuple[str, str, str]]) -> File:
    """Each case is a name, a call and the value that it should give."""
    functions = ", ".join(sorted({call.partition("(")[0] for _, call, _ in cases}))
    tests = (
        f"    def {name}(self):\n        self.assertEqual({call}, {value})\n" for name, call, value in cases
    )
    header = f"import unittest\n\nfrom {module} import {functions}\n\n\nclass Test(unittest.TestCase):\n"
    return File((header + "\n".join(tests)).encode())


def changed_copy(root: Path, snapshot: Snapshot, changes: Changes, is_repository: bool) -> Copy:
    copy = Copy(root, snapshot)
    if is_repository:
        make_repository(root)
    copy.reset(changes)
    return copy


def unittest_workspace(copy: Copy, editable: str) -> Workspace:
    """One module, and tests that need only the standard library."""
    command = f"{shlex.quote(sys.executable)} -m unittest"
    environment = {"PYTHONDONTWRITEBYTECODE": "1", BUILT_IN_VARIABLE: "1"}
    return Workspace(copy, Editable([editable]), environment, command, EVALUATION_SECONDS)
