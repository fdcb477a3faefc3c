"""A run's spike times, and a procedural reading of them as phases of the body. No body is simulated."""

from typing import Literal

from flyneural import Brain
from flyorch.errors import FlyorchError
from flyorch.lab.cells import neurons_in, sides_of
from flyorch.lab.circuit import runs
from flyorch.lab.circuit.presets import FLEXORS
from flyorch.lab.circuit.protocol import group_of
from flyorch.lab.circuit.views import CellGroup, Run, Trial
from flyorch.lab.trial import Response
from flyorch.lab.upgrade import engines
from flyorch.lab.views import View

# These lengths are chosen for the eye. Only where a phase starts comes from spikes.
STEP_MS, GLIDE_MS, RECOVERY_MS = 5, 20, 40
FULL_STRIDE_HZ = 30
MOST_SHOWN = 400  # cells of one group
PhaseName = Literal[
    "stance", "preparation", "jump", "wings", "airborne", "recovery", "walking_backward", "walking", "turning"
]
Start = tuple[float, PhaseName, float, float, str]  # time, name, strength, turn, because


# Each gesture has its descending cells, and its moves with the motor neurons that start them.
# Where the brain lacks those, the descending cells do.
GESTURES: dict[str, dict[PhaseName, str]] = {
    "DNp01": {"jump": "TTMn", "wings": "DLMn*"},
    "MDN": {"walking_backward": FLEXORS},
    "DNp09": {"walking": ""},
    "DNa02": {"turning": ""},
}


class ReplayGroup(CellGroup):
    """A large group is thinned to an even sample."""

    spikes_ms: list[list[float]]


class BodyPhase(View):
    name: PhaseName
    start_ms: float
    end_ms: float
    strength: float
    """The strength lies between 0 and 1."""
    turn: float
    """The turn lies between -1 (only left cells fired) and 1 (only right cells did)."""
    because: str


class RunReplay(View):
    groups: list[ReplayGroup]
    embodied: bool
    """Whether the readout has a gesture."""
    phases: list[BodyPhase]
    """The phases follow each other from 0 without gaps. They may end after the run."""


def _gesture(brain: Brain, trial: Trial) -> str:
    """Return the gesture that has the most of the readout's cells, or "" if none has any."""
    read = {one for group in trial.protocol.groups if group.role == "readout" for one in group.neurons}
    shared = {name: len(read & neurons_in(brain, name, *moves.values())) for name, moves in GESTURES.items()}
    return max(filter(shared.get, shared), key=shared.__getitem__, default="")


def replay(brain: Brain, trial: Trial, run: Run) -> RunReplay:
    """Simulate a run again, which saves storing its spikes."""
    design, groups, gesture = trial.protocol.design, list(trial.protocol.groups), _gesture(brain, trial)
    names = [gesture, *GESTURES[gesture].values()] if gesture else []
    acting = {name: cells for name in names if (cells := sorted(neurons_in(brain, name)))}
    for name, cells in acting.items():
        if not set(cells) <= {one for group in groups for one in group.neurons}:
            groups.insert(-1, group_of(brain, "watched", name))
    again = engines.spikes_again if trial.released else runs.spikes_again
    spikes, digest = again(brain, trial, run, [one for cells in acting.values() for one in cells])
    if digest != run.spikes_sha256:
        raise FlyorchError("This run no longer gives the spikes that were recorded. Run a new trial.")
    span, shown = (design.onset_ms, design.window_ms), []
    for group in groups:
        every = 1 + len(group.neurons) // MOST_SHOWN
        own = spikes.among(cells := group.neurons[::every])
        times = [own.times([one]).tolist() for one in cells]
        shown.append(ReplayGroup.of(group, neurons=cells, sides=group.sides[::every], spikes_ms=times))
    responses = {name: Response(spikes, one, sides_of(brain, one), *span) for name, one in acting.items()}
    moves = _starts(gesture, responses) if gesture else []
    return RunReplay(groups=shown, embodied=bool(gesture), phases=_phases(moves, design.window_ms))


def _starts(gesture: str, responses: dict[str, Response]) -> list[Start]:
    command = responses[gesture].times().tolist() if gesture in responses else []
    starts, last = list[Start](), 0.0
    for number, (move, cells) in enumerate(GESTURES[gesture].items(), 1):
        response = responses.get(name := cells if cells in responses else gesture)
        times = response.times().tolist() if response else []
        # Flexors serve every gait, so only their spikes after a descending one are read as backward.
        times = [time for time in times if move != "walking_backward" or (command and time >= command[0])]
        if response and times:
            left, right = (len(response.on(side).times()) for side in "LR")
            stride = min(1, response.rate() / FULL_STRIDE_HZ)
            strength = response.recruited() if move in ("jump", "wings") else stride
            start, last = times[0] + (0 if name == cells else number * STEP_MS), max(last, times[-1])
            starts.append((start, move, strength, (right - left) / max(1, right + left), f"{name} spiked"))
    starts.sort()
    if len(starts) == 2:
        starts.append((starts[1][0] + 2 * STEP_MS, "airborne", *starts[1][2:4], "the flight is made up"))
    if starts:
        starts.append((max(starts[-1][0], last) + GLIDE_MS, "recovery", 0, 0, "the spikes or the run ended"))
    elif command:
        starts.append((command[-1] + STEP_MS, "recovery", 0, 0, "no motor neuron followed"))
    if command and command[0] < starts[0][0]:
        starts.insert(0, (command[0], "preparation", 1, 0, f"{gesture} spiked"))
    return starts


def _phases(moves: list[Start], window_ms: float) -> list[BodyPhase]:
    starts: list[Start] = [(0, "stance", 0, 0, "no spike has moved the body"), *moves]
    if moves:
        starts.append((moves[-1][0] + RECOVERY_MS, "stance", 0, 0, "the spikes have ended"))
    ends = [start[0] for start in starts[1:]] + [max(window_ms, starts[-1][0])]
    return [
        BodyPhase(name=name, start_ms=start, end_ms=end, strength=strength, turn=turn, because=because)
        for (start, name, strength, turn, because), end in zip(starts, ends, strict=True)
        if end > start
    ]
