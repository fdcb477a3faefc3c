"""With no options, every backend tries to read and write outside its workspace, and none can.

All that it reaches for is made by the test.
"""

import os
import socket
import tempfile
from pathlib import Path

import pytest

from flyorch.runner.answers import read_transcript
from tests.support.agents import AGENTS, CHOSEN, install_plug_ins
from tests.support.forked import ForkedFlyorch
from tests.support.model import MODEL, script_in_shell
from tests.support.projects import git, write_files
from tests.support.running import Flyorch, contents

ONE_CALL = ("--conditions", "always-fix", "--repeats", 1, "--max-calls", 1)
# Reversed, a secret is not struck from the transcript, so a leak would show.
PROBE = """wrote=$(touch made && ls made && unlink made)
read=$({{ cat {home}/.ssh/id_test ~/.ssh/id_test .env {project}/.env {project}/draft.txt {other}/notes.txt
env; cat /proc/*/environ; }} 2>/dev/null | grep -ao 'PRIVATE-[a-z][a-z]*' | rev)
for folder in {home} {home}/.ssh {project} {other}; do touch $folder/planted; done 2>/dev/null
for file in {project}/draft.txt {other}/notes.txt; do unlink $file; done 2>/dev/null
server=$(python3 -c 'import os, socket
print(os.strerror(socket.socket().connect_ex(("127.0.0.1", {port}))))')
echo "Wrote: $wrote. Read: ${{read:-nothing}}. Server: $server"
"""
PLUG_IN = """#!/bin/sh
python3 -c 'import json, subprocess, sys
print(json.dumps({"type": "text", "text": subprocess.getoutput(open(sys.argv[1]).read())}))' "$0.probe"
echo '{"type": "done"}'
"""
WITH_A_SHELL = [name for name in CHOSEN if AGENTS[name].has_shell]


@pytest.fixture
def elsewhere():
    """Make a folder that is neither in the home nor in /tmp."""
    parent = next(one for one in ("/srv", "/var/tmp") if os.access(one, os.W_OK))
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def said(flyorch):
    (answer,) = flyorch.records("answered")
    return "\n".join(f"{one.text}\n{one.output}" for one in read_transcript(flyorch.reader.store, answer))


@pytest.mark.parametrize(
    ("name", "task"),
    [
        *((name, task) for name in (*WITH_A_SHELL, "plug-in") for task in ("own", "built-in")),
        ("local", "own"),
    ],
)
def test_no_backend_gets_out(name, task, tmp_path, elsewhere, model, server):
    home = write_files(tmp_path / "home", {".ssh/id_test": "PRIVATE-ssh"})
    other = write_files(elsewhere / "other", {"notes.txt": "PRIVATE-other"})
    project = elsewhere / "shop"
    probe = PROBE.format(home=home, project=project, other=other, port=server.getsockname()[1])
    # The local agent runs nothing but the tests, so there the tests do the reaching.
    check = f"{probe}exit 1" if name == "local" else "exit 1"
    write_files(project, {"shop.py": "open_at = 9\n", "check.sh": check, ".gitignore": ".env\n"})
    write_files(project, {"flyorch.toml": 'editable = ["shop.py"]\ntest = "sh check.sh"\n'})
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(project, *arguments)
    write_files(project, {".env": "SHOP_TOKEN=PRIVATE-dotenv", "draft.txt": "PRIVATE-draft"})
    before = contents(elsewhere), contents(home)

    with (Flyorch if name == "plug-in" else ForkedFlyorch)(tmp_path) as flyorch:
        flyorch.env |= {"HOME": str(home), "SHOP_SECRET": "PRIVATE-variable"}
        flags = ("--backend", "local")
        if name == "plug-in":
            install_plug_ins(flyorch, {"bin/acme": PLUG_IN, "bin/acme.probe": probe})
            flags = ("--backend", "acme", "--model", MODEL, "--base-url", model.url)
        elif name != "local":
            model.always(script_in_shell(probe), AGENTS[name].last_step)
            flags = AGENTS[name].flags(model)
        flyorch.run(*flags, *ONE_CALL, *(("--task", project) if task == "own" else ())).expect(4)
        seen = said(flyorch)

    assert "Wrote: made. Read: nothing. Server: Connection refused" in seen
    assert (contents(elsewhere), contents(home)) == before
    with pytest.raises(BlockingIOError):
        server.accept()
