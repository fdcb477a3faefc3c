"""Runs a protocol: each arm is one call of `stimulate`, and a screen is one call of `screen`."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, Experiment, Indices
from flyneural.cell_names import kinds_of
from flyneural.model import TRIAL_CONSTANTS
from flyorch.lab.cells import name_of, neurons_in
from flyorch.lab.circuit.views import Arm, Check, Hits, Protocol, Run, ScreenEffect, Trial
from flyorch.lab.trial import MEASURES, Response, Spikes

LAST_MS = 10  # cells that spike this late had not finished


@lru_cache(maxsize=1)
def shuffled(brain: Brain, seed: int) -> Brain:
    return brain.shuffled(seed)


def experiment_of(protocol: Protocol, driven: Collection[int], silenced: Collection[int] = ()) -> Experiment:
    constants = {**protocol.design.constants, **TRIAL_CONSTANTS[protocol.trial_version]}
    experiment = protocol.design.but(constants=constants).experiment(driven, silenced)
    return replace(experiment, readout={"readout": Indices(protocol.group("readout").neurons)})


def _simulated(
    brain: Brain, protocol: Protocol, arm: Arm, runs: int, watched: Collection[int] = (), **control: Any
) -> tuple[list[Spikes], bool]:
    """Return the spikes of the protocol's cells in the arm's first runs, and whether activity ran away."""
    wiring = shuffled(brain, protocol.design.seed) if "shuffled" in arm.name else brain
    recorded = Indices(sorted({*watched, *(one for group in protocol.groups for one in group.neurons)}))
    experiment = replace(experiment_of(protocol, arm.stimulated, arm.silenced), trials=runs)
    result = flyneural.stimulate(wiring, replace(experiment, record={"all": recorded}), **control).last
    return [Spikes.of(*one).sent(arm.silenced, protocol.design) for one in result.spikes], result.ran_away


def run_arm(brain: Brain, protocol: Protocol, arm: Arm, **control: Any) -> Iterator[Run]:
    """`control` may give `on_progress` and `cancelled`."""
    design, readout = protocol.design, protocol.group("readout")
    groups = [group for group in protocol.groups if group.role != "sham"]
    runs, ran_away = _simulated(brain, protocol, arm, design.replicates, **control)
    for pair, spikes in enumerate(runs, 1):
        response = Response(spikes, readout.neurons, readout.sides, design.onset_ms, design.window_ms)
        values = {metric.id: MEASURES[metric.id](response) for metric in protocol.metrics}
        trains = {group.name: times for group in groups if len(times := spikes.times(group.neurons))}
        is_busy = any(times[-1] >= design.window_ms - LAST_MS for times in trains.values())
        yield Run(
            arm=arm.name,
            pair=pair,
            values={name: value and round(value, 4) for name, value in values.items()},
            # Where the input lasts to the end, the window is part of what is measured.
            censored=is_busy and design.duration_ms is not None,
            ran_away=ran_away,
            course=" → ".join(sorted(trains, key=lambda name: trains[name][0])),
            spikes_sha256=spikes.sha256,
        )


def spikes_again(brain: Brain, trial: Trial, run: Run, watched: Collection[int]) -> tuple[Spikes, str]:
    """Simulate one run again. Return its spikes with those of more cells, and the hash that it now has."""
    protocol = trial.protocol
    spikes = _simulated(brain, protocol, protocol.arm(run.arm), run.pair, watched)[0][-1]
    return spikes, spikes.among([one for group in protocol.groups for one in group.neurons]).sha256


def check_robustness(brain: Brain, protocol: Protocol, **control: Any) -> list[Check]:
    arms = protocol.arm("perturbed"), protocol.arm("sham")
    perturbed, sham = (experiment_of(protocol, arm.stimulated, arm.silenced) for arm in arms)
    rows = flyneural.robustness(flyneural.stimulate(brain, perturbed, **control), sham, **control).rows
    figures = "change_hz", "low", "high"
    return [Check.of(row, **{name: round(getattr(row, name), 4) for name in figures}) for row in rows]


def _screens_driven(brain: Brain, protocol: Protocol) -> bool:
    """Whether driven cells are candidates. One type's would be no finding, and single ones crowd out all."""
    assert protocol.screening
    kinds = np.unique(kinds_of(brain)[protocol.group("stimulus").neurons])
    return protocol.screening.by == "type" and len(kinds) > 1


def count_candidates(brain: Brain, protocol: Protocol, **control: Any) -> int:
    """Return how many types or cells spike in the screen's control, and so could be screened."""
    assert protocol.screening
    stimulus = protocol.group("stimulus").neurons
    control_run = flyneural.stimulate(brain, experiment_of(protocol, stimulus), **control).last
    spared = protocol.group("readout").neurons + ([] if _screens_driven(brain, protocol) else stimulus)
    active: NDArray[np.intp] = np.setdiff1d(np.asarray(control_run.neurons), spared)
    return len(np.unique(kinds_of(brain)[active]) if protocol.screening.by == "type" else active)


def run_screen(brain: Brain, protocol: Protocol, **control: Any) -> Hits:
    screening, design = protocol.screening, protocol.design
    assert screening
    experiment, shuffled_hz = experiment_of(protocol, protocol.group("stimulus").neurons), None
    if design.shuffled:
        wiring = shuffled(brain, design.seed)
        rest = flyneural.stimulate(wiring, experiment, cancelled=control.get("cancelled"))
        shuffled_hz = round(float(rest.last.readout_hz.mean()), 4)
    driven = _screens_driven(brain, protocol)
    result = flyneural.screen(brain, experiment, top=screening.top, by=screening.by, driven=driven, **control)
    effects = [
        ScreenEffect(
            name=one.name if screening.by == "type" else f"{one.name} {one.type}".strip(),
            cells=name_of(brain, sorted(neurons_in(brain, ",".join(one.ids)))),
            count=len(one.ids),
            hit=one.significant,
            **{name: round(getattr(one, name), 4) for name in ("change_hz", "low", "high")},
        )
        for one in result.effects
    ]
    control_hz = round(result.control_hz, 4)
    return Hits(control_hz=control_hz, shuffled_hz=shuffled_hz, ran_away=result.ran_away, effects=effects)
