"""Silencing or activating each of the most active cells in turn, and ranking the change in a readout."""

import hashlib
import json
import os
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, NonNegativeInt, ValidationError

from flyneural import model
from flyneural.brain import Brain
from flyneural.cell_names import Cells, find_cells, kind_name, kinds_of
from flyneural.engine.circuit import Circuit, circuit_of
from flyneural.engine.protocol import Silence
from flyneural.engine.runner import Runner, load_engine
from flyneural.errors import BrainError, check_range
from flyneural.experiments.design import MOST_TRIALS, Design, Drive, Group, Settings, design_of, rates_in
from flyneural.experiments.runner import Workers, open_threads, worker_count
from flyneural.experiments.stimulation import Bench, Condition
from flyneural.intervals import CONFIDENCE, t_critical
from flyneural.progress import Cancelled, IsCancelled, OnProgress, ignore_progress, never_cancelled

MOST_CANDIDATES = 5_000
CANDIDATES_IN_A_JOB = 50
WORKER_SECONDS = 60  # how long a cluster may be without a worker at the start
JOBS_IN_FLIGHT = 1_000


@dataclass(frozen=True)
class Plan:
    """This is all that a worker needs, by place, so that it needs no file."""

    circuit: Circuit
    settings: Settings
    drive: Drive
    silenced: NDArray[np.uint32]
    readout: NDArray[np.uint32]
    candidates: Sequence[NDArray[np.uint32]]
    activation_hertz: float | None
    version: int = model.TRIAL_VERSION

    def jobs(self) -> Iterator[tuple[int, int]]:
        """Yield each job as a trial and its first candidate. Jobs do not depend on the number of workers."""
        firsts = range(0, len(self.candidates), CANDIDATES_IN_A_JOB)
        return ((trial, first) for trial in range(self.settings.trials) for first in firsts)

    def digest(self, brain: Brain) -> str:
        arrays: tuple[NDArray[Any], ...] = (*self.drive, self.silenced, self.readout, *self.candidates)
        described = [self.settings.record(brain), self.activation_hertz, [one.tolist() for one in arrays]]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()


class Finished(BaseModel):
    """This is a job's result, and a line of the file that a screen resumes from."""

    format: int = 1
    trial: NonNegativeInt
    first: NonNegativeInt
    control: NonNegativeInt
    spikes: list[NonNegativeInt]
    """This counts the readout's spikes for each candidate."""


def run_job(job: tuple[int, int], plan: Plan, cancelled: IsCancelled = never_cancelled) -> Finished:
    if plan.version != model.TRIAL_VERSION:
        raise BrainError("A worker has another version of flyorch. Install the same one everywhere.")
    trial, first = job
    candidates = plan.candidates[first : first + CANDIDATES_IN_A_JOB]
    runner = Runner(plan.circuit, plan.settings.steps, cancelled)

    def readout_under(drive: Drive) -> int:
        runner.run(drive.with_silenced(plan.silenced), plan.settings.seed, trial)
        return runner.count_of(plan.readout)

    drive = Drive.of([plan.drive])
    control = readout_under(drive)
    if plan.activation_hertz is None:
        spikes = [0] * len(candidates)
        for number, branch in runner.each_silenced([Silence(cells) for cells in candidates]):
            spikes[number] = branch.count_of(plan.readout)
    else:
        spikes = [readout_under(Drive.of([drive, (cells, plan.activation_hertz)])) for cells in candidates]
    return Finished(trial=trial, first=first, control=control, spikes=spikes)


def on_cluster(
    client: Any, plan: Plan, jobs: Iterator[tuple[int, int]], cancelled: IsCancelled | None
) -> Generator[Finished, None, None]:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
        shared, executor = client.scatter(plan, broadcast=True, hash=False), client.get_executor(pure=False)

        def should_stop() -> bool:
            if shared.cancelled():  # the executor never answers for a result that was on its way
                raise ConnectionError("the connection to the cluster was lost")
            return bool(cancelled and cancelled())

        try:
            yield from Workers(executor, JOBS_IN_FLIGHT, should_stop).map(run_job, jobs, shared)
        finally:
            if not shared.cancelled():
                client.cancel(shared)  # and with it the jobs that are left
    except (BrainError, Cancelled):
        raise
    except Exception as error:  # Dask passes on whatever a worker or its connection raised
        raise BrainError(
            f"Dask failed ({' '.join(repr(error).split())[:300]}).\n"
            "Check the scheduler and its workers, and start the same screen again to resume."
        ) from None


