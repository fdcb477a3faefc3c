"""Driving groups of cells for many trials."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.cell_names import Cells
from flyneural.engine.circuit import Circuit
from flyneural.engine.protocol import Protocol
from flyneural.engine.runner import Runner, load_engine
from flyneural.errors import BrainError, warn
from flyneural.experiments.description import Dose, Experiment, Group, experiment_of, refuse_unused
from flyneural.experiments.design import MOST_SAMPLES, Design, input_spikes, joined
from flyneural.experiments.results import Condition, OnSpikes, Rates, Spikes, Stimulation
from flyneural.experiments.workers import Workers, open_threads, reporter
from flyneural.indices import Indices
from flyneural.model import STEPS_PER_SECOND
from flyneural.progress import IsCancelled, OnProgress, ignore_progress
from flyneural.runaway import RAN_AWAY

COUNTED_TRIALS = 100  # whose counts are kept, so that memory stops growing there


def counts_in(runner: Runner, window: tuple[int, int]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Return the places that spiked within some steps of a runner's trial, and how often."""
    if window == (0, runner.steps):
        return runner.counts()
    steps, places = runner.spikes()
    return np.unique(places[slice(*np.searchsorted(steps, window))], return_counts=True)


class Moments:
    """Sums of whole numbers take no more room for more trials, and do not depend on their order."""

    def __init__(self, *shape: int) -> None:
        self.sums, self.squares = np.zeros((2, *shape), np.int64)

    def add(self, where: Any, counts: NDArray[np.int64]) -> None:
        self.sums[where] += counts
        self.squares[where] += counts**2

    def rates(self, where: Any, trials: int, seconds: Any) -> Rates:
        sums, squares = self.sums[where].astype(float), self.squares[where].astype(float)
        return Rates(
            sums / (trials * seconds), np.sqrt((trials * squares - sums**2).clip(0)) / (trials * seconds)
        )


class Outcome(NamedTuple):
    neurons: NDArray[np.uint32]
    counts: NDArray[np.int64]
    total: int
    spikes: Spikes | None
    voltages: NDArray[np.float32]


class Bench:
    """A bench runs a design's conditions one after another, and the trials of each side by side."""

    def __init__(
        self,
        design: Design,
        threads: Workers,
        file: OnSpikes | None = None,
        report: OnProgress = ignore_progress,
    ) -> None:
        self.design, self._threads, self._file, self._report = design, threads, file, report
        experiment = design.experiment
        self._done, self._total = 0, len(design.doses) * (1 + experiment.shuffled) * experiment.trials
        sets = [*design.traced.values(), design.readout, joined(list(design.recorded.values()))]
        self._members = np.zeros((len(sets), design.brain.info.neurons), bool)
        for row, neurons in zip(self._members, sets, strict=True):
            row[neurons] = True
        self._own, self._kept = threading.local(), 0
        self.seconds = 0.0
        self.raster = Spikes(np.zeros(0, np.int32), np.zeros(0, np.uint32))

    def condition(self, circuit: Circuit, dose: Dose, shuffle_seed: int | None) -> Condition:
        design, trials, start = self.design, self.design.experiment.trials, time.perf_counter()
        name = design.name(dose) + ("" if shuffle_seed is None else f", shuffled {shuffle_seed}")
        *traced, _, recorded = self._members
        cells, bins = Moments(design.brain.info.neurons), Moments(len(traced), len(design.bins) - 1)
        totals, counts, spikes, total = np.zeros((len(traced) + 1, trials)), [], [], 0
        voltages = np.zeros((trials, design.steps, len(design.voltage)), np.float32)
        ran_away = threading.Event()
        outcomes = self._threads.map(self._trial, range(trials), circuit, design.protocol(dose), ran_away)
        for trial, outcome in enumerate(outcomes):
            cells.add(outcome.neurons, outcome.counts)
            totals[:, trial] = self._members[:-1, outcome.neurons] @ outcome.counts
            voltages[trial], total = outcome.voltages, total + outcome.total
            if trial < COUNTED_TRIALS:
                counts.append((outcome.neurons, outcome.counts.astype(np.int32)))
            if outcome.spikes:
                steps, neurons = outcome.spikes
                for row, members in enumerate(traced):
                    bins.add(row, np.diff(np.searchsorted(steps[members[neurons]], design.bins)))
                if design.recorded:
                    spikes.append(self._keep(outcome.spikes, recorded[neurons]))
                if self._file:
                    self._file(name, trial, outcome.spikes)
                if trial == 0 and shuffle_seed is None:
                    self.raster = Spikes(steps, Indices(neurons))
            self._done += 1
            self._report(self._done, self._total)
        spiking, widths = np.flatnonzero(cells.sums), np.diff(design.bins) / STEPS_PER_SECOND
        sizes = dict(zip(design.traced, map(len, design.traced.values()), strict=True))
        self.seconds += time.perf_counter() - start
        return Condition(
            name,
            dose,
            shuffle_seed,
            total,
            ran_away.is_set(),
            design,
            Indices(spiking),
            *cells.rates(spiking, trials, design.seconds),
            readouts={
                one: totals[row] / (sizes[one] * design.seconds) for row, one in enumerate(design.readouts)
            },
            readout_hz=totals[-1] / (len(design.readout) * design.seconds)
            if design.readouts
            else np.zeros(0),
            courses={
                one: bins.rates(row, trials, size * widths) for row, (one, size) in enumerate(sizes.items())
            },
            spikes=spikes,
            voltages=voltages,
            counts=counts,
        )

    def _keep(self, spikes: Spikes, chosen: NDArray[np.bool_]) -> Spikes:
        self._kept += np.count_nonzero(chosen)
        if self._kept > MOST_SAMPLES:
            raise BrainError(
                f"The recorded cells fired over {MOST_SAMPLES:,} spikes, the most that are kept in memory. "
                "Record fewer cells, or write every spike to a file with `output`."
            )
        return Spikes(spikes.steps[chosen], Indices(spikes.neurons[chosen]))

    def _trial(self, trial: int, circuit: Circuit, protocol: Protocol, ran_away: threading.Event) -> Outcome:
        design, order = self.design, self.design.brain.arrays["order"]
        if not hasattr(self._own, "runner"):
            self._own.runner = Runner(circuit, design.steps, self._threads.closed.is_set)
        runner: Runner = self._own.runner
        runner.circuit = circuit
        runner.run(protocol, design.experiment.seed, trial)
        spikes = None
        if self._file or design.traced or trial == 0:
            steps, places = runner.spikes()
            spikes = Spikes(steps, order[places])
        places, counts = counts_in(runner, design.window)
        outcome = Outcome(order[places], counts, int(runner.counts()[1].sum()), spikes, runner.voltages())
        if not ran_away.is_set() and runner.ran_away():
            ran_away.set()
        return outcome


