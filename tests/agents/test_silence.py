"""A call is stopped once nothing happens in it, and never while something does."""

import shlex
import sys
import time

import pytest

from flyorch.agents import progress
from flyorch.agents.backend import Request
from flyorch.agents.registry import create_backend
from flyorch.agents.send import Send
from flyorch.instructions import Instruction
from tests.support.agents import SHELL_AGENT
from tests.support.model import MODEL, Shell

BUSY = shlex.join([sys.executable, "-c", "import time\nend = time.time() + 3\nwhile time.time() < end: pass"])


@pytest.fixture
def send(tmp_path, monkeypatch, model):
    monkeypatch.setattr(progress, "SILENT_SECONDS", 1.5)
    monkeypatch.setattr(progress, "LOOKS", 3)

    def send(line):
        agent = create_backend("command", MODEL, model.url, agent_command=line)
        request = Request("Fix", Instruction.FIX, tmp_path, tmp_path / "home", 100)
        verdict = Send(agent, tmp_path / "output", {}).run(request).verdict
        return verdict.outcome, verdict.cause

    return send


@pytest.mark.parametrize("line", ["sleep 300", f"{SHELL_AGENT}; exec sleep 300"])
def test_an_agent_that_hangs_is_stopped(send, line):
    assert send(line) == ("stopped", "silence")


@pytest.mark.parametrize("line", ["for n in 1 2 3 4 5 6; do echo $n; sleep 0.5; done", BUSY])
def test_an_agent_that_prints_or_computes_goes_on(send, line):
    assert send(line) == ("completed", None)


def test_an_agent_that_waits_for_its_model_or_its_command_goes_on(send, model):
    model.script = lambda prompt: [Shell("sleep 3"), str(len(model.requests) > 1 and time.sleep(3))]
    assert send(SHELL_AGENT) == ("completed", None)
