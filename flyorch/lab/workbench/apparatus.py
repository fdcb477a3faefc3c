"""What an experiment is made of: sliders, measurements, and a function that runs the engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from flyorch.lab.views import View

if TYPE_CHECKING:
    from flyneural import Simulation

ExperimentName = Literal["membrane", "firing_rate", "brightness", "escape", "looming"]
Settings = Mapping[str, float]
Readings = dict[str, float | None]


class Quantity(View):
    name: str
    label: str
    unit: str

    @property
    def axis(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


class Parameter(Quantity):
    low: float
    high: float
    step: float
    default: float

    def snap(self, value: float) -> float:
        """Return the nearest place on the slider."""
        return round(self.low + round((value - self.low) / self.step) * self.step, 6) + 0.0

    @property
    def allowed(self) -> str:
        return f"{self.low:g} to {self.high:g} {self.unit}, in steps of {self.step:g}"


class Measurement(Quantity):
    meaning: str
    is_count: bool = False  # a count takes no measurement error


class SpikeRow(View):
    name: str
    times: list[float]


class Trace(View):
    """This is what one trial looked like: evenly spaced voltages, and named rows of spike times."""

    milliseconds: float
    millivolts: Sequence[float] = ()  # above rest
    spikes: Sequence[SpikeRow] = ()


@dataclass(frozen=True)
class Observed:
    readings: Readings
    trace: Trace
    outcome: str | None = None


ERROR = Parameter(
    name="error_pct", label="Synthetic measurement error", unit="%", low=0, high=20, step=0.5, default=0
)


@dataclass(frozen=True)
class Experiment:
    """The first parameter and the first measurement are the ones that the question is about."""

    name: ExperimentName
    title: str
    question: str
    method: str
    sliders: tuple[Parameter, ...]
    measurements: tuple[Measurement, ...]
    run: "Callable[[Simulation, Settings, int], Observed]"
    closed_form: Callable[[Settings], Readings] = field(default=lambda settings: {})
    is_random: bool = False
    needs: tuple[str, ...] = ()  # cell types

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in (*self.sliders, ERROR)}

    @property
    def measured(self) -> dict[str, Measurement]:
        return {measurement.name: measurement for measurement in self.measurements}

    @property
    def defaults(self) -> dict[str, float]:
        return {name: parameter.default for name, parameter in self.parameters.items()}

    def varies(self, settings: Settings) -> bool:
        """Whether two trials with these settings can differ."""
        return self.is_random or settings[ERROR.name] > 0


def figure(value: float, digits: int = 5) -> float:
    """Round to significant digits, and never to -0."""
    return float(f"{value:.{digits}g}") + 0.0
