"""Learns which instruction pays in which situation, from the error in its own values.

The values are kept in the mushroom body's synapses, or in a table as the control. An instruction is worth 1
if it ends the task, and else a share of the best value of the next turn. That is how an Investigate gets
credit for the Fix that it made work. Runs are replayed by the figures here.
"""

import hashlib
from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from flyneural import Window
from flyneural.active_circuit import ActiveCircuit, Named, trace_circuit
from flyneural.compartments import Compartments
from flyneural.container import Arrays, Container
from flyneural.model import Lesson
from flyorch.instructions import Instruction
from flyorch.journal.records import Candidate
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.selector import Activity, Decision, Explorer, Observation, OnBin, forecast

if TYPE_CHECKING:
    from flyneural.mushroom import Cells, MushroomBody

CHECKPOINT = Container(b"FLYVALUE", 1, "checkpoint of this learner")
DISCOUNT = 0.65
GAIN_PAYOFF = 0.2
HALF_EXPLORING_TURNS, MOST_TURNS = 8, 300  # from MOST_TURNS on, it explores no less
NAIVE_VALUE = 0.8  # hopeful, so that an instruction that has not been tried gets its turn
FIRST_RATE, HALF_RATE_VISITS, MOST_VISITS = 0.55, 9, 50  # of the table, to match the synapses
SHARES = (0.8, 0.1, 0.1)

Code = Mapping[str, float]
"""A code gives the name of each of its parts, and that part's share of the whole."""


def code_of(seen: Observation, instruction: Instruction) -> Code:
    """Return a code that is mostly the same whatever the counts, so that a lesson suits other tasks."""
    earlier, last, calls_left = seen.situation
    turns = f"{instruction.value} after {earlier} {last}"
    failing = "most" if 2 * seen.passed < seen.total else "some" if seen.passed < seen.total else "none"
    names = (turns, f"{turns}, {min(calls_left, 3)} calls left", f"{turns}, {failing} failing")
    return dict(zip(names, SHARES, strict=True))


class Synapses:
    """These keep the values in the brain, as its Kenyon cells' synapses, which dopamine neurons teach.

    A memory holds the seed and the compartments that it was learned with, as its codes depend on them.
    """

    def __init__(self, options: SelectorOptions) -> None:
        compartments = options.parts.compartments
        assert compartments, "a kind is given the parts that it needs"
        self._options, self._compartments, self._seed = options, compartments, options.wiring_seed
        self._windows: list[Window] = []
        self._codes: list[tuple[str, list[int]]] = []
        self._lesson: float | None = None

    @cached_property
    def body(self) -> "MushroomBody":
        from flyneural.mushroom import MushroomBody  # a run without a brain never loads the compiler

        options = self._options
        return MushroomBody(
            options.wired_brain(self._seed), self._compartments, options.threads, options.dopamine
        )

    def weigh(self, code: Code, instruction: Instruction, on_bin: OnBin) -> Candidate:
        cells = self._cells(code)
        answer = self.body.answer(cells, on_bin)
        self._codes.append((f"{instruction.label}'s code", cells.tolist()))
        self._windows.append(answer.window)
        return Candidate(
            instruction=instruction,
            value=round(NAIVE_VALUE + answer.value, 3),
            approach_spikes=answer.approach_spikes,
            avoidance_spikes=answer.avoidance_spikes,
        )

    def teach(self, code: Code, error: float, turn: int, on_bin: OnBin) -> None:
        """Move the code's value towards one that is `error` higher.

        One kind of dopamine follows the code and weakens, and the other comes first and restores.
        """
        self._lesson = round(min(1.0, max(-1.0, error)), 3)
        order: tuple[Lesson, Lesson] = ("punishment", "reward") if error > 0 else ("reward", "punishment")
        self._windows += self.body.pair(self._cells(code), *order, abs(self._lesson), turn, on_bin)

    def runs_away(self, code: Code) -> bool:
        return self.body.runs_away(self._cells(code))

    def take_activity(self) -> Activity | None:
        """Return the spikes since the last time that this was called."""
        windows, lesson, self._windows, self._lesson = self._windows, self._lesson, [], None
        codes, self._codes = self._codes, []
        if not windows:
            return None
        changes = self.body.changes_by_compartment() if lesson is not None else []
        bins = b"".join(window.encode() for window in windows)
        return Activity(
            milliseconds=sum(window.milliseconds for window in windows),
            total_spikes=sum(window.total_spikes for window in windows),
            spike_sha256=hashlib.sha256(bins).hexdigest(),
            bins=bins,
            weights_sha256=self.body.weights_sha256(),
            changed_edges=int(np.count_nonzero(self.body.changes)),
            lesson=lesson,
            synapses=[(one.weakened, one.strengthened, one.connections) for one in changes] or None,
            trace=partial(self._trace, windows, codes),
        )

    def save(self) -> tuple[dict[str, Any], Arrays]:
        fields = {"seed": self._seed, "compartments": self._compartments.encode().decode()}
        return fields, {"synapses": self.body.changes, "ages": self.body.ages}

    def restore(self, fields: Mapping[str, Any], arrays: Arrays) -> None:
        learned_with = int(fields["seed"]), Compartments.decode(fields["compartments"].encode())
        if learned_with != (self._seed, self._compartments):
            self._seed, self._compartments = learned_with
            vars(self).pop("body", None)
        self.body.restore(arrays["synapses"], arrays["ages"])

    def _trace(self, windows: list[Window], codes: Named) -> ActiveCircuit:
        taught_by = self._compartments.outputs
        outputs = [("Approach", taught_by("punishment")), ("Avoidance", taught_by("reward"))]
        return trace_circuit(self.body.brain, np.sum([one.counts for one in windows], axis=0), codes, outputs)

    def _cells(self, code: Code) -> "Cells":
        parts = [self.body.code(f"{self._seed} {name}", share) for name, share in code.items()]
        return np.unique(np.concatenate(parts))


