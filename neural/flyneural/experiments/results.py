"""What `stimulate` gives: the rates under each condition, as arrays, as JSON and as tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.cell_names import Cells, Grouping, find_cells
from flyneural.errors import BrainError
from flyneural.experiments.description import Dose, Experiment
from flyneural.experiments.design import MOST_SAMPLES, Design, Neurons
from flyneural.experiments.tables import arrow_table
from flyneural.model import STEPS_PER_MILLISECOND, STEPS_PER_SECOND

if TYPE_CHECKING:
    import pyarrow as pa

Floats = NDArray[np.float64]
Columns = Mapping[str, Any]


class Spikes(NamedTuple):
    """Spikes are in the order of time."""

    steps: NDArray[np.int32]
    neurons: NDArray[np.uint32]


OnSpikes = Callable[[str, int, Spikes], None]
"""This is called with a condition's name, a trial's number and its spikes."""


class Rates(NamedTuple):
    """These are means over trials, and the standard deviations of single trials."""

    hz: Floats
    sd: Floats


@dataclass(frozen=True)
class Condition:
    """This sums up all the trials of one dose on one wiring."""

    name: str
    hertz: Dose
    shuffle_seed: int | None
    total_spikes: int
    ran_away: bool
    design: Design = field(repr=False)
    neurons: Neurons = field(repr=False)
    """These are the cells that spiked, which `hz` and `sd` run over."""
    hz: Floats = field(repr=False)
    sd: Floats = field(repr=False)
    readouts: Mapping[str, Floats] = field(repr=False)
    """This is the mean rate of each readout's cells in each trial."""
    readout_hz: Floats = field(repr=False)
    """This is the same over the cells of all readouts. Without a readout it is empty."""
    courses: Mapping[str, Rates] = field(repr=False)
    spikes: Sequence[Spikes] = field(repr=False)
    """These are the spikes of the recorded cells in each trial."""
    voltages: NDArray[np.float32] = field(repr=False)
    """These are millivolts by trial, step and cell."""
    counts: Sequence[tuple[NDArray[np.uint32], NDArray[np.int32]]] = field(repr=False)
    """These are the cells and their counts in the first trials, which give the spread of any group."""

    def hz_of(self, cells: Cells) -> float:
        """Return the mean rate of these cells, the silent ones included."""
        neurons = find_cells(self.design.brain, cells)
        return float(self.hz[np.isin(self.neurons, neurons)].sum() / len(neurons))

    def rates_of(self, grouping: Grouping, chosen: Neurons) -> Rates:
        """Return the mean rate of the cells in some groups."""

        def means(neurons: Any, values: Any) -> Floats:
            totals = np.bincount(grouping.codes[neurons], values, len(grouping.sizes))
            return np.asarray(totals[chosen] / grouping.sizes[chosen])

        each = np.array([means(*counts) for counts in self.counts]) / self.design.seconds
        return Rates(means(self.neurons, self.hz), each.std(axis=0))