class Tally:
    """This sums the finished jobs in whole numbers, so that their order does not matter."""

    def __init__(self, plan: Plan) -> None:
        count = len(plan.candidates)
        self.changes, self.squares = np.zeros((2, count), object)
        self.seen = np.zeros((plan.settings.trials, -(-count // CANDIDATES_IN_A_JOB)), bool)
        self.control = self.runs = 0

    def has(self, job: tuple[int, int]) -> bool:
        return bool(self.seen[job[0], job[1] // CANDIDATES_IN_A_JOB])

    def add(self, job: Finished) -> None:
        """Count a job, unless it is counted already or is not of this plan."""
        chosen = slice(job.first, job.first + CANDIDATES_IN_A_JOB)
        fits = job.trial < len(self.seen) and 0 < len(job.spikes) == len(self.changes[chosen])
        if job.format != 1 or not fits or job.first % CANDIDATES_IN_A_JOB or self.has((job.trial, job.first)):
            return
        self.seen[job.trial, job.first // CANDIDATES_IN_A_JOB] = True
        changes = np.array(job.spikes, object) - job.control
        self.changes[chosen] += changes
        self.squares[chosen] += changes**2
        self.control += job.control * (job.first == 0)
        self.runs += len(job.spikes)


@contextmanager
def resumed(path: Path | None, tally: Tally) -> Iterator[Any]:
    """Count the jobs that the file has, and yield a function to add one. The file goes when all is done."""
    if path is None:
        yield tally.add
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as file, path.open("rb") as earlier:
        for line in earlier:
            with suppress(ValidationError):  # torn by a crash, so that job runs again
                tally.add(Finished.model_validate_json(line))

        def keep(job: Finished) -> None:
            file.write(b"\n" + job.model_dump_json().encode())
            tally.add(job)

        yield keep
    path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Effect:
    """Rates are in Hz, and means over cells and trials."""

    name: str
    type: str
    side: str
    ids: Sequence[str]
    driven: bool
    hz: float
    readout_hz: float
    change_hz: float
    low: float
    high: float
    significant: bool


@dataclass(frozen=True)
class Screen:
    design: Design = field(repr=False)
    by: str
    activation_hertz: float | None
    alone: bool
    control_hz: float
    effects: Sequence[Effect]
    """The largest change comes first."""
    compute_seconds: float
    resumed_runs: int

    def as_json(self) -> dict[str, Any]:
        plain = ("by", "activation_hertz", "alone", "control_hz", "compute_seconds", "resumed_runs")
        return {
            **self.design.record(),
            **{name: getattr(self, name) for name in plain},
            "confidence": CONFIDENCE,
            "correction": "bonferroni",
            "effects": [asdict(effect) for effect in self.effects],
        }


class Candidate(NamedTuple):
    name: str
    neurons: NDArray[np.intp]
    hz: float


def most_active(
    brain: Brain, control: Condition, eligible: NDArray[np.bool_], by: str, top: int, silent: bool
) -> list[Candidate]:
    """Return the most active candidates. Those that never spiked come last, and only with `silent`."""
    kinds = kinds_of(brain) if by == "type" else len(brain.cells.types) + np.arange(brain.info.neurons)
    sizes = np.bincount(kinds, eligible)
    totals = np.bincount(kinds[control.neurons], control.hz * eligible[control.neurons], len(sizes))
    means = totals / sizes.clip(1)
    wanted = np.flatnonzero(sizes if silent else means)
    return [
        Candidate(kind_name(brain, kind), np.flatnonzero((kinds == kind) & eligible), float(means[kind]))
        for kind in wanted[np.argsort(-means[wanted], kind="stable")[:top]].tolist()
    ]


def effects_of(design: Design, candidates: Sequence[Candidate], tally: Tally) -> list[Effect]:
    cells, trials, driven = design.brain.cells, design.settings.trials, design.driven
    per_hz, effects = len(design.readout) * design.settings.seconds, []
    # A margin is half the width of a paired t interval, widened so that all of them hold together.
    variances = (trials * tally.squares - tally.changes**2).astype(float) / (trials * (trials - 1))
    margins = t_critical(trials, len(candidates)) * np.sqrt(variances / trials)
    for candidate, total, margin in zip(candidates, tally.changes, margins.tolist(), strict=True):
        members = [cells.describe(neuron) for neuron in candidate.neurons.tolist()]
        sides = {member["side"] for member in members}
        effects.append(
            Effect(
                name=candidate.name,
                type=members[0]["type"],
                side=sides.pop() if len(sides) == 1 else "",
                ids=[member["id"] for member in members],
                driven=bool(np.isin(candidate.neurons, driven).any()),
                hz=candidate.hz,
                readout_hz=(tally.control + total) / trials / per_hz,
                change_hz=total / trials / per_hz,
                low=(total / trials - margin) / per_hz,
                high=(total / trials + margin) / per_hz,
                significant=abs(total / trials) > margin,
            )
        )
    return sorted(effects, key=lambda effect: -abs(effect.change_hz))


def screen(
    brain: Brain,
    *cells: Cells | Group,
    readout: Cells,
    hertz: float = 100,
    side: str | None = None,
    top: int = 200,
    by: str = "cell",
    among: Cells | None = None,
    driven: bool = True,
    activate: float | None = None,
    alone: bool = False,
    milliseconds: int = 1000,
    trials: int = 30,
    silence: Cells | None = None,
    seed: int = 0,
    neuron_model: str | model.NeuronModel = "shiu",
    workers: int | None = None,
    client: Any = None,
    resume_dir: str | os.PathLike[str] | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
) -> Screen:
    """Silence each of the `top` most active cells or types, or with `activate`, drive it at that rate."""
    settings = Settings(neuron_model, milliseconds, trials, seed)
    check_range("trials", trials, 2, MOST_TRIALS)
    check_range("top", top, 1, MOST_CANDIDATES)
    settings.check_size(1 + top)
    if by not in ("cell", "type"):
        raise BrainError(f"A screen goes by 'cell' or by 'type', not by {by!r}.")
    if alone and activate is None:
        raise BrainError("Without the stimulus there is nothing to silence. Give a rate to activate at.")
    design, workers = design_of(brain, settings, cells, hertz, side, silence, readout), worker_count(workers)
    activation, *more = [None] if activate is None else rates_in(activate)
    if more or len(design.doses) > 1:
        raise BrainError("A screen takes one rate for each group. Do a screen for each dose.")
    eligible = np.zeros(brain.info.neurons, bool)
    eligible[slice(None) if among is None else find_cells(brain, among)] = True
    for excluded in (design.readout, design.silenced, design.driven[:0] if driven else design.driven):
        eligible[excluded] = False
    circuit, (dose,), places = circuit_of(brain, neuron_model), design.doses, brain.places
    load_engine(circuit)

    start = time.perf_counter()
    with ExitStack() as stack:
        threads = stack.enter_context(open_threads(workers, cancelled))
        control = Bench(design, threads).condition(circuit, dose, None)
        silent = among is not None and activation is not None
        if not (candidates := most_active(brain, control, eligible, by, top, silent)):
            raise BrainError(
                f"No cell that could be screened spiked under {control.name}. "
                "Use a stronger stimulus, or screen among more cells."
            )
        plan = Plan(
            circuit,
            settings,
            Drive(places[:0], np.zeros(0)) if alone else design.drive(dose),
            places[design.silenced],
            places[design.readout],
            [places[candidate.neurons] for candidate in candidates],
            activation,
        )
        for group in plan.candidates if activation else ():
            Drive.of([plan.drive, (group, activation)]).check(settings)

        tally, total = Tally(plan), len(candidates) * settings.trials
        path = None if resume_dir is None else Path(resume_dir) / f"screen-{plan.digest(brain)[:24]}.jsonl"
        keep = stack.enter_context(resumed(path, tally))
        resumed_runs, jobs = tally.runs, (job for job in plan.jobs() if not tally.has(job))
        if client is None:
            results = threads.map(run_job, jobs, plan, threads.closed.is_set)
        else:
            results = stack.enter_context(closing(on_cluster(client, plan, jobs, cancelled)))
        report = on_progress or ignore_progress
        report(tally.runs, total)
        for finished in results:
            keep(finished)
            report(tally.runs, total)
    control_hz = tally.control / settings.trials / (len(design.readout) * settings.seconds)
    effects = effects_of(design, candidates, tally)
    return Screen(
        design, by, activation, alone, control_hz, effects, time.perf_counter() - start, resumed_runs
    )
