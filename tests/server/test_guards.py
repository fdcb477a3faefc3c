import gzip
import http.client
import re
import shutil

import pytest

from flyorch.process.access import keep_tools_credential, read_tools_credential
from flyorch.server.app import PAGES
from flyorch.server.guards import MAX_BODY_BYTES
from tests.server.stage import turns_of

MUTATIONS = ["/api/lab/decide", "/api/lab/cancel", "/api/desk/sends", "/api/desk/sends/some-send/undo"]


@pytest.mark.parametrize(
    "path", ["/", "/static/app.js", "/api/launch", "/api/runs/~attached/moments", "/nowhere"]
)
@pytest.mark.parametrize("host", ["other.test", "127.0.0.1.other.test", "localhost:80@other.test", ""])
def test_another_host_name_is_refused(served, path, host):
    assert served.get(path, headers={"host": host}).status_code == 403


def test_localhost_through_a_tunnel_is_served(served):
    assert served.get("/", headers={"host": "localhost:9000"}).status_code == 200


@pytest.mark.parametrize("path", MUTATIONS)
@pytest.mark.parametrize(
    "spoiled",
    [
        {"origin": None},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"x-flyorch-token": None},
        {"x-flyorch-token": "guess"},
    ],
)
def test_a_mutation_needs_our_origin_and_the_token(served, path, spoiled):
    headers = {name: value for name, value in (served.credentials | spoiled).items() if value}
    assert served.post(path, json={"input": "dark"}, headers=headers).status_code == 403


def test_a_token_lasts_for_its_port_and_a_credential_for_one_launch(serve, tmp_path):
    def stopped(server):
        server.process.terminate()
        server.process.wait()
        return *lab, "--port", server.base_url.port

    lab, folder = ("--lab", "--data-dir", "none"), tmp_path / "state/flyorch/access"
    first = serve(*lab)
    stale = first.credentials
    assert serve().token != first.token
    modes = {path.name: path.stat().st_mode & 0o777 for path in [folder, *folder.iterdir()]}
    assert modes == {"access": 0o700, "key": 0o600, f"tools-{first.base_url.port}": 0o600}

    second = serve(*stopped(first))
    assert second.token == first.token
    assert second.post("/api/lab/cancel", headers=stale).status_code == 403
    assert second.change("/api/lab/cancel").status_code == 202
    (folder / "key").chmod(0o644)
    assert serve(*stopped(second)).token != first.token


def test_nothing_that_can_be_read_without_the_token_opens_anything(served):
    paths = ["/", "/api/server", "/api/launch", "/api/lab/access", "/api/token", "/api/lab/credential"]
    answers = [served.get(path) for path in paths]
    words = re.findall(r"[\w-]{12,}", " ".join(f"{answer.headers} {answer.text}" for answer in answers))
    assert served.token not in words and len(words) > 5
    for word in set(words):
        headers = {"origin": served.address, "x-flyorch-token": word}
        assert "`?token=`" in served.post("/api/lab/tools/inspect_lab_state", headers=headers).json()["error"]


def test_the_tools_credential_is_read_only_from_its_own_private_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    path = keep_tools_credential(8001, "a" * 64)
    assert read_tools_credential(path.parent, 8001) == "a" * 64
    (tmp_path / "tools-8002").symlink_to(path)
    assert read_tools_credential(tmp_path, 8002) is None
    path.chmod(0o640)
    assert read_tools_credential(path.parent, 8001) is None


def test_bodies_are_capped(served):
    def post(content):
        return served.post("/api/lab/decide", content=content, headers=served.credentials).status_code

    assert post(b" " * (MAX_BODY_BYTES + 1)) == 413
    assert post(iter([b"{}"])) == 411
    assert post(b" " * MAX_BODY_BYTES) == 400


@pytest.mark.parametrize("path", [*PAGES, "/api/server", "/nowhere"])
def test_every_response_has_a_strict_content_policy(served, path):
    headers = served.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_without_an_agent_there_is_no_way_to_send(served):
    assert served.change("/api/desk/sends", id="a" * 8, prompt="hello").status_code == 404


@pytest.mark.parametrize(
    "path",
    [
        "/static/../app.py",
        "/static/..%2Fapp.py",
        "/api/runs/../moments",
        "/api/runs/..%2Fpilot/moments",
        "/api/runs/~attached/texts/..%2Fjournal.jsonl",
        "/api/runs/~attached/../journal.jsonl",
        "/api/runs/~attached/journal.jsonl",
        "/api/runs/~attached/turns/../1/agent",
    ],
)
def test_a_client_cannot_name_a_path(served, path):
    connection = http.client.HTTPConnection(served.base_url.host, served.base_url.port)  # it keeps the dots
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


def test_files_that_no_page_shows_are_not_served(served, recorded):
    name = turns_of(recorded)[0].answered.output
    assert served.get(f"/api/runs/~attached/{name}").status_code == 404
    assert served.get(f"/api/runs/~attached/texts/{name[8:72]}").status_code == 404


def test_links_out_of_the_run_are_not_followed(serve, recorded, tmp_path):
    run_dir = shutil.copytree(recorded, tmp_path / "copy")
    prompt = turns_of(recorded)[0].reserved.prompt
    (run_dir / prompt).unlink()
    (run_dir / prompt).symlink_to(recorded / prompt)
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "linked").symlink_to(recorded)

    server = serve("--run-dir", run_dir)
    turn = next(moment["turn"] for moment in server.backlog()[0] if moment["phase"] == "send")
    assert turn["send"]["sentence"].lower() == turn["decision"]["instruction"]
    assert (
        "link out of the run" in server.get(f"/api/runs/~attached/{turn['send']['prompt']}").json()["error"]
    )
    assert server.get("/api/runs/linked/moments").status_code == 404


def test_static_files_are_compressed_and_revalidated(served):
    plain = served.get("/static/app.js", headers={"accept-encoding": "identity"})
    with served.stream("GET", "/static/app.js") as packed:
        assert gzip.decompress(b"".join(packed.iter_raw())) == plain.content
    assert served.get("/static/app.js", headers={"if-none-match": plain.headers["etag"]}).status_code == 304
