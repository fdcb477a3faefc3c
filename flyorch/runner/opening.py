"""Starts a run or resumes one. Whatever can be refused is refused here, before anything is spent."""

import tempfile
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from flyneural import ENGINE_VERSION, Brain
from flyorch.agents.registry import create_backend
from flyorch.errors import FlyorchError
from flyorch.journal.directory import RunDirectory
from flyorch.journal.records import (
    BackendInfo,
    BrainInfo,
    RunResumed,
    RunStarted,
    RunStopped,
    SelectorSetup,
    TaskInfo,
)
from flyorch.journal.run import RunReader, RunWriter
from flyorch.masking import mask
from flyorch.runner import stops
from flyorch.runner.context import Context, Watcher, require_space
from flyorch.runner.details import last_session, read_changes
from flyorch.runner.leftovers import clear_scratch
from flyorch.runner.loop import play_run, put_score
from flyorch.runner.selecting import restore, selector_of, starting_memory
from flyorch.runner.settings import ChangedSettings, Settings, new_settings, resumed_settings
from flyorch.runner.software import this_software
from flyorch.runner.supplies import Supplies
from flyorch.selectors.conditions import create_selector, kind_of, needs_brain, needs_reflexes, require_parts
from flyorch.selectors.frame import FRAME_VERSION, require_drawing
from flyorch.selectors.hearing import deafness_warning
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.tasks import discount
from flyorch.tasks.discount import Discount
from flyorch.tasks.exam.task import ExamTask
from flyorch.tasks.project import Project
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import Task
from flyorch.text import one_line


def execute(
    path: Path,
    given: Mapping[str, object],
    watcher: Watcher,
    interruption: stops.Interruption,
    most_attempts: int | None = None,
    supplies: Supplies | None = None,
) -> RunReader:
    """Runs until there is a reason to stop, which is then `stopped` in the state.

    `given` holds the fields of Settings that the user set.
    """
    created, supplies = RunDirectory(path).claim(), supplies or Supplies()
    with RunWriter(path) as run, ExitStack() as resources:
        run.store.pool = supplies.pool
        if not run.exists:
            run.directory.require_unused()
        resources.callback(_tidy, run, created)
        if not run.exists:
            run.directory.hide_from_git()
            learner = {"conditions": [supplies.memory.selector]} if supplies.memory else {}
            settings = new_settings({**learner, **given})
        else:
            settings = resumed_settings(stored_settings(run), given)
            if supplies.memory and supplies.memory != starting_memory(run):
                raise ChangedSettings(["--memory"])
            if run.state.open_send:
                _record_stop(run, stops.OpenSend(), watcher)
            if run.state.open_send or run.state.ended:
                run.repair()
                return run
        context = _open(run, settings, supplies, watcher, interruption, resources)
        _record_stop(run, play_run(context, most_attempts), watcher)
        return run


def stored_settings(run: RunReader) -> Settings:
    """As they were pinned, with the tests' timeout as it was last raised."""
    settings = run.store.read_model(run.state.started.settings, Settings)
    if settings.task and run.state.test_seconds:
        task = settings.task.model_copy(update={"timeout": run.state.test_seconds})
        return settings.model_copy(update={"task": task})
    return settings


def open_task(
    settings: Settings, snapshot: Snapshot, scratch: Path, check_in: Callable[[], None] = lambda: None
) -> Task:
    if settings.task is None:
        return (
            Discount(snapshot)
            if settings.task_name == discount.NAME
            else ExamTask(settings.task_name, snapshot)
        )
    hidden: Collection[str] = [settings.api_key_env] if settings.api_key_env else []
    return Project(settings.task, snapshot, scratch.resolve() / "workspace", check_in, hidden)


