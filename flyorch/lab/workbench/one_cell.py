"""Two experiments on one neuron of the loaded brain, with all others silenced. Both have a closed form."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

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

if TYPE_CHECKING:
    from flyneural import Simulation

STEPS = model.STEPS_PER_MILLISECOND
TIME_CONSTANT_MS = model.MEMBRANE_STEPS / STEPS
REFRACTORY_MS = model.RECOVERY_STEPS / STEPS
REST_MV = model.THRESHOLD_VOLTAGE - model.THRESHOLD
MEMBRANE_MS = 200
SHOWN_MS = 100


def isolate(simulation: "Simulation") -> NDArray[np.intp]:
    """Silence all but one cell that has no drive of its own and the usual threshold."""
    roles = simulation.brain.cells.roles
    everyone = np.arange(simulation.brain.info.neurons)
    usual = np.ones(len(everyone), bool)
    for role in ("eye", "tonic", "kenyon"):
        usual[roles[role]] = False
    candidates = np.concatenate([roles["right"].astype(np.intp), everyone])
    cell = candidates[usual[candidates]][:1]
    simulation.silence(np.delete(everyone, cell))
    return np.asarray(cell)


def _charge(simulation: "Simulation", settings: Settings, seed: int) -> Observed:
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


def _fire(simulation: "Simulation", settings: Settings, seed: int) -> Observed:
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
    if drive <= model.THRESHOLD:
        return {"rate_hz": 0, "first_spike_ms": None}
    climb = TIME_CONSTANT_MS * math.log(drive / (drive - model.THRESHOLD))
    return {"rate_hz": 1000 / (REFRACTORY_MS + climb), "first_spike_ms": climb}


MEMBRANE = Experiment(
    name="membrane",
    title="Membrane charging",
    question="Does a membrane charge like an RC circuit?",
    method="One neuron, with all others silenced, gets a pulse of current that stays below its threshold.",
    sliders=(
        Parameter(name="time_ms", label="Time", unit="ms", low=0, high=MEMBRANE_MS, step=0.1, default=20),
        Parameter(name="drive_mv", label="Drive", unit="mV", low=-10, high=6.9, step=0.1, default=5),
        Parameter(name="pulse_ms", label="Pulse", unit="ms", low=10, high=MEMBRANE_MS, step=10, default=200),
    ),
    measurements=(
        Measurement(name="voltage_mv", label="Voltage", unit="mV", meaning="above rest, at time_ms"),
        Measurement(name="peak_mv", label="Peak", unit="mV", meaning="the voltage furthest from rest"),
        Measurement(
            name="time_constant_ms",
            label="Time constant",
            unit="ms",
            meaning="time to 63.2% of the drive; null if never",
        ),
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
        Parameter(name="drive_mv", label="Drive", unit="mV", low=0, high=60, step=0.05, default=12),
        # Long enough for two spikes at the weakest drive above threshold.
        Parameter(name="duration_ms", label="Duration", unit="ms", low=300, high=1000, step=10, default=500),
    ),
    measurements=(
        Measurement(name="rate_hz", label="Rate", unit="Hz", meaning="1 / the mean interval between spikes"),
        Measurement(name="first_spike_ms", label="First spike", unit="ms", meaning="null with no spike"),
        Measurement(name="spikes", label="Spikes", unit="", meaning="in the whole duration", is_count=True),
    ),
    run=_fire,
    closed_form=_fire_in_theory,
)
