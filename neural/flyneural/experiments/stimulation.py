"""Driving groups of cells for many trials, and the rates that result."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.cell_names import Cells, kind_name, kinds_of
from flyneural.engine.circuit import Circuit, circuit_of
from flyneural.engine.protocol import Protocol
from flyneural.engine.runner import Runner, load_engine
from flyneural.errors import check_range
from flyneural.experiments.design import Design, Group, Hertz, Settings, design_of
from flyneural.experiments.runner import Spikes, Workers, open_threads, worker_count
from flyneural.experiments.spike_files import OnSpikes, open_spike_file
from flyneural.model import NeuronModel
from flyneural.progress import IsCancelled, OnProgress, ignore_progress

MOST_SHUFFLED = 100


@dataclass(frozen=True)
class Condition:
    """This sums up all the trials of one dose on one wiring. The arrays run over the cells that spiked."""

    name: str
    hertz: tuple[float, ...]
    shuffle_seed: int | None
    total_spikes: int
    neurons: NDArray[np.intp] = field(repr=False)
    hz: NDArray[np.float64] = field(repr=False)
    sd: NDArray[np.float64] = field(repr=False)
    readout_hz: NDArray[np.float64] = field(repr=False)
    """This is the mean rate of the readout's cells in each trial. Without a readout it is empty."""

    def hz_of(self, neurons: NDArray[np.intp]) -> float:
        """Return the mean rate of these cells, the silent ones included."""
        return float(self.hz[np.isin(self.neurons, neurons)].sum() / len(neurons))


