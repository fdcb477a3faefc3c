"""The backends of the two agents that are no language model. Each is a subprocess, like any other."""

import json
import random
import sys
from collections.abc import Iterator

from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.events import Event, Finished, SessionNamed, Stepped, Used, entry, field, text_field
from flyorch.agents.home import private_environment
from flyorch.agents.temperaments import DEFAULT, temperament_named
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import usual_variables

LOCAL_VERSION = "1"
LOCAL_LABEL = "local program repair (not a language model)"
SIMULATED_VERSION = "1"
WRITE_AND_PRINT = '{ [ -z "$1" ] || cat >"$1"; } && printf "%s\\n" "$2"'


class Local(Backend):
    def check(self) -> BackendInfo:
        return BackendInfo(
            name="local",
            label=LOCAL_LABEL,
            model=None,
            cli_version=LOCAL_VERSION,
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


LOCAL_KIND = BackendKind(
    LOCAL_LABEL,
    lambda provider: Local(),
    model="none",
    reports_cost="always",
    paid=False,
    stands_in_as="the local agent, a program-repair search",
)


class Simulated(Local):
    """A seeded draw decides what each Fix does, and a shell makes that edit."""

    def __init__(self, temperament: str) -> None:
        self._name, self._temperament = temperament, temperament_named(temperament)

    def check(self) -> BackendInfo:
        return BackendInfo(
            name="simulated",
            label=f"synthetic agent with the temperament {self._name} (not a language model)",
            model=self._name,
            cli_version=SIMULATED_VERSION,
            permissions={
                Instruction.INVESTIGATE: "changes nothing",
                Instruction.FIX: "edits the editable file",
                Instruction.TEST: "changes nothing",
            },
        )

    def command(self, request: Request) -> Command:
        if request.instruction is not Instruction.FIX:
            return _command(request, f"{request.instruction.label} changes only the chances of a later Fix.")
        if (hints := request.hints) is None:
            raise FlyorchError("The synthetic agent works only on exam tasks. Choose another --backend.")
        mends, breaks = self._temperament.chances_of_fix(hints.situation)
        # By the Fix and not by the turn, so that the selectors of a study have the same luck.
        roll = 100 * random.Random(f"{hints.seed} {hints.fixes}").random()
        odds = f"This Fix had a {mends}% chance of working"
        if roll < mends and (edit := hints.edit(True)):
            return _command(request, f"{odds}, and mended every bug.", edit)
        if roll >= 100 - breaks and (edit := hints.edit(False)):
            return _command(request, f"{odds}, and put in another bug.", edit)
        return _command(request, f"{odds}, and changed nothing.")


def _command(request: Request, answer: str, edit: tuple[str, str] = ("", "")) -> Command:
    path, content = edit
    events = [{"type": "tool", "text": f"edit {path}"}] if path else []
    events.append({"type": "answer", "text": f"Synthetic agent: {answer}"})
    argv = ["sh", "-c", WRITE_AND_PRINT, "sh", path, "\n".join(map(json.dumps, events))]
    return Command(argv, request.workspace, usual_variables(), request.seconds, content.encode())


SIMULATED_KIND = BackendKind(
    "synthetic agent (a seeded model, not a language model)",
    lambda provider: Simulated(provider.model or DEFAULT),
    model="optional",
    reports_cost="always",
    paid=False,
    stands_in_as="the synthetic agent, which was made to reward some instructions",
    best_policy=lambda model: temperament_named(model or DEFAULT).best_move,
)
