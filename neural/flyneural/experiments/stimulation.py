"""Driving groups of cells for many trials, and the rates that result."""

import itertools
import math
import os
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.cell_names import Cells, describe_cells, find_cells, kind_name, kinds_of
from flyneural.engine.trial import Circuit
from flyneural.errors import BrainError
from flyneural.experiments.spike_files import SpikeFile, open_spike_file
from flyneural.experiments.trials import (
    MOST_HERTZ,
    Drive,
    IsCancelled,
    OnProgress,
    Runner,
    Settings,
    Spikes,
    Threads,
    check_range,
    circuit_of,
    load_engine,
    open_threads,
    worker_count,
)

MOST_DOSES = 200
MOST_SHUFFLED = 100
Hertz = float | Sequence[float]


@dataclass(frozen=True)
class Group:
    """Cells with a rate of their own, or a list of rates to try in turn."""

    cells: Cells
    hertz: Hertz


class FoundGroup(NamedTuple):
    name: str
    neurons: NDArray[np.intp]
    hertz: tuple[float, ...]


@dataclass(frozen=True)
class Design:
    """An experiment whose cells have been found and whose limits have been checked."""

    brain: Brain
    settings: Settings
    groups: Sequence[FoundGroup]
    silenced: NDArray[np.intp]
    readout: NDArray[np.intp]
    silenced_name: str | None
    readout_name: str | None

    @property
    def doses(self) -> list[tuple[float, ...]]:
        return list(itertools.product(*(group.hertz for group in self.groups)))

    @property
    def driven(self) -> NDArray[np.intp]:
        return np.asarray(np.unique(np.concatenate([group.neurons for group in self.groups])))

    @property
    def prevented(self) -> NDArray[np.intp]:
        """A silenced cell sends nothing in either model. In ours it does not spike either."""
        return self.silenced if self.settings.neuron_model == "flyorch" else self.silenced[:0]

    def drive(self, dose: Sequence[float]) -> Drive:
        return Drive.of(zip((self.brain.places[group.neurons] for group in self.groups), dose, strict=True))

    def name(self, dose: Sequence[float]) -> str:
        parts = (f"{group.name} at {hertz:g} Hz" for group, hertz in zip(self.groups, dose, strict=True))
        return " + ".join(parts) + (f", {self.silenced_name} silenced" if self.silenced_name else "")

    def record(self) -> dict[str, Any]:
        def listed(name: str | None, neurons: NDArray[np.intp]) -> dict[str, Any]:
            return {"name": name, "ids": [str(one) for one in self.brain.cells.ids[neurons].tolist()]}

        return {
            **self.settings.record(self.brain),
            "groups": [{**listed(group.name, group.neurons), "hertz": group.hertz} for group in self.groups],
            "silenced": listed(self.silenced_name, self.silenced) if self.silenced_name else None,
            "readout": listed(self.readout_name, self.readout) if self.readout_name else None,
        }


def rates_in(hertz: Hertz) -> tuple[float, ...]:
    rates = np.atleast_1d(hertz).tolist()
    if not rates or not all(isinstance(rate, Real) and 0 <= float(rate) <= MOST_HERTZ for rate in rates):
        raise BrainError(f"A rate is a number from 0 to {MOST_HERTZ:,} Hz, and {hertz!r} was given.")
    return tuple(dict.fromkeys(abs(float(rate)) for rate in rates))


def design_of(
    brain: Brain,
    settings: Settings,
    cells: Sequence[Cells | Group],
    hertz: Hertz,
    side: str | None,
    silence: Cells | None,
    readout: Cells | None,
) -> Design:
    if not cells:
        raise BrainError("No cells were given to stimulate. Name some, such as 'LPLC2,LC4'.")
    groups = [
        FoundGroup(describe_cells(one.cells, side), find_cells(brain, one.cells, side), rates_in(one.hertz))
        for one in cells
        if isinstance(one, Group)
    ]
    if bare := [one for one in cells if not isinstance(one, Group)]:
        neurons = np.unique(np.concatenate([find_cells(brain, one, side) for one in bare]))
        name = describe_cells([describe_cells(one) for one in bare], side)
        groups.insert(0, FoundGroup(name, neurons, rates_in(hertz)))
    if (doses := math.prod(len(group.hertz) for group in groups)) > MOST_DOSES:
        raise BrainError(f"The rates make {doses:,} combinations, and the limit is {MOST_DOSES}. Give fewer.")
    silenced, read = (
        np.zeros(0, np.intp) if one is None else find_cells(brain, one) for one in (silence, readout)
    )
    silenced_name, readout_name = (None if one is None else describe_cells(one) for one in (silence, readout))
    design = Design(brain, settings, groups, silenced, read, silenced_name, readout_name)
    design.drive([max(group.hertz) for group in groups]).check(settings)
    return design


@dataclass(frozen=True)
class Condition:
    """All the trials of one dose on one wiring. The arrays run over the cells that spiked."""

    name: str
    hertz: tuple[float, ...]
    shuffle_seed: int | None
    total_spikes: int
    neurons: NDArray[np.intp] = field(repr=False)
    hz: NDArray[np.float64] = field(repr=False)
    sd: NDArray[np.float64] = field(repr=False)
    readout_hz: NDArray[np.float64] = field(repr=False)
    """In each trial, the mean rate of the readout's cells. Empty without a readout."""

    def hz_of(self, neurons: NDArray[np.intp]) -> float:
        """The mean rate of these cells, the silent ones included."""
        return float(self.hz[np.isin(self.neurons, neurons)].sum() / len(neurons))


