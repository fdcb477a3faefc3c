"""Archives on the recording page, and the exported site on a plain file host."""

import base64
import functools
import re
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from flyorch.evidence.archive import pack
from tests.server.stage import turns_of
from tests.web.looking import go_to, panel, status

DROP = """([encoded, name]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (one) => one.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def file_host(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=tmp_path)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield SimpleNamespace(address=f"http://127.0.0.1:{host.server_port}/some/where/")
        host.shutdown()


def shows_the_brains_fix(page, recorded):
    turn = turns_of(recorded)[1]
    page.evaluate(f"location.hash = 'at={turn.fed_back.seq}+220'")
    expect(panel(page, "Choice")).to_contain_text(turn.decided.seal[:12])
    expect(panel(page, "Diff")).to_contain_text("return subtotal_cents - discount_percent")
    expect(panel(page, "Tests")).to_contain_text("test_rounds_down")
    expect(page.locator(".activity")).to_contain_text("ms into the feedback window")
    expect(page.get_by_text("Brain: synthetic")).to_be_visible()


def drop(page, content, name):
    expect(page.get_by_role("button", name="Open .flyrec")).to_be_visible()
    page.evaluate(
        "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
    )  # its listener is on
    page.evaluate(DROP, [base64.b64encode(content).decode(), name])


def test_the_exported_site_plays_from_a_sub_path_with_its_circuit(
    theatre, visit, file_host, reflex_run, tmp_path
):
    theatre("report", "--run-dir", reflex_run, "--output-dir", tmp_path / "some/where").expect(0)
    assert list(tmp_path.rglob("app.js")) and not list(tmp_path.rglob("lab.*"))
    assert list(tmp_path.rglob("places.bin"))
    page = visit(file_host, "")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.get_by_role("link", name="Watch the recording").click()
    expect(status(page)).to_have_text("Completed: solvedreflex-1 passed every test.")
    turn = turns_of(reflex_run)[0]
    go_to(page, turn.evaluated)
    expect(panel(page, "Choice")).to_contain_text(turn.decided.seal[:12])
    expect(panel(page, "Circuit")).to_contain_text(re.compile("excites DNa02 L"))
    expect(panel(page, "Diff")).to_contain_text("return -1")
    expect(panel(page, "Tests")).to_contain_text("test_rounds_down")
    expect(page.locator(".activity")).to_contain_text("lit in this bin")
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("heading", name="Methods")).to_be_visible()


def test_archives_are_played_however_they_come_and_a_bad_one_is_said(theatre, visit, recorded, tmp_path):
    (tmp_path / "runs").mkdir()
    pack(recorded, tmp_path / "runs/kept.flyrec", False)
    content = (tmp_path / "runs/kept.flyrec").read_bytes()
    (tmp_path / "runs/cut.flyrec").write_bytes(content[:-500])
    server = theatre.serve()
    page = visit(server, "/overlay")
    expect(page.locator(".overlay")).to_contain_text("puppet/show")  # the newest one that plays
    page.goto(server.printed("/recording"))
    expect(status(page)).to_have_text(re.compile("^Cannot be readcut.flyrec .* is cut short. Ask for one"))
    drop(page, b"123", "<b>bad.flyrec")
    expect(page.locator(".notice.bad")).to_contain_text("<b>bad.flyrec is not a .flyrec archive")
    chosen = page.locator("select[aria-label=Recording] option:checked")
    drop(page, content, "mine.flyrec")
    expect(chosen).to_have_text("mine.flyrec")
    shows_the_brains_fix(page, recorded)

    # A link to it opens no other archive after a restart, and works again once it has been dropped again.
    server = theatre.serve_again(server, "--run-dir", shutil.copy(tmp_path / "runs/kept.flyrec", tmp_path))
    expect(status(page)).to_contain_text("Drop it on this page again")
    expect(page.locator(".turn")).to_have_text("No turn yet")
    drop(page, content, "renamed.flyrec")
    expect(chosen).to_have_text("renamed.flyrec")
    expect(page.locator(".activity")).to_contain_text("ms into the feedback window")
    assert server.backlog()[0] == server.backlog("kept.flyrec")[0]
