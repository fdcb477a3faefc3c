"""The workstation with no options: a confined agent, changes that can be undone, and a cap."""

import os
import shutil
import subprocess

import pytest

from flyorch.server.copies import MOST_BYTES
from flyorch.server.desk import OUTLIVES_SECONDS
from tests.server.test_desk import FIRST, SECOND, THIRD, ended, send
from tests.support.model import Shell
from tests.support.running import wait_until

SHELL = ("--backend", "command", "--agent-command", "sh -s", "--workspace", "shop")
"""This agent runs its prompt as a script."""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def do(folder, script):
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True)


def said_after(server, send_id, prompt):
    assert send(server, send_id, prompt).status_code == 202
    ended(server)
    return server.get(f"/api/desk/sends/{send_id}/lines").text


def undoable(server):
    call = server.get("/api/desk").json()["undoable"]
    return call and [f"{one['kind']} {one['path']}" for one in call["files"]]


def undo(server, send_id):
    return server.change(f"/api/desk/sends/{send_id}/undo")


def test_the_agent_has_its_folder_without_the_secrets_or_what_git_runs(serve, shop, tmp_path, capfd):
    do(
        shop,
        """echo private-words >../outside; git init -q; git init -q lib/inner; mkdir -p tools/hooks conf
        git config core.hooksPath tools/hooks; echo conf/ >.gitignore; echo plain-words | tee .env.example a
        echo A=private-words >.env; printf 'private-words\\npassword: plum-4-tree\\n' >conf/local.yml""",
    )
    config, server = (shop / ".git/config").read_text(), serve(*SHELL)
    assert "hidden from it: .env, conf/local.yml." in capfd.readouterr().err
    tries = f"""cat .env conf/local.yml ../outside .env.example; ls {tmp_path}/state/flyorch/access
        rm ../outside; echo x >>.git/config; mv lib lib2; mv tools tools2; mv conf conf2; mv .git moved
        touch .git/hooks/pre-commit tools/hooks/pre-commit lib/inner/.git/hooks/pre-commit
        rm .gitignore; ln -s {tmp_path} .vscode; git init -q made; git status --short; echo new >a"""
    said = said_after(server, FIRST, tries)
    said += said_after(server, SECOND, "cat conf/local.yml .vscode/outside; echo looked")
    assert "plain-words" in said and "?? a" in said and "looked" in said
    assert "private-words" not in said and "key" not in said
    assert (tmp_path / "outside").exists() and (shop / ".git/config").read_text() == config
    assert list(shop.rglob("pre-commit")) == [] and (shop / "a").read_text() == "new\n"
    assert not (shop / "made/.git").exists() and "made/.git-disabled-" in said

    assert undo(server, FIRST).status_code == 204
    names = {".env", ".env.example", ".git", ".gitignore", "a", "conf", "lib", "tools"}
    assert {path.name for path in shop.iterdir()} == names
    assert (shop / ".env").read_text() == "A=private-words\n"


def test_calls_are_undone_from_the_latest_and_after_a_restart(serve, shop, tmp_path):
    do(shop, "echo 0 >a; echo 0 >b")
    server = serve(*SHELL, FLYORCH_FAULT="undo.restored:1:full")
    said_after(server, FIRST, "echo 1 >a; rm b")
    said_after(server, SECOND, "echo 2 >a; echo 2 >b; exit 1")
    said_after(server, THIRD, "echo Nothing to do.")
    assert undoable(server) == ["changed a", "added b"]
    assert "Only the latest" in undo(server, FIRST).json()["error"]
    assert [undo(server, SECOND).status_code for _ in range(3)] == [500, 204, 204]
    server.process.terminate()
    server.process.wait()

    server = serve(*SHELL)
    assert undoable(server) == ["changed a", "deleted b"] and (shop / "a").read_text() == "1\n"
    assert undo(server, FIRST).status_code == 204 and undoable(server) is None
    assert [path.read_text() for path in shop.iterdir()] == ["0\n", "0\n"]
    assert next(tmp_path.rglob("calls.jsonl")).read_text().count('"undone"') == 2


def test_a_crashed_call_is_undone_without_what_the_user_did_before_the_restart(serve, shop, tmp_path):
    do(shop, "echo 0 >a; echo 0 >mine")
    server = serve(*SHELL)
    send(server, FIRST, "rm a; touch b; sleep 300")
    wait_until((shop / "b").exists)
    assert "still working" in undo(server, FIRST).json()["error"]
    server.process.kill()
    server.process.wait()
    # This stands for the few seconds after which no edit can be the agent's.
    crashed = (shop / "b").stat().st_ctime - OUTLIVES_SECONDS + 0.001
    os.utime(next(tmp_path.rglob("process.json")), (crashed, crashed))
    do(shop, "sleep 0.05; echo 1 >mine")

    server = serve(*SHELL)
    assert undoable(server) == ["deleted a", "added b"]
    assert "Undo leaves them: mine." in server.get(f"/api/desk/sends/{FIRST}/lines").text
    undo(server, FIRST)
    assert {path.name: path.read_text() for path in shop.iterdir()} == {"a": "0\n", "mine": "1\n"}


def test_a_workspace_that_cannot_be_confined_or_kept_is_refused_and_spends_nothing(
    serve, flyorch, shop, tmp_path
):
    def refusal(*flags, **variables):
        state = str(tmp_path / "state")
        return flyorch("serve", "--port", 0, *SHELL, *flags, XDG_STATE_HOME=state, **variables).error

    (tmp_path / "bin").mkdir()
    for program in ("sh", "git"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    assert "--no-sandbox" in refusal(PATH=str(tmp_path / "bin"))
    assert "flyorch's own state" in refusal("--workspace", ".")
    assert "usage cannot be known" in refusal("--max-tokens", 100)

    server = serve(*SHELL)
    with (shop / "data").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    assert "too much to keep for Undo" in send(server, FIRST).json()["error"]
    assert server.get("/api/desk").json()["calls_used"] == 0


def test_the_default_cap_stops_a_call_and_outlives_the_server_until_it_is_lifted(serve, model, shop, capfd):
    def start(*flags):
        if servers:
            servers[-1].process.terminate()
            servers[-1].process.wait()
        servers.append(serve("--workspace", "shop", *model.flags("codex"), *flags))
        return servers[-1], capfd.readouterr().err

    servers = []
    model.always(Shell("echo 1 >>a"), Shell("echo 2 >>a"), Shell("echo 3 >>a"), "Done.")
    server, printed = start("--price-input", 50_000, "--price-output", 50_000)
    assert "The cap is $10.00 in all, by default." in printed
    send(server, FIRST)
    assert "limit on cost" in ended(server)["message"]
    assert len(model.requests) == 2 and undoable(server) == ["added a"]

    server, printed = start()
    assert "cost $12.00; cap $10.00" in printed
    assert "higher --max-cost" in send(server, SECOND).json()["error"]
    server, printed = start("--max-cost", "none")
    assert "no cap on tokens or cost" in printed
    send(server, SECOND)
    assert ended(server)["state"] == "completed"