@dataclass(frozen=True)
class Stimulation:
    design: Design = field(repr=False)
    conditions: Sequence[Condition]
    """Each dose on the real wiring, and then on each shuffled one."""
    compute_seconds: float
    raster: Spikes = field(repr=False)
    """The first trial of `last`."""

    @property
    def last(self) -> Condition:
        """The last dose on the real wiring."""
        return self.conditions[len(self.design.doses) - 1]

    @property
    def total_spikes(self) -> int:
        return sum(condition.total_spikes for condition in self.conditions)

    @property
    def rates(self) -> list[dict[str, Any]]:
        return self.rates_in(self.last)

    def rates_in(self, condition: Condition) -> list[dict[str, Any]]:
        """The fastest first."""
        cells, order = self.design.brain.cells, np.argsort(-condition.hz, kind="stable")
        described = map(cells.describe, condition.neurons[order].tolist())
        return [
            {"id": cell["id"], "type": cell["type"], "side": cell["side"], "hz": hz, "sd": sd}
            for cell, hz, sd in zip(
                described, condition.hz[order].tolist(), condition.sd[order].tolist(), strict=True
            )
        ]

    def types(self, top: int | None = None) -> list[dict[str, Any]]:
        """The most active in `last`, by the mean over all of a type's cells, with a rate for each dose."""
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


class Sitting:
    """Runs a design's conditions one after another, and the trials of each side by side."""

    def __init__(
        self, design: Design, threads: Threads, file: SpikeFile | None, tick: OnProgress | None
    ) -> None:
        self.design, self._threads, self._file, self._tick = design, threads, file, tick
        places = design.brain.places
        self._silenced = places[design.silenced]
        self._readout = places[np.setdiff1d(design.readout, design.prevented)]
        self._shown = np.ones(len(places), bool)
        self._shown[places[design.prevented]] = False
        self._own = threading.local()
        self.done, self.total, self.seconds = 0, design.settings.trials, 0.0
        self.raster = Spikes(np.zeros(0, np.int32), np.zeros(0, np.uint32))

    def condition(self, circuit: Circuit, dose: tuple[float, ...], shuffle_seed: int | None) -> Condition:
        design, trials, start = self.design, self.design.settings.trials, time.perf_counter()
        name = design.name(dose) + ("" if shuffle_seed is None else f", shuffled {shuffle_seed}")
        # Sums of whole numbers take no more room for more trials, and do not depend on their order.
        sums, squares = np.zeros((2, design.brain.info.neurons), np.int64)
        readout = np.zeros(trials if len(design.readout) else 0)
        work = partial(self._trial, circuit, design.drive(dose))
        for trial, outcome in enumerate(self._threads.map(work, range(trials))):
            sums[outcome.neurons] += outcome.counts
            squares[outcome.neurons] += outcome.counts**2
            if len(readout):
                readout[trial] = outcome.readout / len(design.readout)
            if outcome.spikes and self._file:
                self._file.add(name, trial, outcome.spikes, trials - trial)
            if outcome.spikes and trial == 0 and shuffle_seed is None:
                self.raster = outcome.spikes
            self.done += 1
            if self._tick:
                self._tick(self.done, self.total)
        neurons, seconds = np.flatnonzero(sums), design.settings.seconds
        hz = sums[neurons] / (trials * seconds)
        spread = np.sqrt((trials * squares[neurons].astype(float) - sums[neurons].astype(float) ** 2).clip(0))
        self.seconds += time.perf_counter() - start
        return Condition(
            name,
            dose,
            shuffle_seed,
            int(sums.sum()),
            neurons,
            hz,
            spread / (trials * seconds),
            readout / seconds,
        )

    def _trial(self, circuit: Circuit, drive: Drive, trial: int) -> Outcome:
        settings, order = self.design.settings, self.design.brain.arrays["order"]
        if not hasattr(self._own, "runner"):
            self._own.runner = Runner(circuit, settings.steps, self._threads.stop)
        runner: Runner = self._own.runner
        runner.circuit = circuit
        runner.draw(drive, settings.seed, trial)
        runner.begin(drive, self._silenced)
        runner.advance()
        spikes = None
        if self._file or trial == 0:
            steps, places = runner.spikes()
            shown = self._shown[places] if len(self.design.prevented) else slice(None)
            spikes = Spikes(steps[shown], order[places[shown]])
        places, counts = runner.counts()
        kept = self._shown[places]
        return Outcome(order[places[kept]], counts[kept], runner.count_of(self._readout), spikes)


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
    neuron_model: str = "shiu",
    workers: int | None = None,
    output: str | os.PathLike[str] | None = None,
    on_progress: OnProgress | None = None,
    cancelled: IsCancelled | None = None,
) -> Stimulation:
    """Drives the cells from rest in each trial. Those that are in no `Group` get `hertz`."""
    settings = Settings(neuron_model, milliseconds, trials, seed)
    check_range("shuffled", shuffled, 0, MOST_SHUFFLED)
    design, workers = design_of(brain, settings, cells, hertz, side, silence, readout), worker_count(workers)
    count = len(design.doses) * (1 + shuffled)
    settings.check_size(count)
    fewest = sum(design.drive(dose).hertz.sum() for dose in design.doses) * (1 + shuffled) * settings.seconds
    conditions = []
    with (
        open_spike_file(output, brain, design.record(), round(fewest * trials)) as file,
        open_threads(workers, cancelled) as threads,
    ):
        sitting = Sitting(design, threads, file, on_progress)
        sitting.total = count * trials
        for shuffle_seed in (None, *range(settings.seed + 1, settings.seed + 1 + shuffled)):
            circuit = circuit_of(
                brain if shuffle_seed is None else brain.shuffled(shuffle_seed), neuron_model
            )
            if shuffle_seed is None:
                load_engine(circuit)
            conditions += [sitting.condition(circuit, dose, shuffle_seed) for dose in design.doses]
    return Stimulation(design, conditions, sitting.seconds, sitting.raster)
