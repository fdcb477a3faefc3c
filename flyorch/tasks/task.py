"""What the runner needs from a task."""

from pathlib import Path
from typing import Protocol

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.tasks.files import Changes
from flyorch.tasks.results import Results
from flyorch.tasks.workspace import Workspace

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
        """Scores the untouched files, and raises unless the score can be trusted. Call it first."""

    def score(self, changes: Changes, baseline: Results) -> Results:
        """Scores from outside the workspace, or raises CannotScore."""

    def create_workspace(self, root: Path, changes: Changes) -> Workspace: ...

    def briefing(self, results: Results) -> str:
        """What an agent's first prompt says after the instruction."""