@dataclass(frozen=True)
class Stimulation:
    design: Design = field(repr=False)
    conditions: Sequence[Condition]
    """Each dose comes on the real wiring, and then on each shuffled one."""
    compute_seconds: float
    raster: Spikes = field(repr=False)
    """This is the first trial of `last`."""

    @property
    def last(self) -> Condition:
        """Return the last dose on the real wiring."""
        return self.conditions[len(self.design.doses) - 1]

    @property
    def total_spikes(self) -> int:
        return sum(condition.total_spikes for condition in self.conditions)

    @property
    def rates(self) -> list[dict[str, Any]]:
        return self.rates_in(self.last)

    def rates_in(self, condition: Condition) -> list[dict[str, Any]]:
        """Return the rate of each cell that spiked, the fastest first."""
        cells, order = self.design.brain.cells, np.argsort(-condition.hz, kind="stable")
        described = map(cells.describe, condition.neurons[order].tolist())
        return [
            {"id": cell["id"], "type": cell["type"], "side": cell["side"], "hz": hz, "sd": sd}
            for cell, hz, sd in zip(
                described, condition.hz[order].tolist(), condition.sd[order].tolist(), strict=True
            )
        ]

    def types(self, top: int | None = None) -> list[dict[str, Any]]:
        """Return the most active types in `last`, by their cells' mean, with a rate for each dose."""
        brain, doses = self.design.brain, len(self.design.doses)
        kinds = kinds_of(brain)
        sizes = np.bincount(kinds)
        driven, spiking = (
            np.bincount(kinds[cells], minlength=len(sizes))
            for cells in (self.design.driven, self.last.neurons)
        )

        def means(condition: Condition, chosen: NDArray[np.intp]) -> NDArray[np.float64]:
            totals = np.bincount(kinds[condition.neurons], condition.hz, len(sizes))
            return np.asarray(totals[chosen] / sizes[chosen])

        active = np.flatnonzero(spiking)
        active = active[np.argsort(-means(self.last, active), kind="stable")][:top]
        table = np.array([means(one, active) for one in self.conditions])
        table = table.reshape(len(self.conditions) // doses, doses, len(active))
        return [
            {
                "type": kind_name(brain, kind),
                "cells": int(sizes[kind]),
                "driven": int(driven[kind]),
                "spiking": int(spiking[kind]),
                "hz": table[0, :, column].tolist(),
                "shuffled_hz": table[1:, :, column].mean(axis=0).tolist() if len(table) > 1 else None,
            }
            for column, kind in enumerate(active.tolist())
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            **self.design.record(),
            "compute_seconds": self.compute_seconds,
            "total_spikes": self.total_spikes,
            "rates": self.rates,
            "types": self.types(),
            "conditions": [
                {
                    "name": one.name,
                    "hertz": one.hertz,
                    "shuffle_seed": one.shuffle_seed,
                    "total_spikes": one.total_spikes,
                    "readout_hz": float(one.readout_hz.mean()) if len(one.readout_hz) else None,
                    "readout_sd": float(one.readout_hz.std()) if len(one.readout_hz) else None,
                    "rates": self.rates_in(one),
                }
                for one in self.conditions
            ],
        }


class Outcome(NamedTuple):
    neurons: NDArray[np.uint32]
    counts: NDArray[np.int64]
    readout: int
    spikes: Spikes | None


class Bench:
    """A bench runs a design's conditions one after another, and the trials of each side by side."""

    def __init__(
        self,
        design: Design,
        threads: Workers,
        file: OnSpikes | None = None,
        on_progress: OnProgress = ignore_progress,
        conditions: int = 1,
    ) -> None:
        self.design, self._threads, self._file, self._on_progress = design, threads, file, on_progress
        self._done, self._total = 0, conditions * design.settings.trials
        places = design.brain.places
        self._silenced, self._readout = places[design.silenced], places[design.readout]
        self._own = threading.local()
        self.seconds = 0.0
        self.raster = Spikes(np.zeros(0, np.int32), np.zeros(0, np.uint32))

    def condition(self, circuit: Circuit, dose: tuple[float, ...], shuffle_seed: int | None) -> Condition:
        design, trials, start = self.design, self.design.settings.trials, time.perf_counter()
        name = design.name(dose) + ("" if shuffle_seed is None else f", shuffled {shuffle_seed}")
        # Sums of whole numbers take no more room for more trials, and do not depend on their order.
        sums, squares = np.zeros((2, design.brain.info.neurons), np.int64)
        readout = []
        outcomes = self._threads.map(
            self._trial, range(trials), circuit, design.drive(dose).with_silenced(self._silenced)
        )
        for trial, outcome in enumerate(outcomes):
            sums[outcome.neurons] += outcome.counts
            squares[outcome.neurons] += outcome.counts**2
            readout.append(outcome.readout)
            if outcome.spikes and self._file:
                self._file(name, trial, outcome.spikes)
            if outcome.spikes and trial == 0 and shuffle_seed is None:
                self.raster = outcome.spikes
            self._done += 1
            self._on_progress(self._done, self._total)
        neurons, seconds = np.flatnonzero(sums), design.settings.seconds
        spread = np.sqrt((trials * squares[neurons].astype(float) - sums[neurons].astype(float) ** 2).clip(0))
        self.seconds += time.perf_counter() - start
        return Condition(
            name=name,
            hertz=dose,
            shuffle_seed=shuffle_seed,
            total_spikes=int(sums.sum()),
            neurons=neurons,
            hz=sums[neurons] / (trials * seconds),
            sd=spread / (trials * seconds),
            readout_hz=np.array(readout if len(design.readout) else []) / (len(design.readout) * seconds),
        )

    def _trial(self, trial: int, circuit: Circuit, protocol: Protocol) -> Outcome:
        settings, order = self.design.settings, self.design.brain.arrays["order"]
        if not hasattr(self._own, "runner"):
            self._own.runner = Runner(circuit, settings.steps, self._threads.closed.is_set)
        runner: Runner = self._own.runner
        runner.circuit = circuit
        runner.run(protocol, settings.seed, trial)
        spikes = None
        if self._file or trial == 0:
            steps, places = runner.spikes()
            spikes = Spikes(steps, order[places])
        places, counts = runner.counts()
        return Outcome(order[places], counts, runner.count_of(self._readout), spikes)


def wirings(brain: Brain, seed: int, shuffled: int) -> Iterator[tuple[int | None, Brain]]:
    """Yield the brain itself, and then each shuffled one with its seed."""
    yield None, brain
    for shuffle_seed in range(seed + 1, seed + 1 + shuffled):
        yield shuffle_seed, brain.shuffled(shuffle_seed)


def stimulate(
    brain: Brain,
    *cells: Cells | Group,
    hertz: Hertz = 100,
    side: str | None = None,
    milliseconds: int = 1000,
    trials: int = 30,
    silence: Cells | None = None,
    readout: Cells | None = None,
    shuffled: int = 0,
    seed: int = 0,
    neuron_model: str | NeuronModel = "shiu",
    workers: int | None = None,
    output: str | os.PathLike[str] | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
) -> Stimulation:
    """Drive the cells from rest in each trial. Those that are in no `Group` get `hertz`."""
    settings = Settings(neuron_model, milliseconds, trials, seed)
    check_range("shuffled", shuffled, 0, MOST_SHUFFLED)
    design, workers = design_of(brain, settings, cells, hertz, side, silence, readout), worker_count(workers)
    count = len(design.doses) * (1 + shuffled)
    settings.check_size(count)
    fewest = sum(design.drive(dose).hertz.sum() for dose in design.doses) * (1 + shuffled) * settings.seconds
    conditions, file = [], None
    with ExitStack() as stack:
        if output is not None:
            file = stack.enter_context(
                open_spike_file(Path(output), brain, design.record(), round(fewest * trials))
            )
        threads = stack.enter_context(open_threads(workers, cancelled))
        load_engine(circuit_of(brain, neuron_model))
        bench = Bench(design, threads, file, on_progress or ignore_progress, count)
        for shuffle_seed, wiring in wirings(brain, seed, shuffled):
            circuit = circuit_of(wiring, neuron_model)
            conditions += [bench.condition(circuit, dose, shuffle_seed) for dose in design.doses]
    return Stimulation(design, conditions, bench.seconds, bench.raster)
