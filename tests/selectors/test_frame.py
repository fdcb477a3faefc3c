import io

import numpy as np
import pytest
from PIL import Image

from flyneural import Simulation
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.selectors.seeing import frame as drawing
from flyorch.selectors.seeing.frame import decode_png, draw_frame, encode_png, read_image


def area(frame, colour):
    return int((frame == colour).all(axis=2).sum())


def test_every_state_has_its_own_frame():
    states = [(p, 5, last, left, 5) for p in range(6) for last in (None, *Instruction) for left in range(6)]
    frames = [draw_frame(*state) for state in states]
    assert {(frame.shape, frame.dtype) for frame in frames} == {((180, 320, 3), np.dtype(np.uint8))}
    assert len({frame.tobytes() for frame in frames}) == len(states)


@pytest.mark.parametrize("total", [2, 20, 21, 5000, 10**9])
def test_one_test_shows_at_any_total(total):
    frames = [draw_frame(passed, total, None, total, total) for passed in sorted({0, 1, total - 1, total})]
    passing = [area(frame, drawing.PASSING) for frame in frames]
    assert passing[0] == 0 and passing == sorted(set(passing))
    assert [area(frame, drawing.FAILING_MARK) > 0 for frame in frames] == [True] * (len(frames) - 1) + [False]


def test_no_tests_and_no_calls_are_drawn_and_nonsense_is_not():
    assert draw_frame(0, 0, None, 0, 0).max() < 20
    with pytest.raises(ValueError, match="6 of 5"):
        draw_frame(6, 5, None, 5, 5)


@pytest.mark.parametrize("colour", [drawing.BACKGROUND, drawing.UNLIT, drawing.FAILING])
def test_dark_colours_make_no_receptor_spike(small_brain, colour):
    window = Simulation(small_brain).run(500, np.full((180, 320, 3), colour, np.uint8))
    assert not window.counts[small_brain.cells.roles["eye"]].any()


def test_png_keeps_every_pixel_and_damage_is_named():
    frame = draw_frame(3, 7, Instruction.FIX, 2, 5)
    assert np.array_equal(decode_png(encode_png(frame)), frame)
    for data, cause in (
        (encode_png(frame)[:200], "intact"),
        (b"", "intact"),
        (encode_png(frame[:9]), "320x180"),
    ):
        with pytest.raises(FlyorchError, match=cause):
            decode_png(data)


def test_the_same_picture_in_other_forms_is_the_same_frame(tmp_path):
    frame = np.zeros((180, 320, 3), np.uint8)
    frame[:90, :80] = 128
    image, turned = Image.fromarray(frame), Image.Exif()
    turned[0x0112] = 3
    clear = np.dstack([np.full_like(frame, 128), (frame[..., 0] > 0) * np.uint8(255)])
    for picture, options in (
        (image.convert("L"), {}),
        (image.resize((640, 360), Image.Resampling.NEAREST), {}),
        (Image.fromarray(frame[..., 0] * np.uint16(257)), {}),
        (Image.fromarray(clear), {}),
        (image.rotate(180), {"exif": turned}),
    ):
        output = io.BytesIO()
        picture.save(output, "PNG", **options)
        (tmp_path / "picture").write_bytes(output.getvalue())
        assert np.array_equal(read_image(tmp_path / "picture"), frame)
