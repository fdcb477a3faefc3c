"""The runs of a trial or a screen: from rest, with frozen weights.

A trial on any cells runs on `stimulate`. One on a circuit of the catalogue needs an onset or the eye, which
only a `Simulation` has.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import flyneural
from flyneural import Brain, Indices, Simulation
from flyneural.cell_names import kinds_of, with_ids
from flyneural.model import STEPS_PER_MILLISECOND, TRIAL_MODELS
from flyneural.progress import IsCancelled, OnProgress
from flyorch.instructions import Instruction
from flyorch.lab.circuit import views
from flyorch.lab.circuit.catalogue import READOUT
from flyorch.lab.circuit.cells import name_of
from flyorch.lab.circuit.metrics import Spikes, read_run
from flyorch.lab.views import JsonObject
from flyorch.selectors.seeing.frame import Frame, draw_frame
from flyorch.text import counted

TESTS = CALLS = 5


def schedule(protocol: views.TrialProtocol) -> list[tuple[views.TrialArm, int]]:
    """Order the runs seed by seed, so that a cancelled trial leaves whole pairs."""
    return [(arm, seed) for seed in protocol.seeds for arm in protocol.arms]


def scene_of(seed: int) -> tuple[str, Frame]:
    """Sight has no noise, so runs on one frame would all be the same. A seed picks the frame instead."""
    rest, passed = divmod(seed, TESTS + 1)
    rest, used = divmod(rest, CALLS)
    last = list(Instruction)[rest % len(Instruction)] if used else None
    name = f"{passed}/{TESTS} pass, {counted(CALLS - used, 'call')} left"
    if last:
        name += f", after {last}"
    return name, draw_frame(passed, TESTS, last, CALLS - used, CALLS)


class Observation(NamedTuple):
    spikes: Spikes
    """These are the spikes of the protocol's groups only."""
    total_spikes: int
    spike_sha256: str
    choice: str | None = None


@lru_cache(maxsize=1)
def shuffled(brain: Brain, seed: int) -> Brain:
    return brain.shuffled(seed)


