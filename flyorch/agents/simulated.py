"""A synthetic agent: a seeded draw decides what each Fix does, and a shell makes that edit."""

import json
import random

from flyorch.agents.backend import BackendKind, Request
from flyorch.agents.local.backend import Local
from flyorch.agents.temperaments import DEFAULT, temperament_named
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.process.variables import usual_variables

AGENT_VERSION = "1"
LABEL = "synthetic agent (a seeded model, not a language model)"
WRITE_AND_PRINT = '{ [ -z "$1" ] || cat >"$1"; } && printf "%s\\n" "$2"'


class Simulated(Local):
    def __init__(self, temperament: str) -> None:
        self._name, self._temperament = temperament, temperament_named(temperament)

    def check(self) -> BackendInfo:
        return BackendInfo(
            name="simulated",
            label=f"synthetic agent with the temperament {self._name} (not a language model)",
            model=self._name,
            cli_version=AGENT_VERSION,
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


KIND = BackendKind(
    LABEL,
    lambda provider: Simulated(provider.model or DEFAULT),
    model="optional",
    reports_cost="always",
    paid=False,
    stands_in_as="the synthetic agent, which was made to reward some instructions",
    best_policy=lambda model: temperament_named(model or DEFAULT).best_move,
)
