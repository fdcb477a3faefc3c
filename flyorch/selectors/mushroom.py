"""Keeps a learner's values in the brain, as its Kenyon cells' synapses, taught by dopamine neurons."""

import hashlib
from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from flyneural import Window
from flyneural.active_circuit import ActiveCircuit, Named, trace_circuit
from flyneural.compartments import Compartments, Lesson, decode_compartments
from flyneural.container import Arrays
from flyorch.instructions import Instruction
from flyorch.journal.records import Candidate
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.selector import Activity, OnBin
from flyorch.selectors.situation_learner import NAIVE_VALUE, Code

if TYPE_CHECKING:
    from flyneural.mushroom import Cells, MushroomBody


class Synapses:
    """A memory holds the seed and the compartments that it was learned with, as its codes depend on them."""

    def __init__(self, options: SelectorOptions, compartments: Compartments) -> None:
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
        """One kind of dopamine follows the code and weakens, and the other comes first and restores."""
        self._lesson = round(min(1.0, max(-1.0, error)), 3)
        order: tuple[Lesson, Lesson] = ("punishment", "reward") if error > 0 else ("reward", "punishment")
        self._windows += self.body.pair(self._cells(code), *order, abs(self._lesson), turn, on_bin)

    def take_activity(self) -> Activity | None:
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
        learned_with = int(fields["seed"]), decode_compartments(fields["compartments"].encode())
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