def wirings(brain: Brain, seed: int, shuffled: int) -> Iterator[tuple[int | None, Brain]]:
    """Yield the brain itself, and then each shuffled one with its seed."""
    yield None, brain
    for shuffle_seed in range(seed + 1, seed + 1 + shuffled):
        yield shuffle_seed, brain.shuffled(shuffle_seed)


def stimulate(
    brain: Brain,
    *cells: Cells | Group | Experiment,
    output: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
    **settings: Any,
) -> Stimulation:
    """Drive the cells from rest in each trial, or run an `Experiment`. `output` is a file for every spike.

    The settings are the fields of `Experiment`, such as `trials`, `silence`, `readout` and `weight_scale`.
    `hertz`, `side`, `onset`, `duration`, `pulse_ms` and `pulse_hz` go to each `Group` that lacks them,
    and `silence_onset` and `silence_duration` to each `Silence`.
    """
    design = Design(brain, experiment_of(cells, settings))
    experiment, conditions, file = design.experiment, list[Condition](), None
    refuse_unused(settings, experiment.groups, experiment.silence)
    with ExitStack() as stack:
        if output is not None:
            from flyneural.experiments.spike_files import open_spike_file

            def record() -> dict[str, Any]:
                names = [one.name for one in conditions if one.ran_away]
                return {**design.record(), "ran_away": bool(names), "ran_away_in": names}

            fewest = sum(input_spikes(design.protocol(dose)) for dose in design.doses) * (
                1 + experiment.shuffled
            )
            file = stack.enter_context(
                open_spike_file(Path(output), brain, record, fewest * experiment.trials)
            )
        bench = Bench(
            design, stack.enter_context(open_threads(workers, cancelled)), file, reporter(on_progress)
        )
        for shuffle_seed, wiring in wirings(brain, experiment.seed, experiment.shuffled):
            load_engine(circuit := design.circuit_on(wiring))
            conditions += [bench.condition(circuit, dose, shuffle_seed) for dose in design.doses]
    if (result := Stimulation(design, conditions, bench.seconds, bench.raster)).ran_away:
        warn(RAN_AWAY)
    return result
