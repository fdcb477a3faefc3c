"""`cells`, `stimulate`, `screen` and `reproduce`, as a user types them."""

import json
import re
import signal

import pyarrow.csv
import pyarrow.parquet
import pytest
from PIL import Image

from flyneural import BrainError, Cut, Experiment, Group, Silence, screen, stimulate
from flyorch.cli.experiment_options import cut_of
from tests.support.running import wait_until


@pytest.fixture
def command(flyorch, codex_dir):
    return lambda line, *more: flyorch(*line.split(), *more, "--data-dir", codex_dir)


def test_stimulate_gives_the_librarys_result_with_spikes_and_a_plot(command, codex_brain, tmp_path):
    line = "stimulate --cells LPLC2,LC4 --hertz 80 --milliseconds 300 --trials 5 --seed 2 --workers 2 --json"
    result = command(f"{line} --output spikes.parquet --plot rates.png").expect(0).json
    expected = stimulate(codex_brain, "LPLC2,LC4", hertz=80, milliseconds=300, trials=5, seed=2)
    assert result["rates"] == expected.rates and {"id", "type", "hz", "sd"} <= set(result["rates"][0])
    assert result["compute_seconds"] > 0 and result["neuron_model"] == "shiu"
    assert result["total_spikes"] == pyarrow.parquet.read_metadata(tmp_path / "spikes.parquet").num_rows
    with Image.open(tmp_path / "rates.png") as image:
        assert len(image.getcolors(1 << 24)) > 10


def test_stimulate_prints_a_curve_for_groups_from_a_file_of_ids(command, tmp_path):
    (tmp_path / "ids.txt").write_text(command("cells LC10a --side L --ids").expect(0).stdout)
    done = command(
        "stimulate --cells LC9 --hertz 30 --cells ids.txt --hertz 0,100 --readout DNa02 --silence LC9:R "
        "--shuffled 1 --trials 2 --neuron-model flyorch --plot curve.svg"
    ).expect(0)
    for text in (
        "neuron model flyorch",
        "ids.txt: 8 cells at 0, 100 Hz",
        "shuffled 1",
        "Hz at 30 + 100",
        "AOTU025",
    ):
        assert text in done.stdout
    assert "neuron model flyorch" in (tmp_path / "curve.svg").read_text()


def test_cells_shows_partners_and_paths(command):
    assert "LC10a -> AOTU025 -> DNa02" in command("cells LC10* --to DNa02").expect(0).stdout
    result = command("cells GF --json").expect(0).json
    assert (result["cells"], result["types"][0]["type"], result["inputs"][0]["type"]) == (2, "DNp01", "LPLC2")


def test_reproduce_prints_what_fails_too(command):
    lines = command("reproduce --trials 2 --shuffled 1").expect(0).stdout.splitlines()
    assert any(line.startswith("Looming") and "holds" in line for line in lines)
    assert any(line.startswith("All sugar") and "fails" in line for line in lines)


def test_a_killed_screen_carries_on(flyorch, codex_dir, codex_brain, tmp_path):
    flyorch.env["FLYORCH_CACHE_DIR"] = str(tmp_path)
    line = ["screen", "--cells", "LC10a", "--side", "R", "--readout", "DNa02", "--trials", "150"]
    line += ["--workers", "1", "--data-dir", codex_dir]
    process = flyorch.start(*line)
    wait_until(lambda: any(file.stat().st_size for file in tmp_path.glob("screens/*")))
    process.send_signal(signal.SIGKILL)
    flyorch.finish(process)
    done = flyorch(*line, "--json", "--plot", "screen.pdf").expect(0)
    expected = screen(codex_brain, "LC10a", side="R", readout="DNa02", trials=150)
    assert done.json["resumed_runs"] > 0 and done.json["effects"] == expected.as_json()["effects"]
    assert "1,500 of 1,500" in done.stderr and (tmp_path / "screen.pdf").read_bytes().startswith(b"%PDF")


def test_a_screen_runs_on_a_scheduler(command):
    from distributed import LocalCluster

    line = "screen --cells LC10a:R --readout DNa02:R --by type --no-driven --trials 4"
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = command(line, "--scheduler", cluster.scheduler_address).expect(0).stdout
    assert "AOTU025" in remote
    assert remote.partition("\n\n")[2] == command(line).expect(0).stdout.partition("\n\n")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stimulate --cells LPCL2", "Near matches: LPLC2"),
        ("stimulate --cells absent.txt", "absent.txt"),
    ],
)
def test_a_refusal_is_short(command, line, message):
    assert message in command(line).error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stimulate --cells LC4 --hertz fast", "such as 10,50,100"),
        ("stimulate --cells LC4 --hertz 1 --hertz 2", "once for each --cells"),
        ("stimulate --cells LC4 --plot rates.bmp", ".png, .svg or .pdf"),
    ],
)
def test_bad_usage_says_what_to_give(command, line, message):
    assert message in command(line).expect(2).stderr


