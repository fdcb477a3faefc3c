"""A run's spike times, and a procedural reading of them as phases of the body. No body is simulated."""

import threading
from typing import Any, Literal

import flyneural
from flyorch.errors import FlyorchError
from flyorch.lab.circuit.catalogue import ESCAPE, RETREAT
from flyorch.lab.circuit.metrics import LAST_MS, Reading, Spikes
from flyorch.lab.circuit.runs import Rig, schedule, spikes_sha256
from flyorch.lab.circuit.views import CellGroup, CellRole, Trial, TrialRun
from flyorch.lab.views import View

# These lengths are chosen for the eye. Only where a phase starts comes from spikes.
JUMP_MS, UNFOLD_MS, GLIDE_MS, RECOVERY_MS = 5, 10, 20, 40
FULL_STRIDE_HZ = 30
MOST_SHOWN = 400  # cells of one group
Start = tuple[float, Any, float, float, str]  # time, name, strength, turn, because


class ReplayCell(View):
    neuron: int
    side: str
    spikes_ms: list[float]


class ReplayGroup(View):
    name: str
    role: CellRole
    stimulated: bool
    silenced: bool
    count: int
    cells: list[ReplayCell]
    """A large group is thinned to an even sample."""


class BodyPhase(View):
    name: Literal["stance", "preparation", "jump", "wings", "airborne", "recovery", "walking_backward"]
    start_ms: float
    end_ms: float
    strength: float
    """The strength lies between 0 and 1."""
    turn: float
    """The turn lies between -1 (only left cells fired) and 1 (only right cells did)."""
    because: str


class RunReplay(View):
    trial: str
    index: int
    run: TrialRun
    onset_ms: int
    duration_ms: int
    window_ms: int
    groups: list[ReplayGroup]
    phases: list[BodyPhase]
    """The phases follow each other from 0 without gaps. They may end after the window."""
    label: str


class Replayer:
    """This simulates a run again, which saves storing its spikes. A trial under way is not disturbed."""

    def __init__(self, brain: "flyneural.Brain") -> None:
        self._rig, self._alone = Rig(brain), threading.Lock()

    def replay(self, trial: Trial, index: int) -> RunReplay:
        protocol, run = trial.protocol, trial.runs[index]
        arm, seed = schedule(protocol)[index]
        with self._alone:
            spikes = self._rig.run(protocol, arm, seed).spikes
        if spikes_sha256(spikes) != run.circuit_sha256:
            raise FlyorchError("This run no longer gives the spikes that were recorded. Run a new trial.")
        groups = [
            ReplayGroup(
                name=group.name,
                role=group.role,
                stimulated=not set(group.neurons).isdisjoint(arm.stimulated),
                silenced=not set(group.neurons).isdisjoint(arm.silenced),
                count=len(group.neurons),
                cells=_sample(group, spikes),
            )
            for group in protocol.groups
        ]
        return RunReplay.of(
            protocol.design,
            trial=trial.id,
            index=index,
            run=run,
            groups=groups,
            phases=body_phases(Reading(protocol, spikes)),
            label=f"A procedural reading of simulated spikes ({protocol.brain.label}). No body is simulated.",
        )


def _sample(group: CellGroup, spikes: Spikes) -> list[ReplayCell]:
    cells = list(zip(group.neurons, group.sides, strict=True))[:: 1 + len(group.neurons) // MOST_SHOWN]
    return [
        ReplayCell(neuron=cell, side=side, spikes_ms=spikes.times([cell]).tolist()) for cell, side in cells
    ]


def body_phases(run: Reading) -> list[BodyPhase]:
    moves = _escape(run) if run.circuit is ESCAPE else _retreat(run) if run.circuit is RETREAT else []
    command = run.times("command").tolist() if run.circuit in (ESCAPE, RETREAT) else []
    if command and not moves:
        moves = [(command[-1] + JUMP_MS, "recovery", 0.0, 0.0, "no motor neuron followed")]
    if command and command[0] < moves[0][0]:
        moves.insert(0, (command[0], "preparation", 1.0, 0.0, f"{_name(run, 'command')} spiked"))
    starts = [(0.0, "stance", 0.0, 0.0, "no spike has moved a leg or a wing"), *moves]
    end = float(run.end)
    if moves:
        starts.append((moves[-1][0] + RECOVERY_MS, "stance", 0.0, 0.0, "the spikes have ended"))
        end = max(end, starts[-1][0])
    ends = [start[0] for start in starts[1:]] + [end]
    return [
        BodyPhase(
            name=name,
            start_ms=round(start, 1),
            end_ms=round(until, 1),
            strength=round(strength, 3),
            turn=round(turn, 3),
            because=because,
        )
        for (start, name, strength, turn, because), until in zip(starts, ends, strict=True)
        if until > start
    ]


def _name(run: Reading, role: CellRole) -> str:
    return " or ".join(group.name.rstrip("*") for group in run.groups if group.role == role)


def _turn(run: Reading, role: CellRole) -> float:
    left, right = (len(run.times(role, side=side)) for side in "LR")
    return (right - left) / max(1, right + left)


def _recovery(run: Reading, time: float, last_spike: float) -> Start:
    late = last_spike >= run.end - LAST_MS
    return time, "recovery", 0.0, 0.0, "the window ended" if late else "the motor neurons fell silent"


def _escape(run: Reading) -> list[Start]:
    legs, wings, moves = run.times("leg"), run.times("wing"), list[Start]()
    parts: dict[CellRole, str] = {"leg": "jump", "wing": "wings"}
    for part, name in parts.items():
        if len(times := run.times(part)):
            moves.append(
                (times[0], name, run.recruited(part), _turn(run, part), f"{_name(run, part)} spiked")
            )
    if not moves:
        return []
    moves.sort(key=lambda move: move[0])
    last = wings[-1] if len(wings) else legs[0]
    settled = moves[-1][0] + (UNFOLD_MS if moves[-1][1] == "wings" else JUMP_MS)
    if len(legs) and len(wings):
        because = "the legs jumped and the wings followed"
        moves.append((settled, "airborne", run.recruited("wing"), _turn(run, "wing"), because))
    return [*moves, _recovery(run, max(settled, last) + GLIDE_MS, last)]


def _retreat(run: Reading) -> list[Start]:
    """Flexors serve every gait, so only their spikes after a descending one are read as backward."""
    command, legs = run.times("command"), run.times("leg")
    legs = legs[legs > command[0]] if len(command) else legs[:0]
    if not len(legs):
        return []
    because = f"{_name(run, 'leg')} spiked after {_name(run, 'command')}"
    stride = min(1.0, run.rate("leg") / FULL_STRIDE_HZ)
    return [
        (legs[0], "walking_backward", stride, _turn(run, "leg"), because),
        _recovery(run, legs[-1] + GLIDE_MS, legs[-1]),
    ]
