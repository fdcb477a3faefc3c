"""Simulates the trials of released versions again, as they ran them. No new trial comes here.

They ran each seed by itself: on `stimulate` with version 1's model, or for a known circuit on a `Simulation`.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

import flyneural
from flyneural import Brain, Indices, Simulation, Window
from flyneural.model import STEPS_PER_MILLISECOND, TRIAL_CONSTANTS, TRIAL_VERSION
from flyorch.instructions import Instruction
from flyorch.lab.circuit.runs import LAST_MS, shuffled
from flyorch.lab.circuit.views import Run, Trial
from flyorch.lab.trial import Conditions, Response, Spikes
from flyorch.lab.upgrade.formats import CHOOSING, run_of
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.experiments import Experiment, OnCells
from flyorch.lab.workbench.views import BenchTrial
from flyorch.selectors.seeing.frame import Frame, draw_frame
from flyorch.text import counted

MOTOR = ("leg", "wing", "mouth")


def _stimulated(brain: Brain, design: Conditions, driven: list[int], silenced: list[int]) -> Spikes:
    experiment = design.but(replicates=1, constants=TRIAL_CONSTANTS[1]).experiment(driven, silenced)
    return Spikes.of(*flyneural.stimulate(brain, experiment, workers=1).raster)


def _simulated(
    brain: Brain, design: Conditions, driven: list[int], silenced: list[int], frame: Frame | None = None
) -> tuple[Spikes, Window]:
    simulation, windows, parts = Simulation(brain), [], []
    times = 0, design.onset_ms, design.onset_ms + (design.duration_ms or 0), design.window_ms
    for stage, (start, end) in enumerate(pairwise(times)):
        simulation.silence(Indices(silenced if stage else []))
        simulation.poisson(Indices(driven), design.rate_hz * (stage == 1), design.seed)
        if end > start:
            windows.append(simulation.run(end - start, frame, spike_times=True))
            table = windows[-1].spike_table()
            steps, neurons = (table[name].to_numpy() for name in ("step", "neuron"))
            parts.append([steps + start * STEPS_PER_MILLISECOND, neurons])
    bins = tuple(one for window in windows for one in window.bins)
    counts = np.sum([window.counts for window in windows], axis=0)
    return Spikes.of(*np.concatenate(parts, axis=1)), replace(windows[0], bins=bins, counts=counts)


class _Released(OnCells):
    def simulate(self, brain: Brain, design: Conditions, *cells: list[int]) -> tuple[Spikes, bool]:
        driven, silenced = cells
        run = brain, design, driven, silenced
        return _stimulated(*run) if self.name == "looming" else _simulated(*run)[0], False


def as_run(experiment: Experiment, trial: BenchTrial) -> Experiment:
    """Return the workbench's experiment on the engine that ran this trial."""
    is_older = experiment.setup and trial.trial_version != TRIAL_VERSION
    return _Released.of(experiment) if is_older else experiment


def _scene(seed: int) -> tuple[str, Frame]:
    """Return the state of a task with five tests and five calls that the eye saw for this seed."""
    rest, passed = divmod(seed, 6)
    rest, used = divmod(rest, 5)
    last = list(Instruction)[rest % len(Instruction)] if used else None
    name = f"{passed}/5 pass, {counted(5 - used, 'call')} left" + f", after {last}" * bool(last)
    return name, draw_frame(passed, 5, last, 5 - used, 5)


def _observed(brain: Brain, trial: Trial, run: Run) -> tuple[Spikes, JsonObject]:
    """Return the run's spikes, and its stored facts that are no metric."""
    old, protocol = trial.released or {}, trial.protocol
    arm, design = protocol.arm(run.arm), protocol.design.but(seed=run.pair)
    wiring = shuffled(brain, protocol.design.seed) if "shuffled" in run.arm else brain
    chooses = old["hypothesis"]["circuit"] == CHOOSING
    scene, frame = _scene(run.pair) if chooses and run.arm != "baseline" else (None, None)
    if "neuron_model" in old:
        spikes = _stimulated(wiring, design, arm.stimulated, arm.silenced).sent(arm.silenced, design)
        facts: JsonObject = {"spike_sha256": spikes.sha256, "choice": None}
    else:
        spikes, window = _simulated(wiring, design, arm.stimulated, arm.silenced, frame)
        choice = flyneural.read_out(wiring, window).action if chooses else None
        facts = {"spike_sha256": window.spike_sha256, "choice": choice}
    recorded = spikes.among([one for group in old["groups"] for one in group["neurons"]])
    facts |= {"total_spikes": len(spikes.steps), "circuit_sha256": recorded.sha256}
    return spikes, facts | {"arm": run.arm, "seed": run.pair, "scene": scene} | _read(old, recorded)


def _read(old: JsonObject, spikes: Spikes) -> JsonObject:
    """Return the metrics of a run, whether it was censored, and the order in which its groups fired."""
    circuit, design, groups = old["hypothesis"]["circuit"], old["design"], old["groups"]
    start, end = 0 if circuit == CHOOSING else design["onset_ms"], design["window_ms"]

    def of(*roles: str) -> Response:
        own = [group for group in groups if group["role"] in roles]
        sides = dict(pair for group in own for pair in zip(group["neurons"], group["sides"], strict=True))
        return Response(spikes, list(sides), "".join(sides.values()), start, end)

    answer = of(*MOTOR, "gate", "readout")
    stages = ("command", "leg", "wing") if "escape" in circuit else ("command", "leg")
    trains = [of(role).times() for role in stages]
    values = {
        "readout_rate": answer.rate(),
        "response_probability": answer.responded(),
        "latency": answer.latency(),
        "left_right_bias": (of("command") if circuit == CHOOSING else answer).bias(),
        "firing_order": all(map(len, trains)) and all(early[0] < late[0] for early, late in pairwise(trains)),
        **{f"{role}_recruitment": of(role).recruited() for role in ("leg", "wing") if of(role).neurons},
        "backward_drive": answer.rate(),
    }
    firsts = {one["name"]: spikes.times(one["neurons"], start) for one in groups if one["role"] != "sham"}
    busy = ["sensory" if circuit == "sugar_feeding" else "command", "relay", *MOTOR]
    if old["hypothesis"]["perturbation"] == "silence" and design["onset_ms"] + design["duration_ms"] == end:
        busy.append("sensory")
    censored = circuit not in (CHOOSING, "any_cells") and (of(*busy).times() >= end - LAST_MS).any()
    return {
        "values": {name: None if value is None else round(float(value), 4) for name, value in values.items()},
        "order": sorted((name for name in firsts if len(firsts[name])), key=lambda name: firsts[name][0]),
        "response": "censored" if censored else "ended",
    }


def runs_again(brain: Brain, trial: Trial) -> Iterator[Run]:
    intact = {}
    for stored in trial.runs:
        facts = _observed(brain, trial, stored)[1]
        if stored.arm == "intact":
            intact[stored.pair] = facts["choice"]
        changed = facts["choice"] != intact[stored.pair] if facts["scene"] else None
        values = facts["values"] | {"choice_change": changed}
        yield Run(**run_of(facts | {"values": {name: values[name] for name in stored.values}}))


def spikes_again(brain: Brain, trial: Trial, run: Run, watched: Collection[int]) -> tuple[Spikes, str]:
    spikes, facts = _observed(brain, trial, run)
    return spikes, run_of(facts)["spikes_sha256"]
