import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab.clients import HOLDABLE
from tests.server.stage import PATIENCE, Served, recorded, serve, served, serving
from tests.web.chromium import find_chromium
from tests.web.theatre import Theatre, reflex_run, reflex_show

__all__ = ["recorded", "reflex_run", "reflex_show", "serve", "served"]

UNWANTED_FEATURES = [
    # A new window would render its own address bar in another process, which costs as much as our page.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI"),
    "SpareRendererForSitePerProcess",
    # Playwright turns these off too, but our flag takes the place of its own.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "LensOverlay"),
    *("HttpsUpgrades", "MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying", "Translate"),
]
FLAGS = ["--enable-unsafe-swiftshader", "--disable-quic", f"--disable-features={','.join(UNWANTED_FEATURES)}"]
# What a browser without WebGL does. Drawing in software is slow, so only tests about the 3D views have it.
NO_WEBGL = """{
  const original = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return kind.startsWith("webgl") ? null : original.call(this, kind, options);
  };
}"""
expect.set_options(timeout=PATIENCE * 1000)


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def launch():
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        assert path, "No Chromium was found. Run scripts/check-web."
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        yield lambda *flags: playwright.chromium.launch(
            executable_path=path, args=[*FLAGS, *flags], env=environment
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch("--enable-features=WebMCP")


@contextmanager
def visiting(browser):
    """Opens a page. The test fails if it throws, breaks the content policy, or asks another host."""
    contexts, complaints = [], []

    def open_page(
        server, path, webgl=False, before=lambda page: None, size=(1000, 640), token=True, **options
    ):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda note: "Content Security" in note.text and complaints.append(note.text))
        page.on(
            "request",
            lambda asked: asked.url.startswith((server.address, "blob:")) or complaints.append(asked.url),
        )
        if not webgl:
            page.add_init_script(NO_WEBGL)
        before(page)
        has_token = token and path != "/overlay" and isinstance(server, Served)
        page.goto(server.printed(path) if has_token else server.address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture(scope="session")
def holdable_lab(tmp_path_factory, small_brain_dir):
    """One lab for all the tests of its page."""
    folder = tmp_path_factory.mktemp("lab")
    with serving(folder, "--lab", "--data-dir", small_brain_dir, **HOLDABLE) as server:
        yield server


@pytest.fixture
def visit(browser):
    with visiting(browser) as open_page:
        yield open_page


@pytest.fixture(scope="module")
def visit_for_module(browser):
    with visiting(browser) as open_page:
        yield open_page


@pytest.fixture
def theatre(tmp_path):
    with Theatre(tmp_path) as program:
        yield program
