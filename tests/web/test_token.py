"""What a browser does with the token in the printed address."""

from playwright.sync_api import expect

from tests.web.conftest import NO_WEBGL
from tests.web.looking import button
from tests.web.theatre import WITH_PUPPET

STORED = """async () => {
  const answer = (asked) => new Promise((done) => { asked.onsuccess = () => done(asked.result) });
  const database = await answer(indexedDB.open("flyorch"));
  const key = await answer(database.transaction("keys").objectStore("keys").get("token"));
  return [key.extractable, JSON.stringify([localStorage, sessionStorage]) + document.cookie];
}"""


def sends(page, number):
    page.get_by_label("Prompt").fill("Go")
    button(page, "Play").click()
    expect(page.locator(".stage")).to_have_text(f"Done · {number} of 20 calls used")


def test_the_token_leaves_the_address_and_lasts_over_tabs_reloads_and_restarts(visit, theatre, tmp_path):
    (tmp_path / "shop").mkdir()
    theatre.put_on_path()
    server = theatre.serve(*WITH_PUPPET)
    page = visit(server, "/", token=False)
    notice = page.get_by_text("open the address with ?token= that flyorch printed")
    expect(notice).to_be_visible()
    expect(button(page, "Play")).to_be_disabled()

    other = page.context.new_page()
    other.add_init_script(NO_WEBGL)
    other.goto(server.printed("/recording?run=~bundled#at=3"))
    expect(notice).to_have_count(0)
    assert "token" not in other.url and other.url.endswith("bundled#at=3")
    other.goto(f"{server.address}/?token=wrong")
    expect(button(other, "Play")).to_be_enabled()
    other.close()
    page.reload()
    sends(page, 1)
    is_readable, elsewhere = page.evaluate(STORED)
    assert not is_readable and server.token not in elsewhere

    server = theatre.serve_again(server, *WITH_PUPPET)
    sends(page, 2)
    (tmp_path / "state/flyorch/access/key").unlink()
    theatre.serve_again(server, *WITH_PUPPET)
    expect(notice).to_be_visible()
