"""One run of a protocol on the engine: from rest, with frozen weights."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

import flyneural
from flyorch.instructions import Instruction
from flyorch.lab.circuit.catalogue import READOUT
from flyorch.lab.circuit.metrics import Spikes, read_run
from flyorch.lab.circuit.views import TrialArm, TrialProtocol, TrialRun
from flyorch.selectors.frame import Frame, draw_frame
from flyorch.text import counted

if TYPE_CHECKING:
    from flyneural import Simulation

TESTS = CALLS = 5


def schedule(protocol: TrialProtocol) -> list[tuple[TrialArm, int]]:
    """Seed by seed, so that a cancelled trial leaves pairs."""
    return [(arm, seed) for seed in protocol.seeds for arm in protocol.arms]


def scene_of(seed: int) -> tuple[str, Frame]:
    """Sight has no noise, so runs on one frame would all be the same. A seed picks the frame instead."""
    rest, passed = divmod(seed, TESTS + 1)
    rest, used = divmod(rest, CALLS)
    last = list(Instruction)[rest % len(Instruction)] if used else None
    name = f"{passed}/{TESTS} pass, {counted(CALLS - used, 'call')} left"
    if last:
        name += f", after {last}"
    return name, draw_frame(passed, TESTS, last, CALLS - used, CALLS, version=1)


def simulate(
    simulation: "Simulation",
    protocol: TrialProtocol,
    arm: TrialArm,
    seed: int,
    cancelled: Callable[[], bool] | None = None,
) -> tuple[Spikes, "flyneural.Window"]:
    """The spikes of the circuit's cells, and the whole brain's counts."""
    design, frame = protocol.design, scene_of(seed)[1] if arm.sees_task else None
    watched = np.zeros(simulation.brain.info.neurons, bool)
    for group in protocol.groups:
        watched[group.neurons] = True
    windows, steps, neurons = [], [], []

    def run(start: int, end: int) -> None:
        if end > start:
            windows.append(simulation.run(end - start, frame, cancelled=cancelled, spike_times=True))
            table = windows[-1].spike_table()
            kept = watched[table["neuron"].to_numpy()]
            steps.append(table["step"].to_numpy()[kept] + start * 10)
            neurons.append(table["neuron"].to_numpy()[kept])

    simulation.reset()
    run(0, design.onset_ms)
    simulation.silence(arm.silenced)  # to the end, as a cell set free would fire off what it had gathered
    simulation.poisson(arm.stimulated, design.rate_hz, seed)
    run(design.onset_ms, design.onset_ms + design.duration_ms)
    simulation.poisson(arm.stimulated, 0, seed)
    run(design.onset_ms + design.duration_ms, design.window_ms)
    whole = replace(
        windows[0],
        bins=tuple(spikes for window in windows for spikes in window.bins),
        counts=np.sum([window.counts for window in windows], axis=0),
    )
    return Spikes(np.concatenate(steps), np.concatenate(neurons)), whole


def spikes_sha256(spikes: Spikes) -> str:
    return hashlib.sha256(
        np.stack([spikes.steps, spikes.neurons], axis=1).astype("<i8").tobytes()
    ).hexdigest()


def run_trial(
    simulation: "Simulation",
    protocol: TrialProtocol,
    done: Sequence[TrialRun] = (),
    cancelled: Callable[[], bool] | None = None,
) -> Iterator[TrialRun]:
    """The runs that follow `done`. Raises `Cancelled` in the middle of one."""
    intact = {run.seed: run.choice for run in done if run.arm == "intact"}
    chooses = protocol.hypothesis.circuit == READOUT.id
    for arm, seed in schedule(protocol)[len(done) :]:
        spikes, window = simulate(simulation, protocol, arm, seed, cancelled)
        choice = flyneural.read_out(simulation.brain, window).action if chooses else None
        if arm.name == "intact":
            intact[seed] = choice
        changed = choice != intact[seed] if arm.sees_task else None
        response, values, order = read_run(protocol, spikes, changed)
        yield TrialRun(
            arm=arm.name,
            seed=seed,
            response=response,
            values=values,
            order=order,
            scene=scene_of(seed)[0] if arm.sees_task else None,
            choice=choice,
            total_spikes=window.total_spikes,
            spike_sha256=window.spike_sha256,
            circuit_sha256=spikes_sha256(spikes),
        )
