"""What an experiment on the workbench is made of, and the kind that is the lab's trial on some cells."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

import flyneural
from flyneural import Brain
from flyneural.cell_names import describe_cells
from flyneural.model import CONSTANTS, SHIU
from flyorch.lab.cells import neurons_in, sides_of
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Cells
from flyorch.lab.trial import HIGHEST_HZ, LONGEST_MS, MEASURES, METRICS, SHARE, Conditions, Response, Spikes
from flyorch.lab.views import JsonObject, View
from flyorch.lab.workbench.fits import figure

Settings = Mapping[str, float]
Readings = dict[str, float | None]
MOST_SHOWN_SPIKES = 150
COUNT = ""  # a count has no unit


class Parameter(View):
    name: str
    label: str
    unit: str
    low: float
    high: float
    step: float
    default: float
    advanced: bool = False

    def snap(self, value: float) -> float:
        """Return the nearest place on the slider."""
        return round(self.low + round((value - self.low) / self.step) * self.step, 6) + 0.0

    @property
    def allowed(self) -> str:
        return f"{self.low:g} to {self.high:g} {self.unit}".strip() + f", in steps of {self.step:g}"


class Measurement(View):
    name: str
    label: str
    unit: str
    meaning: str
    is_count: bool
    """A count or a share takes no measurement error."""
    metric: str = ""
    cells: str = ""
    """In a trial of cells, it is this metric of these."""


def slider(name: str, label: str, unit: str, span: Sequence[float], step: float, usual: float) -> Parameter:
    return Parameter(name=name, label=label, unit=unit, low=span[0], high=span[1], step=step, default=usual)


def measure(name: str, label: str, unit: str, meaning: str, metric: str = "", cells: str = "") -> Measurement:
    counts = unit in (COUNT, SHARE)
    fields: JsonObject = {"name": name, "label": label, "unit": unit, "meaning": meaning}
    return Measurement(**fields, is_count=counts, metric=metric, cells=cells)


ERROR = slider("error_pct", "Synthetic measurement error", "%", (0, 20), 0.5, 0)


class SpikeRow(View):
    name: str
    times: list[float]


class Trace(View):
    """This is what one trial looked like: evenly spaced voltages above rest, and rows of spike times."""

    milliseconds: float
    millivolts: Sequence[float] = ()
    spikes: Sequence[SpikeRow] = ()


def rows_of(times: Mapping[str, NDArray[np.float64]]) -> list[SpikeRow]:
    """Return a row for each group of cells. A crowded one is thinned evenly."""
    thinned = {name: row[:: 1 + len(row) // MOST_SHOWN_SPIKES].tolist() for name, row in times.items()}
    return [SpikeRow(name=name, times=row) for name, row in thinned.items()]


class Observed(NamedTuple):
    readings: Readings
    trace: Trace
    outcome: str | None = None
    ran_away: bool = False


class Setup(View):
    stimulus: Cells = Field(description="The cells to drive, such as LPLC2,LC4.")
    silence: Cells | None = Field(None, description="Cells to silence.")
    readout: Cells = Field(description="The cells to read.")

    @property
    def name(self) -> str:
        return f"cells-{canonical_sha256(self)[:6]}"


class Experiment(View):
    """The first slider and the first measurement are the ones that the question is about."""

    name: str
    title: str
    question: str
    method: str
    sliders: list[Parameter]
    measurements: list[Measurement]
    setup: Setup | None = None
    lacking: Sequence[str] = ()
    """These are the cells that it needs and the brain does not have."""

    def run(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        raise NotImplementedError

    def closed_form(self, settings: Settings) -> Readings:
        return {}

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {one.name: one for one in self.sliders}

    @property
    def sweepable(self) -> dict[str, Parameter]:
        return {one.name: one for one in self.sliders if one.name != ERROR.name}

    @property
    def measured(self) -> dict[str, Measurement]:
        return {one.name: one for one in self.measurements}

    def all_of(self, settings: Settings) -> dict[str, float]:
        return {one.name: settings.get(one.name, one.default) for one in self.sliders}

    def notable(self, settings: Settings) -> dict[str, float]:
        """Return the settings without the advanced ones that have their defaults."""
        values = zip(self.sliders, self.all_of(settings).values(), strict=True)
        return {one.name: value for one, value in values if not one.advanced or value != one.default}

    def varies(self, settings: Settings) -> bool:
        """Whether two trials with these settings can differ."""
        return self.setup is not None or settings[ERROR.name] > 0

    def observe(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        """Run one trial from rest. The same settings and seed give the same readings, with the same error."""
        observed = self.run(brain, settings := self.all_of(settings), seed)
        errors = np.random.default_rng([seed, 1]).normal(size=len(self.measurements))
        for one, error in zip(self.measurements, errors, strict=True):
            if (value := observed.readings[one.name]) is not None and not one.is_count:
                share = 1 + error * settings[ERROR.name] / 100
                observed.readings[one.name] = figure(round(value * share, 4))
        return observed


RATE = slider("stimulus_hz", "Stimulus rate", "Hz", (0, HIGHEST_HZ), 0.1, 100)
DRIVEN = slider("cells_pct", "Cells driven", "%", (5, 100), 1, 100)
SILENCED = slider("silenced_pct", "Cells silenced", "%", (0, 100), 1, 100)
DURATION = slider("duration_ms", "Duration", "ms", (1, LONGEST_MS), 1, 300)
PROTOCOL = [
    slider("onset_ms", "Onset", "ms", (0, LONGEST_MS), 1, 0),
    slider("tail_ms", "Time after the input", "ms", (0, LONGEST_MS), 1, 0),
    slider("pulse_hz", "Pulses (0 is steady)", "Hz", (0, 100), 0.5, 0),
    slider("pulse_ms", "Pulse length", "ms", (0.1, 200), 0.1, 5),
    slider("min_synapses", "Fewest synapses in a connection", COUNT, (1, 100), 1, 1),
    slider("silence_onset_ms", "Silencing begins", "ms", (0, LONGEST_MS), 1, 0),
    slider("silence_duration_ms", "Silencing lasts", "ms", (1, 3 * LONGEST_MS), 1, 3 * LONGEST_MS),
]
TOTAL = measure("total_spikes", "All spikes", COUNT, "of every neuron")


def _constant(name: str, usual: float) -> Parameter:
    """Return a slider around the usual value. A voltage stays on its side of the threshold."""
    limits, unit = CONSTANTS[name], {"_mv": "mV", "_ms": "ms"}.get(name[-3:], "")
    step = limits.step or (0.001 if 0 < usual < 1 else 0.01)
    span = (usual - 6, usual + 6) if usual < -1 else (max(limits.low, min(step, usual)), 3 * usual or 20)
    return slider(name, name, unit, limits[:2] if step == 1 else span, step, usual)


class OnCells(Experiment):
    """This is one run of the lab's trial, with every protocol value and constant on a slider."""

    setup: Setup

    def for_brain(self, brain: Brain) -> Self:
        """Return it with the advanced sliders after its own, and with the cells that this brain lacks."""
        usual, setup = asdict(SHIU) | {"weight_scale": brain.info.weight_scale}, self.setup
        protocol = [one for one in PROTOCOL if setup.silence or not one.name.startswith("silence")]
        others = DRIVEN, *protocol, *(_constant(name, usual[name]) for name in CONSTANTS)
        advanced = [one.but(advanced=True) for one in others if one.name not in self.parameters]
        needed = dict.fromkeys([setup.stimulus, setup.silence, *(one.cells for one in self.measurements)])
        lacking = [name for name in needed if name and not neurons_in(brain, name)]
        return self.but(sliders=[*self.sliders, ERROR, *advanced], lacking=lacking)

    def simulate(self, brain: Brain, design: Conditions, *cells: list[int]) -> tuple[Spikes, bool]:
        """`cells` are those to drive and those to silence. Also return whether activity ran away."""
        result = flyneural.stimulate(brain, design.experiment(*cells), workers=1)
        return Spikes.of(*result.raster), result.last.ran_away

    def run(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        def share(cells: str | None, percent: float, fewest: int) -> list[int]:
            drawn = np.random.default_rng(seed).permutation(sorted(neurons_in(brain, cells))).tolist()
            return list(drawn[: max(fewest, round(len(drawn) * percent / 100))])

        values = {name: int(value) if value % 1 == 0 else value for name, value in settings.items()}
        start = int(values["onset_ms"])
        end = start + int(values["duration_ms"] + values["tail_ms"])
        constants = {name: values[name] for name in self.notable(settings) if name in CONSTANTS}
        protocol = {name: value for name, value in values.items() if name in Conditions.model_fields}
        protocol |= {"rate_hz": values[RATE.name], "window_ms": end, "replicates": 1, "seed": seed}
        conditions = Conditions(constants=constants).but(**protocol)
        driven = share(self.setup.stimulus, values[DRIVEN.name], 1)
        silenced = share(self.setup.silence, values.get(SILENCED.name, 0), 0)
        spikes, ran_away = self.simulate(brain, conditions, driven, silenced)
        sent, readings, rows = spikes.sent(silenced, conditions), Readings(), dict[str, NDArray[np.float64]]()
        for one in self.measurements:
            neurons = sorted(neurons_in(brain, one.cells))
            response = Response(sent, neurons, sides_of(brain, neurons), start, end)
            readings[one.name] = MEASURES[one.metric](response) if one.cells else len(spikes.steps)
            rows |= {one.cells[:24]: sent.times(neurons)} if one.cells else {}
        return Observed(readings, Trace(milliseconds=end, spikes=rows_of(rows)), ran_away=ran_away)


def experiment_for(brain: Brain, setup: Setup) -> Experiment:
    read, silenced = setup.readout, setup.silence and f", with {describe_cells(setup.silence)} silenced"
    metrics = [measure(one.id, one.title, one.unit, one.formula, one.id, read) for one in METRICS.values()]
    return OnCells(
        name=setup.name,
        title=f"{describe_cells(setup.stimulus)} to {describe_cells(read)}{silenced or ''}",
        question="How does the readout depend on the input and the model?",
        method="The cells get seeded Poisson input, in Shiu et al.'s neuron model.",
        sliders=[RATE, *[SILENCED] * bool(silenced), DURATION],
        measurements=[*metrics, TOTAL],
        setup=setup,
    ).for_brain(brain)
