"""The checks that a run makes before its first call, each reported apart. None of them makes a call."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from flyneural import BrainError, load_brain
from flyorch.agents.backend import Backend, Request
from flyorch.agents.confinement import confined
from flyorch.agents.provider import NO_LOGIN
from flyorch.agents.registry import backend_checks, backend_kind, backend_names, outlook
from flyorch.errors import Caution, FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.chain import checked
from flyorch.journal.summary import describe_uncounted
from flyorch.process.sandbox import require_sandbox
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import Command
from flyorch.runner.open_run import describe_sandbox, open_task, take_snapshot
from flyorch.runner.provenance import NO_BRAIN_YET, is_prepared
from flyorch.runner.settings import Settings, agent_of, given_by, new_settings, task_settings
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.probe import warn_if_input_is_ignored
from flyorch.selectors.registry import require_parts
from flyorch.tasks.comparison import Comparison, describe, differences, needs_among
from flyorch.tasks.git import git
from flyorch.tasks.project import Project
from flyorch.tasks.proof import cached_proof, prove_anew
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import SuiteRun
from flyorch.tasks.task import CannotScore, Task
from flyorch.tasks.taskfile import TaskFile, write_links
from flyorch.text import one_line, some_of

Status = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    message: str


def examine(
    data_dir: Path | None,
    task: str,
    flags: Mapping[str, object],
    compare: bool = True,
    sandbox: bool | None = None,
    tell: Callable[[str], None] = lambda progress: None,
) -> Iterator[Check]:
    """Yield each check. `flags` choose the agent, and any other agent can only draw a warning."""
    with suppress(FlyorchError):  # the task's own check says what is wrong with it
        named = {name: value for name, value in flags.items() if value is not None}
        flags = {**flags, **agent_of(task_settings(task)["task"], named), **named}
    yield from _check("git", lambda: git(Path(), "--version").decode().strip())
    yield from _check("brain", lambda: _brain(data_dir, task))
    for name in backend_names():
        for title, look in backend_checks(name).items():
            yield from _check(title, look, needed=name == flags["backend"])
    given = given_by(flags, Settings)
    is_agent_named = bool(given.keys() - {"backend"})
    agent = list(_check("backend", lambda: _agent(_backend(given, task)))) if is_agent_named else []
    yield from agent
    with ExitStack() as resources:
        settings = cache(lambda: new_settings({**task_settings(task), **given, "sandbox": sandbox}))
        opened = cache(lambda: _open(settings(), resources, tell))
        is_agent_tried = "backend" in given and all(check.status != "failed" for check in agent)
        runs: dict[str, SuiteRun | None] = {}

        def agents_run() -> SuiteRun | None:
            opened_task = opened()
            if not (is_agent_tried and isinstance(opened_task, Project)):
                return None
            if (links := str(opened_task.suite.task.link)) not in runs:  # to which `doctor` may add
                runs[links] = _run_as_the_agent(opened_task.suite, given, task)
            return runs[links]

        found = list(_check("task", lambda: _task(settings(), opened(), Path(task), compare, agents_run)))
        yield from found
        if all(check.status != "failed" for check in found):
            yield from _check("agent's tests", lambda: _agents_tests(opened(), agents_run()))


def _check(name: str, look: Callable[[], str | None], needed: bool = True) -> Iterator[Check]:
    try:
        if (found := look()) is not None:
            yield Check(name, "ok", found)
    except Caution as caution:
        yield Check(name, "warning", str(caution))
    except (FlyorchError, BrainError, OSError) as error:
        yield Check(name, "failed" if needed else "warning", str(error))


def _brain(data_dir: Path | None, task: str) -> str:
    if not (data_dir or is_prepared()):
        raise Caution(NO_BRAIN_YET)
    brain = load_brain(data_dir)
    try:
        settings = new_settings(task_settings(task))
    except FlyorchError:
        return brain.info.label  # the task's own check says what is wrong with it
    require_parts(settings.conditions, brain)
    options = SelectorOptions(brain, is_work=not settings.strict)
    for selector in settings.conditions:
        if warning := warn_if_input_is_ignored(selector, options):
            raise Caution(f"{brain.info.label}. {warning}")
    return brain.info.label


def _backend(given: Mapping[str, Any], task: str) -> Backend:
    settings = checked(Settings, given)
    with suppress(FlyorchError):  # the task's own check says what is wrong with it
        settings = checked(Settings, {**given, **task_settings(task)})
    return settings.create_backend()


def _agent(backend: Backend) -> str:
    untried = "The login and the model were not tried, as that would cost a call."
    return "\n".join([f"{backend.check().label}. {untried}", *outlook(backend)])


def _open(settings: Settings, resources: ExitStack, tell: Callable[[str], None]) -> Task:
    if settings.is_sandboxed:
        require_sandbox()
    snapshot = resources.enter_context(closing(take_snapshot(settings)))
    task = open_task(settings, snapshot, Path(resources.enter_context(Scratch())))
    if isinstance(task, Project):
        task.suite.stopwatch.tell = tell
    return task


def _task(
    settings: Settings, task: Task, task_file: Path, compare: bool, agents_run: Callable[[], SuiteRun | None]
) -> str:
    news, cautions = "", list[str]()
    if isinstance(task, Project):
        if not _is_proven(task.suite, compare, agents_run):
            news, cautions = _prove(task.suite, task_file, compare)
        results = task.proven_baseline(True)
    else:
        results = task.proven_baseline()
    found = f"{settings.task_name}: {results.passed} of {results.total} tests pass"
    found += describe_uncounted(len(results.skipped), len(results.load_errors))
    cautions += [*task.cautions(), *describe_sandbox(settings)]
    if not results.failing:
        raise Caution(
            "\n".join([f"{found}, so a run needs a goal: `flyorch run --goal TEXT`.{news}", *cautions])
        )
    if cautions:
        raise Caution("\n".join([f"{found}.{news}", *cautions]))
    return f"{found}, and they see the copy's editable files.{news}" if settings.task else found


def _is_proven(suite: Suite, compare: bool, agents_run: Callable[[], SuiteRun | None]) -> bool:
    """Whether the cached proof still holds. The agent's run of the tests can show that too."""
    if (proof := cached_proof(suite)) is None or (compare and not proof.is_compared):
        return False
    with suppress(FlyorchError):  # the agent's own check says what is wrong with it
        if (run := agents_run()) and proof.agrees_with(run):
            return True
    return proof.agrees_with(suite.run({}, "to see that they still give the same results"))


