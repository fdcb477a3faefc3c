"""A mushroom body that gives a code on its Kenyon cells a value, and learns it from dopamine.

This is the memory rule of engine version 2. It counts in whole numbers, so it is the same on every machine.
Runs are replayed by the figures here, so a change to any of them is a new version.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from flyneural.bins import Bin, Window
from flyneural.brain import Brain
from flyneural.compartments import Compartments
from flyneural.draws import Draws
from flyneural.errors import BrainError
from flyneural.indices import Indices
from flyneural.model import Lesson
from flyneural.runaway import ran_away
from flyneural.simulation import Simulation

PHASE_MILLISECONDS = 100
CODE_SHARE, FEWEST_CELLS = 0.03, 12
CODE_HERTZ = TEACHER_HERTZ = 200
CODE_SEED = 1  # one code always gets the same input spikes, so that only learning changes its value
WHOLE = 1000  # a synapse's change is in thousandths of its weight, and at most all of it either way
TRACE_BINS = 30  # a spike pairs with dopamine that is up to this far off, and less the further
PAIRINGS_PER_THOUSANDTH = 9
# A synapse stiffens each time that it changes, so a new code is learned at once and a common one is averaged.
# It never sets, or nothing could be learned anew.
HALF_PLIANT_AGE, OLDEST = 9, 50
TRIAL_CODES, RESTING_SPIKES, WIDEST_DRIVE = 3, 7, 64.0

Cells = NDArray[np.intp]
OnBin = Callable[[Bin], None] | None


@dataclass(frozen=True)
class Answer:
    window: Window
    approach_spikes: int
    avoidance_spikes: int
    value: float
    """This is their balance: about 0 for a new code, and 1 if its synapses changed by their whole weight."""


@dataclass(frozen=True)
class Changes:
    """These are the changes to the Kenyon cells' connections onto one compartment's outputs."""

    name: str
    lesson: Lesson
    connections: int
    weakened: int
    strengthened: int
    mean_change: float
    """This is a share of the original weight, averaged over the connections that changed."""


@dataclass(frozen=True)
class _WorkingPoint:
    drives: NDArray[np.float64]
    """Each output has a steady drive at which it can fire both more and less."""
    naive_balance: float = 0.0
    spikes_per_whole: float = 1.0


class _Circuit:
    """This holds what never changes: the edges that may learn, and who teaches them."""

    def __init__(self, brain: Brain, compartments: Compartments) -> None:
        graph, order = brain.graph, brain.arrays["order"]
        self.kenyon = np.sort(brain.cells.roles["kenyon"]).astype(np.intp)
        home_of = np.full(brain.info.neurons, -1)
        for home, one in enumerate(compartments.each):
            home_of[one.outputs] = home
        edges = graph.between(brain.places[self.kenyon], brain.places[home_of >= 0])
        self.source_places, self.target_places, self.weights = edges
        self.sources = np.searchsorted(self.kenyon, order[self.source_places])
        # An output that no Kenyon cell reaches would add nothing but noise.
        self.outputs, self.targets = np.unique(order[self.target_places].astype(np.intp), return_inverse=True)
        self.homes = home_of[self.outputs]
        self.approaches = np.array([one.lesson == "punishment" for one in compartments.each])[self.homes]
        self.leanings = np.where(self.approaches[self.targets], 1, -1)
        pull = np.bincount(self.sources, self.leanings * self.weights, len(self.kenyon))
        self.by_pull = self.kenyon[np.argsort(pull, kind="stable")]

        self.teachers = np.unique([cell for one in compartments.each for cell in one.teachers])
        self.teaching = np.zeros((len(self.teachers), len(self.outputs)), np.int64)
        for home, one in enumerate(compartments.each):
            taught = brain.places[self.outputs[self.homes == home]]
            pre, post, weights = graph.between(brain.places[one.teachers], taught)
            rows = np.searchsorted(self.teachers, order[pre])
            self.teaching[rows, np.searchsorted(self.outputs, order[post])] = np.abs(weights)
        self.working_point: _WorkingPoint | None = None


@lru_cache(maxsize=2)
def _circuit(brain: Brain, compartments: bytes) -> _Circuit:
    return _Circuit(brain, Compartments.decode(compartments))


class MushroomBody:
    """The whole brain runs, from rest each time. Nothing lasts but the changes to the synapses."""

    def __init__(
        self, brain: Brain, compartments: Compartments | None = None, threads: int = 1, dopamine: bool = True
    ) -> None:
        """Without `dopamine`, the teachers are silenced."""
        if not (compartments := compartments or brain.compartments):
            raise BrainError("The brain has no mushroom body. Prepare it with a profile that has [memory].")
        if not (compartments.fit(brain.info.neurons) and len(brain.cells.roles["kenyon"])):
            raise BrainError("These compartments are not of this brain. Use the brain that they came from.")
        self.brain, self.compartments = brain, compartments
        self._circuit = circuit = _circuit(brain, compartments.encode())
        self._simulation = Simulation(brain, threads=threads)
        self._added = self._simulation._machine.make_plastic(circuit.source_places, circuit.target_places)
        self.changes: NDArray[np.int16] = np.zeros(len(circuit.weights), np.int16)
        self.ages: NDArray[np.uint8] = np.zeros(len(circuit.weights), np.uint8)
        """This is how often each synapse has changed."""
        self._dopamine = True
        self._point = circuit.working_point = circuit.working_point or self._calibrate()
        self._dopamine = dopamine

    @property
    def reach(self) -> float:
        """Return by how many spikes the balance moves if a code's synapses change by their whole weight."""
        return self._point.spikes_per_whole

    def code(self, name: str, share: float = 1.0) -> Cells:
        """Pick a cell from each band of pull on the outputs, so that all codes begin with about one value."""
        cells = self._circuit.by_pull
        count = min(len(cells), max(1, round(share * max(FEWEST_CELLS, CODE_SHARE * len(cells)))))
        bands = np.arange(count + 1) * len(cells) // count
        return np.asarray(cells[bands[:-1] + Draws(0, f"code {name}").below(np.diff(bands), count)])

    def answer(self, code: Cells, on_bin: OnBin = None) -> Answer:
        circuit = self._circuit
        self._rest()
        window = self._phase(code, CODE_HERTZ, CODE_SEED, on_bin)
        spikes = window.counts[circuit.outputs]
        approach, avoidance = int(spikes[circuit.approaches].sum()), int(spikes[~circuit.approaches].sum())
        learned = (approach - avoidance - self._point.naive_balance) / self.reach
        return Answer(window, approach, avoidance, learned)

    def pair(
        self,
        code: Cells,
        before: Lesson | None,
        after: Lesson | None,
        strength: float = 1.0,
        seed: int = 0,
        on_bin: OnBin = None,
    ) -> list[Window]:
        """Run teachers, the code, and teachers. Dopamine weakens after a spike, and strengthens before."""
        self._rest()
        first, last = (self.compartments.teachers(lesson) if lesson else [] for lesson in (before, after))
        hertz = TEACHER_HERTZ * min(1.0, strength)
        phases = ((first, hertz), (code, CODE_HERTZ), (last, hertz))
        windows = [self._phase(np.asarray(cells, np.intp), rate, seed, on_bin) for cells, rate in phases]
        self._learn([one for window in windows for one in window.bins])
        return windows

    def runs_away(self, code: Cells) -> bool:
        return ran_away(self._simulation, self.answer(code).window)

    def restore(self, changes: NDArray[np.int16], ages: NDArray[np.uint8]) -> None:
        kinds = [(array.shape, array.dtype) for array in (changes, ages, self.changes, self.ages)]
        if kinds[:2] != kinds[2:] or ((changes < -WHOLE) | (changes > WHOLE) | (ages > OLDEST)).any():
            raise BrainError("The synapses are not those of this mushroom body. Use an intact copy.")
        self.changes, self.ages = changes.copy(), ages.copy()
        self._added[:] = self._circuit.weights * (changes / WHOLE)

    def weights_sha256(self) -> str:
        wiring = bytes.fromhex(self.brain.info.sha256)
        return hashlib.sha256(wiring + self.changes.tobytes() + self.ages.tobytes()).hexdigest()

    def changes_by_compartment(self) -> list[Changes]:
        homes, found = self._circuit.homes[self._circuit.targets], []
        for home, one in enumerate(self.compartments.each):
            own = self.changes[homes == home].astype(np.int64)
            down, up = int((own < 0).sum()), int((own > 0).sum())
            mean = round(int(own.sum()) / WHOLE / max(1, down + up), 4)
            found.append(Changes(one.name, one.lesson, len(own), down, up, mean))
        return found

    def _calibrate(self) -> _WorkingPoint:
        outputs, codes = self._circuit.outputs, [self.code(f"trial {n}") for n in range(4 * TRIAL_CODES)]
        self._point, step = _WorkingPoint(np.zeros(len(outputs))), WIDEST_DRIVE / 2
        while step >= 0.25:
            spikes = sum(self.answer(code).window.counts[outputs] for code in codes[:TRIAL_CODES])
            self._point.drives[:] += np.where(spikes < TRIAL_CODES * RESTING_SPIKES, step, -step)
            step /= 2

        def balance(change: int) -> float:
            self.restore((change * self._circuit.leanings).astype(np.int16), self.ages)
            answers = [self.answer(code) for code in codes]
            return sum(one.approach_spikes - one.avoidance_spikes for one in answers) / len(answers)

        reach = max(1.0, 2 * (balance(WHOLE // 4) - balance(-WHOLE // 4)))
        return _WorkingPoint(self._point.drives, balance(0), reach)

    def _rest(self) -> None:
        self._simulation.reset(keep_memory=True)
        self._simulation.drive(Indices(self._circuit.outputs), self._point.drives)
        if not self._dopamine:
            self._simulation.silence(Indices(self._circuit.teachers))

    def _phase(self, cells: Cells, hertz: float, seed: int, on_bin: OnBin) -> Window:
        self._simulation.poisson(Indices(cells), hertz, seed)
        window = self._simulation.run(PHASE_MILLISECONDS, on_bin=on_bin, tonic=False)
        self._simulation.poisson(Indices(cells), 0, seed)
        return window

    def _learn(self, bins: Sequence[Bin]) -> None:
        circuit = self._circuit
        lags = np.arange(len(bins))[None, :] - np.arange(len(bins))[:, None]
        kernel = -np.sign(lags) * np.maximum(0, TRACE_BINS - np.abs(lags))
        dopamine = kernel @ _counts(bins, circuit.teachers) @ circuit.teaching
        spikes = _counts(bins, circuit.kenyon)
        edges = np.flatnonzero(spikes.sum(axis=0)[circuit.sources])
        pairings = (spikes[:, circuit.sources[edges]] * dopamine[:, circuit.targets[edges]]).sum(axis=0)
        # An output's dopamine is the mean over its teachers, weighted by their synapses onto it.
        teacher_synapses = np.maximum(1, circuit.teaching.sum(axis=0))[circuit.targets[edges]]
        changes, ages = self.changes.astype(np.int64), self.ages.astype(np.int64)
        divisors = PAIRINGS_PER_THOUSANDTH * teacher_synapses * (HALF_PLIANT_AGE + ages[edges])
        steps = (2 * HALF_PLIANT_AGE * pairings + divisors) // (2 * divisors)  # to the nearest
        changes[edges] += steps
        ages[edges] += pairings != 0
        self.restore(changes.clip(-WHOLE, WHOLE).astype(np.int16), ages.clip(0, OLDEST).astype(np.uint8))


def _counts(bins: Sequence[Bin], cells: Cells) -> NDArray[np.int64]:
    """Count spikes by bin, and by cell of the ascending `cells`."""
    counts = np.zeros((len(bins), len(cells)), np.int64)
    for row, one in zip(counts, bins, strict=True):
        places = np.searchsorted(cells, one.neurons).clip(max=len(cells) - 1)
        found = cells[places] == one.neurons
        row[places[found]] = one.counts[found]
    return counts
