"""Drives the system's own Firefox through WebDriver BiDi, as Playwright drives only a build of its own."""

import base64
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

from tests.server.stage import PATIENCE
from tests.support.running import wait_until

NAMES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
# Under remote control, Firefox also turns off its updates, its telemetry and its safe browsing.
PREFERENCES = {
    # With no proxy and no names to look up, it can reach only an address that a test gives it.
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.push.connection.enabled": False,
    "ui.prefersReducedMotion": 0,  # with no desktop to ask, it would take that to be wanted
    # Each process takes long to start, and a test needs only one.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}
# With the first, Firefox ends rather than connect to another machine. The second lets it take our settings.
VARIABLES = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "ArrowRight": "\ue014", "Space": " "}
FIND = """[...document.querySelectorAll("a, button, input, select, textarea, summary")].find(
  (one) => one.checkVisibility() && !one.disabled &&
    [one.ariaLabel, one.innerText, one.labels?.[0]?.firstChild.textContent]
      .some((text) => text?.trim() === %s))"""


class Tab:
    """Its names are those of Playwright's page where it does the same, so that `usable.py` takes either."""

    def __init__(self, socket):
        self._socket, self._numbers, self.errors, self.keyboard = socket, count(), [], self
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._here = {"context": self._ask("browsingContext.create", type="tab")["context"]}
        self.set_viewport_size({"width": 1000, "height": 640})

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if answer["params"]["type"] == "javascript":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def _run(self, expression):
        done = self._ask("script.evaluate", expression=expression, target=self._here, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]

    def _act(self, kind, *actions):
        self._ask(
            "input.performActions", **self._here, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def _wait_for(self, expression):
        give_up = time.monotonic() + PATIENCE
        while (found := self._run(f"({expression}) || null"))["type"] == "null":
            assert time.monotonic() < give_up, (
                expression,
                self.evaluate("document.body.innerText"),
                self.errors,
            )
            time.sleep(0.05)
        return found

    def goto(self, address):
        self._ask("browsingContext.navigate", **self._here, url=address, wait="complete")

    def set_viewport_size(self, size):
        self.viewport_size = size
        self._ask("browsingContext.setViewport", **self._here, viewport=size)

    def evaluate(self, expression):
        return json.loads(
            self._run(f"(async () => JSON.stringify((await ({expression})) ?? null))()")["value"]
        )

    def screenshot(self, path, full_page=False):
        taken = self._ask(
            "browsingContext.captureScreenshot", **self._here, origin="document" if full_page else "viewport"
        )
        Path(path).write_bytes(base64.b64decode(taken["data"]))

    def press(self, *keys):
        values = [KEYS.get(key, key) for key in keys]
        self._act(
            "key", *({"type": kind, "value": value} for value in values for kind in ("keyDown", "keyUp"))
        )

    def click(self, name):
        """Wait for the control that has this label or text, and click it with the mouse."""
        control = self._wait_for(FIND % json.dumps(name))
        self._run(f"{FIND % json.dumps(name)}.scrollIntoView({{ block: 'center' }})")
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": control}}
        self._act("pointer", move, *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")))

    def type(self, name, text):
        """Type over what a field holds, or choose from a list by its first letters."""
        self._wait_for(FIND % json.dumps(name))
        self._run(f"[{FIND % json.dumps(name)}].forEach((one) => {{ one.focus(); one.select?.(); }})")
        self.press(*text)

    def shows(self, text, selector="body"):
        """Wait until one of the selector's elements has the text."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self._wait_for(f"{found}.some((one) => one.textContent.includes({json.dumps(text)}))")


@contextmanager
def firefox_in(folder):
    """Yield a tab. The test fails if a page throws, or breaks the content policy."""
    program = next(filter(None, map(shutil.which, (os.environ.get("FIREFOX", ""), *NAMES))), None)
    assert program, "No Firefox was found. Run scripts/check-web."
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    environment, log = {"PATH": os.environ["PATH"], "HOME": str(folder), **VARIABLES}, folder / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        try:
            wait_until(lambda: re.search(r"ws://\S+\n", log.read_text()) or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            address = re.search(r"ws://\S+", log.read_text())[0]
            with connect(f"{address}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                yield (tab := Tab(socket))
        finally:
            process.kill()
    assert tab.errors == []
