"""Ways to find things on the pages, and to see what they draw."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from flyneural import decode_bins

# What a browser with a graphics card does, as far as the page can tell.
NAMELESS_RENDERER = """{
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
  };
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def tab_to(page, control):
    """Moves on by keyboard alone until the control has the focus."""
    expect(control).to_be_enabled()
    wanted = control.element_handle()
    for _ in range(120):
        if wanted.evaluate("control => control === document.activeElement"):
            return page.keyboard
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard never reached {control}.")


def panel(page, title):
    return page.get_by_role("region", name=title, exact=True)


def status(page):
    return page.get_by_role("status", name="Status")


def go_to(page, record, milliseconds=0):
    page.evaluate("hash => { location.hash = hash }", f"at={record.seq}+{milliseconds}")


def into_window(page, turn, milliseconds):
    """Go this far into a turn, not counting the time that its first line is given to be read."""
    go_to(page, turn.observed)
    expect(page.locator(".turn")).to_have_text(f"{turn.observed.attempt} · turn {turn.number}")
    go_to(page, turn.observed, 60 * len(page.locator(".situation strong").inner_text()) + milliseconds)


def stat(scope, name):
    return scope.locator(f".stats div:has(dt:text-is('{name}')) dd")


def pixels(canvas, mode="RGB"):
    encoded = canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert(mode)).astype(int)


def drawn(page, scene):
    return page.locator(f".scene-{scene} > canvas[data-frames]")


def lit_pixels(page):
    """Somas are blue, and those that fired are orange."""
    image = pixels(drawn(page, "cloud"))
    return int((image[..., 0] > image[..., 2] + 40).sum())


def choice_bins(run_dir, turn):
    return decode_bins((run_dir / turn.decided.window.spikes).read_bytes())
