"""The release's flags, and the JSON keys of the commands that the other tests here do not run."""

import re

import pytest

from tests.released.files import FLAGS, answer, unpack
from tests.support.fake import CODEX
from tests.support.projects import python_project

# Where the help lists a flag, and not where another flag's text mentions it.
LISTED = re.compile(r"^  (?:-\w, )?(--[\w-]+)(?: / (--[\w-]+))?", re.MULTILINE)


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(flyorch, command):
    text = flyorch(*command.split()[1:], "--help").expect(0).stdout
    listed = {flag for pair in LISTED.findall(text) for flag in pair}
    assert set(FLAGS[command].split()) <= listed


def test_init_keeps_its_keys(flyorch, tmp_path):
    python_project(tmp_path / "dates").unlink()
    answer(flyorch("init", "dates", "--json"), "init")
    assert (tmp_path / "dates/flyorch.toml").is_file()


def test_doctor_keeps_its_keys(flyorch, fake, brain, tmp_path):
    task = unpack("project", tmp_path / "project") / "flyorch.toml"
    assert answer(flyorch("doctor", "--task", task, *CODEX, *brain, "--json"), "doctor")["checks"]


def test_exam_keeps_its_keys(flyorch):
    done = flyorch("exam", "--seed", "development", "--selector", "always-fix", "--tasks", 1, "--json")
    assert answer(done, "exam")["selector"] == "always-fix"


def test_demo_keeps_its_keys(flyorch, brain):
    unpack("demo-run", flyorch.run_dir)  # it has ended, which saves playing six attempts
    assert answer(flyorch.on_run("demo", *brain, "--no-serve"), "demo")["status"] == "completed"
