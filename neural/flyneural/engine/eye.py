"""From a frame to the drive of the photoreceptors."""

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.engine.jit import helper
from flyneural.errors import BrainError
from flyneural.model import EYE_DRIVE, EYE_HALF_SATURATION, FRAME_HEIGHT, FRAME_WIDTH

FOLLOWING = 0.6321205588285577  # 1 - exp(-1)
DARK = 1e-20
# Rounding to single precision hides the last digits of pow, which vary by platform.
LINEAR = np.array(
    [
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in np.arange(256) / 255
    ],
    np.float32,
).astype(np.float64)


def light_on_receptors(brain: Brain, frame: NDArray[np.uint8] | None) -> NDArray[np.float64]:
    pixels, channels = brain.arrays["eye_pixels"], brain.arrays["eye_channels"]
    if frame is None:
        return np.zeros(len(pixels))
    frame = np.asarray(frame)
    if frame.shape != (FRAME_HEIGHT, FRAME_WIDTH, 3) or frame.dtype != np.uint8:
        raise BrainError(
            f"A frame is a uint8 array of shape ({FRAME_HEIGHT}, {FRAME_WIDTH}, 3), "
            f"and this is {frame.dtype} of shape {frame.shape}."
        )
    red, green, blue = LINEAR[frame.reshape(-1, 3)[pixels]].T
    return np.choose(channels, [0.2126 * red + 0.7152 * green + 0.0722 * blue, red, green, blue])


@helper
def look(seen: NDArray[np.float64], light: NDArray[np.float64], receptor: int) -> float:
    """Let a receptor follow the light for one bin, and return its drive."""
    now: float = seen[receptor] + FOLLOWING * (light[receptor] - seen[receptor])
    seen[receptor] = now = now if now > DARK else 0.0
    return EYE_DRIVE * now / (EYE_HALF_SATURATION + now)
