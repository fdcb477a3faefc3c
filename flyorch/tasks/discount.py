"""The built-in task: one wrong line and five tests."""

from pathlib import Path

from flyorch.instructions import Instruction
from flyorch.tasks import arithmetic
from flyorch.tasks.files import Changes, File
from flyorch.tasks.results import Result, Results
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import DEFAULT_INSTRUCTIONS, EDITING_RULE
from flyorch.tasks.unittests import unittest_file, unittest_workspace
from flyorch.tasks.workspace import Workspace

NAME = "discount"
SOURCE_FILE, FUNCTION = "discount.py", "discounted_total"
INSTRUCTIONS = {
    **DEFAULT_INSTRUCTIONS,
    Instruction.FIX: "Fix the discount function while preserving the tests.",
}
CASES = {
    "test_no_discount": (5000, 0, 5000),
    "test_quarter_off": (10000, 25, 7500),
    "test_full_discount": (6400, 100, 0),
    "test_empty_basket": (0, 40, 0),
    "test_rounds_down": (999, 33, 669),
}
SOURCE = f'''def {FUNCTION}(subtotal_cents, discount_percent):
    """The total in whole cents after a percentage discount, rounded down."""
    return subtotal_cents - discount_percent
'''


def discount_snapshot() -> Snapshot:
    cases = [(name, f"{FUNCTION}({a}, {b})", str(total)) for name, (a, b, total) in CASES.items()]
    return Snapshot.of_files(
        [(SOURCE_FILE, File(SOURCE.encode())), ("test_discount.py", unittest_file(NAME, cases))]
    )


class Discount:
    """The workspace's tests are for the agent. The score comes from CASES, and runs none of its code."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def baseline(self) -> Results:
        return self.score({}, Results(tests=[]))

    def score(self, changes: Changes, baseline: Results) -> Results:
        file = changes.get(SOURCE_FILE, self._snapshot.get(SOURCE_FILE))
        source = file.content if file and file.kind != "link" else b""
        return Results(tests=[_check(name, source, *case) for name, case in CASES.items()])

    def create_workspace(self, root: Path, changes: Changes) -> Workspace:
        return unittest_workspace(root, self._snapshot, changes, SOURCE_FILE)

    def briefing(self, results: Results) -> str:
        return (
            f"You may edit only {SOURCE_FILE}. {EDITING_RULE}\n"
            f"Keep the body of {FUNCTION} to one return statement of integer arithmetic (+ - * // %), "
            "with no calls, and add nothing else to the file.\n"
            "The test command is: python3 -m unittest"
        )


def _check(name: str, source: bytes, subtotal: int, percent: int, expected: int) -> Result:
    try:
        total = arithmetic.call(source, FUNCTION, (subtotal, percent))
    except arithmetic.Unsupported as problem:
        return Result(name=name, outcome="failed", message=f"Not scored: {problem}.")
    if total == expected:
        return Result(name=name, outcome="passed")
    message = f"{FUNCTION}({subtotal}, {percent}) gave {total}, not {expected}"
    return Result(name=name, outcome="failed", message=message)
