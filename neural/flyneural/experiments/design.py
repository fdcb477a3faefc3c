"""What an experiment drives, silences and reads, for how long, and the limits on that."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.brain import Brain
from flyneural.cell_names import Cells, describe_cells, find_cells
from flyneural.engine import protocol
from flyneural.engine.protocol import MOST_SPIKES
from flyneural.errors import BrainError, check_range

MOST_TRIALS = 10_000
MOST_MILLISECONDS = 60_000
MOST_HERTZ = 1_000
MOST_DOSES = 200
MOST_SECONDS = 1_000_000  # simulated, in one experiment

Hertz = float | Sequence[float]


@dataclass(frozen=True)
class Settings:
    neuron_model: str | model.NeuronModel
    milliseconds: int
    trials: int
    seed: int

    def __post_init__(self) -> None:
        model.model_named(self.neuron_model)
        check_range("milliseconds", self.milliseconds, 1, MOST_MILLISECONDS)
        check_range("trials", self.trials, 1, MOST_TRIALS)
        check_range("seed", self.seed, 0, 2**53)
        for name in ("milliseconds", "trials", "seed"):
            object.__setattr__(self, name, int(getattr(self, name)))  # JSON takes none of NumPy's integers

    @property
    def steps(self) -> int:
        return self.milliseconds * model.STEPS_PER_MILLISECOND

    @property
    def seconds(self) -> float:
        return self.milliseconds / 1000

    def check_size(self, conditions: int) -> None:
        if (seconds := conditions * self.trials * self.seconds) > MOST_SECONDS:
            raise BrainError(
                f"That is {seconds:,.0f} simulated seconds in all, and the limit is {MOST_SECONDS:,}. "
                "Ask for fewer or shorter trials, or split the experiment."
            )

    def record(self, brain: Brain) -> dict[str, Any]:
        """Return what every result says about where it came from."""
        return {
            "format": 1,
            "provenance": "simulation_predicted",
            "brain": asdict(brain.info),
            "trial_version": model.TRIAL_VERSION,
            **asdict(self),
            "neuron_model": model.model_named(self.neuron_model).name,
        }


class Drive(NamedTuple):
    places: NDArray[np.uint32]
    hertz: NDArray[np.float64]

    @classmethod
    def of(cls, groups: Iterable[tuple[NDArray[np.uint32], Any]]) -> "Drive":
        """A cell that is in several groups gets the sum of their rates."""
        parts = [(places, np.broadcast_to(hertz, places.shape)) for places, hertz in groups]
        places, entries = np.unique(np.concatenate([places for places, _ in parts]), return_inverse=True)
        hertz = np.bincount(entries, np.concatenate([hertz for _, hertz in parts]))
        return cls(places, hertz.astype(np.float64))

    def with_silenced(self, places: NDArray[np.uint32]) -> protocol.Protocol:
        return protocol.Protocol([protocol.Drive(*self)], silences=[protocol.Silence(places)])

    def check(self, settings: Settings) -> None:
        if self.hertz.max(initial=0) > MOST_HERTZ:
            raise BrainError(
                f"Cells that are in several groups would get {self.hertz.max():g} Hz in all, "
                f"and the limit is {MOST_HERTZ:,}. Lower the rates."
            )
        if (spikes := self.hertz.sum() * settings.seconds) > MOST_SPIKES:
            raise BrainError(
                f"The driven cells alone would fire {spikes:,.0f} spikes in a trial, and the limit is "
                f"{MOST_SPIKES:,}. Drive fewer cells, at a lower rate, or for a shorter time."
            )


@dataclass(frozen=True)
class Group:
    """A group is cells with a rate of their own, or with a list of rates to try in turn."""

    cells: Cells
    hertz: Hertz


class FoundGroup(NamedTuple):
    name: str
    neurons: NDArray[np.intp]
    hertz: tuple[float, ...]


@dataclass(frozen=True)
class Design:
    """This is an experiment whose cells have been found and whose limits have been checked."""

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
