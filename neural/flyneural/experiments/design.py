"""An experiment on one brain: its cells are found, its limits are checked, and the engine gets its parts."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.brain import Brain
from flyneural.cell_names import Cells, as_text, describe_cells, each_of, find_cells, terms_of
from flyneural.engine import protocol
from flyneural.engine.circuit import Circuit, circuit_of
from flyneural.engine.protocol import MOST_SPIKES, Drive, Protocol, Train, Windows
from flyneural.errors import BrainError
from flyneural.experiments.description import MOST_HERTZ, Cut, Dose, Experiment, Group, Silence, dose_label
from flyneural.indices import Indices
from flyneural.model import STEPS_PER_MILLISECOND, STEPS_PER_SECOND, steps_in

MOST_SECONDS = 1_000_000  # simulated, in one experiment
MOST_SAMPLES = 50_000_000  # of voltages and time courses, or of recorded spikes
DEFAULT_HERTZ = 100.0
SIGN_VERBS = {1: "excites", -1: "inhibits", 0: "delivers nothing"}

Neurons = NDArray[np.intp]


def joined(parts: Sequence[Neurons]) -> Neurons:
    return Indices(np.unique(np.concatenate([np.zeros(0, np.intp), *parts])))


def portable(brain: Brain, experiment: Experiment) -> Experiment:
    """Return the experiment with its cells as text and its defaults filled in, so that it can be stored."""

    def stored(one: Any, **more: Any) -> Any:
        name = one.name or describe_cells(one.cells, getattr(one, "side", None))
        return replace(one, cells=as_text(brain, one.cells), name=name, **more)

    def each(named: Mapping[str, Cells]) -> dict[str, Cells]:
        return {name: as_text(brain, cells) for name, cells in named.items()}

    def key(cells: Cells) -> str:
        return text if isinstance(text := as_text(brain, cells), str) else ",".join(text)

    scale = experiment.weight_scale
    return replace(
        experiment,
        groups=[
            stored(one.with_values({"hertz": DEFAULT_HERTZ}, override=False)) for one in experiment.groups
        ],
        silence=list(map(stored, experiment.silence)),
        readout=each(experiment.readout),
        record=each(experiment.record),
        voltage=None if experiment.voltage is None else as_text(brain, experiment.voltage),
        cuts=[replace(cut, pre=key(cut.pre), post=key(cut.post)) for cut in experiment.cuts],
        signs={key(cells): sign for cells, sign in experiment.signs.items()},
        weight_scale=brain.info.weight_scale if scale is None else scale,
    )


class Design:
    """Making a design runs no simulation, and refuses all that can be foreseen."""

    def __init__(self, brain: Brain, experiment: Experiment) -> None:
        self.brain, self.experiment = brain, (experiment := portable(brain, experiment))
        self.steps = steps_in(experiment.milliseconds)
        start, end = map(steps_in, experiment.window or (0, experiment.milliseconds))
        self.window, self.seconds = (start, end), (end - start) / STEPS_PER_SECOND
        self.bins = np.append(np.arange(0, self.steps, steps_in(experiment.bin_ms)), self.steps)
        self.groups = [find_cells(brain, one.cells, one.side) for one in experiment.groups]
        self.silences = [find_cells(brain, one.cells) for one in experiment.silence]
        self.readouts, self.recorded = (
            {name: find_cells(brain, cells) for name, cells in named.items()}
            for named in (experiment.readout, experiment.record)
        )
        self.silenced, self.readout = joined(self.silences), joined(list(self.readouts.values()))
        self.voltage = joined([] if experiment.voltage is None else [find_cells(brain, experiment.voltage)])
        self.traced = self.readouts | self.recorded
        """These are the sets of cells that get a time course."""
        self.doses: list[Dose] = list(itertools.product(*(one.tried for one in experiment.groups)))

        for name, cells in self.readouts.items():
            if not np.array_equal(cells, self.traced[name]):
                raise BrainError(
                    f"{name!r} names one set of cells in `readout` and another in `record`. Rename one."
                )
        self.check_input(most := self.protocol(max(self.doses, key=lambda dose: sum(filter(None, dose)))))
        reached = [one.places[np.broadcast_to(one.hertz, one.places.shape) > 0] for one in most.drives]
        self.driven = joined(
            [brain.arrays["order"][one] for one in reached + [one.places for one in most.trains]]
        )
        self.cut_edges = [self._edges_of(cut) for cut in experiment.cuts]
        self.check_size(conditions := len(self.doses) * (1 + experiment.shuffled))
        voltages = len(self.voltage) * self.steps * experiment.trials
        if (samples := conditions * (voltages + len(self.traced) * len(self.bins))) > MOST_SAMPLES:
            raise BrainError(
                f"The voltages and time courses would have {samples:,} values, and the limit is "
                f"{MOST_SAMPLES:,}. Record fewer cells, or fewer or shorter trials."
            )

    def check_size(self, conditions: int) -> None:
        if (seconds := conditions * self.experiment.trials * self.steps / STEPS_PER_SECOND) > MOST_SECONDS:
            raise BrainError(
                f"That is {seconds:,.0f} simulated seconds in all, and the limit is {MOST_SECONDS:,}. "
                "Ask for fewer or shorter trials, or split the experiment."
            )

    def check_input(self, given: Protocol) -> None:
        if sum(np.max(drive.hertz) for drive in given.drives) > MOST_HERTZ:
            for first, _ in {drive.windows[0] for drive in given.drives}:
                rates = np.zeros(self.brain.info.neurons)
                for drive in given.drives:
                    if drive.windows[0][0] <= first < drive.windows[-1][1]:
                        np.add.at(rates, drive.places, drive.hertz)
                if rates.max() > MOST_HERTZ:
                    raise BrainError(
                        f"Cells that are in several groups would get {rates.max():g} Hz in all, "
                        f"and the limit is {MOST_HERTZ:,}. Lower the rates."
                    )
        if (spikes := input_spikes(given)) > MOST_SPIKES:
            raise BrainError(
                f"The driven cells alone would fire {spikes:,} spikes in a trial, and the limit is "
                f"{MOST_SPIKES:,}. Drive fewer cells, at a lower rate, or for a shorter time."
            )

    def windows(self, timed: Group | Silence) -> Windows:
        """Return the steps in which an input or a silencing is on."""
        if (first := steps_in(timed.onset or 0)) >= self.steps:
            raise BrainError(
                f"An onset of {timed.onset:g} ms is past the end of a trial of "
                f"{self.experiment.milliseconds:,} ms. Lengthen the trial with `milliseconds`."
            )
        end = min(self.steps, first + steps_in(timed.duration or self.experiment.milliseconds))
        if isinstance(timed, Silence) or not (timed.pulse_ms or timed.pulse_hz):
            return ((first, end),)
        if not (timed.pulse_ms and timed.pulse_hz):
            raise BrainError("Pulses need both their length, `pulse_ms`, and their frequency, `pulse_hz`.")
        starts = np.arange(first, end, STEPS_PER_SECOND / timed.pulse_hz).round().astype(int)
        ends = np.minimum(starts + steps_in(timed.pulse_ms), [*starts[1:], end])
        return tuple(zip(starts.tolist(), ends.tolist(), strict=True))

    def _each_cell(self, group: Group, neurons: Neurons, values: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
        """Yield the places of each cell or name that a group lists, with the value that goes with it."""
        listed = each_of(
            self.brain,
            list(terms_of(self.brain, group.cells)) if isinstance(group.cells, str) else group.cells,
        )
        if len(listed) != len(values):
            raise BrainError(
                f"{group.name} lists {len(listed):,} cells or names, and has {len(values):,} rates "
                "or lists of times. Give one for each, and list a type's cells with brain.select()."
            )
        for cells, value in zip(listed, values, strict=True):
            yield self.brain.places[np.intersect1d(cells, neurons) if group.side else np.unique(cells)], value

    @cached_property
    def _same_at_every_dose(self) -> Protocol:
        drives, trains, places = [], [], self.brain.places
        for group, neurons in zip(self.experiment.groups, self.groups, strict=True):
            if group.rates is not None:
                cells, rates = zip(*self._each_cell(group, neurons, group.rates), strict=True)
                if len(np.unique(every := np.concatenate(cells))) < len(every):
                    raise BrainError(f"The group {group.name} gives a cell two rates. List each cell once.")
                drives.append(Drive(every, np.repeat(rates, list(map(len, cells))), self.windows(group)))
            elif (times := group.spike_times) is not None:
                pairs = (
                    [(places[neurons], times[0])]
                    if len(times) == 1
                    else self._each_cell(group, neurons, times)
                )
                trains.append(self._train(list(pairs)))
        silences = [
            protocol.Silence(places[neurons], self.windows(one))
            for one, neurons in zip(self.experiment.silence, self.silences, strict=True)
        ]
        return Protocol(drives, trains, silences, places[self.voltage])

    def _train(self, pairs: Sequence[tuple[Any, Sequence[float]]]) -> Train:
        if sum(len(cells) * len(times) for cells, times in pairs) > MOST_SPIKES:
            raise BrainError(f"A trial may have {MOST_SPIKES:,} spikes. Give fewer cells or spike times.")
        places = np.concatenate([np.repeat(cells, len(times)) for cells, times in pairs])
        steps = np.concatenate(
            [np.tile(np.array(list(map(steps_in, times)), int), len(cells)) for cells, times in pairs]
        )
        if steps.max(initial=0) >= self.steps:
            raise BrainError(
                f"A spike at {steps.max() / STEPS_PER_MILLISECOND:g} ms is past the end of a trial of "
                f"{self.experiment.milliseconds:,} ms. Lengthen the trial with `milliseconds`."
            )
        return Train(places, steps)

    def protocol(self, dose: Dose) -> Protocol:
        drives = [
            Drive(self.brain.places[neurons], hertz, self.windows(group))
            for group, neurons, hertz in zip(self.experiment.groups, self.groups, dose, strict=True)
            if hertz is not None
        ]
        return self._same_at_every_dose._replace(drives=[*drives, *self._same_at_every_dose.drives])

    def circuit_on(self, wiring: Brain) -> Circuit:
        """Return the model with its changes, on the brain or on one of its shuffles."""
        experiment = self.experiment
        return circuit_of(
            wiring,
            experiment.model,
            scalings=[(self._places(cut.pre), self._places(cut.post), cut.scale) for cut in experiment.cuts],
            signs=[(self._places(cells), sign) for cells, sign in experiment.signs.items()],
            min_synapses=experiment.min_synapses,
            resample=experiment.resample,
        )

    def _places(self, cells: Cells) -> NDArray[np.uint32]:
        return self.brain.places[find_cells(self.brain, cells)]

    def _edges_of(self, cut: Cut) -> int:
        """Count the connections that a cut meets. One that meets none is a mistake that would go unseen."""
        if not (count := len(self.brain.graph.between(self._places(cut.pre), self._places(cut.post))[0])):
            raise BrainError(
                f"No connection leads straight from {describe_cells(cut.pre)} to {describe_cells(cut.post)} "
                "in this brain, so there is none to change. `cells --to` shows the paths between them."
            )
        return count

    def timing(self, timed: Group | Silence) -> str:
        """Return the words that follow a name to say when something is on, or nothing if it always is."""
        windows = self.windows(
            replace(timed, pulse_ms=None, pulse_hz=None) if isinstance(timed, Group) else timed
        )
        first, end = (step / STEPS_PER_MILLISECOND for step in windows[0])
        words = f" from {first:g} to {end:g} ms" if windows[0] != (0, self.steps) else ""
        if isinstance(timed, Group) and timed.pulse_ms:
            words += f" in pulses of {timed.pulse_ms:g} ms at {timed.pulse_hz:g} Hz"
        return words

    def input_words(self, group: Group, rates: Sequence[Any]) -> str:
        if group.spike_times is not None:
            return "at given times"
        if group.rates is not None:
            return f"at their own {min(group.rates):g} to {max(group.rates):g} Hz{self.timing(group)}"
        return f"at {', '.join(f'{hertz:g}' for hertz in rates)} Hz{self.timing(group)}"

    @cached_property
    def changes(self) -> list[str]:
        """Return a phrase for each way in which the model and the wiring differ from their defaults."""
        one = self.experiment
        return [
            *[f"weight scale {one.weight_scale:g}"] * (one.weight_scale != self.brain.info.weight_scale),
            *(f"{name}={value:g}" for name, value in one.constants.items()),
            *(
                f"{describe_cells(cut.pre)} to {describe_cells(cut.post)} "
                + (f"times {cut.scale:g}" if cut.scale else "cut")
                for cut in one.cuts
            ),
            *(f"{describe_cells(cells)} {SIGN_VERBS[sign]}" for cells, sign in one.signs.items()),
            *[f"connections of {one.min_synapses} or more synapses"] * (one.min_synapses > 1),
            *[f"counts resampled with seed {one.resample}"] * (one.resample is not None),
        ]

    def name(self, dose: Dose) -> str:
        experiment = self.experiment
        if experiment.exp_name and len(self.doses) == 1:
            return experiment.exp_name
        if experiment.exp_name:
            return f"{experiment.exp_name} at {dose_label(dose)} Hz"
        inputs = (
            f"{one.name} {self.input_words(one, [hertz])}"
            for one, hertz in zip(experiment.groups, dose, strict=True)
        )
        silences = (f"{one.name} silenced{self.timing(one)}" for one in experiment.silence)
        return ", ".join([" + ".join(inputs) or "No stimulus", *silences, *self.changes])

    @property
    def trials_sentence(self) -> str:
        one = self.experiment
        window = ", rates over the whole trial" * any(self.timing(group) for group in one.groups)
        window = ", rates from {:g} to {:g} ms".format(*one.window) if one.window else window
        return (
            f"{one.trials:,} trial{'s' * (one.trials > 1)} of {one.milliseconds:,} ms{window}, "
            f"neuron model {one.neuron_model}, seed {one.seed}"
        )

    def record(self) -> dict[str, Any]:
        """Return what every result and file says about where it came from."""
        experiment, stored = self.experiment, self.experiment.as_json()

        def listed(names: Sequence[Any], neurons: Neurons) -> dict[str, Any] | None:
            ids = [str(one) for one in self.brain.cells.ids[neurons].tolist()]
            return {"name": ",".join(names), "ids": ids} if names else None

        return {
            "format": 1,
            "provenance": "simulation_predicted",
            "brain": asdict(self.brain.info),
            "trial_version": model.TRIAL_VERSION,
            **{
                name: stored[name]
                for name in ("neuron_model", "milliseconds", "trials", "seed", "weight_scale")
            },
            "constants": {name: getattr(experiment.model, name) for name in model.CONSTANTS},
            "experiment": stored,
            "cut_edges": self.cut_edges,
            "groups": [
                {**(listed([one.name], neurons) or {}), "hertz": one.tried}
                for one, neurons in zip(experiment.groups, self.groups, strict=True)
            ],
            "silenced": listed([one.name for one in experiment.silence], self.silenced),
            "readout": listed(list(self.readouts), self.readout),
        }


def input_spikes(given: Protocol) -> int:
    """Return how many events of input a trial is expected to have."""
    rates = (
        np.broadcast_to(drive.hertz, drive.places.shape).sum()
        * sum(end - first for first, end in drive.windows)
        for drive in given.drives
    )
    return round(sum(rates) / STEPS_PER_SECOND) + sum(len(train.steps) for train in given.trains)
