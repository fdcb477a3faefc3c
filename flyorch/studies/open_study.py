"""Plans a study or resumes one. Whatever can be refused is refused here, before anything is spent."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from flyneural import Brain, load_brain
from flyorch.agents.caps import describe_caps
from flyorch.agents.registry import backend_kind, check_backend, outlook
from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.budget import Budget
from flyorch.journal.records import BackendInfo
from flyorch.journal.store import PRIVATE, Store
from flyorch.process.sandbox import require_sandbox
from flyorch.process.scratch import Scratch
from flyorch.runner.open_run import describe_sandbox, open_task, take_snapshot
from flyorch.runner.provenance import brain_folder, public_backend, this_software
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interrupted, Interruption
from flyorch.selectors.registry import BUILT_IN, OPTIMAL, missing_parts, needs_brain, require_parts
from flyorch.studies.design import (
    ALL_ARMS,
    ChangedPlan,
    Design,
    make_plan,
    require_unchanged,
    with_default_cap,
)
from flyorch.studies.directory import StudyDirectory
from flyorch.studies.journal import STUDY_LOG, StudyPlanned, StudyReader, StudyWriter
from flyorch.studies.plan import brain_changes
from flyorch.studies.upgrade import hash_of_plan
from flyorch.text import one_line


@contextmanager
def open_study(
    path: Path, given: Mapping[str, object], interruption: Interruption, say: Callable[[str], object]
) -> Iterator[StudyWriter]:
    """Plan or resume the study at `path`. `given` holds the fields of Design that the user set."""
    (directory := StudyDirectory(path)).claim()
    with closing(StudyWriter(path)) as study:
        if study.exists:
            _resume(study, given)
        else:
            directory.begin()
            try:
                _plan(study, _new_design(given, say), interruption)
            finally:
                if not study.exists:
                    directory.abandon()
        yield study


def outlook_of(study: StudyReader, sandbox: bool | None) -> list[str]:
    """Say where the calls that are still to come will go, and what bounds them."""
    if study.is_complete:
        return []
    design, lines = study.read_design(), list[str]()
    for settings in design.launched_with(sandbox).task_settings():  # each project may set up the agent
        backend = settings.create_backend()
        lines += [*describe_sandbox(settings), *outlook(backend, design.prices)]
    if backend_kind(design.backend).paid:
        lines.append(describe_caps(Budget(study.plan.limits).caps, design.leaves_cap_to_default, backend))
    return list(dict.fromkeys(lines))


def _new_design(given: Mapping[str, object], say: Callable[[str], object]) -> Design:
    design = Design.model_validate(given)
    if design.arms == ALL_ARMS or needs_brain(design.arms):
        design = design.model_copy(update={"data_dir": brain_folder(design.data_dir, say)})
    if design.arms != ALL_ARMS:
        return design
    brain = load_brain(design.data_dir)
    arms = (arm for arm in BUILT_IN if arm != OPTIMAL or design.best_policy)
    return design.model_copy(update={"arms": [arm for arm in arms if not missing_parts(arm, brain)]})


def _plan(study: StudyWriter, design: Design, interruption: Interruption) -> None:
    budgeted = with_default_cap(design)  # refuses sooner than the checks that take time
    brain, backend = _brain_and_backend(design, design.data_dir)
    store = study.directory.store
    given = zip(design.task, design.task_settings(), strict=False)  # generated tasks have nothing to pin
    snapshots = {task.name: _pin(settings, store, interruption) for task, settings in given}
    interruption.check()
    plan, study.data_dir = make_plan(budgeted, brain, backend, snapshots), design.data_dir
    study.append(
        StudyPlanned(
            software=this_software(),
            plan=plan,
            plan_sha256=hash_of_plan(plan.model_dump(mode="json"), STUDY_LOG.version),
            design=store.put_model("design", design),
        )
    )


def _pin(settings: Settings, store: Store, interruption: Interruption) -> str:
    with closing(take_snapshot(settings)) as snapshot, Scratch() as scratch:
        try:
            baseline = open_task(settings, snapshot, Path(scratch), interruption.is_set).proven_baseline()
        except Stopped:
            raise Interrupted from None
        if baseline.passed == baseline.total:
            raise FlyorchError(
                f"Every test of {one_line(settings.task_name)} already passes, so no selector can do better "
                "than another. Leave that task out."
            )
        return store.put_private("snapshot.zip", snapshot.chunks())


def _resume(study: StudyWriter, given: Mapping[str, object]) -> None:
    if not (study.directory.path / PRIVATE).is_dir():
        raise FlyorchError(
            f"{study.directory.path} is a published copy, which cannot go on. Use the original."
        )
    design, plan = study.read_design(), study.plan
    require_unchanged(design, given)
    study.data_dir = moved if isinstance(moved := given.get("data_dir"), Path) else design.data_dir
    if study.is_complete:
        return
    sandbox = asked if isinstance(asked := given.get("sandbox"), bool) else None
    brain, backend = _brain_and_backend(design.launched_with(sandbox), study.data_dir)
    changed = brain_changes(plan, brain)
    if backend.cli_version != plan.backend.cli_version:
        changed.append(f"{backend.name}, which was {plan.backend.cli_version} and is {backend.cli_version}")
    if changed:
        raise ChangedPlan(changed)


def _brain_and_backend(design: Design, data_dir: Path | None) -> tuple[Brain | None, BackendInfo]:
    if any(settings.is_sandboxed for settings in design.task_settings()):
        require_sandbox()
    backend = check_backend(design.task_settings()[0].create_backend(), design.prices)
    brain = load_brain(data_dir) if needs_brain(design.arms) else None
    if brain:
        require_parts(design.arms, brain)
    return brain, public_backend(backend)
