"""The experiments on the real engine. The closed forms here are written out again, from docs/brain.md."""

import math

import numpy as np
import pytest

from flyneural import Simulation, read_out, stimulate
from flyorch.lab.workbench.presets import presets_of
from tests.lab.inquiries import in_process, refusal, tiny_brain


@pytest.fixture(scope="module")
def presets(small_brain):
    return {one.name: one for one in presets_of(small_brain)}


@pytest.fixture(scope="module")
def trial(presets, small_brain):
    return lambda name, seed=1, **settings: presets[name].observe(small_brain, settings, seed)


@pytest.fixture(scope="module")
def in_theory(presets):
    return lambda name, **settings: presets[name].closed_form(presets[name].all_of(settings))


@pytest.mark.parametrize("drive", [-10, 0.5, 6.9])
@pytest.mark.parametrize(
    ("time", "pulse"), [(0, 200), (0.1, 200), (20, 20), (73.4, 100), (95, 40), (200, 200)]
)
def test_the_membrane_charges_and_discharges_like_an_rc_circuit(trial, in_theory, drive, time, pulse):
    settings = {"drive_mv": drive, "time_ms": time, "pulse_ms": pulse}
    peak = drive * (1 - math.exp(-pulse / 20))
    voltage = drive * (1 - math.exp(-time / 20)) if time <= pulse else peak * math.exp((pulse - time) / 20)
    expected = {"voltage_mv": voltage, "peak_mv": peak, "time_constant_ms": 20}

    assert trial("membrane", **settings).readings == pytest.approx(expected, abs=0.002)
    assert in_theory("membrane", **settings) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [{"drive_mv": 0}, {"pulse_ms": 10}])
def test_a_membrane_that_never_charges_far_has_no_time_constant(trial, in_theory, settings):
    assert trial("membrane", **settings).readings["time_constant_ms"] is None
    assert in_theory("membrane", **settings)["time_constant_ms"] is None


@pytest.mark.parametrize("drive", [7.05, 8, 12, 25.35, 60])
def test_the_rate_is_that_of_a_leaky_integrator_to_one_time_step(trial, in_theory, drive):
    climb = 20 * math.log(drive / (drive - 7))
    steps = math.floor(climb * 10) + 1
    readings = trial("firing_rate", drive_mv=drive, duration_ms=300).readings

    assert readings["first_spike_ms"] == pytest.approx(steps / 10)
    assert readings["spikes"] == (3000 + 21) // (steps + 21)
    assert readings["rate_hz"] == pytest.approx(10_000 / (steps + 21), rel=1e-4)
    assert in_theory("firing_rate", drive_mv=drive)["rate_hz"] == pytest.approx(1000 / (2.2 + climb))
    assert 1000 / readings["rate_hz"] == pytest.approx(2.2 + climb, abs=0.1)


@pytest.mark.parametrize("drive", [0, 6.95, 7])
def test_a_drive_up_to_the_threshold_gives_no_spike(trial, in_theory, drive):
    readings = trial("firing_rate", drive_mv=drive, duration_ms=1000).readings
    assert readings == {"rate_hz": 0, "first_spike_ms": None, "spikes": 0}
    assert in_theory("firing_rate", drive_mv=drive)["rate_hz"] == 0


def test_brightness_gives_the_readout_of_that_frame(trial, small_brain):
    frame = np.zeros((180, 320, 3), np.uint8)
    frame[:, :112] = 200
    window = Simulation(small_brain).run(500, frame)
    readout = read_out(small_brain, window)
    seen = trial("brightness", brightness=200, centre_pct=15, width_pct=40)

    assert seen.outcome == readout.action == "fix"
    assert seen.readings["difference_hz"] == readout.right_hz - readout.left_hz
    assert seen.readings["total_spikes"] == window.total_spikes
    assert len(seen.trace.spikes[-1].times) == readout.gate_spikes
    assert trial("brightness", brightness=0).outcome == "investigate"


def test_a_stronger_stimulus_gives_an_earlier_escape_and_none_gives_no_latency(trial):
    still, slow, fast = (trial("escape", stimulus_hz=rate).readings for rate in (0, 25, 100))
    assert (still["escaped"], still["latency_ms"], still["wing_spikes"]) == (0, None, 0)
    assert slow["escaped"] == fast["escaped"] == 1
    assert fast["latency_ms"] < slow["latency_ms"]
    assert trial("escape", stimulus_hz=25, cells_pct=5).readings["escaped"] == 0
    assert trial("escape", stimulus_hz=25).readings == slow != trial("escape", 2, stimulus_hz=25).readings


def test_looming_gives_the_rate_that_stimulate_gives(trial, small_brain):
    rates = [trial("looming", 4, silenced_pct=share).readings["rate_hz"] for share in (0, 50, 100)]
    design = {"hertz": 50, "milliseconds": 300, "trials": 1, "seed": 4, "readout": "DNp01"}
    by_hand = stimulate(small_brain, "LPLC2,LC4", silence="LC4", **design).last.readout_hz[0]
    assert rates[0] > rates[1] > rates[2] == pytest.approx(by_hand, abs=0.01)


def test_measurement_error_is_seeded_has_its_size_and_spares_counts(trial):
    exact = trial("firing_rate", duration_ms=300).readings
    noisy = [trial("firing_rate", seed, duration_ms=300, error_pct=10).readings for seed in range(150)]
    shares = np.array([readings["rate_hz"] for readings in noisy]) / exact["rate_hz"]

    assert shares.mean() == pytest.approx(1, abs=0.03)
    assert shares.std() == pytest.approx(0.1, abs=0.02)
    assert {readings["spikes"] for readings in noisy} == {exact["spikes"]}
    assert trial("firing_rate", 7, duration_ms=300, error_pct=10).readings == noisy[7]


def test_another_brain_names_what_it_lacks_and_still_has_a_membrane(tmp_path, in_theory):
    with in_process(tmp_path / "lab", tiny_brain(tmp_path, ["DNp01"], [("out", "out", 500)])) as lab:
        assert lab.bench.experiments[3].lacking == ["LPLC2,LC4", "TTMn", "DLMn*"]
        assert refusal(lab.agent.call("open_experiment", experiment="escape")) == (
            "missing_cells",
            "experiment",
        )
        lab.do("open_experiment", experiment="firing_rate")
        rate = lab.do("run_trial")["measurements"]["rate_hz"]
    assert rate == pytest.approx(in_theory("firing_rate")["rate_hz"], rel=0.005)
