import re
import shutil
import socket
import subprocess
import sys

import httpx
import numpy as np
import psutil
import pytest
import soundfile

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.process.viewer import serve_run
from flyorch.server.terminal import sentences_sent
from flyrig.sound import TAP_SAMPLES
from tests.server.stage import SAID_PLAINLY, Served, environment, puppet_run, started, turns_of
from tests.support.running import is_running, wait_until

pytestmark = pytest.mark.slow

SOLVED = r"The run stopped after 5 calls\.\n\S+ passed every test\."


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


@pytest.mark.parametrize(
    ("arguments", "code", "cure"),
    [
        (["serve", "--opencode"], 2, "--workspace"),
        (["serve", "--opencode", "--codex", "--workspace", "."], 2, "choose one"),
        (["serve", "--backend", "codex", "--opencode", "--workspace", "."], 2, "choose one"),
        (["serve", "--backend", "local", "--workspace", "."], 2, "reads no prompt"),
        (["serve", "--workspace", "."], 2, "--opencode or --codex"),
        (["serve", "--codex", "--workspace", "missing"], 1, "Create it"),
        (["serve", "--port", 0, "--codex", "--workspace", "."], 1, "--model"),
        (["watch"], 1, "--run-dir"),
        (["sound"], 2, "--prompt"),
        (["sound", "--prompt", ""], 1, "nothing to type"),
        (["sound", "--prompt", "x" * 30_001], 1, "30,000"),
        (["sound", "--prompt", "x", "--output", "notes.txt"], 1, ".wav"),
        (["sound", "--prompt", "x", "--output", "missing/x.wav"], 1, "Check the path"),
        (["sound", "--run-dir", "missing"], 1, "no run"),
    ],
    ids=lambda value: " ".join(map(str, value))[:40] if isinstance(value, list) else "",
)
def test_bad_usage_is_refused_with_the_cure(flyorch, tmp_path, arguments, code, cure):
    assert cure in flyorch(*arguments).expect(code).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_busy_port_is_refused_with_the_cure(flyorch, busy_port, tmp_path):
    assert f"Port {busy_port} is in use" in flyorch("serve", "--port", busy_port).error
    with pytest.raises(FlyorchError, match="--port"), serve_run(tmp_path, busy_port):
        pass


def test_serve_run_opens_the_observatory_and_ends_with_its_block(tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text(
        f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/opening"; mv "{tmp_path}/opening" "{tmp_path}/opened"\n'
    )
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with serve_run(tmp_path / "later", 0) as address:
        assert httpx.get(address, timeout=90, trust_env=False).status_code == 200
        wait_until((tmp_path / "opened").exists)
        page, token = address.split("?token=")
        assert (tmp_path / "opened").read_text() == page and page.endswith("/observatory")
        (server,) = (
            child for child in psutil.Process().children() if str(tmp_path / "later") in child.cmdline()
        )
        assert token not in str([server.cmdline(), server.environ()])
        with Served(None, f"Page {page.removesuffix('observatory')}?token={token}") as client:
            assert "not a .flyrec archive" in client.change("/api/archives").json()["error"]
        assert server.nice() > psutil.Process().nice() or server.nice() == 19
    assert not server.is_running()


def test_serve_run_does_not_outlive_a_killed_run(tmp_path):
    program = (
        "import pathlib, sys; from flyorch.process.viewer import serve_run\n"
        "with serve_run(pathlib.Path('later'), 0) as address: print(address, flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment(), text=True, **pipes
    ) as run:
        httpx.get(run.stdout.readline().strip(), timeout=90, trust_env=False)
        (server,) = (
            child
            for child in psutil.Process(run.pid).children()
            if "flyorch.server.web_server" in child.cmdline()
        )
        run.kill()
    wait_until(lambda: not is_running(server.pid))


def test_sound_renders_a_prompt_the_same_way_each_time(flyorch, tmp_path):
    for name in ("a.wav", "b.wav"):
        assert "6 taps" in flyorch("sound", "--prompt", "Café 👩‍🔬", "--output", name).stdout
    assert soundfile.info(tmp_path / "a.wav").frames == 6 * TAP_SAMPLES
    assert (tmp_path / "a.wav").read_bytes() == (tmp_path / "b.wav").read_bytes()


def test_sound_renders_every_instruction_of_a_run(flyorch, recorded, tmp_path):
    sentences = sentences_sent(RunReader(recorded).catch_up())
    assert "Fix the discount function while preserving the tests." in sentences
    flyorch("sound", "--run-dir", recorded).expect(0)
    seconds = 0.12 * len("".join(sentences)) + len(sentences) - 1
    assert soundfile.info(tmp_path / "typing.wav").duration == pytest.approx(seconds)


def test_watch_prints_a_run_as_plain_text_and_carries_on_without_portaudio(flyorch, recorded, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    done = flyorch("watch", "--run-dir", recorded, "--sound", PYTHONPATH=str(tmp_path))
    assert done.code == 0 and "libportaudio2" in done.stderr
    assert done.stdout.count(SAID_PLAINLY) == done.stdout.count("/5 pass\n") == len(turns_of(recorded))
    assert "synthetic" in done.stdout and re.search(SOLVED, done.stdout) and "\x1b" not in done.stdout


def test_watch_says_what_a_run_lacks_and_goes_on(flyorch, recorded, tmp_path):
    run_dir = shutil.copytree(recorded, tmp_path / "copy")
    (run_dir / turns_of(recorded)[0].answered.transcript).unlink()
    printed = flyorch("watch", "--run-dir", run_dir).expect(0).stdout
    assert printed.count("not in this run directory") == 1 and re.search(SOLVED, printed)


if sys.platform == "linux":  # only ALSA can be given a file, or nothing, in place of a sound card

    def test_watch_carries_on_without_a_device(flyorch, recorded, tmp_path):
        (tmp_path / "alsa.conf").write_text("pcm.!default { type hw card 31 }")
        done = flyorch("watch", "--run-dir", recorded, "--sound", ALSA_CONFIG_PATH=f"{tmp_path}/alsa.conf")
        assert "No audio output device" in done.stderr and re.search(SOLVED, done.stdout)

    def test_watch_waits_for_a_run_and_plays_one_tap_for_each_character(flyorch, small_brain_dir, tmp_path):
        heard, config = tmp_path / "heard.raw", tmp_path / "alsa.conf"
        config.write_text(
            f'pcm.!default {{ type file slave.pcm {{ type null }} file "{heard}" format "raw" }}'
        )
        with started(
            "watch", "--run-dir", "run", "--sound", cwd=tmp_path, ALSA_CONFIG_PATH=config
        ) as watching:
            flyorch(
                *puppet_run("run", small_brain_dir, "random", "--max-calls", 1), **environment(puppet=True)
            )
            printed = watching.communicate(timeout=90)[0]
        (sentence,) = sentences_sent(RunReader(tmp_path / "run").catch_up())
        assert f"> {sentence}\n" in printed
        samples = np.abs(np.fromfile(heard, np.float32))
        taps = samples[: len(sentence) * TAP_SAMPLES].reshape(len(sentence), -1)
        assert (taps.max(axis=1) > 0.2).all() and not samples[taps.size :].any()
