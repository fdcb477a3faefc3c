"""The constants of the neuron model. Voltages are millivolts above rest, times are steps of 0.1 ms."""

from typing import Literal

# A change that moves any spike needs a new version.
ENGINE_VERSION = 1
MUSHROOM_ENGINE_VERSION = 2  # the same neurons, with the memory rule of `mushroom.py` as well
TRIAL_VERSION = 1  # of the trials that `stimulate` and `screen` run, with their random input

STEPS_PER_MILLISECOND = 10
STEPS_PER_SECOND = 1000 * STEPS_PER_MILLISECOND
BIN_MILLISECONDS = 10
BIN_STEPS = BIN_MILLISECONDS * STEPS_PER_MILLISECOND
DELAY_STEPS = 18
RECOVERY_STEPS = 22  # from a spike to the first step that the neuron integrates again

MEMBRANE_STEPS = 200
SYNAPSE_STEPS = 50
ADAPTATION_STEPS = 2000

THRESHOLD_VOLTAGE = -45.0
THRESHOLD = 7.0
KENYON_THRESHOLD = 15.0
KENYON_ADAPTATION = 8.0
SYNAPSE_WEIGHT = 0.275
KICK = 250 * SYNAPSE_WEIGHT  # what one event adds to the voltage of a driven cell

# The transmitters whose neurons inhibit, and those whose neurons deliver nothing. All others excite.
INHIBITORY = ("gaba", "glutamate", "histamine")
MODULATORY = ("dopamine", "octopamine", "serotonin")
SHIU_EXCITATORY = ("histamine", *MODULATORY)  # these too excite in Shiu et al.'s model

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
