"""Checks a brain's mechanisms, and reports what its choices depend on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.model import CHOICE_MILLISECONDS, FEEDBACK_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
from flyneural.pathways import sweep
from flyneural.readout import Reason, read_out
from flyneural.reflexes import Action
from flyneural.simulation import Simulation
from flyneural.window import Window

Frame = NDArray[np.uint8]
LESSONS = 3

# What flycoding published for MaleCNS v1.0: left Hz, right Hz, gate spikes, all spikes, choice.
PUBLISHED = {
    "black": (14, 22, 13, 135_364, "fix"),
    "white, learning on": (30, 32, 17, 416_674, "fix"),
    "grey 240": (30, 34, 29, 388_867, "fix"),
}


@dataclass(frozen=True)
class Response:
    """To 500 ms of one input, from rest."""

    input: str
    action: Action
    reason: Reason
    left_hz: float
    right_hz: float
    gate_spikes: int
    total_spikes: int
    kenyon_cells_firing: int
    spike_sha256: str


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None  # None: the brain lacks the mechanism
    detail: str


@dataclass(frozen=True)
class Reach:
    """Whether memory can matter, by the wiring and by trying it."""

    plastic_edges: int
    hops_to_readout: int | None  # from the cells that plastic edges end on; None when no path exists
    inputs_tried: int
    inputs_with_other_spikes: int
    inputs_with_other_readout: int
    inputs_with_other_choice: int


@dataclass(frozen=True)
class DoseResponse:
    """Of one reflex, with its sense stimulated alone."""

    name: str
    instruction: Action
    sense: str
    output: str
    doses_hz: list[float]
    responses_hz: list[float]
    shuffled_hz: list[float]


@dataclass(frozen=True)
class Probe:
    """Of the eye, the fixed readout and the memory."""

    checks: list[Check]
    responses: list[Response]
    bias_hz: float  # right less left, on uniform frames
    input_changes_choice: bool
    kenyon_cells: int
    memory: Reach


def uniform(level: int) -> Frame:
    return np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), level, np.uint8)


def dose_responses(brain: Brain, shuffled: Brain) -> list[DoseResponse]:
    if not (reflexes := brain.reflexes):
        return []
    simulations = Simulation(brain), Simulation(shuffled)
    curves = []
    for number, reflex in enumerate(reflexes.pathways):
        real, control = ([row[number] for row in sweep(one, reflexes, reflex)] for one in simulations)
        names = (reflex.name, reflex.instruction, reflex.sense, reflex.output)
        curves.append(DoseResponse(*names, reflex.doses_hz, real, control))
    return curves


def engine_checks(brain: Brain) -> list[Check]:
    """Of what every selector relies on."""
    frozen, adaptive, white = Simulation(brain), Simulation(brain, learning=True), uniform(255)
    from_rest(adaptive, white)
    return [
        frozen_stays(frozen, white, frozen.weights_sha256()),
        checkpoint_restores(adaptive, white, left_half()),
    ]


def left_half() -> Frame:
    frame = uniform(0)
    frame[:, : FRAME_WIDTH // 2] = 255
    return frame


def probe(brain: Brain, task_frames: Mapping[str, Frame]) -> Probe:
    black, white, left = uniform(0), uniform(255), left_half()
    neutral = {"black": black, "grey 240": uniform(240), "white": white}
    frames = {**neutral, "left half white": left, "right half white": 255 - left, **task_frames}

    frozen, adaptive = Simulation(brain), Simulation(brain, learning=True)
    responses = {name: respond(frozen, name, frame) for name, frame in frames.items()}
    learning = respond(adaptive, "white, learning on", white)
    return Probe(
        checks=[light_matters(responses["black"], responses["white"]), reward_matters(brain, white)],
        responses=[*responses.values(), learning],
        bias_hz=fmean(responses[name].right_hz - responses[name].left_hz for name in neutral),
        input_changes_choice=len({response.action for response in responses.values()}) > 1,
        kenyon_cells=len(brain.cells.roles["kenyon"]),
        memory=reach_of_memory(brain, frames, responses),
    )


def from_rest(simulation: Simulation, frame: Frame) -> Window:
    simulation.reset(keep_memory=True)
    return simulation.run(CHOICE_MILLISECONDS, frame)


def respond(simulation: Simulation, name: str, frame: Frame) -> Response:
    brain, window = simulation.brain, from_rest(simulation, frame)
    return Response(
        input=name,
        **asdict(read_out(brain, window)),
        total_spikes=window.total_spikes,
        kenyon_cells_firing=int(np.count_nonzero(window.counts[brain.cells.roles["kenyon"]])),
        spike_sha256=window.spike_sha256,
    )


def light_matters(dark: Response, light: Response) -> Check:
    detail = f"{dark.total_spikes:,} and {light.total_spikes:,} simulated spikes"
    return Check("dark and light differ", dark.spike_sha256 != light.spike_sha256, detail)


def reward_matters(brain: Brain, frame: Frame) -> Check:
    """Against the same run without reward, as teachers may also fire by themselves."""
    name = "reward changes adaptive weights"
    if not len(brain.cells.roles["reward"]):
        return Check(name, None, "the profile names no reward teacher")
    rewarded = Simulation(brain, learning=True)
    from_rest(rewarded, frame)
    unrewarded = rewarded.fork()
    rewarded.run(FEEDBACK_MILLISECONDS, frame, "reward")
    unrewarded.run(FEEDBACK_MILLISECONDS, frame)
    detail = f"{rewarded.changed_edges():,} edges changed with reward, {unrewarded.changed_edges():,} without"
    return Check(name, rewarded.weights_sha256() != unrewarded.weights_sha256(), detail)


def frozen_stays(frozen: Simulation, frame: Frame, original: str) -> Check:
    teach(frozen, frame)
    same = frozen.weights_sha256() == original
    return Check("frozen weights stay identical", same, f"{frozen.changed_edges():,} edges changed")


def checkpoint_restores(simulation: Simulation, before: Frame, after: Frame) -> Check:
    simulation.run(FEEDBACK_MILLISECONDS, before, "reward")
    saved = simulation.checkpoint()
    restored = Simulation(simulation.brain, learning=True)
    restored.restore(saved)
    one, other = (twin.run(CHOICE_MILLISECONDS, after) for twin in (simulation, restored))
    same = one.spike_sha256 == other.spike_sha256 and simulation.checkpoint() == restored.checkpoint()
    return Check("checkpoints restore", same, f"{len(saved):,} bytes, then 500 ms beside the original")


def teach(simulation: Simulation, frame: Frame) -> None:
    for _ in range(LESSONS):
        for teacher in ("reward", "punishment"):
            simulation.run(CHOICE_MILLISECONDS, frame)
            simulation.run(FEEDBACK_MILLISECONDS, frame, teacher)


def reach_of_memory(brain: Brain, frames: Mapping[str, Frame], before: Mapping[str, Response]) -> Reach:
    taught = Simulation(brain, learning=True)
    teach(taught, frames["white"])
    taught.learning = False
    pairs = [(before[name], respond(taught, name, frame)) for name, frame in frames.items()]
    return Reach(
        plastic_edges=len(brain.arrays["plastic_targets"]),
        hops_to_readout=hops_to_readout(brain),
        inputs_tried=len(pairs),
        inputs_with_other_spikes=sum(old.spike_sha256 != new.spike_sha256 for old, new in pairs),
        inputs_with_other_readout=sum(
            (old.left_hz, old.right_hz, old.gate_spikes) != (new.left_hz, new.right_hz, new.gate_spikes)
            for old, new in pairs
        ),
        inputs_with_other_choice=sum(old.action != new.action for old, new in pairs),
    )


def hops_to_readout(brain: Brain) -> int | None:
    arrays, roles = brain.arrays, brain.cells.roles
    offsets, goal = (
        arrays["offsets"],
        brain.places[np.concatenate([roles[r] for r in ("left", "right", "gate")])],
    )
    reached = np.zeros(brain.info.neurons, bool)
    reached[arrays["plastic_targets"]] = True
    front, hops = np.flatnonzero(reached), 0
    while not reached[goal].any():
        if not len(front):
            return None
        earlier = reached.copy()
        for place in front[arrays["signs"][front] != 0]:
            reached[arrays["targets"][offsets[place] : offsets[place + 1]]] = True
        front, hops = np.flatnonzero(reached & ~earlier), hops + 1
    return hops
