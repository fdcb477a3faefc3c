"""Suggests hypotheses for a question, and fills in what a draft leaves open.

A pilot is a few short runs on a seed that no trial has. It chooses what to test, and is never evidence.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain
from flyneural.cell_names import describe_cells, kind_name, kinds_of
from flyneural.experiments.results import Condition
from flyneural.progress import IsCancelled
from flyorch.lab.circuit.catalogue import ANY_CELLS, CIRCUITS, Circuit
from flyorch.lab.circuit.cells import (
    NEURON_MODEL,
    first_present,
    missing,
    name_of,
    neurons_in,
    neurons_named,
    of_superclass,
)
from flyorch.lab.circuit.metrics import usual_effect
from flyorch.lab.circuit.views import (
    Candidate,
    Direction,
    Finding,
    Pathway,
    Perturbation,
    QuestionReading,
    Suggestion,
)
from flyorch.lab.results import ToolError, refusal
from flyorch.text import some_of

SEED = 2**40  # above every seed of a trial or a screen
RUNS = 8
FIRING_HZ = 5  # a rate that leaves room for a fall
CLEAR = 4  # standard errors
MOST_INPUT_CELLS = 2_000


@dataclass(frozen=True)
class Filled:
    stimulus: str | None
    readout: str
    direction: Direction
    minimum_effect: float
    control_hz: float
    why: str
    cautions: list[str]


def _refusal(field: str, message: str, cure: str) -> ToolError:
    return refusal("cannot_test", f"{message} {cure}", field=field)


class Pilot:
    def __init__(self, brain: Brain, cancelled: IsCancelled | None = None) -> None:
        self.brain, self._cancelled = brain, cancelled
        self._done: dict[tuple[frozenset[int], frozenset[int]], Condition] = {}

    def _run(self, driven: set[int], silenced: set[int]) -> Condition:
        if (key := (frozenset(driven), frozenset(silenced))) not in self._done:
            self._done[key] = flyneural.stimulate(
                self.brain,
                flyneural.Indices(sorted(driven) or [0]),
                hertz=ANY_CELLS.design.rate_hz if driven else 0,
                milliseconds=ANY_CELLS.design.window_ms,
                trials=RUNS,
                silence=flyneural.Indices(sorted(silenced)) if silenced else None,
                seed=SEED,
                neuron_model=NEURON_MODEL,
                cancelled=self._cancelled,
            ).last
        return self._done[key]

    def _stimuli(self, cells: str) -> Iterator[str]:
        """Yield the senses that the catalogue and the brain's reflexes know, then the cells' own inputs."""
        brain, own = self.brain, neurons_in(self.brain, cells)
        yield from filter(None, (first_present(brain, circuit.senses) for circuit in CIRCUITS.values()))
        for reflex in brain.reflexes.pathways if brain.reflexes else ():
            yield name_of(brain, list(reflex.sense_cells))
        inputs: list[str] = []
        for partner in flyneural.partners(brain, cells, top=40, neuron_model=NEURON_MODEL)[0]:
            fits = len(neurons_in(brain, *inputs, partner.type)) <= MOST_INPUT_CELLS
            if (
                partner.sign > 0
                and fits
                and own.isdisjoint(neurons_in(brain, partner.type))
                and len(inputs) < 8
            ):
                inputs.append(partner.type)
        yield from (",".join(inputs[:count]) for count in (1, 3, 8) if inputs)
        yield name_of(brain, np.flatnonzero(np.isin(kinds_of(brain), kinds_of(brain)[list(own)])).tolist())

    def stimulus_for(self, cells: str, apart: bool = False) -> str:
        """Return the first stimulus that makes the cells fire well, or the best. `apart` leaves them out."""
        own, rates = neurons_in(self.brain, cells), dict[str, float]()
        for stimulus in self._stimuli(cells):
            driven = neurons_in(self.brain, stimulus)
            # To silence nearly all that is driven would only take the stimulus away.
            if 4 * len(driven - own) >= len(driven & own) and not (apart and driven & own):
                rates[stimulus] = self._run(driven, set()).hz_of(np.array(sorted(own)))
                if rates[stimulus] >= 4 * FIRING_HZ:
                    return stimulus
        if max(rates.values(), default=0) < FIRING_HZ:
            message = f"The lab found no other cells that make {describe_cells(cells)} fire in this brain."
            raise _refusal("stimulus", message, "Name a stimulus, or activate them instead.")
        return max(rates, key=rates.__getitem__)

    def fill(
        self, perturbation: Perturbation, target: str, stimulus: str | None, readout: str | None
    ) -> Filled:
        brain, silences = self.brain, perturbation == "silence"
        named = {"target": target, "stimulus": stimulus, "readout": readout}
        cells = {part: set(neurons_named(brain, part, text).tolist()) for part, text in named.items() if text}
        if silences and stimulus is None:
            cells["stimulus"] = neurons_in(brain, stimulus := self.stimulus_for(target))
        treated, driven, read = cells["target"], cells.get("stimulus", set()), cells.get("readout", set())
        if read & treated:
            raise _refusal("readout", "The readout holds cells of the target.", "Read other cells.")
        if driven and (driven <= treated if silences else treated <= driven):
            why = (
                "Silencing all that is driven only takes the stimulus away."
                if silences
                else "The stimulus already drives the target."
            )
            raise _refusal("stimulus", why, "Name another stimulus, or leave it out.")

        control = self._run(driven, set())
        changed = self._run(driven, treated) if silences else self._run(driven | treated, set())
        kinds = kinds_of(brain)
        kinds[sorted(read)] = own_kind = int(kinds.max()) + 1 if read else -1
        before, change, margin = _by_kind(kinds, control, changed)
        if readout:
            kind, why = own_kind, ""
        else:
            kind, why = self._readout(kinds, treated, driven, before - 2 * margin, np.abs(change) - margin)
            readout = kind_name(brain, kind)
        is_clear = abs(change[kind]) > margin[kind]
        rises = change[kind] > 0 if is_clear else not silences
        # Half of what the pilot saw, or else a change that its noise would not hide.
        effect = abs(change[kind]) / 2 if is_clear else max(before[kind] / 2, FIRING_HZ / 2)
        cautions = []
        if silences and not control.hz_of(np.array(sorted(treated))):
            cautions.append(
                "In a pilot the stimulus did not make the target fire, so silencing it can do nothing."
            )
        if read & driven:
            cautions.append("Cells of the readout are driven themselves, so little else can move their rate.")
        if missing(brain) and of_superclass(brain, "descending")[sorted(treated)].all():
            cautions.append("The target is descending, so most of what it drives is missing from this brain.")
        direction: Direction = "increase" if rises else "decrease"
        return Filled(stimulus, readout, direction, float(f"{effect:.2g}"), before[kind], why, cautions)

    def _readout(
        self,
        kinds: NDArray[np.intp],
        treated: set[int],
        driven: set[int],
        steadily: NDArray[np.float64],
        clearly: NDArray[np.float64],
    ) -> tuple[int, str]:
        """Return the type that changed most clearly, preferring outputs, or else one that fires steadily."""
        brain, numbers = self.brain, np.arange(len(clearly))
        free = (numbers < len(brain.cells.types)) & np.isin(numbers, kinds)
        free &= ~np.isin(numbers, kinds[sorted(treated | driven)])
        outputs = free & np.isin(numbers, kinds[of_superclass(brain, "descending", "motor")])
        own = [
            one.output for one in CIRCUITS.values() if treated & neurons_in(brain, *one.types, *one.senses)
        ]
        known = free & np.isin(numbers, kinds[sorted(neurons_in(brain, *own))])
        for pool in (known, outputs, free):
            if (scores := clearly * pool).max() > 0:
                shown = outputs if pool is known else pool
                ranked = [
                    kind
                    for kind in np.argsort(-clearly * shown)[:4].tolist()
                    if clearly[kind] * shown[kind] > 0
                ]
                names = some_of([kind_name(brain, kind) for kind in ranked or [int(scores.argmax())]], 4)
                what = "types" if pool is free else "outputs"
                why = f"In a pilot, the {what} that changed most were {names}."
                return int(scores.argmax()), why + " This reads the output of a known circuit." * (
                    pool is known
                )
        for pool in (outputs, free):
            if (scores := steadily * pool).max() > 0:
                return int(
                    scores.argmax()
                ), "In a pilot no type changed clearly, so this reads an active one."
        for partner in flyneural.partners(brain, sorted(treated), neuron_model=NEURON_MODEL)[1]:
            if not driven and free[kind := kinds[min(neurons_in(brain, partner.type))]]:
                return int(kind), "In a pilot no other type fired, so this reads the strongest partner."
        raise _refusal("readout", "In a pilot, no other type of cell fired or changed.", "Name a readout.")

    def suggestion(
        self, perturbation: Perturbation, target: str, stimulus: str | None, readout: str | None
    ) -> Suggestion:
        filled = self.fill(perturbation, target, stimulus, readout)
        why = " ".join([filled.why or "A pilot chose the direction and the size.", *filled.cautions])
        return Suggestion.of(
            filled, target=target, perturbation=perturbation, primary_metric="readout_rate", why=why
        )

    def pathway(self, circuit: Circuit) -> Pathway | None:
        """Return what any brain with its cells in the head can show of a circuit."""
        if not neurons_in(self.brain, circuit.output):
            return None
        stimulus = first_present(self.brain, circuit.senses) or self.stimulus_for(circuit.output, apart=True)
        return Pathway(stimulus=stimulus, readout=circuit.output)

    def suggest(
        self, reading: QuestionReading, candidates: Sequence[Candidate], meant: Sequence[Circuit]
    ) -> Iterator[Suggestion]:
        """Suggest hypotheses. If the question names cells or a verb, they are all about those."""
        kept = [one for one in candidates if not one.rejected]
        cited = [
            suggested(finding)
            for candidate in kept
            for finding in candidate.findings
            if finding.predicts and reading.perturbation in (None, finding.perturbation)
        ]
        if reading.target:
            asked = neurons_in(self.brain, reading.target)
            if not (reading.stimulus or reading.readout) and (
                same := [one for one in cited if neurons_in(self.brain, one.target) == asked]
            ):
                yield from same
                return
            yield self.suggestion(
                reading.perturbation or "activate", reading.target, reading.stimulus, reading.readout
            )
            if reading.perturbation is None:
                with suppress(ToolError):
                    yield self.suggestion("silence", reading.target, None, reading.readout)
            return
        yield from cited
        if meant and not kept and reading.perturbation != "silence" and (pathway := self.pathway(meant[0])):
            yield self.suggestion("activate", pathway.stimulus, None, pathway.readout)


def _by_kind(kinds: NDArray[np.intp], control: Condition, changed: Condition) -> list[NDArray[np.float64]]:
    """Return each kind's mean rate in the control, the change in it, and the least change that is clear."""
    sizes = np.bincount(kinds).clip(1)
    before, after, first, second = (
        np.bincount(kinds[one.neurons], getattr(one, figure), len(sizes)) / sizes
        for figure in ("hz", "sd")
        for one in (control, changed)
    )
    return [before, after - before, np.maximum(1, CLEAR * np.sqrt((first**2 + second**2) / RUNS))]


def suggested(finding: Finding) -> Suggestion:
    assert finding.perturbation
    metric, way = next(iter(finding.predicts.items()))
    return Suggestion(
        target=finding.targets[0],
        perturbation=finding.perturbation,
        finding=finding.id,
        primary_metric=metric,
        direction="increase" if way == "either" else way,
        minimum_effect=usual_effect(metric),
        why=f"{finding.text} ({finding.source})",
    )
