import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from flyorch.journal.log import LogReader
from flyorch.server.desk_journal import DESK_LOG
from tests.server.stage import environment
from tests.support.running import is_running, wait_until

FIRST, SECOND, THIRD = (f"send-number-{number}" for number in (1, 2, 3))


@pytest.fixture
def desk(serve, tmp_path):
    (tmp_path / "shop").mkdir()

    def start(*more, **variables):
        agent = ["--opencode", "--workspace", "shop", "--model", "puppet/show", "--no-sandbox"]
        return serve(*agent, *more, puppet=True, LC_PUPPET_LOG=tmp_path / "received", **variables)

    return start


@pytest.fixture
def received(tmp_path):
    """What the agent itself says it was sent."""
    log = tmp_path / "received"
    return lambda: [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def send(server, send_id, prompt="Hello"):
    return server.change("/api/desk/sends", id=send_id, prompt=prompt)


def ended(server):
    def last():
        sent = server.get("/api/desk").json()["last_send"]
        return sent["state"] != "running" and sent

    return wait_until(last)


def test_one_id_is_sent_once_however_often_it_arrives_and_the_cap_outlives_the_server(
    desk, received, tmp_path
):
    server = desk("--max-calls", 2, "--max-tokens", 1000)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: send(server, FIRST, "-é 🪰\n'x'").status_code, range(8))) == {202}
    assert ended(server)["state"] == "completed"
    server.process.terminate()
    assert server.process.wait() == 128 + signal.SIGTERM

    server = desk()
    assert send(server, FIRST).status_code == 202
    assert server.get(f"/api/desk/sends/{FIRST}/lines").json()["lines"][-1]["text"] == "Finished."
    send(server, SECOND, "Again")
    ended(server)
    assert server.get("/api/desk").json()["spent"] == "tokens 30; cost unknown; cap 1,000 tokens in all"
    assert "--max-calls" in send(server, THIRD).json()["error"]
    assert [sent["prompt"] for sent in received()] == ["-é 🪰\n'x'", "Again"]

    (journal,) = (tmp_path / "state").rglob("calls.jsonl")
    types = [record.type for record in LogReader(journal, DESK_LOG).read()]
    assert types == ["run_resumed", "reserved", "answered"] * 2
    assert b"Again" not in journal.read_bytes()


def test_cancel_kills_the_agent_lists_what_it_changed_and_leaves_its_prompt_behind(desk, received, tmp_path):
    cue = tmp_path / "cue"
    cue.touch()
    server = desk(LC_PUPPET_CUE=cue, LC_PUPPET_MAKES="note.txt")
    for send_id in ("earlier-send", FIRST):
        send(server, send_id, "🇵🇹" * 2000)
        assert ended(server)["state"] == "completed"
    cue.unlink()
    send(server, SECOND)
    address = f"/api/desk/sends/{SECOND}/lines"
    page = wait_until(lambda: (page := server.get(address).json())["lines"] and page)
    assert page == {"lines": [{"kind": "message", "text": "Working on it."}], "complete": False}
    assert "still working" in send(server, THIRD).json()["error"]
    server.change(f"/api/desk/sends/{SECOND}/cancel")
    assert ended(server)["state"] == "cancelled"
    assert not is_running(received()[-1]["pid"])
    *_, cancelled, changed = (line["text"] for line in server.get(address).json()["lines"])
    assert "new conversation" in cancelled and changed == "It changed 1 file: note.txt."

    cue.touch()
    send(server, THIRD)
    ended(server)
    assert [sent["resumes"] for sent in received()] == [False, True, True, False]
    assert server.get("/api/desk").json()["spent"].startswith("tokens unknown (at least 45)")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_send_that_the_server_did_not_outlive_counts_and_is_not_repeated(desk, received, tmp_path, stop):
    server = desk(LC_PUPPET_CUE=tmp_path / "never")
    send(server, FIRST)
    (sent,) = wait_until(received)
    server.process.send_signal(stop)
    server.process.wait()
    wait_until(lambda: not is_running(sent["pid"]))

    server = desk()
    assert send(server, FIRST).status_code == 202
    assert "not sent again" in ended(server)["message"]
    assert server.get("/api/desk").json()["calls_used"] == len(received()) == 1


def test_a_crash_keeps_what_the_agent_had_reported_and_no_start_renews_the_default_cap(desk):
    server = desk(FLYORCH_FAULT="journal.answered.before")
    send(server, FIRST)
    assert server.process.wait() == -signal.SIGKILL
    spent = desk().get("/api/desk").json()["spent"]
    assert spent.startswith("tokens 15;") and spent.endswith("cap 10,000,000 tokens in all")


def test_a_reservation_torn_by_a_full_disk_spends_nothing_and_blocks_nothing(desk, received):
    server = desk(FLYORCH_FAULT="journal.reserved.torn:1:full")
    assert "No space left" in send(server, FIRST).json()["error"]
    assert server.get("/api/desk").json()["calls_used"] == 0
    assert send(server, FIRST).status_code == 202
    assert ended(server)["state"] == "completed"
    assert server.get("/api/desk").json()["calls_used"] == len(received()) == 1


def test_an_end_torn_by_a_full_disk_is_written_before_the_next_send(desk, received):
    server = desk(FLYORCH_FAULT="journal.answered.torn:1:full")
    send(server, FIRST)
    assert "could not be written" in ended(server)["message"]
    assert send(server, SECOND).status_code == 202
    assert ended(server)["state"] == "completed"
    assert server.get(f"/api/desk/sends/{FIRST}/lines").json()["lines"][-1]["text"] == "Finished."
    assert server.get("/api/desk").json()["calls_used"] == len(received()) == 2


def test_the_real_codex_answers_and_remembers_the_conversation(serve, model, tmp_path):
    (tmp_path / "shop").mkdir()
    model.always("Noted.")
    server = serve("--codex", "--workspace", "shop", *model.flags("codex")[2:])
    for send_id in (FIRST, SECOND):
        send(server, send_id, f"This is {send_id}")
        assert ended(server)["state"] == "completed"
    assert server.get(f"/api/desk/sends/{SECOND}/lines").json()["lines"][-1]["text"] == "Noted."
    assert model.prompts == [f"This is {FIRST}", f"This is {SECOND}"]
    assert FIRST in str(model.requests[-1])


def test_bad_sends_and_a_second_server_are_refused_and_spend_nothing(desk, flyorch, tmp_path):
    server = desk()
    for send_id, prompt in [(FIRST, " \n"), (FIRST, "x" * 2001), (FIRST, 7), ("../x", "Hello")]:
        assert send(server, send_id, prompt).status_code == 400
    assert server.change(f"/api/desk/sends/{FIRST}/cancel").status_code == 404
    assert server.get("/api/desk").json()["calls_used"] == 0

    agent = ["--opencode", "--workspace", tmp_path / "shop", "--model", "puppet/show"]
    second = flyorch("serve", "--port", 0, *agent, **environment(True, XDG_STATE_HOME=tmp_path / "state"))
    assert "Another flyorch" in second.error