class Rig:
    """A rig runs one arm at a time, for one caller at a time."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._simulation = lru_cache(maxsize=2)(Simulation)

    def run(
        self,
        protocol: views.TrialProtocol,
        arm: views.TrialArm,
        seed: int,
        cancelled: IsCancelled | None = None,
    ) -> Observation:
        brain = shuffled(self.brain, protocol.design.seed) if arm.name.startswith("shuffled") else self.brain
        if protocol.neuron_model:
            return _stimulate(brain, protocol, arm, seed, cancelled)
        return _simulate(self._simulation(brain), protocol, arm, seed, cancelled)


def _stimulate(
    brain: Brain, protocol: views.TrialProtocol, arm: views.TrialArm, seed: int, cancelled: IsCancelled | None
) -> Observation:
    result = flyneural.stimulate(
        brain,
        Indices(arm.stimulated or protocol.groups[0].neurons),  # the baseline drives them at 0 Hz
        hertz=protocol.design.rate_hz if arm.stimulated else 0,
        milliseconds=protocol.design.window_ms,
        trials=1,
        silence=Indices(arm.silenced) if arm.silenced else None,
        seed=seed,
        neuron_model=TRIAL_MODELS[protocol.trial_version or 1],
        workers=1,
        cancelled=cancelled,
    )
    steps, neurons = (column.astype(np.int64) for column in result.raster)
    order = np.lexsort((neurons, steps))
    # In this model a silenced cell still spikes, and sends nothing. Such spikes are left out.
    sent = order[~np.isin(neurons[order], arm.silenced)]
    kept = sent[np.isin(neurons[sent], [neuron for group in protocol.groups for neuron in group.neurons])]
    whole = spikes_sha256(Spikes(steps[sent], neurons[sent]))
    return Observation(Spikes(steps[kept], neurons[kept]), len(sent), whole)


def _simulate(
    simulation: Simulation,
    protocol: views.TrialProtocol,
    arm: views.TrialArm,
    seed: int,
    cancelled: IsCancelled | None,
) -> Observation:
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
            steps.append(table["step"].to_numpy()[kept] + start * STEPS_PER_MILLISECOND)
            neurons.append(table["neuron"].to_numpy()[kept])

    simulation.reset()
    run(0, design.onset_ms)
    simulation.silence(Indices(arm.silenced))  # to the end, or a cell would fire off what it had gathered
    simulation.poisson(Indices(arm.stimulated), design.rate_hz, seed)
    run(design.onset_ms, design.onset_ms + design.duration_ms)
    simulation.poisson(Indices(arm.stimulated), 0, seed)
    run(design.onset_ms + design.duration_ms, design.window_ms)
    whole = replace(
        windows[0],
        bins=tuple(spikes for window in windows for spikes in window.bins),
        counts=np.sum([window.counts for window in windows], axis=0),
    )
    spikes, chooses = (
        Spikes(np.concatenate(steps), np.concatenate(neurons)),
        protocol.hypothesis.circuit == READOUT.id,
    )
    choice = flyneural.read_out(simulation.brain, whole).action if chooses else None
    return Observation(spikes, whole.total_spikes, whole.spike_sha256, choice)


def spikes_sha256(spikes: Spikes) -> str:
    return hashlib.sha256(
        np.stack([spikes.steps, spikes.neurons], axis=1).astype("<i8").tobytes()
    ).hexdigest()


def run_trial(
    rig: Rig,
    protocol: views.TrialProtocol,
    done: Sequence[views.TrialRun] = (),
    cancelled: IsCancelled | None = None,
) -> Iterator[views.TrialRun]:
    """Yield the runs that follow `done`. `Cancelled` may be raised in the middle of one."""
    intact = {run.seed: run.choice for run in done if run.arm == "intact"}
    for arm, seed in schedule(protocol)[len(done) :]:
        spikes, total_spikes, spike_sha256, choice = rig.run(protocol, arm, seed, cancelled)
        if arm.name == "intact":
            intact[seed] = choice
        changed = choice != intact[seed] if arm.sees_task else None
        response, values, order = read_run(protocol, spikes, changed)
        yield views.TrialRun(
            arm=arm.name,
            seed=seed,
            response=response,
            values=values,
            order=order,
            scene=scene_of(seed)[0] if arm.sees_task else None,
            choice=choice,
            total_spikes=total_spikes,
            spike_sha256=spike_sha256,
            circuit_sha256=spikes_sha256(spikes),
        )


def run_screen(
    brain: Brain,
    protocol: views.ScreenProtocol,
    on_progress: OnProgress,
    cancelled: IsCancelled | None = None,
    resume_dir: Path | None = None,
) -> views.ScreenAnalysis:
    design, (stimulus, readout) = protocol.design, (Indices(group.neurons) for group in protocol.groups)
    shared: JsonObject = {
        "readout": readout,
        "hertz": design.rate_hz,
        "milliseconds": design.window_ms,
        "trials": design.replicates,
        "seed": design.seed,
        "neuron_model": TRIAL_MODELS[protocol.trial_version],
        "cancelled": cancelled,
    }
    control = (
        flyneural.stimulate(shuffled(brain, design.seed), stimulus, **shared) if design.shuffled else None
    )
    result = flyneural.screen(
        brain,
        stimulus,
        top=design.top,
        by=design.by,
        # That the only driven type matters is no finding, and driven cells would crowd out all other cells.
        driven=design.by == "type" and len(np.unique(kinds_of(brain)[stimulus])) > 1,
        resume_dir=resume_dir,
        on_progress=on_progress,
        **shared,
    )
    return views.ScreenAnalysis(
        control_hz=round(result.control_hz, 4),
        shuffled_hz=control and round(float(control.last.readout_hz.mean()), 4),
        effects=[
            views.ScreenEffect(
                name=one.name if design.by == "type" else f"{one.name} {one.type}".strip(),
                cells=name_of(brain, with_ids(brain, one.ids).tolist()),
                count=len(one.ids),
                change_hz=round(one.change_hz, 4),
                low=round(one.low, 4),
                high=round(one.high, 4),
                hit=one.significant,
            )
            for one in result.effects
        ],
    )
