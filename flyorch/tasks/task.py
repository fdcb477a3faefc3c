"""What the runner needs from a task."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.results import Results
from flyorch.tasks.files import Changes
from flyorch.tasks.workspace import Copy, Workspace

RULES = 3
"""This is the version of the scoring rules. A run that began under another is scored again as it resumes."""
EVALUATION_SECONDS = 30.0
DEFAULT_INSTRUCTIONS = {
    Instruction.INVESTIGATE: "Analyze the failure and explain the likely cause without editing.",
    Instruction.FIX: "Fix the code while preserving the tests.",
    Instruction.TEST: "Run the tests and report the result.",
}
WORK_INSTRUCTIONS = DEFAULT_INSTRUCTIONS | {
    Instruction.TEST: "Write tests that show that the goal is not met."
}
# Worded without the instructions' own verbs, so that it cannot be taken for one.
EDITING_RULE = (
    "Changing any other file, or adding code elsewhere, disqualifies the attempt. "
    "Edit only when the instruction asks for a repair: other edits are undone."
)


class CannotScore(FlyorchError):
    """The tests could not be run or read, which says nothing about the agent's work."""


class Task(Protocol):
    def baseline(self) -> Results:
        """Score the untouched files. Call this or `resume` first."""

    def proven_baseline(self) -> Results:
        """Score the untouched files, and raise unless an edit would show in the score."""
        return self.baseline()

    def resume(self, baseline: Results, scores_next: bool) -> None:
        """Raise if the tests no longer work. `scores_next` says that a score will show that anyway."""
        return

    def cautions(self) -> Sequence[str]:
        """List what the user should know about the baseline before paying."""
        return ()

    def score(self, changes: Changes, baseline: Results) -> Results:
        """Score changes from outside the workspace, or raise CannotScore."""

    def take_as_given(self, given: Changes, accepted: Changes) -> None:
        """Hold the agent to changes as to the snapshot. Only work has any, and some the user has accepted."""
        return

    def judge(self, changes: Changes, baseline: Results, undone: Changes) -> tuple[Results, Changes]:
        """Return the score, and those of the changes that it vouches for. `undone` may explain a failure."""
        return self.score(changes, baseline), changes

    def create_workspace(self, root: Path, changes: Changes, agent_uses_git: bool = True) -> Workspace:
        """Make the agent's copy, as a Git repository unless neither the agent nor the tests can tell."""

    def reopen_workspace(self, copy: Copy, baseline: Results) -> Workspace:
        """Open the workspace that a crash left. This runs nothing, and needs no baseline to be scored."""

    def briefing(self, results: Results) -> str:
        """Return what the first prompt of a strict attempt says after the instruction."""

    def known_edit(self, changes: Changes, mends: bool) -> tuple[str, str] | None:
        """Give the synthetic agent a path and its content, with every bug mended or else with one more."""
        return None
