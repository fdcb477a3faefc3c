"""Proves, before anything is spent, that the tests see the copy's editable files and not the original's."""

import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from flyorch.tasks.copy import Copy
from flyorch.tasks.files import File
from flyorch.tasks.task import CannotScore
from flyorch.tasks.testing import Commands, SuiteRun
from flyorch.text import some_of

CURE = (
    "For an editable install, add its virtual environment to `link`, or set "
    'env = { PYTHONPATH = "{workspace}/src" }. A build step belongs in `test`, not in `setup`.'
)


def import_tracing(folder: Path) -> dict[str, str]:
    """Makes Python leave a file under `folder` for each module it imports, at the module's own path."""
    return {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}


def refuse_imports_of_original(traces: Path, origin: Path, editable: Sequence[str]) -> None:
    """Catches a suite that sees some of the copy and some of the original, which breakage would not."""
    imported: set[Path] = set()
    for folder, _, files in os.walk(traces):
        source = Path("/", Path(folder).relative_to(traces)).resolve()
        imported.update(source / f"{name.partition('.')[0]}.py" for name in files)
    if leaks := [path for path in editable if origin / path in imported]:
        raise CannotScore(f"The tests import {some_of(leaks)} from the original, not from the copy. {CURE}")


def refuse_unless_breakage_shows(
    commands: Commands, copy: Copy, editable: Sequence[str], untouched: Sequence[SuiteRun]
) -> None:
    steady = set.intersection(*map(_outcomes, [run for run in untouched if run.tests] or untouched))
    token = "flyorch_" + secrets.token_hex(4)
    nonsense = f'{token} ) broken on purpose ( "\n'.encode()
    # Where the files are broken already, more nonsense can look the same, but emptiness does not.
    for content in (nonsense, b""):
        copy.reset({path: File(content, copy.snapshot.kind(path)) for path in editable})
        broken = commands.run_tests(copy)
        if token in broken.output or not steady <= _outcomes(broken) or (broken.tests and not steady):
            return
    raise CannotScore(
        "The tests do not see the copy's editable files: breaking all of them changed no result. "
        f"Check `editable`. {CURE}"
    )


def _outcomes(run: SuiteRun) -> set[tuple[str, ...]]:
    # Addresses, times and temporary names differ between any two runs.
    return {(test.name, test.outcome, re.sub(r"\S*[\d/]\S*", "", test.message)) for test in run.tests}
