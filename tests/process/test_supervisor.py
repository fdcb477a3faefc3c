import os
import signal
import subprocess
import sys

import pytest

from flyorch.process import supervisor
from flyorch.process.supervisor import Command, Identity, capture, end_tree, identify, is_alive, supervise
from tests.support import running
from tests.support.running import processes_inside, wait_until

DAEMON = f"{running.DAEMON}; touch ready"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    yield tmp_path / "work"
    assert not processes_inside(tmp_path)


@pytest.fixture(params=[True, False], ids=["subreaper", "as on macOS"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(supervisor, "USE_SUBREAPER", request.param)


def shell(line, folder, seconds=60, stdin=b""):
    return Command(["sh", "-c", line], folder, dict(os.environ), seconds, stdin)


def test_stdin_arrives_whole_and_closed_and_the_exit_code_comes_back(folder):
    ended, output = capture(shell("wc -c; echo oops >&2; exit 7", folder, stdin=b"-x\n" * 100_000))
    assert (ended.ending, ended.exit_code, output.split()) == ("exited", 7, ["300000", "oops"])


def test_a_broken_pipe_still_ends_a_writer(folder):
    assert capture(shell("yes | head -1", folder))[1] == "y\n"


def test_a_program_that_cannot_start_is_told_apart(folder):
    ended, _ = capture(Command(["no-such-program"], folder, dict(os.environ), 60))
    assert ended.ending == "not_started"
    assert "No such file" in ended.problem


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("ending", ["exited", "deadline", "stopped"])
def test_no_descendant_outlives_the_command(folder, ending):
    line = DAEMON if ending == "exited" else f"{DAEMON}; sleep 300"
    command = shell(line, folder, seconds=1.5 if ending == "deadline" else 60)
    ended, _ = capture(command, lambda: ending == "stopped" and (folder / "ready").exists())
    assert ended.ending == ending
    assert not processes_inside(folder.parent)


@pytest.mark.usefixtures("either_way")
def test_a_program_whose_environment_cannot_be_read_does_not_outlive_a_normal_exit(folder):
    """macOS hides the environment of its own programs, so they look as if they had none."""
    assert capture(shell("env -i sleep 6 &", folder))[0].succeeded
    wait_until(lambda: not processes_inside(folder.parent), seconds=3)


def test_processes_that_keep_forking_are_all_caught(folder):
    ended, _ = capture(shell("for i in $(seq 200); do (sleep 300 &); done", folder, seconds=0.1))
    assert ended.ending in ("deadline", "exited")
    assert not processes_inside(folder.parent)


if sys.platform == "linux":

    def test_a_daemon_that_wipes_its_environment_is_caught(folder):
        assert capture(shell("(env -i setsid sleep 300 &); sleep 0.2", folder))[0].succeeded
        assert not processes_inside(folder.parent)


def test_the_tree_dies_with_a_killed_parent(folder):
    parent = (
        "import os, sys, pathlib; from flyorch.process.supervisor import *; "
        "capture(Command(['sh', '-c', sys.argv[1]], pathlib.Path(sys.argv[2]), dict(os.environ), 300))"
    )
    with subprocess.Popen([sys.executable, "-c", parent, f"{DAEMON}; sleep 300", folder]) as process:
        wait_until((folder / "ready").exists)
        process.kill()
    assert wait_until(lambda: not processes_inside(folder.parent), seconds=20)


def test_the_tree_dies_with_a_killed_guardian(folder):
    guardians = []

    def kill_guardian():
        if (folder / "ready").exists() and guardians:
            os.kill(guardians.pop().pid, signal.SIGKILL)
        return False

    with (folder / "output").open("wb") as output:
        ended = supervise(
            shell(f"{DAEMON}; sleep 300", folder), output, output, kill_guardian, guardians.append
        )
    assert ended.ending == "guardian_died"


def test_the_command_does_not_start_if_its_record_cannot_be_written(folder):
    def refuse(identity):
        raise OSError("full")

    with (folder / "output").open("wb") as output, pytest.raises(OSError, match="full"):
        supervise(shell("touch started", folder), output, output, before_start=refuse)
    assert not (folder / "started").exists()


def test_a_pid_alone_is_no_identity():
    me = identify(os.getpid(), "token")
    earlier_holder = Identity(me.pid, me.started - 0.5, "token")
    assert is_alive(me)
    assert not is_alive(earlier_holder)
    assert end_tree(earlier_holder) == 0
