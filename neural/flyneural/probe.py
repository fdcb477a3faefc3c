"""Tries each part that a brain has: its reflexes, its eye, its readout and its memory."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import product
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.draws import Draws
from flyneural.engine.circuit import circuit_of
from flyneural.engine.protocol import Drive, Protocol
from flyneural.engine.runner import Runner
from flyneural.model import (
    CHOICE_MILLISECONDS,
    FEEDBACK_MILLISECONDS,
    FRAME_HEIGHT,
    FRAME_WIDTH,
    LESSONS,
    SHIU,
    Lesson,
    steps_in,
)
from flyneural.mushroom import MushroomBody
from flyneural.pathways import sweep
from flyneural.readout import Readout, read_out
from flyneural.reflexes import Action
from flyneural.runaway import ran_away
from flyneural.simulation import Simulation

Frame = NDArray[np.uint8]
PAIRINGS, PAIRS_OF_CODES = 3, 5
BLACK, GREY, WHITE = (np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), level, np.uint8) for level in (0, 240, 255))
LEFT_WHITE = np.hstack([WHITE[:, : FRAME_WIDTH // 2], BLACK[:, FRAME_WIDTH // 2 :]])
STIMULI, STIMULUS_CELLS, STIMULUS_HERTZ, STIMULUS_MILLISECONDS = 100, 30, 100.0, 300
# Even a sound brain has cells that set it alight, such as FlyWire's for smell, so some stimuli may run away.
TOO_MANY_RUNAWAYS, FEW_RUNAWAYS = STIMULI // 3, STIMULI // 7
UNIFORM = {"black": BLACK, "grey 240": GREY, "white": WHITE}


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None  # None if the brain lacks the mechanism
    detail: str


@dataclass(frozen=True)
class DoseResponse:
    """This is how one reflex answers when its sense is stimulated alone."""

    name: str
    instruction: Action
    sense: str
    output: str
    doses_hz: list[float]
    responses_hz: list[float]
    shuffled_hz: list[float]
    ran_away: list[bool]


@dataclass(frozen=True)
class Conditioning:
    """Each pair of figures is the spikes of the taught compartments' outputs, before and after."""

    lesson: Lesson
    order: str
    paired: tuple[float, float]
    unpaired: tuple[float, float]


@dataclass(frozen=True)
class Lit:
    """This counts the cells of a group that spike more or less often on white than on black."""

    group: str
    cells: int
    changed: int


@dataclass(frozen=True)
class Response(Readout):
    """This is what 500 ms of one frame give, from rest."""

    input: str
    total_spikes: int
    kenyon_cells_firing: int
    spike_sha256: str
    ran_away: bool


@dataclass(frozen=True)
class Reach:
    """This tells whether memory can matter, by the wiring and by trying it."""

    plastic_edges: int
    hops_to_readout: int | None  # from the cells that plastic edges end on; None when no path exists
    inputs_tried: int
    inputs_with_other_spikes: int
    inputs_with_other_readout: int
    inputs_with_other_choice: int


@dataclass(frozen=True)
class Vision:
    """This is what the eye, the fixed readout and the memory make of frames."""

    checks: list[Check]
    responses: list[Response]
    bias_hz: float  # right less left, on uniform frames
    input_changes_choice: bool
    kenyon_cells: int
    memory: Reach


def count_runaways(brain: Brain, weight_scale: float | None = None, enough: int = STIMULI) -> int:
    """Count the random stimuli whose activity runs away, up to `enough`. They need no types or profile.

    The model is Shiu et al.'s, which runs away sooner than ours, as its Kenyon cells do not adapt.
    """
    circuit = circuit_of(brain, replace(SHIU, weight_scale=weight_scale))
    runner, draws, count = Runner(circuit, steps_in(STIMULUS_MILLISECONDS)), Draws(0, "runaway"), 0
    for trial in range(STIMULI):
        cells = np.unique(draws.below(brain.info.neurons, STIMULUS_CELLS))
        runner.run(Protocol([Drive(brain.places[cells], STIMULUS_HERTZ)]), 0, trial)
        if (count := count + runner.ran_away()) == enough:
            break
    return count


def dose_responses(brain: Brain, shuffled: Brain) -> list[DoseResponse]:
    reflexes, simulations, curves = brain.reflexes, (Simulation(brain), Simulation(shuffled)), []
    assert reflexes
    for number, reflex in enumerate(reflexes.pathways):
        sweeps = [sweep(one, reflexes, reflex) for one in simulations]
        real, control = ([dose.outputs_hz[number] for dose in doses] for doses in sweeps)
        names = (reflex.name, reflex.instruction, reflex.sense, reflex.output)
        curves.append(
            DoseResponse(*names, reflex.doses_hz, real, control, [dose.ran_away for dose in sweeps[0]])
        )
    return curves


def conditioning(brain: Brain) -> Iterator[Conditioning]:
    """Pair one code with dopamine and only show another, for each lesson and in each order."""
    for lesson, order in product(LESSONS, ("code first", "dopamine first")):
        trials = [_condition(MushroomBody(brain), lesson, order, number) for number in range(PAIRS_OF_CODES)]
        means = [fmean(spikes) for spikes in zip(*trials, strict=True)]
        yield Conditioning(lesson, order, (means[0], means[2]), (means[1], means[3]))


def _condition(body: MushroomBody, lesson: Lesson, order: str, number: int) -> list[int]:
    paired, unpaired = body.code(f"paired {number}"), body.code(f"unpaired {number}")

    def spikes() -> list[int]:
        answers = (body.answer(paired), body.answer(unpaired))
        return [one.avoidance_spikes if lesson == "reward" else one.approach_spikes for one in answers]

    naive = spikes()
    before, after = (None, lesson) if order == "code first" else (lesson, None)
    for seed in range(PAIRINGS):
        body.pair(paired, before, after, seed=seed)
        body.pair(unpaired, None, None, seed=seed)
    return [*naive, *spikes()]