class Table:
    """A table keeps a plain number for each part of a code, where the mushroom body has synapses."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[int, int]] = {}
        """Each entry says what has been learned, in thousandths, and from how many visits."""

    def weigh(self, code: Code, instruction: Instruction, on_bin: OnBin) -> Candidate:
        learned = sum(round(share * self._entries.get(name, (0, 0))[0]) for name, share in code.items())
        return Candidate(instruction=instruction, value=round(NAIVE_VALUE + learned / 1000, 3))

    def teach(self, code: Code, error: float, turn: int, on_bin: OnBin) -> None:
        for name in code:
            learned, visits = self._entries.get(name, (0, 0))
            learned += round(1000 * error * FIRST_RATE * HALF_RATE_VISITS / (HALF_RATE_VISITS + visits))
            self._entries[name] = (min(1000, max(-1000, learned)), min(MOST_VISITS, visits + 1))

    def runs_away(self, code: Code) -> bool:
        return False

    def take_activity(self) -> None:
        return None

    def save(self) -> tuple[dict[str, Any], Arrays]:
        return {"table": self._entries}, {}

    def restore(self, fields: Mapping[str, Any], arrays: Arrays) -> None:
        table = fields["table"].items()
        self._entries = {name: (int(learned), max(0, int(visits))) for name, (learned, visits) in table}


class SituationLearner(Explorer):
    def __init__(self, values: Synapses | Table, learning: bool, shuffles_rewards: bool = False) -> None:
        super().__init__(learning)
        self.values, self._shuffles_rewards, self._turns_learned = values, shuffles_rewards, 0
        self._earlier_targets: list[int] = []
        self._chosen: tuple[Code, float] = ({}, 0.0)
        self._is_overruled = False

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        candidates = self._weigh(observation, on_bin)
        experience = min(self._turns_learned, MOST_TURNS)
        place, reason = self._pick([one.value for one in candidates], experience, HALF_EXPLORING_TURNS)
        chosen = candidates[place]
        self._chosen = (code_of(observation, chosen.instruction), chosen.value)
        self._is_overruled = observation.wants == "challenge"  # so the turn says nothing about its choice
        return Decision(
            chosen.instruction,
            reason,
            forecast(chosen.instruction),
            activity=self.values.take_activity(),
            candidates=candidates,
            ran_away=lambda: any(
                self.values.runs_away(code_of(observation, one.instruction)) for one in candidates
            ),
        )

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        if self._learning and not self._is_overruled:
            (code, value), target = self._chosen, self._target(observation, reward, on_bin)
            if self._shuffles_rewards:
                target = self._exchange(target)
            self.values.teach(code, target - value, self._turns_learned, on_bin)
            self._turns_learned += 1
        self._turns_played += 1
        return self.values.take_activity()

    def save(self) -> bytes:
        fields, arrays = self.values.save()
        counters = {"seed": self._seed, "played": self._turns_played, "learned": self._turns_learned}
        targets = np.array(self._earlier_targets, np.int32)
        return CHECKPOINT.pack({**counters, "values": fields}, {**arrays, "earlier_targets": targets})

    def restore(self, checkpoint: bytes) -> None:
        fields, arrays = CHECKPOINT.unpack(checkpoint)
        try:
            counters = (int(fields[name]) for name in ("seed", "played", "learned"))
            self._seed, self._turns_played, self._turns_learned = counters
            self._earlier_targets = list(map(int, arrays["earlier_targets"]))
            if self._turns_learned < 0:
                raise CHECKPOINT.damaged()
            self.values.restore(fields["values"], arrays)
        except (KeyError, ValueError, TypeError, AttributeError):
            raise CHECKPOINT.damaged() from None

    def _weigh(self, seen: Observation, on_bin: OnBin) -> list[Candidate]:
        """Once a Test has had nothing to write, it is weighed again only when tests are wanted."""
        skips_test = "free" in seen.history and not seen.wants
        useful = [one for one in Instruction if not (skips_test and one is Instruction.TEST)]
        return [self.values.weigh(code_of(seen, one), one, on_bin) for one in useful]

    def _target(self, outcome: Observation, reward: int, on_bin: OnBin) -> float:
        if outcome.passed == outcome.total:
            return 1.0
        ahead = max(one.value for one in self._weigh(outcome, on_bin)) if outcome.calls_left > 0 else 0.0
        return min(1.0, max(0.0, GAIN_PAYOFF * (reward > 0) + DISCOUNT * ahead))

    def _exchange(self, target: float) -> float:
        """Return the target of a random earlier turn: as much teaching, but not about this turn."""
        pool = self._earlier_targets or [round(1000 * NAIVE_VALUE)]
        self._earlier_targets = [*self._earlier_targets, round(1000 * target)][-MOST_TURNS:]
        return pool[self._draw(len(pool), "reward")] / 1000