def _prove(suite: Suite, task_file: Path, compare: bool) -> tuple[str, list[str]]:
    """Say what has been linked, and give any cautions. Fail on a difference in outcome that remains."""
    suite.leave_out([])
    if not compare:
        prove_anew(suite)
        return "", []
    own, before = suite.run_in_project(), suite.task
    try:
        suite.require_working(own)
    except CannotScore as refusal:
        prove_anew(suite, in_project=[])  # the copy may work all the same, through `setup`
        return "", [f"The copy's results could not be compared with the project's own. {refusal}"]
    comparison = Comparison(suite, own, suite.run_in_project)
    left, news = comparison.supply_what_is_missing(), ""
    if added := suite.task.link[len(before.link) :]:
        write_links(task_file, suite.task.link)
        news = f" The tests need the ignored {some_of(added, 9)}, so that is now under `link` in {task_file}."
    if lacks := list(_lacks(before, suite.task)):
        raise FlyorchError("\n".join(lacks) + news)
    if any(one.own != one.copied for one in left):
        raise FlyorchError(describe(left) + news)
    prove_anew(suite, comparison.in_copy, comparison.in_project)
    return news, [describe(left)] if left else []


def _lacks(written: TaskFile, needed: TaskFile) -> Iterator[str]:
    """Say what the sandbox must let in. Only the user may write that into a task file that exists."""
    env, secrets = needs_among(needed.secrets[len(written.secrets) :])
    for name, value in env.items():
        yield f'The tests need your variable {name}. Add `{name} = "{value}"` under [env] in the task file.'
    for name in secrets:
        yield f'The tests need your variable {name}. Add "{name}" to `secrets` in the task file.'
    for service in needed.services[len(written.services) :]:
        yield f"The tests need the local service at {service}. Add that to `services` in the task file."


def _run_as_the_agent(suite: Suite, given: Mapping[str, Any], name: str) -> SuiteRun | None:
    kind = backend_kind(given["backend"])
    if kind.model == "none":
        return None
    stand_in = replace(NO_LOGIN, model="any", command="true" if kind.needs_command else "")
    backend = _backend(given, name) if given.keys() - {"backend"} else kind.create(stand_in)
    with Scratch() as home:

        def as_the_agent(command: Command, writable: Sequence[Path]) -> Command:
            named = suite.surroundings.environment(command.cwd)
            env = {
                key: value for key, value in command.env.items() if key in named or os.getenv(key) != value
            }
            request = Request(
                "",
                Instruction.TEST,
                command.cwd,
                Path(home),
                command.seconds,
                environment=env,
                network=suite.task.agent_network,
                sandbox=suite.agents_sandbox(suite.copy) if suite.task.sandbox else None,
            )
            return confined(backend.shell(request, command.argv, writable), backend, request, writable)

        return suite.run_through(as_the_agent)


def _agents_tests(task: Task, seen: SuiteRun | None) -> str | None:
    """Compare the agent's results with scoring's, as it spends calls on a failure that only it sees."""
    if seen is None or not isinstance(task, Project):
        return None
    proof = cached_proof(task.suite)
    unlike = set[str]()
    if not (proof and proof.agrees_with(seen)):
        scored = task.suite.run({}, "in the copy, to compare with the agent's").results
        unlike = {one.name for one in differences(scored, seen.results) if one.own != one.copied}
        if proof:  # unless they are merely unsteady
            unlike -= {*proof.baseline.flaky, *(one.name for one in differences(proof.baseline, scored))}
    if not unlike:
        return "They give the agent the same results as they give scoring."
    said = next((test.message for test in seen.results.failing if test.name in unlike), seen.problem)
    raise Caution(
        f"The agent would get other results than scoring does, for {some_of(sorted(unlike), 5)}: "
        f"{one_line(said, 300)}\nIt has a private home, no network and none of the tests' secrets. "
        "`env`, `agent_files` and `agent_network` in the task file give it more."
    )