def reach_of_light(brain: Brain) -> list[Lit]:
    """Return each superclass, the most changed first, and last the fixed readout with its gate."""
    dark, light = (Simulation(brain).run(CHOICE_MILLISECONDS, frame).counts for frame in (BLACK, WHITE))
    cells, changed, readout = brain.cells, dark != light, _readout_cells(brain)
    groups = [
        Lit(name or "unclassified", int(members.sum()), int(changed[members].sum()))
        for code, name in enumerate(cells.superclasses)
        if (members := cells.superclass_codes == code).any()
    ]
    groups.sort(key=lambda group: -group.changed / group.cells)
    return [*groups, Lit("the fixed readout", len(readout), int(changed[readout].sum()))]


def _readout_cells(brain: Brain) -> NDArray[np.uint32]:
    roles = brain.cells.roles
    return np.union1d(np.union1d(roles["left"], roles["right"]), roles["gate"])


def engine_checks(brain: Brain) -> Iterator[Check]:
    """Check what every selector relies on."""
    frozen = Simulation(brain)
    original = frozen.weights_sha256()
    _teach(frozen)
    same = frozen.weights_sha256() == original
    yield Check("frozen weights stay identical", same, f"{frozen.changed_edges():,} edges changed")

    learner = Simulation(brain, learning=True)
    learner.run(CHOICE_MILLISECONDS, WHITE)
    learner.run(FEEDBACK_MILLISECONDS, WHITE, "reward")
    size, restored = len(learner.checkpoint()), learner.fork()  # a fork is restored from a checkpoint
    one, other = (twin.run(CHOICE_MILLISECONDS, LEFT_WHITE) for twin in (learner, restored))
    same = one.spike_sha256 == other.spike_sha256 and learner.checkpoint() == restored.checkpoint()
    yield Check("checkpoints restore", same, f"{size:,} bytes, then 500 ms beside the original")


def vision(brain: Brain, task_frames: Mapping[str, Frame]) -> Vision:
    frames = {**UNIFORM, "left half white": LEFT_WHITE, "right half white": 255 - LEFT_WHITE, **task_frames}
    frozen, learner = Simulation(brain), Simulation(brain, learning=True)
    responses = {name: _respond(frozen, name, frame) for name, frame in frames.items()}
    learning = _respond(learner, "white, learning on", WHITE)
    dark, light = responses["black"], responses["white"]
    spikes = f"{dark.total_spikes:,} and {light.total_spikes:,} simulated spikes"
    light_matters = Check("dark and light differ", dark.spike_sha256 != light.spike_sha256, spikes)
    return Vision(
        checks=[light_matters, _reward_matters(learner)],
        responses=[*responses.values(), learning],
        bias_hz=fmean(responses[name].right_hz - responses[name].left_hz for name in UNIFORM),
        input_changes_choice=len({response.action for response in responses.values()}) > 1,
        kenyon_cells=len(brain.cells.roles["kenyon"]),
        memory=_reach_of_memory(brain, frames, responses),
    )


def _respond(simulation: Simulation, name: str, frame: Frame) -> Response:
    simulation.reset(keep_memory=True)
    brain, window = simulation.brain, simulation.run(CHOICE_MILLISECONDS, frame)
    return Response(
        input=name,
        **asdict(read_out(brain, window)),
        total_spikes=window.total_spikes,
        kenyon_cells_firing=int(np.count_nonzero(window.counts[brain.cells.roles["kenyon"]])),
        spike_sha256=window.spike_sha256,
        ran_away=ran_away(simulation, window),
    )


def _reward_matters(rewarded: Simulation) -> Check:
    """Compare with the same window without reward, as teachers may also fire by themselves."""
    name = "reward changes adaptive weights"
    if not len(rewarded.brain.cells.roles["reward"]):
        return Check(name, None, "the profile names no reward teacher")
    unrewarded = rewarded.fork()
    rewarded.run(FEEDBACK_MILLISECONDS, WHITE, "reward")
    unrewarded.run(FEEDBACK_MILLISECONDS, WHITE)
    detail = f"{rewarded.changed_edges():,} edges changed with reward, {unrewarded.changed_edges():,} without"
    return Check(name, rewarded.weights_sha256() != unrewarded.weights_sha256(), detail)


def _teach(simulation: Simulation) -> None:
    for lesson in LESSONS * PAIRINGS:
        simulation.run(CHOICE_MILLISECONDS, WHITE)
        simulation.run(FEEDBACK_MILLISECONDS, WHITE, lesson)


def _reach_of_memory(brain: Brain, frames: Mapping[str, Frame], before: Mapping[str, Response]) -> Reach:
    taught, plastic = Simulation(brain, learning=True), brain.arrays["plastic_targets"]
    _teach(taught)
    taught.learning = False
    pairs = [(before[name], _respond(taught, name, frame)) for name, frame in frames.items()]
    return Reach(
        plastic_edges=len(plastic),
        hops_to_readout=brain.graph.hops(plastic, brain.places[_readout_cells(brain)], brain.arrays["signs"]),
        inputs_tried=len(pairs),
        inputs_with_other_spikes=sum(old.spike_sha256 != new.spike_sha256 for old, new in pairs),
        inputs_with_other_readout=sum(
            (old.left_hz, old.right_hz, old.gate_spikes) != (new.left_hz, new.right_hz, new.gate_spikes)
            for old, new in pairs
        ),
        inputs_with_other_choice=sum(old.action != new.action for old, new in pairs),
    )
