"""The workbench's experiments, and one trial of any of them.

Two are on one neuron with all others silenced, and have a closed form. The rest depend on the wiring.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, BrainError, Simulation, Window, model
from flyorch.lab.workbench.apparatus import (
    ERROR,
    Experiment,
    ExperimentName,
    Measurement,
    Observed,
    Parameter,
    Readings,
    Settings,
    SpikeRow,
    Trace,
    figure,
)

STEPS = model.STEPS_PER_MILLISECOND
TIME_CONSTANT_MS = model.FLYORCH.membrane_ms
REFRACTORY_MS = model.FLYORCH.refractory_ms
REST_MV = model.FLYORCH.rest_mv
THRESHOLD_MV = model.FLYORCH.threshold_mv - REST_MV  # above rest
MEMBRANE_MS = 200
SHOWN_MS = 100
LOOMING = ("LPLC2", "LC4")
ESCAPE_PATH = {"Giant Fiber": "DNp01", "jump": "TTMn", "wing": "DLMn*"}
MOST_SHOWN_SPIKES = 150
COUNT = ""  # a count has no unit


def slider(name: str, label: str, unit: str, **scale: float) -> Parameter:
    return Parameter(name=name, label=label, unit=unit, **scale)


def measure(name: str, label: str, unit: str, meaning: str) -> Measurement:
    return Measurement(name=name, label=label, unit=unit, meaning=meaning, is_count=unit == COUNT)


def isolate(simulation: Simulation) -> NDArray[np.intp]:
    """Silence all but one cell that has no drive of its own and the usual threshold."""
    roles = simulation.brain.cells.roles
    everyone = np.arange(simulation.brain.info.neurons)
    usual = np.ones(len(everyone), bool)
    for role in ("eye", "tonic", "kenyon"):
        usual[roles[role]] = False
    candidates = np.concatenate([roles["right"].astype(np.intp), everyone])
    cell = candidates[usual[candidates]][:1]
    simulation.silence(flyneural.Indices(np.delete(everyone, cell)))
    return flyneural.Indices(cell)


def _charge(simulation: Simulation, settings: Settings, seed: int) -> Observed:
    cell, drive, pulse = isolate(simulation), settings["drive_mv"], int(settings["pulse_ms"])
    parts = [np.array([REST_MV])]
    for millivolts, milliseconds in ((drive, pulse), (0, MEMBRANE_MS - pulse)):
        if milliseconds:
            simulation.drive(cell, millivolts)
            parts.append(simulation.run(milliseconds, record=cell).voltages[:, 0].astype(float))
    voltages = np.concatenate(parts) - REST_MV  # entry n is the voltage after n steps
    readings: Readings = {
        "voltage_mv": float(voltages[round(settings["time_ms"] * STEPS)]),
        "peak_mv": float(voltages[np.abs(voltages).argmax()]),
        "time_constant_ms": _rise_time(voltages[: pulse * STEPS + 2] / drive) if drive else None,
    }
    trace = Trace(milliseconds=MEMBRANE_MS, millivolts=voltages[::STEPS].round(2).tolist())
    return Observed(readings, trace)


def _rise_time(shares: NDArray[np.float64]) -> float | None:
    mark, rising = 1 - 1 / math.e, shares[: shares.argmax() + 1]
    # A pulse of exactly one time constant ends on the mark, give or take the engine's rounding.
    return (
        float(np.interp(mark, rising, np.arange(len(rising)))) / STEPS if rising[-1] > mark - 1e-4 else None
    )


def _charge_in_theory(settings: Settings) -> Readings:
    drive, time, pulse = settings["drive_mv"], settings["time_ms"], settings["pulse_ms"]

    def charged(milliseconds: float) -> float:
        return drive * -math.expm1(-milliseconds / TIME_CONSTANT_MS)

    return {
        "voltage_mv": charged(min(time, pulse)) * math.exp(-max(0, time - pulse) / TIME_CONSTANT_MS),
        "peak_mv": charged(pulse),
        "time_constant_ms": TIME_CONSTANT_MS if drive and pulse >= TIME_CONSTANT_MS else None,
    }


def _fire(simulation: Simulation, settings: Settings, seed: int) -> Observed:
    cell = isolate(simulation)
    simulation.drive(cell, settings["drive_mv"])
    window = simulation.run(int(settings["duration_ms"]), record=cell, spike_times=True)
    times = (window.spike_table()["step"].to_numpy() + 1) / STEPS  # a spike is seen at its step's end
    readings: Readings = {
        "rate_hz": 1000 / float(np.diff(times).mean()) if len(times) > 1 else 0.0,
        "first_spike_ms": float(times[0]) if len(times) else None,
        "spikes": len(times),
    }
    # The highest voltage of each half millisecond, so that thinning keeps the peaks.
    peaks = (window.voltages[: SHOWN_MS * STEPS, 0].astype(float) - REST_MV).reshape(-1, 5).max(axis=1)
    trace = Trace(
        milliseconds=SHOWN_MS,
        millivolts=[0, *peaks.round(2).tolist()],
        spikes=[SpikeRow(name="spikes", times=times[times <= SHOWN_MS].tolist())],
    )
    return Observed(readings, trace)


def _fire_in_theory(settings: Settings) -> Readings:
    drive = settings["drive_mv"]
    if drive <= THRESHOLD_MV:
        return {"rate_hz": 0, "first_spike_ms": None}
    climb = TIME_CONSTANT_MS * math.log(drive / (drive - THRESHOLD_MV))
    return {"rate_hz": 1000 / (REFRACTORY_MS + climb), "first_spike_ms": climb}


MEMBRANE = Experiment(
    name="membrane",
    title="Membrane charging",
    question="Does a membrane charge like an RC circuit?",
    method="One neuron, with all others silenced, gets a pulse of current that stays below its threshold.",
    sliders=(
        slider("time_ms", "Time", "ms", low=0, high=MEMBRANE_MS, step=0.1, default=20),
        slider("drive_mv", "Drive", "mV", low=-10, high=6.9, step=0.1, default=5),
        slider("pulse_ms", "Pulse", "ms", low=10, high=MEMBRANE_MS, step=10, default=200),
    ),
    measurements=(
        measure("voltage_mv", "Voltage", "mV", "above rest, at time_ms"),
        measure("peak_mv", "Peak", "mV", "the voltage furthest from rest"),
        measure("time_constant_ms", "Time constant", "ms", "time to 63.2% of the drive; null if never"),
    ),
    run=_charge,
    closed_form=_charge_in_theory,
)

FIRING_RATE = Experiment(
    name="firing_rate",
    title="Rate against drive",
    question="How does one neuron's rate depend on its drive?",
    method="One neuron, with all others silenced, gets a steady current. Its threshold is 7 mV above rest.",
    sliders=(
        slider("drive_mv", "Drive", "mV", low=0, high=60, step=0.05, default=12),
        # Long enough for two spikes at the weakest drive above threshold.
        slider("duration_ms", "Duration", "ms", low=300, high=1000, step=10, default=500),
    ),
    measurements=(
        measure("rate_hz", "Rate", "Hz", "1 / the mean interval between spikes"),
        measure("first_spike_ms", "First spike", "ms", "null with no spike"),
        measure("spikes", "Spikes", COUNT, "in the whole duration"),
    ),
    run=_fire,
    closed_form=_fire_in_theory,
)


def _spike_times(window: Window, groups: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[np.float64]]:
    table = window.spike_table()
    neurons, times = table["neuron"].to_numpy(), table["time_ms"].to_numpy()
    return {name: times[np.isin(neurons, cells)] for name, cells in groups.items()}


def _raster(milliseconds: float, times: Mapping[str, NDArray[np.float64]]) -> Trace:
    """Return a trace with a row of spikes for each group. A crowded row is thinned evenly."""
    rows = {name: row[:: 1 + len(row) // MOST_SHOWN_SPIKES].tolist() for name, row in times.items()}
    return Trace(milliseconds=milliseconds, spikes=[SpikeRow(name=name, times=rows[name]) for name in rows])


def _look(simulation: Simulation, settings: Settings, seed: int) -> Observed:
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
    return Observed(readings, _raster(window.milliseconds, times), readout.action)


def _startle(simulation: Simulation, settings: Settings, seed: int) -> Observed:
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
    return Observed(readings, _raster(window.milliseconds, times))


def _loom(simulation: Simulation, settings: Settings, seed: int) -> Observed:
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
        neuron_model=model.TRIAL_MODELS[1],
        workers=1,
    )
    times = result.raster.steps[np.isin(result.raster.neurons, fiber)] / STEPS
    readings: Readings = {
        "rate_hz": result.last.hz_of(fiber),
        "latency_ms": float(times[0]) if len(times) else None,
        "total_spikes": result.total_spikes,
    }
    return Observed(readings, _raster(milliseconds, {"Giant Fiber": times}))


BRIGHTNESS = Experiment(
    name="brightness",
    title="Brightness against the readout",
    question="How does light change the instruction picked?",
    method="The frozen brain sees a grey upright band on black for 500 ms, from rest.",
    sliders=(
        slider("brightness", "Brightness", "sRGB", low=0, high=255, step=1, default=60),
        slider("centre_pct", "Band centre", "%", low=0, high=100, step=1, default=50),
        slider("width_pct", "Band width", "%", low=5, high=100, step=1, default=100),
    ),
    measurements=(
        measure("difference_hz", "Right minus left", "Hz", "2 or more is Fix"),
        measure("left_hz", "Left", "Hz", "mean rate of the left readout"),
        measure("right_hz", "Right", "Hz", "mean rate of the right readout"),
        measure("gate_spikes", "Gate spikes", COUNT, "0 is Investigate"),
        measure("total_spikes", "All spikes", COUNT, "of every neuron"),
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
        slider("stimulus_hz", "Stimulus rate", "Hz", low=0, high=100, step=0.1, default=15),
        slider("cells_pct", "Cells driven", "%", low=5, high=100, step=1, default=50),
        slider("duration_ms", "Duration", "ms", low=20, high=500, step=10, default=200),
    ),
    measurements=(
        measure("escaped", "Escaped", COUNT, "1 if TTMn spiked; its mean is a probability"),
        measure("latency_ms", "Latency", "ms", "first TTMn spike; null with none"),
        measure("giant_fiber_spikes", "Giant Fiber spikes", COUNT, "of DNp01"),
        measure("jump_spikes", "Jump spikes", COUNT, "of TTMn"),
        measure("wing_spikes", "Wing spikes", COUNT, "of DLMn"),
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
        slider("stimulus_hz", "Stimulus rate", "Hz", low=0, high=200, step=1, default=50),
        slider("silenced_pct", "Silenced part of LC4", "%", low=0, high=100, step=1, default=0),
        slider("duration_ms", "Duration", "ms", low=20, high=500, step=10, default=300),
    ),
    measurements=(
        measure("rate_hz", "Giant Fiber rate", "Hz", "mean rate of DNp01"),
        measure("latency_ms", "Latency", "ms", "first DNp01 spike; null with none"),
        measure("total_spikes", "All spikes", COUNT, "of every neuron"),
    ),
    run=_loom,
    is_random=True,
    needs=(*LOOMING, "DNp01"),
)


EXPERIMENTS: dict[ExperimentName, Experiment] = {
    experiment.name: experiment for experiment in (MEMBRANE, FIRING_RATE, BRIGHTNESS, ESCAPE, GIANT_FIBER)
}


def lacking(experiment: Experiment, brain: Brain) -> list[str]:
    """Return the cell types that the experiment needs and the brain does not have."""
    absent = []
    for name in experiment.needs:
        try:
            brain.select(name)
        except BrainError:
            absent.append(name)
    return absent


def observe(experiment: Experiment, simulation: Simulation, settings: Settings, seed: int) -> Observed:
    """Run one trial from rest. The same settings and seed give the same readings, with the same error."""
    simulation.reset()
    observed = experiment.run(simulation, settings, seed)
    errors = np.random.default_rng([seed, 1]).normal(size=len(experiment.measurements))
    readings = dict(observed.readings)
    for measurement, error in zip(experiment.measurements, errors, strict=True):
        value = readings[measurement.name]
        if value is not None and not measurement.is_count:
            readings[measurement.name] = figure(round(value * (1 + error * settings[ERROR.name] / 100), 4))
    return replace(observed, readings=readings)
