"""The workbench's presets. Two are trials of cells, and three need a `Simulation`'s current or eye."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, Indices, Simulation, model
from flyorch.lab.workbench import experiments as parts
from flyorch.lab.workbench.experiments import COUNT, Observed, Readings, Settings, Trace, measure, slider

STEPS = model.STEPS_PER_MILLISECOND
TIME_CONSTANT_MS = model.FLYORCH.membrane_ms
REST_MV = model.FLYORCH.rest_mv
THRESHOLD_MV = model.FLYORCH.threshold_mv - REST_MV  # above rest
MEMBRANE_MS, SHOWN_MS = 200, 100
_simulation = lru_cache(maxsize=1)(Simulation)


def _at_rest(brain: Brain) -> Simulation:
    (simulation := _simulation(brain)).reset()
    return simulation


def _isolated(brain: Brain) -> tuple[Simulation, Indices]:
    """Silence all but one cell that has no drive of its own and the usual threshold."""
    roles, everyone, simulation = brain.cells.roles, np.arange(brain.info.neurons), _at_rest(brain)
    candidates = np.concatenate([roles["right"].astype(np.intp), everyone])
    unusual = np.concatenate([roles[role] for role in ("eye", "tonic", "kenyon")])
    cell = candidates[~np.isin(candidates, unusual)][:1]
    simulation.silence(Indices(np.delete(everyone, cell)))
    return simulation, Indices(cell)


class Membrane(parts.Experiment):
    def run(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        (simulation, cell), drive, pulse = _isolated(brain), settings["drive_mv"], int(settings["pulse_ms"])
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
        shown = voltages[::STEPS].round(2).tolist()
        return Observed(readings, Trace(milliseconds=MEMBRANE_MS, millivolts=shown))

    def closed_form(self, settings: Settings) -> Readings:
        drive, time, pulse = settings["drive_mv"], settings["time_ms"], settings["pulse_ms"]
        charged, peak = (drive * -math.expm1(-end / TIME_CONSTANT_MS) for end in (min(time, pulse), pulse))
        return {
            "voltage_mv": charged * math.exp(-max(0, time - pulse) / TIME_CONSTANT_MS),
            "peak_mv": peak,
            "time_constant_ms": TIME_CONSTANT_MS if drive and pulse >= TIME_CONSTANT_MS else None,
        }


def _rise_time(shares: NDArray[np.float64]) -> float | None:
    mark, rising = 1 - 1 / math.e, shares[: shares.argmax() + 1]
    # A pulse of exactly one time constant ends on the mark, give or take the engine's rounding.
    return float(np.interp(mark, rising, range(len(rising)))) / STEPS if rising[-1] > mark - 1e-4 else None


class FiringRate(parts.Experiment):
    def run(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        simulation, cell = _isolated(brain)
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
        shown = parts.rows_of({"spikes": times[times <= SHOWN_MS]})
        return Observed(readings, Trace(milliseconds=SHOWN_MS, millivolts=[0, *peaks.round(2)], spikes=shown))

    def closed_form(self, settings: Settings) -> Readings:
        if (drive := settings["drive_mv"]) <= THRESHOLD_MV:
            return {"rate_hz": 0, "first_spike_ms": None}
        climb = TIME_CONSTANT_MS * math.log(drive / (drive - THRESHOLD_MV))
        return {"rate_hz": 1000 / (model.FLYORCH.refractory_ms + climb), "first_spike_ms": climb}


class Brightness(parts.Experiment):
    def run(self, brain: Brain, settings: Settings, seed: int) -> Observed:
        across = (np.arange(model.FRAME_WIDTH) + 0.5) * 100 / model.FRAME_WIDTH
        frame = np.zeros((model.FRAME_HEIGHT, model.FRAME_WIDTH, 3), np.uint8)
        band = np.abs(across - settings["centre_pct"]) <= settings["width_pct"] / 2
        frame[:, band] = settings["brightness"]
        window = _at_rest(brain).run(model.CHOICE_MILLISECONDS, frame, spike_times=True)
        readout, table = flyneural.read_out(brain, window), window.spike_table()
        readings: Readings = {name: getattr(readout, name) for name in ("left_hz", "right_hz", "gate_spikes")}
        readings |= {"difference_hz": readout.right_hz - readout.left_hz, "total_spikes": window.total_spikes}
        neurons, times = table["neuron"].to_numpy(), table["time_ms"].to_numpy()
        rows = {role: times[np.isin(neurons, brain.cells.roles[role])] for role in ("left", "right", "gate")}
        trace = Trace(milliseconds=window.milliseconds, spikes=parts.rows_of(rows))
        return Observed(readings, trace, readout.action)


def presets_of(brain: Brain) -> list[parts.Experiment]:
    membrane = Membrane(
        name="membrane",
        title="Membrane charging",
        question="Does a membrane charge like an RC circuit?",
        method="One neuron, with all others silenced, gets a pulse of current below its threshold.",
        sliders=[
            slider("time_ms", "Time", "ms", (0, MEMBRANE_MS), 0.1, 20),
            slider("drive_mv", "Drive", "mV", (-10, 6.9), 0.1, 5),
            slider("pulse_ms", "Pulse", "ms", (10, MEMBRANE_MS), 10, 200),
            parts.ERROR,
        ],
        measurements=[
            measure("voltage_mv", "Voltage", "mV", "above rest, at time_ms"),
            measure("peak_mv", "Peak", "mV", "the voltage furthest from rest"),
            measure("time_constant_ms", "Time constant", "ms", "time to 63.2% of the drive; null if never"),
        ],
    )
    firing_rate = FiringRate(
        name="firing_rate",
        title="Rate against drive",
        question="How does one neuron's rate depend on its drive?",
        method="One neuron, with all others silenced, gets a steady current. It spikes 7 mV above rest.",
        sliders=[
            slider("drive_mv", "Drive", "mV", (0, 60), 0.05, 12),
            slider("duration_ms", "Duration", "ms", (300, 1000), 10, 500),  # room for two spikes at any drive
            parts.ERROR,
        ],
        measurements=[
            measure("rate_hz", "Rate", "Hz", "1 / the mean interval between spikes"),
            measure("first_spike_ms", "First spike", "ms", "null with no spike"),
            measure("spikes", "Spikes", COUNT, "in the whole duration"),
        ],
    )
    brightness = Brightness(
        name="brightness",
        title="Brightness against the readout",
        question="How does light change the instruction picked?",
        method="The frozen brain sees a grey upright band on black for 500 ms, from rest.",
        sliders=[
            slider("brightness", "Brightness", "sRGB", (0, 255), 1, 60),
            slider("centre_pct", "Band centre", "%", (0, 100), 1, 50),
            slider("width_pct", "Band width", "%", (5, 100), 1, 100),
            parts.ERROR,
        ],
        measurements=[
            measure("difference_hz", "Right minus left", "Hz", "2 or more is Fix"),
            measure("left_hz", "Left", "Hz", "mean rate of the left readout"),
            measure("right_hz", "Right", "Hz", "mean rate of the right readout"),
            measure("gate_spikes", "Gate spikes", COUNT, "0 is Investigate"),
            parts.TOTAL,
        ],
        lacking=["readout"] * ("readout" in brain.lacks),
    )
    rate, duration = parts.RATE, parts.DURATION
    escape = parts.OnCells(
        name="escape",
        title="Stimulus rate against escape",
        question="How hard must looming detectors fire for an escape?",
        method="LPLC2 and LC4 get seeded Poisson input. With no gap junctions, latencies are not a fly's.",
        setup=parts.Setup(stimulus="LPLC2,LC4", readout="TTMn"),
        sliders=[rate.but(high=100, default=15), parts.DRIVEN.but(default=50), duration.but(default=200)],
        measurements=[
            measure("escaped", "Escaped", COUNT, "1 if TTMn spiked", "response_probability", "TTMn"),
            measure("latency_ms", "Latency", "ms", "first TTMn spike; null with none", "latency", "TTMn"),
            measure("giant_fiber_spikes", "Giant Fiber spikes", COUNT, "of DNp01", "spikes", "DNp01"),
            measure("jump_spikes", "Jump spikes", COUNT, "of TTMn", "spikes", "TTMn"),
            measure("wing_spikes", "Wing spikes", COUNT, "of DLMn", "spikes", "DLMn*"),
        ],
    )
    looming = parts.OnCells(
        name="looming",
        title="Looming against the Giant Fiber",
        question="How much of the Giant Fiber's answer comes from LC4?",
        method="LPLC2 and LC4 get seeded Poisson input, with a random share of LC4 silenced.",
        setup=parts.Setup(stimulus="LPLC2,LC4", silence="LC4", readout="DNp01"),
        sliders=[rate.but(high=200, default=50), parts.SILENCED.but(default=0), duration],
        measurements=[
            measure("rate_hz", "Giant Fiber rate", "Hz", "mean rate of DNp01", "readout_rate", "DNp01"),
            measure("latency_ms", "Latency", "ms", "first DNp01 spike; null with none", "latency", "DNp01"),
            parts.TOTAL,
        ],
    )
    return [membrane, firing_rate, brightness, escape.for_brain(brain), looming.for_brain(brain)]
