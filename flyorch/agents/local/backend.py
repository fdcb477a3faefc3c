"""Starts the local agent as a subprocess, like any other."""

import json
import sys
from collections.abc import Iterator

from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.events import Event, Finished, SessionNamed, Stepped, Used, entry, field, text_field
from flyorch.agents.home import private_environment
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command

AGENT_VERSION = "1"
LABEL = "local program repair (not a language model)"


class Local(Backend):
    def check(self) -> BackendInfo:
        return BackendInfo(
            name="local",
            label=LABEL,
            model=None,
            cli_version=AGENT_VERSION,
            permissions={
                Instruction.INVESTIGATE: "runs the tests",
                Instruction.FIX: "runs the tests, edits the editable files",
                Instruction.TEST: "runs the tests",
            },
        )

    def command(self, request: Request) -> Command:
        env = private_environment(request.home, {})
        order = {
            "instruction": request.instruction.value,
            "home": str(request.home),
            "seconds": request.seconds,
            "test_command": request.test_command,
            "test_seconds": request.test_seconds,
            "editable": list(request.editable),
            "environment": dict(request.environment),
        }
        # -P, so that no module in the workspace can stand in for one of the agent's.
        argv = [sys.executable, "-P", "-m", "flyorch.agents.local.agent"]
        return Command(argv, request.workspace, env, request.seconds, json.dumps(order).encode())

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        match field(line, "type"):
            case "tool":
                yield Stepped()
                failed = field(line, "failed") is True
                yield entry("tool", text_field(line, "text"), text_field(line, "output"), failed)
            case "answer":
                yield SessionNamed("local")
                yield entry("message", text_field(line, "text"))
                yield Used(Usage(cost=0, complete=True))
                yield Finished()


KIND = BackendKind(
    LABEL,
    lambda provider: Local(),
    model="none",
    reports_cost="always",
    paid=False,
    stands_in_as="the local agent, a program-repair search",
)