def _open(
    run: RunWriter,
    settings: Settings,
    supplies: Supplies,
    watcher: Watcher,
    interruption: stops.Interruption,
    resources: ExitStack,
) -> Context:
    require_space(run.directory.path)
    backend = create_backend(settings.backend, settings.model, settings.base_url, settings.api_key_env)
    watcher.preparing("Checking the agent")
    backend_info = backend.check()
    watcher.preparing("Loading the brain")
    brain = supplies.load_brain(settings.data_dir) if needs_brain(settings.conditions) else None
    if run.exists:
        _require_resumable(run, backend_info, brain)
    else:
        _require_usable(supplies.memory, settings, brain)
    reflexes = brain.reflexes if brain and needs_reflexes(settings.conditions) else None

    watcher.preparing("Copying the task and running its tests")
    snapshot = (
        Snapshot(run.store.open(run.state.started.snapshot))
        if run.exists
        else supplies.take_snapshot(settings)
    )
    resources.enter_context(closing(snapshot))
    # Outside the project, where no test runner can find the original's configuration above it.
    scratch = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="flyorch-")))
    task = open_task(settings, snapshot, scratch, interruption.check)
    if settings.task and settings.task.timeout > settings.deadline:
        watcher.warn(
            "The tests may take longer than --deadline gives a turn, and a turn past it ends the attempt."
        )
    baseline = task.baseline()  # on resume too: the machine may have changed since
    if (
        supplies.checks_hearing
        and baseline.passed < baseline.total
        and not (run.exists and run.state.spent.calls)
    ):
        watcher.preparing("Trying the brain on some task states")
        options = SelectorOptions(brain, settings.threads, wiring_seed=settings.wiring_seed)
        for condition in settings.conditions:
            if warning := deafness_warning(condition, options, baseline.total):
                watcher.warn(warning)
    interruption.check()

    context = Context(
        run,
        settings,
        backend,
        task,
        partial(selector_of, run, brain=brain, threads=settings.threads, cache=supplies.cache),
        watcher,
        interruption,
    )
    if run.exists:
        context.append(
            RunResumed(
                software=this_software(), test_seconds=settings.task.timeout if settings.task else None
            )
        )
        return context
    context.append(
        RunStarted(
            software=this_software(),
            brain=brain_info(brain),
            backend=public_backend(backend_info),
            task=TaskInfo(
                name=mask(settings.task.name) if settings.task else settings.task_name,
                built_in=settings.task is None,
            ),
            conditions=settings.conditions,
            repeats=settings.repeats,
            plan=settings.plan(),
            limits=settings.limits(),
            prices=settings.prices,
            baseline=put_score(run.store, baseline),
            settings=run.store.put_model("settings", settings),
            snapshot=run.store.put_private("snapshot.zip", snapshot.chunks()),
            anatomy=run.store.put_public("anatomy", brain.anatomy()) if brain else None,
            setup=SelectorSetup(
                learning=settings.learning,
                wiring_seed=settings.wiring_seed,
                memory=run.store.put_public("flymem", supplies.memory.encode()) if supplies.memory else None,
                reflexes=run.store.put_public("reflexes.json", reflexes.encode()) if reflexes else None,
                frame_version=FRAME_VERSION,
            ),
        )
    )
    return context


def _require_usable(memory: Memory | None, settings: Settings, brain: Brain | None) -> None:
    if brain:
        require_parts(settings.conditions, brain)
    if memory is None:
        return
    if memory.selector not in settings.conditions or not kind_of(memory.selector).learns:
        raise FlyorchError(
            f"The memory belongs to the selector {one_line(memory.selector)}, and this run has no such "
            "learner. Choose that selector, or leave out --memory."
        )
    create_selector(memory.selector, SelectorOptions(brain), memory)


def public_backend(backend: BackendInfo) -> BackendInfo:
    """A local server's model can be named by its path, and a record can never be redacted."""
    return backend.model_copy(
        update={"label": mask(backend.label), "model": backend.model and mask(backend.model)}
    )


def brain_info(brain: Brain | None) -> BrainInfo | None:
    if brain is None:
        return None
    info = brain.info
    return BrainInfo(
        name=info.name,
        label=info.label,
        synthetic=info.synthetic,
        sha256=info.sha256,
        neurons=info.neurons,
        engine_version=ENGINE_VERSION,
    )


def _require_resumable(run: RunWriter, backend: BackendInfo, brain: Brain | None) -> None:
    pinned, now = run.state.started, brain_info(brain)
    require_drawing(pinned.setup.frame_version)
    pairs = [(f"the version of {backend.name}", pinned.backend.cli_version, backend.cli_version)]
    for instruction, allowed in backend.permissions.items():
        pairs.append((f"{instruction.label}'s permission", pinned.backend.permissions[instruction], allowed))
    if pinned.brain and now:
        old, new = (f"{info.name} {info.sha256[:16]}" for info in (pinned.brain, now))
        pairs.append(("the brain in --data-dir", old, new))
        pairs.append(("the engine's version", str(pinned.brain.engine_version), str(now.engine_version)))
    if changed := [f"{name} was {old}, now {new}" for name, old, new in pairs if old != new]:
        raise ChangedSettings(changed)
    for condition, checkpoint in run.state.confirmed.items():
        restore(selector_of(run, condition, brain), run.store, checkpoint)
    if attempt := run.state.open_attempt:
        read_changes(run.store, attempt.last_answer)
        last_session(run.store, attempt)


def _record_stop(run: RunWriter, stop: stops.Stop, watcher: Watcher) -> None:
    if run.state.stopped is None:
        message = run.store.put_private("message.txt", stop.message.encode()) if stop.message else None
        watcher.record(run.append(RunStopped(status=stop.status, reason=stop.reason, message=message)), run)


def _tidy(run: RunWriter, created: list[Path]) -> None:
    """A run that was refused before it began leaves nothing behind."""
    with suppress(OSError):
        clear_scratch(run)
        if not run.exists:
            run.directory.abandon(created)
