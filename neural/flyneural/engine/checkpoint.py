"""A machine's whole state as bytes, which are the same for any number of threads."""

import numpy as np

from flyneural.container import Container
from flyneural.engine.machine import CURRENT, EVENTS, Machine
from flyneural.engine.modes import DRIVE, TIRED
from flyneural.engine.state import HISTORY, history, set_history
from flyneural.errors import BrainError
from flyneural.model import ENGINE_VERSION

FORMAT = Container(b"FLYSTATE", 1, "checkpoint")
MEMORY_ARRAYS = ("u", "w", "source_traces", "teacher_traces")


def save(machine: Machine) -> bytes:
    state = machine.state
    driven = np.flatnonzero(state.traits[:, DRIVE])
    steps, places = history(machine.team)
    fields = {"engine": ENGINE_VERSION, "brain": machine.brain.info.sha256, "bins_run": machine.bins_run}
    arrays = {
        "modes": state.modes,
        "tired": state.traits[state.adapting, TIRED],
        "driven": driven.astype(np.uint32),
        "drives": state.traits[driven, DRIVE],
        "spike_steps": steps.astype(np.uint8),
        "spike_places": places.astype(np.uint32),
        "seen": machine.seen[np.argsort(machine.receptors)],
        "silenced": machine.silenced().astype(np.uint32),
        "currents": machine.currents.view(np.uint8),
        "events": machine.events.view(np.uint8),
        **{name: getattr(machine.memory, name) for name in MEMORY_ARRAYS},
    }
    return FORMAT.pack(fields, arrays)


def load(machine: Machine, data: bytes) -> None:
    """Check everything before it changes anything: the compiled loop checks no index."""
    fields, arrays = FORMAT.unpack(data)
    if fields.get("engine") != ENGINE_VERSION:
        raise BrainError(
            f"The checkpoint is from engine version {fields.get('engine')}, and this is version "
            f"{ENGINE_VERSION}. Use the flyorch that wrote it."
        )
    if fields.get("brain") != machine.brain.info.sha256:
        raise BrainError(
            f"The checkpoint is of another brain (hash {str(fields.get('brain'))[:12]}) than "
            f"{machine.brain.info.label} ({machine.brain.info.sha256[:12]}). Load the brain that wrote it."
        )
    state, memory = machine.state, machine.memory
    whole = {"modes": state.modes, **{n: getattr(memory, n) for n in MEMORY_ARRAYS}}
    try:
        currents, events = arrays["currents"].view(CURRENT), arrays["events"].view(EVENTS)
        steps, places, driven = arrays["spike_steps"], arrays["spike_places"], arrays["driven"]
        lists = (places, driven, arrays["silenced"], currents["place"], events["place"])
        fits = (
            all(arrays[name].shape == array.shape for name, array in whole.items())
            and all(
                cells.dtype == np.uint32 and (cells < machine.brain.info.neurons).all() for cells in lists
            )
            and arrays["seen"].shape == machine.seen.shape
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

    machine.reset(keep_memory=False)
    for name, array in whole.items():
        array[:] = arrays[name]
    machine.seen[:] = arrays["seen"][machine.receptors]
    state.traits[state.adapting, TIRED] = arrays["tired"]
    state.traits[driven, DRIVE] = arrays["drives"]
    machine.set_silenced(arrays["silenced"])
    set_history(machine.team, steps, places)
    machine.wiring.plastic_changes[:] = memory.weights * memory.w
    machine.currents, machine.events = currents.copy(), events.copy()
    machine.bins_run = int(fields["bins_run"])
