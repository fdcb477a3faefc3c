"""Looks at a project and drafts a task file for it, which it tries before it is written."""

import copy
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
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
from flyorch.tasks.linters import draft_checks
from flyorch.tasks.material import is_named_like_test
from flyorch.tasks.origin import list_ignored, list_project
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.proof import prove_anew
from flyorch.tasks.runners.registry import RUNNERS
from flyorch.tasks.runners.runner import Draft, Runner, Survey
from flyorch.tasks.scoring import has_run, is_real
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import AGENT_KEYS, TaskFile
from flyorch.tasks.watching import Stopwatch
from flyorch.text import last_words

TIMEOUT = 300
MAX_WAIT = 6 * 3600  # a subscription's usage limit is usually lifted within five hours
USUAL = {
    "conditions": ["reflex"],
    "timeout": TIMEOUT,
    "max_wait": MAX_WAIT,
}
DEEPEST_PACKAGE = 4
TESTS_IN_A_FILE = 10  # a guess at how many a load error hides
_VENDORED = re.compile(r"(?i)(^|/)_?(vendor(ed)?|third[-_]?party|3rd[-_]?party|extern(al)?|deps|contrib)/")
# A load error in these words is the task itself, and no fault of the command.
_FOR_AN_EDIT = re.compile(r"cannot import name|No module named '\w+\.|(Syntax|Indentation)Error|module '\.")
# Such a command fails only for another step than the tests, whose own failures are noted and passed over.
_WHOLE_SCRIPT = re.compile(r"\b(npm|pnpm|yarn) test$")
COMMENTS = {
    "workspace": "The project, relative to this file. It is copied, and changed only by `flyorch apply`.",
    "test": "Runs the tests. {junit} or {report} is where it writes its report.",
    "reports": "Where the tests write their JUnit XML.",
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
    "checks": "Commands that must pass too, unless they fail at the start.",
}
ONLY_IF_SET = (*AGENT_KEYS, "reports", "services", "network", "secrets", "env", "checks")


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
    own_files = [path for path in survey.paths if not (_VENDORED.search(path) or is_named_like_test(path))]

    def weight(pair: tuple[Runner, Draft]) -> tuple[bool, int]:
        return any(path.endswith(pair[0].sources) for path in own_files), pair[1].test_files

    sources = max(found, key=weight)[0].sources
    shared = {"name": root.name[:80] or "project", "workspace": str(root), **USUAL, **chosen}
    drafts = (draft for runner, draft in found if runner.sources == sources)
    keys = ({"test": one.test, "reports": one.reports, "link": one.link, "env": one.env} for one in drafts)
    tasks = [checked(TaskFile, shared | own) for own in keys]
    return [task.model_copy(update={"checks": draft_checks(survey, task.test, task.link)}) for task in tasks]


def try_drafts(drafts: list[TaskFile], tell: Callable[[str], None]) -> Trial:
    """Take the first draft that runs the tests, in the project and in a copy, or else the best of them."""
    refusals, stopwatch = [], Stopwatch(tell)
    working: list[tuple[Suite, SuiteRun]] = []
    compared: dict[Suite, Comparison] = {}
    with ExitStack() as resources:
        for draft in drafts:
            snapshot = resources.enter_context(closing(project_snapshot(draft)))
            scratch = Path(resources.enter_context(Scratch())).resolve()
            suite = Suite(draft.model_copy(update={"sandbox": False}), snapshot, scratch)
            suite.stopwatch = stopwatch
            try:
                suite.require_working(own := suite.run_in_project())
            except CannotScore as refusal:
                refusals.append(str(refusal))
                continue
            working.append((suite, own))
            if _is_sound(own, drafts[0]):
                compared[suite] = comparison = _compare(suite, own, draft.sandbox)
                if any(map(is_real, comparison.in_copy[0].tests)) or not any(map(is_real, own.tests)):
                    break
        else:
            if not working:
                return Trial(drafts[0], warnings=refusals[:1])
            suite, own = max(
                working, key=lambda pair: (sum(map(has_run, pair[1].tests)), pair[1].ended.succeeded)
            )
            comparison = compared.get(suite) or _compare(suite, own, drafts[0].sandbox)
        trial = _fit(comparison, own, drafts[0].sandbox)
    first, its_run = working[0]
    if own.ended.succeeded and not its_run.ended.succeeded and _WHOLE_SCRIPT.search(first.task.test):
        said = last_words(its_run.output)
        trial.warnings.append(
            f"`{first.task.test}` fails at another step than the tests, so `test` leaves that out: {said}"
        )
    elif not own.ended.succeeded and _WHOLE_SCRIPT.search(first.task.test):
        trial.warnings.append(
            "`test` fails at another step than the tests, which a fix must mend too. "
            f"If no edit can, take that step out of `test`: {last_words(own.output)}"
        )
    return trial


def _is_sound(own: SuiteRun, first: TaskFile) -> bool:
    """Whether a command reports its tests, and fails in no way that another command might not."""
    is_stopped = _WHOLE_SCRIPT.search(first.test) and not own.ended.succeeded and any(map(is_real, own.tests))
    errors = [error for error in own.results.load_errors if not _FOR_AN_EDIT.search(error.message)]
    is_loading = len(errors) * TESTS_IN_A_FILE <= sum(map(has_run, own.tests))
    return bool(own.tests) and is_loading and not is_stopped


def _compare(suite: Suite, own: SuiteRun, wants_sandbox: bool) -> Comparison:
    in_project = copy.copy(suite).run_in_project  # which stays without a sandbox
    timeout = max(TIMEOUT, math.ceil(3 * own.ended.seconds))
    suite.change(sandbox=wants_sandbox and not sandbox_problem(), timeout=timeout)
    return Comparison(suite, own, in_project, guess=True)


def _fit(comparison: Comparison, own: SuiteRun, wants_sandbox: bool) -> Trial:
    """Make the copy give the project's results, and leave a proof that `doctor` and `run` need not repeat."""
    suite, left = comparison.suite, comparison.supply_what_is_missing()
    env, secrets = needs_among(suite.task.secrets)
    suite.change(env=suite.task.env | env, secrets=secrets)
    try:
        warnings = (
            [describe(left)]
            if left
            else prove_anew(suite, comparison.in_copy, comparison.in_project).cautions
        )
    except CannotScore as refusal:
        warnings = [str(refusal)]
    return Trial(suite.task.model_copy(update={"sandbox": wants_sandbox}), own.results, list(warnings))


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