def test_every_option_reaches_the_experiment_that_the_files_record(command, codex_brain, tmp_path):
    one, two = codex_brain.cells.ids[codex_brain.select("LC9")[:2]].tolist()
    (tmp_path / "rates.csv").write_text(f"root_id;Hz\n{two};12,5\n{one};80\n")
    (tmp_path / "times.csv").write_text(f"flywire_id,t\n{one},0.01\n{one},0.02\n")
    done = command(
        "stimulate --cells LC4 --cells LC10a --hertz 150 --onset 10 --onset 20 --duration 80 --pulse-ms 20 "
        "--pulse-hz 25 --rates rates.csv --spike-times times.csv --silence LC4:L --silence-onset 50 "
        "--silence-duration 20 --readout escape=DNp01 --readout superclass=descending --record LC9 "
        "--voltage DNa02 "
        "--milliseconds 100 --window 10:90 --bin-ms 20 --trials 3 --weight-scale 1.5 --set delay_ms=1 "
        "--cut LC10a:R:AOTU025 --scale LC4:DNp01:L=0.5 --sign transmitter=gaba=+1 "
        "--min-synapses 2 --resample 7 "
        "--exp-name =mine --by superclass --robust --table out.csv --plot out.svg"
    ).expect(0)
    timing = {"duration": 80, "pulse_ms": 20, "pulse_hz": 25}
    expected = stimulate(
        codex_brain,
        Group("LC4", doses=[150], onset=10, **timing),
        Group("LC10a", doses=[150], onset=20, **timing),
        Group([one], spike_times=[10, 20], name="times.csv"),
        Group([two, one], rates=[12.5, 80], name="rates.csv", **timing),
        silence=Silence(["LC4:L"], 50, 20),
        readout={"escape": "DNp01", "superclass=descending": "superclass=descending"},
        record="LC9", voltage=["DNa02"], milliseconds=100, window=(10, 90), bin_ms=20, trials=3,
        weight_scale=1.5, constants={"delay_ms": 1}, signs={"transmitter=gaba": 1},
        min_synapses=2, resample=7,
        cuts=[Cut("LC10a:R", "AOTU025"), Cut("LC4", "DNp01:L", 0.5)], exp_name="=mine",
    )  # fmt: skip
    record = json.loads((tmp_path / "out-settings.json").read_text())
    assert Experiment.from_json(record["experiment"]) == expected.experiment
    rates = pyarrow.csv.read_csv(tmp_path / "out-rates.csv")
    assert rates["hz"].to_pylist() == pytest.approx(expected.table("superclass")["hz"].to_pylist())
    assert set(rates["exp_name"].to_pylist()) == {"'=mine"}
    assert "verdict" in pyarrow.csv.read_csv(tmp_path / "out.csv").column_names
    assert "LC10a:R to AOTU025 cut" in done.stdout and "transmitter=gaba excites" in done.stdout
    assert "weight scale 1.95" in (tmp_path / "out.svg").read_text()
    assert "Voltage, first trial" in (tmp_path / "out-result.svg").read_text()


def test_screen_scores_groups_of_ones_own(command, tmp_path):
    (tmp_path / "groups.csv").write_text("group,type\nloom,LC4\nloom,LPLC2\nwalk,LC9\n")
    (tmp_path / "flies.csv").write_text("group,jumped\nloom,1\nwalk,0.5\n")
    done = command(
        "screen --groups groups.csv --outcomes flies.csv --readout GF --hertz 50 --trials 2"
    ).expect(0)
    assert "2 groups, each activated at 50 Hz" in done.stdout
    assert re.search(r"Against jumped.*\nhits +1 +loom\nmisses +1 +walk", done.stdout)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("LC4", "as PRE:POST"),
        ("LC4:DNp10", "no type or alias 'DNp10'"),
        ("LC4:side=L:superclass=descending", "split in several ways"),
    ],
)
def test_a_cut_that_is_not_plain_is_refused(codex_brain, text, message):
    with pytest.raises(BrainError, match=message):
        cut_of(codex_brain, text, 0)
    assert cut_of(codex_brain, "LC4:L -> superclass=descending", 2) == Cut(
        "LC4:L", "superclass=descending", 2
    )
