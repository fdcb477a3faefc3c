"""The neuron models with their constants and signs, and the constants of the eye and of a choice."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from flyneural.errors import BrainError, Limits

# A change that moves any spike needs a new version.
ENGINE_VERSION = 1
MUSHROOM_ENGINE_VERSION = 2  # the same neurons, with the memory rule of `mushroom.py` as well
TRIAL_VERSION = 2  # of the trials that `stimulate` and `screen` run, with their random input

STEPS_PER_MILLISECOND = 10
STEPS_PER_SECOND = 1000 * STEPS_PER_MILLISECOND
BIN_MILLISECONDS = 10
BIN_STEPS = BIN_MILLISECONDS * STEPS_PER_MILLISECOND

# The transmitters whose neurons inhibit, and those whose neurons deliver nothing, as a brain stores them.
INHIBITORY = ("gaba", "glutamate", "glycine", "histamine")
MODULATORY = ("dopamine", "octopamine", "serotonin", "tyramine")


def constant(default: float | None, low: float, high: float, step: float = 0) -> Any:
    return field(default=default, metadata={"limits": Limits(low, high, step)})


@dataclass(frozen=True)
class NeuronModel:
    """This is a leaky integrate-and-fire neuron, by default with the constants of Shiu et al. 2024.

    Their code differs in two rules: a driven cell is never refractory, and no profile gives signs.
    Set `driven_refractory` and `profile_signs` to 0 for those.
    """

    name: str = "shiu"
    rest_mv: float = constant(-52, -200, 200)
    threshold_mv: float = constant(-45, -200, 200)
    reset_mv: float = constant(-52, -200, 200)
    membrane_ms: float = constant(20, 0.1, 1000)  # the time constant of the voltage
    synapse_ms: float = constant(5, 0.1, 1000)  # and that of synaptic input
    refractory_ms: float = constant(2.2, 0, 100, 0.1)
    delay_ms: float = constant(1.8, 0.1, 100, 0.1)  # from a spike to its arrival
    synapse_mv: float = constant(0.275, 0.0001, 100)  # what one synapse adds to the synaptic input
    weight_scale: float | None = constant(None, 0.001, 100)  # on every synapse; None is the brain's
    input_mv: float = constant(68.75, -1000, 1000)  # what one Poisson event adds to the voltage
    kenyon_offset_mv: float = constant(0, 0, 100)  # how much lower a Kenyon cell rests and resets
    kenyon_adaptation_mv: float = constant(0, 0, 100)  # what a spike adds to a Kenyon cell's adaptation
    adaptation_ms: float = constant(200, 0.1, 10_000)  # the time constant of adaptation
    # A transmitter excites (1), inhibits (-1) or does nothing (0).
    acetylcholine_sign: int = constant(1, -1, 1, 1)
    gaba_sign: int = constant(-1, -1, 1, 1)
    glutamate_sign: int = constant(-1, -1, 1, 1)
    glycine_sign: int = constant(-1, -1, 1, 1)
    histamine_sign: int = constant(1, -1, 1, 1)
    dopamine_sign: int = constant(1, -1, 1, 1)
    octopamine_sign: int = constant(1, -1, 1, 1)
    serotonin_sign: int = constant(1, -1, 1, 1)
    tyramine_sign: int = constant(1, -1, 1, 1)
    profile_signs: int = constant(1, 0, 1, 1)  # whether a profile's signs come before the transmitters'
    silenced_spike: int = constant(1, 0, 1, 1)  # whether a silenced cell's unsent spikes count
    driven_refractory: int = constant(1, 0, 1, 1)  # whether a driven cell is, after a spike of its synapses

    def __post_init__(self) -> None:
        for name, limits in CONSTANTS.items():
            if getattr(self, name) is not None or name != "weight_scale":
                object.__setattr__(self, name, limits.checked(name, getattr(self, name)))
        if self.threshold_mv <= max(self.rest_mv, self.reset_mv):
            raise BrainError(
                f"`threshold_mv` ({self.threshold_mv:g}) must be above `rest_mv` ({self.rest_mv:g}) and "
                f"`reset_mv` ({self.reset_mv:g}), or every cell would spike by itself. Change them together."
            )

    def changed(self, values: Mapping[str, Any]) -> "NeuronModel":
        """Return this model with other values for some of its constants."""
        if unknown := [name for name in values if name not in CONSTANTS]:
            raise BrainError(f"The model has no constant {unknown[0]!r}. It has {', '.join(CONSTANTS)}.")
        return replace(self, **values)

    def sign_of(self, transmitter: str) -> int:
        return int(getattr(self, f"{transmitter}_sign", 1))


CONSTANTS: dict[str, Limits] = {one.name: one.metadata["limits"] for one in fields(NeuronModel)[1:]}
SHIU = NeuronModel()
FLYORCH = NeuronModel("flyorch", kenyon_offset_mv=8, kenyon_adaptation_mv=8, silenced_spike=0).changed(
    {f"{name}_sign": -(name in INHIBITORY) for name in INHIBITORY + MODULATORY}
)
MODELS = {"shiu": SHIU, "flyorch": FLYORCH}
# The changes to Shiu et al.'s model with which a stored trial of each version gives its spikes again.
TRIAL_CONSTANTS = {1: {"driven_refractory": 0, "profile_signs": 0, "weight_scale": 1}, TRIAL_VERSION: {}}


def model_named(name: str) -> NeuronModel:
    if name not in tuple(MODELS):
        raise BrainError(f"The neuron model is {' or '.join(MODELS)}, not {name!r}.")
    return MODELS[name]


def steps_in(milliseconds: float) -> int:
    return round(milliseconds * STEPS_PER_MILLISECOND)


Lesson = Literal["reward", "punishment"]
LESSONS: tuple[Lesson, ...] = ("reward", "punishment")

TONIC_DRIVE = 12.0
TEACHER_DRIVE = 20.0
EYE_DRIVE = 30.0
EYE_HALF_SATURATION = 0.02
FRAME_HEIGHT, FRAME_WIDTH = 180, 320
CHANNELS = ("luminance", "red", "green", "blue")

CHOICE_MILLISECONDS = 500
FEEDBACK_MILLISECONDS = 200
CHOICE_THRESHOLD_HZ = 2
