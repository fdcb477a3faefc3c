"""What the runner needs from whatever picks the instructions."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, cast, get_args

import rfc8785

from flyneural import Bin, Window
from flyorch.errors import InvalidSetting
from flyorch.instructions import TURNS, Instruction, Situation, Step, Want, step_of
from flyorch.journal.records import Candidate, Readout, ReflexAnswer, SynapseCounts

if TYPE_CHECKING:
    from flyneural import Simulation
    from flyneural.active_circuit import ActiveCircuit

Item = TypeVar("Item")
OnBin = Callable[[Bin], None]
"""It is called after every 10 ms of simulated time, and may raise to give up at that boundary."""
USUAL_TESTS = USUAL_CALLS = 5  # as in the built-in task
Event = Literal["investigated", "tested", "free", "gained", "stalled", "broke", "cut_short"]
"""`free` is a Test that had nothing to write, and the last four are a Fix."""


@dataclass(frozen=True)
class Observation:
    passed: int
    total: int
    last_instruction: Instruction | None = None
    calls_left: int = USUAL_CALLS
    previous: int | None = None
    """So many tests passed before the last turn. It is None in the first, and after one with no score."""
    earlier: Step = "start"
    """This says what the turn before the last one did."""
    calls_allowed: int = USUAL_CALLS
    wants: Want | None = None
    history: tuple[Event, ...] = ()
    """This says what each turn of the attempt did. A Fix that broke a test `broke`, whatever it mended."""

    @property
    def situation(self) -> Situation:
        change = 0 if self.previous is None else self.passed - self.previous
        return Situation(self.earlier, step_of(self.last_instruction, change), self.calls_left)


def observation_in(at: Situation, passed: int, total: int) -> Observation:
    last, change = TURNS[at.last]
    return Observation(passed, total, last, at.calls_left, passed - change if last else None, at.earlier)


def history_in(text: str) -> tuple[Event, ...]:
    """Read the command line's `A,B`, where `start` is no turn at all."""
    events = tuple(word for word in text.lower().replace(",", " ").split() if word != "start")
    if not set(events) <= set(get_args(Event)):
        raise InvalidSetting("history", f"{text!r} is not a list out of {', '.join(get_args(Event))}.")
    return cast(tuple[Event, ...], events)


def ignore_bin(spike_bin: Bin) -> None:
    pass


@dataclass(frozen=True)
class Activity:
    """This holds a window of simulated spikes, and the state of memory after it."""

    milliseconds: int
    total_spikes: int
    spike_sha256: str
    bins: bytes
    weights_sha256: str
    changed_edges: int
    lesson: float | None = None
    synapses: list[SynapseCounts] | None = None
    trace: Callable[[], "ActiveCircuit"] | None = field(default=None, compare=False, repr=False)
    """This finds the circuit behind the spikes, which only a decision that is shown needs."""

    @cached_property
    def packed(self) -> bytes:
        from flyneural.engine.packing import pack_bins  # a run without a brain never loads the compiler

        return pack_bins(self.bins)


def activity_of(simulation: "Simulation", window: Window) -> Activity:
    spikes = (window.total_spikes, window.spike_sha256, window.encode())
    return Activity(window.milliseconds, *spikes, simulation.weights_sha256(), simulation.changed_edges())


@dataclass(frozen=True)
class Decision:
    instruction: Instruction
    reason: str
    forecast: float
    """This is the probability that the turn raises the passing count."""
    readout: Readout | None = None
    activity: Activity | None = None
    reflexes: list[ReflexAnswer] | None = None
    candidates: list[Candidate] | None = None
    ran_away: Callable[[], bool] = field(default=lambda: False, compare=False, repr=False)
    """This simulates on to see whether the activity ran away. Ask before the selector is used again."""


class Selector(Protocol):
    def begin_attempt(self, seed: int) -> None:
        """Forget everything but the memory that is meant to last between attempts."""

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision: ...

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        """`reward` is 1, 0 or -1, as more, as many or fewer tests pass than before."""

    def save(self) -> bytes: ...

    def restore(self, checkpoint: bytes) -> None: ...


class Explorer(Selector):
    """This is a learner that takes the instruction of the highest value, or now and then any."""

    def __init__(self, learning: bool) -> None:
        self._learning, self._seed, self._turns_played = learning, 0, 0

    def begin_attempt(self, seed: int) -> None:
        self._seed, self._turns_played = seed, 0

    def _pick(self, values: Sequence[float], turns_learned: int, half_exploring: int) -> tuple[int, str]:
        """Return a place in `values`, and the reason. After `half_exploring` turns, half are at random."""
        places = [place for place, value in enumerate(values) if value == max(values)]
        reason = "highest_learned_value" if len(places) == 1 else "tied_values"
        if self._learning and self._draw(half_exploring + turns_learned, "explore") < half_exploring:
            places, reason = list(range(len(values))), "exploring"
        return places[self._draw(len(places), "pick")], reason

    def _draw(self, count: int, purpose: str) -> int:
        return draw(count, purpose, self._seed, self._turns_played)


def seal(
    shown: Mapping[str, Any],
    spike_sha256: str | None,
    choice: Instruction,
    reflexes: list[ReflexAnswer] | None,
) -> str:
    """Hash what a decision went by and what it chose. No time goes in, so a replay gives the same seal."""
    sealed = {**shown, "spikes": spike_sha256, "choice": choice.value}
    if reflexes:
        sealed["stimulus"] = {answer.name: answer.stimulus_hz for answer in reflexes}
    return hashlib.sha256(rfc8785.dumps(sealed)).hexdigest()


def draw(count: int, *purpose: object) -> int:
    """Return a number below `count` that depends on `purpose` alone, and is the same everywhere."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, purpose)).encode()).digest()) % count


def in_drawn_order(items: Sequence[Item], *purpose: object) -> list[Item]:
    places = sorted(range(len(items)), key=lambda place: draw(1 << 256, *purpose, place))
    return [items[place] for place in places]


# Edits under Investigate and Test are undone, so only a flaky test can raise the count.
WITHOUT_EDITS = 0.01
EVEN = 0.5
HALFWAY_HZ = 10.0


def forecast(instruction: Instruction, margin_hz: float = 0.0) -> float:
    """By convention, a Fix starts at even odds and nears 0.9 as the readout's lead grows."""
    if instruction is not Instruction.FIX:
        return WITHOUT_EDITS
    return round(EVEN + 0.4 * margin_hz / (margin_hz + HALFWAY_HZ), 4)
