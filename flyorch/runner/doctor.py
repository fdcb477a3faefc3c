"""The checks that a run makes before its first send, each reported apart. None of them sends anything."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from flyneural import BrainError, load_brain
from flyorch.agents.backends import create_backend
from flyorch.agents.codex import CODEX, Codex
from flyorch.agents.opencode import OPENCODE, OpenCode
from flyorch.agents.provider import Program, Provider
from flyorch.errors import FlyorchError
from flyorch.runner.opening import open_task
from flyorch.runner.settings import new_settings, task_settings
from flyorch.runner.supplies import take_snapshot
from flyorch.tasks.git import git

Status = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    message: str


class Caution(Exception):
    """Something that works, but perhaps not as the user hopes."""


def examine(
    data_dir: Path | None,
    task: str,
    backend: str | None,
    model: str | None,
    base_url: str | None,
    api_key_env: str | None,
) -> Iterator[Check]:
    """A CLI that `backend` does not name can only draw a warning."""
    yield _check("git", lambda: git(Path(), "--version").decode().strip())
    yield _check("brain", lambda: load_brain(data_dir).info.label)

    unused = Provider(model="none", base_url="http://127.0.0.1")  # keeps these checks off the user's login
    opencode, codex = OpenCode(unused), Codex(unused)
    yield _check("opencode", lambda: _version(OPENCODE, opencode.version()), backend == "opencode")
    yield _check("codex", lambda: _version(CODEX, codex.version()), backend == "codex")
    if CODEX.is_installed():
        yield _check("codex sandbox", lambda: _sandbox(codex), backend == "codex")
    if model or base_url or api_key_env:
        chosen = backend or "local"
        untried = "The login and the model were not tried, as that would cost a call."
        yield _check(
            "backend",
            lambda: f"{create_backend(chosen, model, base_url, api_key_env).check().label}. {untried}",
        )
    yield _check("task", lambda: _task(task, api_key_env))


def _check(name: str, look: Callable[[], str], needed: bool = True) -> Check:
    try:
        return Check(name, "ok", look())
    except Caution as caution:
        return Check(name, "warning", str(caution))
    except (FlyorchError, BrainError, OSError) as error:
        return Check(name, "failed" if needed else "warning", str(error))


def _version(program: Program, version: str) -> str:
    if version != program.tested_version:
        raise Caution(f"Version {version} is untested. `{program.install_command}` gives the tested one.")
    return f"version {version}"


def _sandbox(codex: Codex) -> str:
    codex.check_sandbox()
    return "runs a command"


def _task(task: str, api_key_env: str | None) -> str:
    settings = new_settings({**task_settings(task), "api_key_env": api_key_env})
    with (
        closing(take_snapshot(settings)) as snapshot,
        tempfile.TemporaryDirectory(prefix="flyorch-") as scratch,
    ):
        results = open_task(settings, snapshot, Path(scratch)).baseline()
    found = f"{settings.task_name}: {results.passed} of {results.total} tests pass"
    if results.passed == results.total:
        raise Caution(f"{found}, so a run would have nothing to do.")
    return f"{found}, and they see the copy's editable files" if settings.task else found
