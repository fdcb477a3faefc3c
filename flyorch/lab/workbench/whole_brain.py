"""The experiments on the whole brain. What they give depends on its wiring."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import model
from flyorch.lab.workbench.apparatus import (
    Experiment,
    Measurement,
    Observed,
    Parameter,
    Readings,
    Settings,
    SpikeRow,
    Trace,
)

LOOMING = ("LPLC2", "LC4")
ESCAPE_PATH = {"Giant Fiber": "DNp01", "jump": "TTMn", "wing": "DLMn*"}
MOST_SHOWN_SPIKES = 150

if TYPE_CHECKING:
    from flyneural import Simulation, Window


def _spike_times(window: "Window", groups: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.float64]]:
    table = window.spike_table()
    neurons, times = table["neuron"].to_numpy(), table["time_ms"].to_numpy()
    return {name: times[np.isin(neurons, cells)] for name, cells in groups.items()}


def _shown(times: Mapping[str, NDArray[np.float64]]) -> list[SpikeRow]:
    """A crowded row is thinned evenly."""
    return [
        SpikeRow(name=name, times=row[:: 1 + len(row) // MOST_SHOWN_SPIKES].tolist())
        for name, row in times.items()
    ]


def _look(simulation: "Simulation", settings: Settings, seed: int) -> Observed:
    across = (np.arange(model.FRAME_WIDTH) + 0.5) * 100 / model.FRAME_WIDTH
    frame = np.zeros((model.FRAME_HEIGHT, model.FRAME_WIDTH, 3), np.uint8)
    frame[:, np.abs(across - settings["centre_pct"]) <= settings["width_pct"] / 2] = settings["brightness"]
    window = simulation.run(model.CHOICE_MILLISECONDS, frame, spike_times=True)
    readout, roles = flyneural.read_out(simulation.brain, window), simulation.brain.cells.roles
    readings: Readings = {
        "difference_hz": readout.right_hz - readout.left_hz,
        "left_hz": readout.left_hz,
        "right_hz": readout.right_hz,
        "gate_spikes": readout.gate_spikes,
        "total_spikes": window.total_spikes,
    }
    times = _spike_times(window, {role: roles[role] for role in ("left", "right", "gate")})
    return Observed(readings, Trace(milliseconds=window.milliseconds, spikes=_shown(times)), readout.action)


def _startle(simulation: "Simulation", settings: Settings, seed: int) -> Observed:
    brain = simulation.brain
    looming = np.random.default_rng(seed).permutation(brain.select(LOOMING))
    stimulated = looming[: max(1, round(len(looming) * settings["cells_pct"] / 100))]
    simulation.poisson(stimulated, settings["stimulus_hz"], seed)
    window = simulation.run(int(settings["duration_ms"]), spike_times=True)
    times = _spike_times(window, {name: brain.select(cells) for name, cells in ESCAPE_PATH.items()})
    jumps = times["jump"]
    readings: Readings = {
        "escaped": int(len(jumps) > 0),
        "latency_ms": float(jumps[0]) if len(jumps) else None,
        "giant_fiber_spikes": len(times["Giant Fiber"]),
        "jump_spikes": len(jumps),
        "wing_spikes": len(times["wing"]),
    }
    return Observed(readings, Trace(milliseconds=window.milliseconds, spikes=_shown(times)))


def _loom(simulation: "Simulation", settings: Settings, seed: int) -> Observed:
    brain, milliseconds = simulation.brain, int(settings["duration_ms"])
    lc4, fiber = np.random.default_rng(seed).permutation(brain.select("LC4")), brain.select("DNp01")
    silenced = lc4[: round(len(lc4) * settings["silenced_pct"] / 100)]
    result = flyneural.stimulate(
        brain,
        brain.select(LOOMING),
        hertz=settings["stimulus_hz"],
        milliseconds=milliseconds,
        trials=1,
        silence=silenced if len(silenced) else None,
        seed=seed,
        workers=1,
    )
    times = result.raster.steps[np.isin(result.raster.neurons, fiber)] / model.STEPS_PER_MILLISECOND
    readings: Readings = {
        "rate_hz": result.last.hz_of(fiber),
        "latency_ms": float(times[0]) if len(times) else None,
        "total_spikes": result.total_spikes,
    }
    return Observed(readings, Trace(milliseconds=milliseconds, spikes=_shown({"Giant Fiber": times})))


def _count(name: str, label: str, meaning: str) -> Measurement:
    return Measurement(name=name, label=label, unit="", meaning=meaning, is_count=True)


BRIGHTNESS = Experiment(
    name="brightness",
    title="Brightness against the readout",
    question="How does light change the instruction picked?",
    method="The frozen brain sees a grey upright band on black for 500 ms, from rest.",
    sliders=(
        Parameter(name="brightness", label="Brightness", unit="sRGB", low=0, high=255, step=1, default=60),
        Parameter(name="centre_pct", label="Band centre", unit="%", low=0, high=100, step=1, default=50),
        Parameter(name="width_pct", label="Band width", unit="%", low=5, high=100, step=1, default=100),
    ),
    measurements=(
        Measurement(name="difference_hz", label="Right minus left", unit="Hz", meaning="2 or more is Fix"),
        Measurement(name="left_hz", label="Left", unit="Hz", meaning="mean rate of the left readout"),
        Measurement(name="right_hz", label="Right", unit="Hz", meaning="mean rate of the right readout"),
        _count("gate_spikes", "Gate spikes", "0 is Investigate"),
        _count("total_spikes", "All spikes", "of every neuron"),
    ),
    run=_look,
)

ESCAPE = Experiment(
    name="escape",
    title="Stimulus rate against escape",
    question="How hard must looming detectors fire for an escape?",
    method="LPLC2 and LC4 get seeded Poisson input, in the dark. The model has no gap junctions, so "
    "latencies are not a fly's.",
    sliders=(
        Parameter(
            name="stimulus_hz", label="Stimulus rate", unit="Hz", low=0, high=100, step=0.1, default=15
        ),
        Parameter(name="cells_pct", label="Cells driven", unit="%", low=5, high=100, step=1, default=50),
        Parameter(name="duration_ms", label="Duration", unit="ms", low=20, high=500, step=10, default=200),
    ),
    measurements=(
        _count("escaped", "Escaped", "1 if TTMn spiked; its mean is a probability"),
        Measurement(
            name="latency_ms", label="Latency", unit="ms", meaning="first TTMn spike; null with none"
        ),
        _count("giant_fiber_spikes", "Giant Fiber spikes", "of DNp01"),
        _count("jump_spikes", "Jump spikes", "of TTMn"),
        _count("wing_spikes", "Wing spikes", "of DLMn"),
    ),
    run=_startle,
    is_random=True,
    needs=(*LOOMING, *ESCAPE_PATH.values()),
)

GIANT_FIBER = Experiment(
    name="looming",
    title="Looming against the Giant Fiber",
    question="How much of the Giant Fiber's answer comes from LC4?",
    method="LPLC2 and LC4 get seeded Poisson input, with a random share of LC4 silenced. It reads a "
    "descending neuron, so it needs no nerve cord and shows no jump.",
    sliders=(
        Parameter(name="stimulus_hz", label="Stimulus rate", unit="Hz", low=0, high=200, step=1, default=50),
        Parameter(
            name="silenced_pct", label="Silenced part of LC4", unit="%", low=0, high=100, step=1, default=0
        ),
        Parameter(name="duration_ms", label="Duration", unit="ms", low=20, high=500, step=10, default=300),
    ),
    measurements=(
        Measurement(name="rate_hz", label="Giant Fiber rate", unit="Hz", meaning="mean rate of DNp01"),
        Measurement(
            name="latency_ms", label="Latency", unit="ms", meaning="first DNp01 spike; null with none"
        ),
        _count("total_spikes", "All spikes", "of every neuron"),
    ),
    run=_loom,
    is_random=True,
    needs=(*LOOMING, "DNp01"),
)