@dataclass(frozen=True)
class Stimulation:
    design: Design = field(repr=False)
    conditions: Sequence[Condition]
    """Each dose comes on the real wiring, and then on each shuffled one."""
    compute_seconds: float
    raster: Spikes = field(repr=False)
    """This is the first trial of `last`."""

    @property
    def experiment(self) -> Experiment:
        return self.design.experiment

    @property
    def real(self) -> Sequence[Condition]:
        return self.conditions[: len(self.design.doses)]

    @property
    def last(self) -> Condition:
        """Return the last dose on the real wiring."""
        return self.real[-1]

    @property
    def ran_away(self) -> bool:
        """Whether activity ran away at any dose on the real wiring."""
        return any(one.ran_away for one in self.real)

    @property
    def total_spikes(self) -> int:
        return sum(condition.total_spikes for condition in self.conditions)

    @property
    def rates(self) -> list[dict[str, Any]]:
        return self.rates_in(self.last)

    def sem(self, sd: Any) -> Any:
        """Return the standard error of a mean over the trials, which one trial does not have."""
        return sd / np.sqrt(self.experiment.trials - 1 or np.nan)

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

    def types(self, top: int | None = None, by: str = "type") -> list[dict[str, Any]]:
        """Return the most active types in `last`, or values of another column, with a rate for each dose."""
        grouping, doses = Grouping(self.design.brain, by), len(self.design.doses)
        driven, spiking = grouping.count(self.design.driven), grouping.count(self.last.neurons)
        active = np.flatnonzero(spiking)
        active = active[np.argsort(-self.last.rates_of(grouping, active).hz, kind="stable")][:top]
        hz, sd = np.array([one.rates_of(grouping, active) for one in self.conditions]).transpose(1, 2, 0)
        shuffled = hz[:, doses:].reshape(len(active), self.experiment.shuffled, doses)
        return [
            {
                by: grouping.name(code),
                "cells": int(grouping.sizes[code]),
                "driven": int(driven[code]),
                "spiking": int(spiking[code]),
                "hz": hz[row, :doses].tolist(),
                "sd": sd[row, :doses].tolist(),
                "shuffled_hz": shuffled[row].mean(axis=0).tolist() if shuffled.size else None,
            }
            for row, code in enumerate(active.tolist())
        ]

    def table(self, by: str | None = None, *, annotations: bool = False, silent: bool = False) -> "pa.Table":
        """Return a rate for each condition and cell, or each value of the columns `by`, as in "muscle,side".

        What spiked in no condition is left out unless `silent`. `annotations` adds the brain's other columns.
        """
        brain = self.design.brain
        grouping = Grouping(brain, by or "cell")
        spiking = sum(grouping.count(one.neurons) for one in self.conditions)
        chosen = np.flatnonzero(grouping.sizes if silent else spiking)
        driven = grouping.count(self.design.driven)
        if (rows := len(chosen) * len(self.conditions)) > MOST_SAMPLES:
            raise BrainError(
                f"The table would have {rows:,} rows. Leave silent cells out, or group the cells."
            )
        if not grouping.columns:
            labels = self._cells(chosen, annotations) | {"driven": driven[chosen] > 0}
        else:
            labels = grouping.labels(chosen) | {"cells": grouping.sizes[chosen], "driven": driven[chosen]}

        def rates(condition: Condition) -> Iterable[Columns]:
            if grouping.columns:
                hz, sd = condition.rates_of(grouping, chosen)
            else:
                hz, sd = both = np.zeros((2, len(chosen)))
                both[:, np.searchsorted(chosen, condition.neurons)] = condition.hz, condition.sd
            yield {**labels, "hz": hz, "sd": sd, "sem": self.sem(sd)}

        return self._table(rates)

    def readout_table(self) -> "pa.Table":
        """Return the rate of each readout in each condition and trial."""
        self._require(len(self.design.readouts), "readout")
        return self._table(
            lambda one: (
                {"readout": name, "trial": np.arange(len(hz)), "hz": hz} for name, hz in one.readouts.items()
            )
        )

    def time_course(self) -> "pa.Table":
        """Return the rate of each readout and each recorded set of cells, in bins of `bin_ms`."""
        self._require(len(self.design.traced), "record")
        starts = self.design.bins[:-1] / STEPS_PER_MILLISECOND
        return self._table(
            lambda one: (
                {"cells": name, "start_ms": starts, "hz": hz, "sd": sd, "sem": self.sem(sd)}
                for name, (hz, sd) in one.courses.items()
            )
        )

    def spike_table(self) -> "pa.Table":
        """Return each spike of the recorded cells, with `t` in seconds, as in a file of spikes."""
        self._require(len(self.design.recorded), "record")
        return self._table(
            lambda one: (
                {"trial": trial, "t": steps / STEPS_PER_SECOND, **self._cells(neurons)}
                for trial, (steps, neurons) in enumerate(one.spikes)
            )
        )

    def voltage_table(self) -> "pa.Table":
        """Return the voltage of each of the cells in `voltage`, after each step of each trial."""
        self._require(len(self.design.voltage), "voltage")
        cells, steps = self.design.voltage, self.design.steps
        ids = np.repeat(self.design.brain.cells.ids[cells], steps)
        times = np.tile(np.arange(steps) / STEPS_PER_MILLISECOND, len(cells))
        return self._table(
            lambda one: (
                {"trial": trial, "id": ids, "time_ms": times, "mv": millivolts.T.ravel()}
                for trial, millivolts in enumerate(one.voltages)
            )
        )

    def _require(self, count: int, setting: str) -> None:
        if not count:
            raise BrainError(f"This experiment kept nothing for that table. Run it with `{setting}` cells.")

    def _cells(self, neurons: NDArray[Any], annotations: bool = False) -> dict[str, Any]:
        cells = self.design.brain.cells
        names = dict.fromkeys(["type", "side", *(cells.columns if annotations else ())])
        labels = {name: cells.columns[name] for name in names}
        return {"id": cells.ids[neurons]} | {
            name: np.array(one.names, object)[one.codes[neurons]] for name, one in labels.items()
        }

    def _table(self, parts_of: Callable[[Condition], Iterable[Columns]]) -> "pa.Table":
        def heading(one: Condition) -> Columns:
            rates = {
                f"hertz_{number}" if number > 1 else "hertz": hertz
                for number, hertz in enumerate(one.hertz, 1)
            }
            shuffle = {"shuffle_seed": one.shuffle_seed} if self.experiment.shuffled else {}
            return {"exp_name": one.name, **rates, **shuffle, "ran_away": one.ran_away}

        parts = ({**heading(one), **part} for one in self.conditions for part in parts_of(one))
        return arrow_table(parts, {**self.design.record(), "ran_away": self.ran_away})

    def as_json(self, by: str = "type") -> dict[str, Any]:
        def condition(one: Condition) -> dict[str, Any]:
            ids = self.design.brain.cells.ids[self.design.voltage].tolist()
            return {
                **{
                    name: getattr(one, name)
                    for name in ("name", "hertz", "shuffle_seed", "total_spikes", "ran_away")
                },
                "readout_hz": float(one.readout_hz.mean()) if one.readouts else None,
                "readout_sd": float(one.readout_hz.std()) if one.readouts else None,
                "readouts": {name: {"hz": hz.mean(), "sd": hz.std()} for name, hz in one.readouts.items()},
                "time_course": {
                    name: {"hz": hz.tolist(), "sd": sd.tolist()} for name, (hz, sd) in one.courses.items()
                },
                "mean_mv": dict(
                    zip(map(str, ids), one.voltages.mean(0, float).T.round(4).tolist(), strict=True)
                ),
                "rates": self.rates_in(one),
            }

        conditions = list(map(condition, self.conditions))
        return {
            **self.design.record(),
            "compute_seconds": self.compute_seconds,
            "total_spikes": self.total_spikes,
            "ran_away": self.ran_away,
            "rates": conditions[len(self.real) - 1]["rates"],
            "types": self.types(),
            **({} if by == "type" else {"grouped": self.types(by=by)}),
            "conditions": conditions,
        }
