"""The picture of the task that the brain sees: filled areas, and no text.

Photoreceptors saturate early, so whatever matters is bright against near-black. The tests fill the top
third, where most real receptors look, and nothing is at the bottom left, where none do. Below the tests
the last instruction is lit, and below that the calls left. Runs are replayed by this drawing, so no pixel
of it may change.
"""

import io
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from flyneural.model import FRAME_HEIGHT, FRAME_WIDTH
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.selectors.selector import Observation

Frame = NDArray[np.uint8]
Colour = tuple[int, int, int]

# The dark colours are too dim to make a receptor spike.
BACKGROUND, UNLIT, UNLIT_SYMBOL = (3, 4, 7), (13, 15, 17), (0, 0, 0)
PASSING, FAILING, FAILING_MARK = (92, 240, 160), (40, 5, 10), (255, 72, 88)
CALL = (226, 232, 244)
LIT = {
    Instruction.INVESTIGATE: (255, 200, 80),
    Instruction.FIX: (80, 216, 255),
    Instruction.TEST: (196, 156, 255),
}
MARGIN, GAP = 8, 4
MOST_TILES = 20  # beyond this a row is one bar
MOST_PIXELS = 40_000_000
# Each turn needs a frame twice, and a study meets the same few hundred all the time.
MOST_KEPT, MOST_KEPT_FILES = 64, 2048


@dataclass(frozen=True)
class Sight(Observation):
    """This is the task's state together with a picture, which is usually of that state."""

    frame: Frame = field(kw_only=True, compare=False)


def sight_of(seen: Observation) -> Sight:
    if isinstance(seen, Sight):
        return seen
    frame = draw_frame(seen.passed, seen.total, seen.last_instruction, seen.calls_left, seen.calls_allowed)
    return Sight(**vars(seen), frame=frame)


def draw_frame(
    passed: int, total: int, last: Instruction | None, calls_left: int, calls_allowed: int
) -> Frame:
    return _drawing(passed, total, last, calls_left, calls_allowed).copy()


def plain_sight(grey: int) -> Sight:
    return Sight(0, 0, frame=np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), grey, np.uint8))


@lru_cache(maxsize=MOST_KEPT)
def _drawing(
    passed: int, total: int, last_instruction: Instruction | None, calls_left: int, calls_allowed: int
) -> Frame:
    if not (0 <= passed <= total and 0 <= calls_left <= calls_allowed):
        raise ValueError(f"cannot draw {passed} of {total} tests with {calls_left} of {calls_allowed} calls")
    frame = np.tile(np.array(BACKGROUND, np.uint8), (FRAME_HEIGHT, FRAME_WIDTH, 1))
    inner = frame[:, MARGIN:-MARGIN]

    tests = inner[8:68]
    draw_gauge(tests, passed, total, PASSING, FAILING)
    strip = tests[-3:]
    strip[(strip == FAILING).all(axis=2)] = FAILING_MARK

    for tile, instruction in zip(tiles(inner[78:134], len(Instruction)), Instruction, strict=True):
        lit = instruction == last_instruction
        fill(tile, LIT[instruction] if lit else UNLIT)
        tile[symbol(instruction, *tile.shape[:2])] = BACKGROUND if lit else UNLIT_SYMBOL

    calls = inner[144:172, inner.shape[1] // 3 + 1 :]
    draw_gauge(calls[:, ::-1], calls_left, calls_allowed, CALL, UNLIT)
    return frame


def tiles(area: Frame, count: int) -> list[Frame]:
    edges = [(area.shape[1] + GAP) * number // count for number in range(count + 1)]
    return [area[:, edges[number] : edges[number + 1] - GAP] for number in range(count)]


def fill(tile: Frame, colour: Colour) -> None:
    """Fill all but the corners, so that the tile looks rounded."""
    row = np.full((tile.shape[1], 3), colour, np.uint8)  # whole rows are copied much faster than pixels
    tile[2:-2], tile[1:-1, 1:-1], tile[:, 2:-2] = row, row[1:-1], row[2:-2]


def draw_gauge(area: Frame, count: int, total: int, on: Colour, off: Colour) -> None:
    if total == 0:
        fill(area, UNLIT)
    elif total <= MOST_TILES:
        for number, tile in enumerate(tiles(area, total)):
            fill(tile, on if number < count else off)
    else:
        # Pixel by pixel, so that one test in thousands still shows; only all is full, only none is empty.
        height, width = area.shape[:2]
        pixels = max(count * height * width // total, min(count, 1))
        columns, rest = divmod(pixels, height)
        area[:] = off
        area[:, :columns] = area[:rest, columns : columns + 1] = on


@cache
def symbol(instruction: Instruction, height: int, width: int) -> NDArray[np.bool_]:
    """Return the mask of a magnifier, a plus or a tick in the middle of a tile."""
    y, x = np.mgrid[-(height // 2) : height - height // 2, -(width // 2) : width - width // 2]
    if instruction == Instruction.INVESTIGATE:
        distance = (x + 3) ** 2 + (y + 3) ** 2
        shape = (distance > 42) & (distance <= 110) | (abs(x - y) <= 2) & (x + y >= 6) & (x + y <= 24)
    elif instruction == Instruction.FIX:
        shape = (abs(x) <= 2) & (abs(y) <= 12) | (abs(y) <= 2) & (abs(x) <= 12)
    else:
        short = (abs(y - x - 11) <= 3) & (x + y >= -11) & (x + y <= 7)
        shape = short | (abs(x + y - 4) <= 3) & (y - x >= -22) & (y - x <= 14)
    return np.asarray(shape)


def encode_png(frame: Frame) -> bytes:
    output = io.BytesIO()
    Image.fromarray(frame).save(output, "PNG")
    return output.getvalue()


@lru_cache(maxsize=MOST_KEPT_FILES)
def frame_png(seen: Observation) -> bytes:
    return encode_png(sight_of(seen).frame)


def decode_png(data: bytes) -> Frame:
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if image.size != (FRAME_WIDTH, FRAME_HEIGHT):
                raise FlyorchError(f"A frame is {FRAME_WIDTH}x{FRAME_HEIGHT} pixels, and this one is not.")
            return np.array(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise FlyorchError("The frame is not an intact PNG file. Use an intact copy.") from error


def read_image(path: Path) -> Frame:
    """Read any picture as a frame: upright, on black where it is transparent, and stretched to size."""
    too_large = FlyorchError(f"{path} has over 40 megapixels, which is the limit. Scale it down.")
    with path.open("rb") as file:
        try:
            with Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM"]) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise too_large
                upright = ImageOps.exif_transpose(image)
        except Image.DecompressionBombError as error:
            raise too_large from error
        except (OSError, SyntaxError, ValueError) as error:
            raise FlyorchError(f"{path} is not an intact picture. Give a PNG or JPEG file.") from error
    if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "black"), upright.convert("RGBA"))
    return np.array(flat.convert("RGB").resize((FRAME_WIDTH, FRAME_HEIGHT), Image.Resampling.BOX))
