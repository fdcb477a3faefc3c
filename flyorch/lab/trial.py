"""The lab's one kind of trial: its design as an experiment for `stimulate`, and what its spikes come to."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from flyneural import Experiment, Group, Indices, Silence
from flyneural.model import STEPS_PER_MILLISECOND
from flyorch.lab.cells import Side
from flyorch.lab.views import JsonObject, View

FEWEST_RUNS, MOST_RUNS = 3, 30
MOST_SEED = 2**40 - 1
HIGHEST_HZ = 300
LONGEST_MS = 1000
SHARE = "share"
Time = Annotated[int, Field(ge=0, le=LONGEST_MS)]


class Conditions(View):
    """These are a trial's protocol values and constants."""

    rate_hz: float = Field(100, ge=0, le=HIGHEST_HZ, description="Poisson rate of each driven cell.")
    window_ms: int = Field(300, ge=10, le=LONGEST_MS, description="The length of a run.")
    onset_ms: Time = Field(0, description="When the input begins. Metrics count from here.")
    duration_ms: Time | None = Field(None, ge=1, description="How long it lasts. Usually to the run's end.")
    pulse_hz: float = Field(0, ge=0, le=100, description="Gives it in so many pulses a second. 0 is steady.")
    pulse_ms: float = Field(5, ge=0.1, le=LONGEST_MS, description="The length of a pulse.")
    silence_onset_ms: Time = Field(0, description="When silencing begins.")
    silence_duration_ms: Time | None = Field(None, ge=1, description="How long it lasts. Usually to the end.")
    min_synapses: int = Field(1, ge=1, le=100, description="Connections with fewer synapses are left out.")
    constants: dict[str, float] = Field({}, description="Constants of the model, such as weight_scale.")
    replicates: int = Field(12, ge=FEWEST_RUNS, le=MOST_RUNS, description="Runs in each arm. 6 can decide.")
    seed: int = Field(1, ge=0, le=MOST_SEED, description="The seed of the runs' random input.")
    shuffled: bool = Field(False, description="Adds shuffled wiring as a control.")

    def experiment(self, driven: Collection[int], silenced: Collection[int] = ()) -> Experiment:
        pulsed = 0 < self.pulse_hz * self.pulse_ms < 1000  # pulses that would overlap are a steady input
        timing: JsonObject = {"onset": self.onset_ms, "duration": self.duration_ms}
        timing |= {"pulse_ms": self.pulse_ms, "pulse_hz": self.pulse_hz} if pulsed else {}
        when = self.silence_onset_ms, self.silence_duration_ms
        silences = len(silenced) and self.silence_onset_ms < self.window_ms
        return Experiment(
            groups=[Group(Indices(sorted(driven)), self.rate_hz, **timing)] if len(driven) else [],
            silence=[Silence(Indices(sorted(silenced)), *when)] if silences else [],
            milliseconds=self.window_ms,
            window=(self.onset_ms, self.window_ms),
            trials=self.replicates,
            seed=self.seed,
            min_synapses=self.min_synapses,
            constants=self.constants,
        )


class Design(Conditions):
    side: Side = Field("both", description="Which of the target's cells to perturb.")


@dataclass(frozen=True)
class Spikes:
    """These are one run's spikes, by time and then by neuron."""

    steps: NDArray[np.int64]
    neurons: NDArray[np.int64]

    @classmethod
    def of(cls, steps: NDArray[np.integer], neurons: NDArray[np.integer]) -> "Spikes":
        order = np.lexsort((neurons, steps))
        return cls(np.asarray(steps, np.int64)[order], np.asarray(neurons, np.int64)[order])

    def only(self, kept: NDArray[np.bool_]) -> "Spikes":
        return Spikes(self.steps[kept], self.neurons[kept])

    def among(self, neurons: Collection[int]) -> "Spikes":
        return self.only(np.isin(self.neurons, list(neurons)))

    def sent(self, silenced: Collection[int], design: Conditions) -> "Spikes":
        """Leave out the spikes of cells while they are silenced, as those reach nothing."""
        since = self.steps / STEPS_PER_MILLISECOND - design.silence_onset_ms
        during = (since >= 0) & (since < (design.silence_duration_ms or np.inf))
        return self.only(~(during & np.isin(self.neurons, list(silenced))))

    def times(self, neurons: Collection[int], since_ms: float = 0) -> NDArray[np.float64]:
        times = self.among(neurons).steps / STEPS_PER_MILLISECOND
        return times[times >= since_ms]

    @property
    def sha256(self) -> str:
        pairs = np.stack([self.steps, self.neurons], axis=1)
        return hashlib.sha256(pairs.astype("<i8").tobytes()).hexdigest()


@dataclass(frozen=True)
class Response:
    """This is what some cells did between the input's onset and the end of a run."""

    spikes: Spikes
    neurons: Sequence[int]
    sides: str
    start_ms: int
    end_ms: int

    def times(self) -> NDArray[np.float64]:
        return self.spikes.times(self.neurons, self.start_ms)

    def rate(self) -> float:
        return 1000 * len(self.times()) / (len(self.neurons) * (self.end_ms - self.start_ms))

    def responded(self) -> int:
        return int(len(self.times()) > 0)

    def latency(self) -> float | None:
        return float(self.times()[0]) - self.start_ms if self.responded() else None

    def recruited(self) -> float:
        late = self.spikes.steps >= self.start_ms * STEPS_PER_MILLISECOND
        return float(np.isin(self.neurons, self.spikes.neurons[late]).mean())

    def on(self, side: str) -> "Response":
        neurons = [neuron for neuron, letter in zip(self.neurons, self.sides, strict=True) if letter == side]
        return Response(self.spikes, neurons, side * len(neurons), self.start_ms, self.end_ms)

    def bias(self) -> float | None:
        return self.on("R").rate() - self.on("L").rate() if {*"LR"} <= {*self.sides} else None


class Metric(View):
    id: str
    title: str
    unit: str
    formula: str


Measure = Callable[[Response], float | None]
MetricId = Literal["readout_rate", "response_probability", "latency", "recruitment", "left_right_bias"]
_METRICS: list[tuple[MetricId, str, str, str, Measure]] = [
    ("readout_rate", "Rate", "Hz", "the readout's spikes / (cells x time)", Response.rate),
    ("response_probability", "Response probability", SHARE, "1 if it spikes, else 0", Response.responded),
    ("latency", "Latency", "ms", "its first spike - onset; null with none", Response.latency),
    ("recruitment", "Recruitment", SHARE, "its cells that spike / all its cells", Response.recruited),
    ("left_right_bias", "Left-right bias", "Hz", "its right cells' rate - its left cells'", Response.bias),
]
METRICS = {id: Metric(id=id, title=title, unit=unit, formula=how) for id, title, unit, how, _ in _METRICS}
MEASURES: dict[str, Measure] = {id: measure for id, *_, measure in _METRICS}
MEASURES["spikes"] = lambda response: len(response.times())
