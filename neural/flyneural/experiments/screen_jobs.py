"""A screen's trials, as jobs that run on threads or on a cluster, and that an interrupted screen keeps."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, NonNegativeInt, ValidationError

from flyneural import model
from flyneural.engine.circuit import Circuit
from flyneural.engine.protocol import Drive, Protocol, Silence
from flyneural.engine.runner import Runner
from flyneural.errors import BrainError
from flyneural.experiments.stimulation import counts_in
from flyneural.experiments.workers import Workers
from flyneural.progress import Cancelled, IsCancelled, never_cancelled

CANDIDATES_IN_A_JOB = 50
WORKER_SECONDS = 60  # how long a cluster may be without a worker at the start
JOBS_IN_FLIGHT = 1_000
FORMAT = 2


@dataclass(frozen=True)
class Plan:
    """This is all that a worker needs, by place, so that it needs no file."""

    circuit: Circuit
    protocol: Protocol
    steps: int
    window: tuple[int, int]
    seed: int
    trials: int
    readouts: Sequence[NDArray[np.uint32]]
    treatments: Sequence[Drive | Silence]
    version: int = model.TRIAL_VERSION

    def jobs(self) -> Iterator[tuple[int, int]]:
        """Yield each job as a trial and its first candidate. Jobs do not depend on the number of workers."""
        firsts = range(0, len(self.treatments), CANDIDATES_IN_A_JOB)
        return ((trial, first) for trial in range(self.trials) for first in firsts)


class Finished(BaseModel):
    """This is a job's result, and a line of the file that a screen resumes from."""

    format: int = FORMAT
    trial: NonNegativeInt
    first: NonNegativeInt
    rows: list[list[NonNegativeInt]]
    """The control and then each candidate have the spikes of each readout, and 1 if activity ran away."""


def run_job(job: tuple[int, int], plan: Plan, cancelled: IsCancelled = never_cancelled) -> Finished:
    if plan.version != model.TRIAL_VERSION:
        raise BrainError("A worker has another version of flyorch. Install the same one everywhere.")
    trial, first = job
    treatments = plan.treatments[first : first + CANDIDATES_IN_A_JOB]
    runner = Runner(plan.circuit, plan.steps, cancelled)

    def read(done: Runner) -> list[int]:
        places, counts = counts_in(done, plan.window)
        return [*(int(counts[np.isin(places, cells)].sum()) for cells in plan.readouts), int(done.ran_away())]

    def under(*more: Drive) -> list[int]:
        runner.run(plan.protocol._replace(drives=[*plan.protocol.drives, *more]), plan.seed, trial)
        return read(runner)

    rows = [under()] * (1 + len(treatments))
    if silences := [one for one in treatments if isinstance(one, Silence)]:
        for number, branch in runner.each_silenced(silences):
            rows[1 + number] = read(branch)
    else:
        rows[1:] = [under(one) for one in treatments if isinstance(one, Drive)]
    return Finished(trial=trial, first=first, rows=rows)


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
        count = len(plan.treatments)
        self.changes, self.squares = np.zeros((2, count, len(plan.readouts)), object)
        self.control, self.ran_away = np.zeros(len(plan.readouts), object), np.zeros(count, bool)
        self.seen = np.zeros((plan.trials, -(-count // CANDIDATES_IN_A_JOB)), bool)
        self.runs = 0

    def has(self, job: tuple[int, int]) -> bool:
        return bool(self.seen[job[0], job[1] // CANDIDATES_IN_A_JOB])

    def add(self, job: Finished) -> None:
        """Count a job, unless it is counted already or is not of this plan."""
        chosen, rows = slice(job.first, job.first + CANDIDATES_IN_A_JOB), np.array(job.rows, object)
        count, readouts = self.changes[chosen].shape
        fits = job.trial < len(self.seen) and count and rows.shape == (1 + count, readouts + 1)
        if (
            job.format != FORMAT
            or not fits
            or job.first % CANDIDATES_IN_A_JOB
            or self.has((job.trial, job.first))
        ):
            return
        self.seen[job.trial, job.first // CANDIDATES_IN_A_JOB] = True
        control, changes = rows[0, :-1], rows[1:, :-1] - rows[0, :-1]
        self.changes[chosen] += changes
        self.squares[chosen] += changes**2
        self.ran_away[chosen] |= rows[1:, -1] > 0
        self.control += control * (job.first == 0)
        self.runs += count


@contextmanager
def resumed(path: Path | None, tally: Tally) -> Iterator[Callable[[Finished], None]]:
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
