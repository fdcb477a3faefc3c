"""Everything that changes as a brain runs, and the running of it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.brain import Brain
from flyneural.container import Container
from flyneural.engine.circuit import circuit_of
from flyneural.engine.inputs import Poisson, light_on_receptors, new_wiring
from flyneural.engine.loop import DISMISSED, Stimulus
from flyneural.engine.memory import new_memory
from flyneural.engine.modes import DRIVE, LINE, THRESHOLD, TIRED, TIRED_DECAY, new_state, rest, thresholds
from flyneural.engine.native import Kernel
from flyneural.engine.team import HISTORY, logged_spikes, new_tally, new_team, set_history
from flyneural.errors import BrainError
from flyneural.model import ENGINE_VERSION, FLYORCH

CURRENT = np.dtype([("place", "<u4"), ("millivolts", "<f8")])
EVENTS = np.dtype([("place", "<u4"), ("key", "<u8"), ("quiet", "<f8"), ("kick", "<f4")])

FORMAT = Container(b"FLYSTATE", 1, "checkpoint")
MEMORY_ARRAYS = ("u", "w", "source_traces", "teacher_traces")

advance = Kernel("flyneural.engine.loop", "advance")


class Machine:
    def __init__(self, brain: Brain, threads: int, neuron_model: str) -> None:
        self.brain, self.neuron_model, circuit = brain, neuron_model, circuit_of(brain, neuron_model)
        self.wiring = new_wiring(brain, circuit)
        self.state = new_state(circuit)
        self.team = new_team(self.state, threads)
        self.tally = new_tally(brain, threads)
        self.memory = new_memory(brain)
        # Receptors are kept by place, or the threads would write to each other's cache lines.
        self.receptors = np.argsort(brain.places[brain.cells.roles["eye"]])
        self.seen = np.zeros(len(self.receptors))
        self.currents: NDArray[np.void] = np.zeros(0, CURRENT)  # both by place, one entry at most for each
        self.events: NDArray[np.void] = np.zeros(0, EVENTS)
        self.bins_run = 0

    def reset(self, keep_memory: bool) -> None:
        rest(self.state)
        set_history(self.team, np.zeros(0), np.zeros(0))
        self.seen[:] = self.memory.source_traces[:] = self.memory.teacher_traces[:] = 0
        if not keep_memory:
            self.memory.u[:] = self.memory.w[:] = self.wiring.plastic_changes[:] = 0
        self.currents, self.events = self.currents[:0], self.events[:0]
        self.bins_run = 0

    def make_plastic(self, sources: NDArray[np.integer], targets: NDArray[np.integer]) -> NDArray[np.float32]:
        """Make these edges the plastic ones, and return the synapses that a rule may add to each.

        This is for a rule that runs outside the loop, and must come before the first bin.
        """
        offsets = np.searchsorted(sources, np.arange(self.brain.info.neurons + 1)).astype(np.uint32)
        ends, changes = targets.astype(np.uint32), np.zeros(len(targets), np.float32)
        self.wiring = self.wiring._replace(
            plastic_offsets=offsets, plastic_targets=ends, plastic_changes=changes
        )
        return changes

    def silenced(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.isinf(self.state.traits[:, THRESHOLD]))

    def set_silenced(self, places: NDArray[np.intp]) -> None:
        """Silence just these places, and derive the levels from the traits, as the compiled loop would."""
        traits = self.state.traits
        traits[:, THRESHOLD] = thresholds(self.state)
        traits[places, THRESHOLD] = np.inf
        self.state.levels[:] = traits[:, THRESHOLD] - traits[:, DRIVE] + traits[:, TIRED] * TIRED_DECAY[-1]

    def stimulus(
        self,
        frame: NDArray[np.uint8] | None,
        teacher: model.Lesson | None,
        recorded: NDArray[np.uint32],
        steady: bool,
    ) -> Stimulus:
        places, roles = self.brain.places, self.brain.cells.roles
        eye = places[roles["eye"][self.receptors]]
        tonic = places[roles["tonic"]] if steady else eye[:0]
        teachers = places[roles[teacher]] if teacher else eye[:0]
        chosen = self.state.traits[:, DRIVE] != 0
        for cells in (eye, tonic, teachers, self.currents["place"]):
            chosen[cells] = True
        driven = np.flatnonzero(chosen).astype(np.uint32)
        slots = np.empty(len(chosen), np.int32)
        slots[driven] = np.arange(len(driven))

        drives = np.zeros(len(driven))
        drives[slots[tonic]] += model.TONIC_DRIVE
        drives[slots[teachers]] += model.TEACHER_DRIVE
        drives[slots[self.currents["place"]]] += self.currents["millivolts"]
        receptors = np.full(len(driven), -1, np.int32)
        receptors[slots[eye]] = np.arange(len(eye))
        light = light_on_receptors(self.brain, frame)[self.receptors]
        voltages = np.zeros((model.BIN_STEPS, len(recorded)), np.float32)
        return Stimulus(driven, drives, receptors, light, self.seen, recorded, voltages)

    @contextmanager
    def running(self, stimulus: Stimulus, learning: bool) -> Iterator[Callable[[], bytes]]:
        """Start the threads, and yield a function that runs one bin and returns its payload."""
        threads = len(self.team.log)
        places, keys, quiet, kicks = (self.events[name].copy() for name in ("place", "key", "quiet", "kick"))
        due = np.full((threads, model.BIN_STEPS + LINE), -1, np.int64)
        poisson = Poisson(places, keys, quiet, kicks, due, np.empty(len(places), np.int64))
        parts = (self.wiring, self.state, self.team, stimulus, poisson, self.tally, self.memory, learning)
        work = advance.bind(*parts, later=2)

        def run_bin() -> bytes:
            length = work(0, self.bins_run)
            self.bins_run += 1
            return self.tally.payload[:length].tobytes()

        self.tally.totals[:] = self.team.progress[:] = 0
        followers = []
        try:
            for thread in range(1, threads):
                follower = threading.Thread(target=work, args=(thread, self.bins_run), daemon=True)
                follower.start()
                followers.append(follower)
            yield run_bin
        finally:
            self.team.progress[0] = DISMISSED
            for follower in followers:
                follower.join()

    def save(self) -> bytes:
        """Return the whole state as bytes, which are the same for any number of threads."""
        state = self.state
        driven = np.flatnonzero(state.traits[:, DRIVE])
        # These are the spikes whose neurons are still refractory, some of them still in flight.
        spikes = logged_spikes(self.team, model.BIN_STEPS, model.BIN_STEPS + HISTORY)
        steps, places = spikes[:, np.lexsort(spikes[::-1])]
        fields = {"engine": ENGINE_VERSION, "brain": self.brain.info.sha256, "bins_run": self.bins_run}
        if self.neuron_model != FLYORCH.name:  # journals hold the hashes of checkpoints that name no model
            fields["neuron_model"] = self.neuron_model
        arrays = {
            "modes": state.modes,
            "tired": state.traits[state.adapting, TIRED],
            "driven": driven.astype(np.uint32),
            "drives": state.traits[driven, DRIVE],
            "spike_steps": steps.astype(np.uint8),
            "spike_places": places.astype(np.uint32),
            "seen": self.seen[np.argsort(self.receptors)],
            "silenced": self.silenced().astype(np.uint32),
            "currents": self.currents.view(np.uint8),
            "events": self.events.view(np.uint8),
            **{name: getattr(self.memory, name) for name in MEMORY_ARRAYS},
        }
        return FORMAT.pack(fields, arrays)

    def load(self, data: bytes) -> None:
        """Check everything before changing anything: the compiled loop checks no index."""
        fields, arrays = FORMAT.unpack(data)
        info = self.brain.info
        if fields.get("engine") != ENGINE_VERSION:
            raise BrainError(
                f"The checkpoint is from engine version {fields.get('engine')}, and this is version "
                f"{ENGINE_VERSION}. Use the flyorch that wrote it."
            )
        if fields.get("brain") != info.sha256:
            raise BrainError(
                f"The checkpoint is of another brain (hash {str(fields.get('brain'))[:12]}) than "
                f"{info.label} ({info.sha256[:12]}). Load the brain that wrote it."
            )
        if (written := fields.get("neuron_model", FLYORCH.name)) != self.neuron_model:
            raise BrainError(
                f"The checkpoint is of the neuron model {str(written)[:20]}, and this simulation runs "
                f"{self.neuron_model}. Give Simulation the same neuron_model."
            )
        state, memory, neurons = self.state, self.memory, info.neurons
        whole = {"modes": state.modes, **{n: getattr(memory, n) for n in MEMORY_ARRAYS}}
        try:
            currents, events = arrays["currents"].view(CURRENT), arrays["events"].view(EVENTS)
            steps, places, driven = arrays["spike_steps"], arrays["spike_places"], arrays["driven"]
            lists = (places, driven, arrays["silenced"], currents["place"], events["place"])
            fits = (
                all(arrays[name].shape == array.shape for name, array in whole.items())
                and all(cells.dtype == np.uint32 and (cells < neurons).all() for cells in lists)
                and arrays["seen"].shape == self.seen.shape
                and arrays["tired"].shape == state.adapting.shape
                and arrays["drives"].shape == driven.shape
                and steps.shape == np.unique(places).shape == places.shape
                and np.array_equal(steps, np.sort(steps).clip(0, HISTORY - 1))
                and np.array_equal(np.sort(places), np.flatnonzero(np.isneginf(arrays["modes"][:, 0])))
                and 0 <= int(fields["bins_run"]) < 1 << 48
            )
        except (KeyError, ValueError, TypeError):
            fits = False
        if not fits:
            raise FORMAT.damaged()

        self.reset(keep_memory=False)
        for name, array in whole.items():
            array[:] = arrays[name]
        self.seen[:] = arrays["seen"][self.receptors]
        state.traits[state.adapting, TIRED] = arrays["tired"]
        state.traits[driven, DRIVE] = arrays["drives"]
        self.set_silenced(arrays["silenced"])
        set_history(self.team, steps, places)
        self.wiring.plastic_changes[:] = memory.weights * memory.w
        self.currents, self.events = currents.copy(), events.copy()
        self.bins_run = int(fields["bins_run"])
