"""Archives on the recording page, and the exported site on a plain file host."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from flyorch.evidence.archive import pack
from tests.server.stage import SECRET, turns_of
from tests.support.running import wait_until
from tests.web.looking import panel

DROP = """([bytes, name]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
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


def test_the_exported_site_plays_from_a_sub_path(flyorch, visit, file_host, recorded, tmp_path):
    flyorch("report", "--run-dir", recorded, "--output-dir", tmp_path / "some/where").expect(0)
    assert list(tmp_path.rglob("app.js")) and not list(tmp_path.rglob("lab.*"))
    page = visit(file_host, "")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.get_by_role("link", name="Watch the recording").click()
    expect(panel(page, "Choice")).to_be_visible()
    shows_the_brains_fix(page, recorded)
    assert SECRET not in page.content()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("heading", name="Methods")).to_be_visible()


def test_an_archive_is_taken_by_drag_and_drop_and_a_bad_one_is_said(visit, served, recorded, tmp_path):
    pack(recorded, tmp_path / "mine.flyrec", False)
    page = visit(served, "/recording?run=~bundled")
    expect(page.get_by_role("button", name="Open .flyrec")).to_be_visible()
    wait_until(
        lambda: page.evaluate(DROP, [[1, 2, 3], "<b>bad.flyrec"]) or page.locator(".notice.bad").count()
    )
    expect(page.locator(".notice.bad")).to_contain_text("<b>bad.flyrec is not a .flyrec archive")
    page.evaluate(DROP, [list((tmp_path / "mine.flyrec").read_bytes()), "mine.flyrec"])
    expect(page.locator("select[aria-label=Recording] option:checked")).to_have_text("mine.flyrec")
    shows_the_brains_fix(page, recorded)


def test_an_archive_is_played_when_it_is_named_or_lies_under_runs(visit, serve, recorded, tmp_path):
    (tmp_path / "runs").mkdir(exist_ok=True)
    pack(recorded, tmp_path / "runs/kept.flyrec", False)
    server = serve("--run-dir", shutil.copy(tmp_path / "runs/kept.flyrec", tmp_path / "named.flyrec"))
    for query in ("", "?run=kept.flyrec"):
        page = visit(server, f"/recording{query}")
        expect(page.locator("select[aria-label=Recording] option:checked")).to_contain_text(".flyrec")
        shows_the_brains_fix(page, recorded)
