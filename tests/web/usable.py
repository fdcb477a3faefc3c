"""One check for every page: it fits each width from 320 px up, and works by keyboard."""

from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".js").read_text().removesuffix(";\n")
# The narrowest phone, and both sides of each width at which a layout changes.
WIDTHS = (320, 720, 721, 930, 1101, 1440)
HEIGHT = 700
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
SPARE_TABS = 20  # a browser also stops at boxes that scroll


def keyboard_faults(page):
    """A trap shows as the controls after it, which are never reached."""
    for _ in range(page.evaluate("(usable.focus = usable.watchFocus()).look()") + SPARE_TABS):
        page.keyboard.press("Tab")
        if not page.evaluate("usable.focus.look()"):
            break
    return page.evaluate("usable.focus.faults()")


def faults_of(page, widths=WIDTHS):
    """List what is cut off, covered or too small at each width, and what Tab misses at the first."""
    size, faults = page.viewport_size, []
    page.evaluate(f"void (window.usable = {SCRIPT})")
    for width in widths:
        page.set_viewport_size({"width": width, "height": HEIGHT})
        found = page.evaluate(f"{SETTLED}.then(usable.layout)")
        found += keyboard_faults(page) if width == widths[0] else []
        faults += [f"At {width} px, {fault}" for fault in found]
    page.set_viewport_size(size)
    return faults
