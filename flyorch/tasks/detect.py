"""Looks at a project and drafts a task file for it, which it tries before it is written."""

import copy
import math
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from flyorch.errors import FlyorchError
from flyorch.journal.chain import checked
from flyorch.journal.results import Results
from flyorch.process.sandbox import sandbox_problem
from flyorch.process.scratch import Scratch
from flyorch.tasks.comparison import Comparison, describe, needs_among
from flyorch.tasks.origin import list_ignored, list_project
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.runners.registry import RUNNERS
from flyorch.tasks.runners.runner import Survey
from flyorch.tasks.suite import Suite, SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import AGENT_KEYS, TaskFile

TIMEOUT = 300
MAX_WAIT = 6 * 3600  # a subscription's usage limit is usually lifted within five hours
USUAL = {
    "goal": "Make the failing tests pass.",
    "conditions": ["reflex"],
    "timeout": TIMEOUT,
    "max_wait": MAX_WAIT,
}
DEEPEST_PACKAGE = 4
COMMENTS = {
    "workspace": "The project, relative to this file. It is copied, and changed only by `flyorch apply`.",
    "test": "Runs the tests. {junit} or {report} is where it writes its report.",
    "reports": "Where the tests write their JUnit XML.",
    "goal": "What is wrong, in your words, for the agent's first prompt.",
    "backend": "The coding agent.",
    "model": "The agent's model.",
    "conditions": "The selector that picks the instructions. always-fix needs no brain.",
    "timeout": "Seconds for one run of the tests.",
    "max_wait": "Seconds that a run may wait in all for a provider's rate or usage limit to pass.",
    "link": "Ignored files and folders that the tests need. The agent gets those that hold no secrets.",
    "sandbox": "The agent and the tests see only a copy of the project, and have no network.",
    "services": "Local ports and sockets that the tests need. The agent can reach them too.",
    "network": "The tests need the network. The agent does not get it.",
    "secrets": "Your variables that the tests need, and the agent does not get.",
    "env": "Variables for the tests and the agent.",
}
ONLY_IF_SET = (*AGENT_KEYS, "reports", "services", "network", "secrets", "env")


@dataclass
class Trial:
    task: TaskFile
    results: Results | None = None
    """These are the project's own results."""
    warnings: list[str] = field(default_factory=list)


def draft_tasks(root: Path, **chosen: Any) -> list[TaskFile]:
    """List the ways to test the project's main language, best first, with the keys that were chosen."""
    installed = list(_installed(root))
    survey = Survey(root, list_project(root, installed), [*installed, *list_ignored(root, installed)])
    found = [(runner, draft) for runner in RUNNERS for draft in runner.drafts(survey)]
    if not found:
        raise FlyorchError(
            f"Found no tests that flyorch knows in {root}. Run this in your project's folder, or write "
            "a task file by hand: it needs only a `test` command."
        )
    sources = max(found, key=lambda pair: pair[1].test_files)[0].sources
    shared = {"name": root.name[:80] or "project", "workspace": str(root), **USUAL, **chosen}
    drafts = (draft for runner, draft in found if runner.sources == sources)
    keys = ({"test": one.test, "reports": one.reports, "link": one.link, "env": one.env} for one in drafts)
    return [checked(TaskFile, shared | own) for own in keys]


def try_drafts(drafts: list[TaskFile], tell: Callable[[str], None]) -> Trial:
    """Take the first draft that works in the project, and make its copy give the same results."""
    refusals = []
    with closing(project_snapshot(drafts[0])) as snapshot, Scratch() as name:
        for draft in drafts:
            suite = Suite(draft.model_copy(update={"sandbox": False}), snapshot, Path(name).resolve())
            tell("Running the tests in the project")
            try:
                suite.require_working(own := suite.run_in_project())
            except CannotScore as refusal:
                refusals.append(str(refusal))
                continue
            tell("Running them in a copy")
            return _fit(suite, own, draft.sandbox)
    return Trial(drafts[0], warnings=refusals[:1])


def _fit(suite: Suite, own: SuiteRun, wants_sandbox: bool) -> Trial:
    comparison = Comparison(suite, own, copy.copy(suite).run_in_project)  # which stays without a sandbox
    timeout = max(TIMEOUT, math.ceil(3 * own.ended.seconds))
    suite.change(sandbox=wants_sandbox and not sandbox_problem(), timeout=timeout)
    left = comparison.supply_what_is_missing()
    env, secrets = needs_among(suite.task.secrets)
    keys = {"sandbox": wants_sandbox, "env": suite.task.env | env, "secrets": secrets}
    return Trial(suite.task.model_copy(update=keys), own.results, [describe(left)] if left else [])


def as_toml(task: TaskFile, workspace: str) -> str:
    table: dict[str, Any] = task.model_dump() | {"workspace": workspace}
    table |= {key: round(table[key]) for key in ("timeout", "max_wait")}
    table["test"] = tomlkit.string(task.test, multiline="\n" in task.test)
    keys = ["format", "name", *(key for key in COMMENTS if table[key] or key not in ONLY_IF_SET)]
    return "".join(
        (f"\n# {COMMENTS[k]}\n" if k in COMMENTS else "") + tomlkit.dumps({k: table[k]}) for k in keys
    )


def _installed(root: Path) -> Iterator[str]:
    """Yield the virtual environments and node_modules, whether or not they are ignored."""
    yield from (path.parent.name for path in sorted(root.glob("*/pyvenv.cfg")))
    for folder, inner, files in os.walk(root):
        place = Path(folder).relative_to(root)
        if "node_modules" in inner and ("package.json" in files or not place.parts):
            yield str(place / "node_modules")
        is_end = "pyvenv.cfg" in files or len(place.parts) == DEEPEST_PACKAGE
        inner[:] = sorted(name for name in inner if not (is_end or name == "node_modules" or name[0] == "."))
