"""`cells`, `stimulate`, `screen` and `reproduce`, as a user types them."""

import signal

import pyarrow.parquet
import pytest
from PIL import Image

from flyneural import screen, stimulate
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
    line = ["screen", "--cells", "LC10a", "--side", "R", "--readout", "DNa02", "--trials", "250"]
    line += ["--workers", "1", "--data-dir", codex_dir]
    process = flyorch.start(*line)
    wait_until(lambda: any(file.stat().st_size for file in tmp_path.glob("screens/*")))
    process.send_signal(signal.SIGKILL)
    flyorch.finish(process)
    done = flyorch(*line, "--json", "--plot", "screen.pdf").expect(0)
    expected = screen(codex_brain, "LC10a", side="R", readout="DNa02", trials=250)
    assert done.json["resumed_runs"] > 0 and done.json["effects"] == expected.as_json()["effects"]
    assert "2,500 of 2,500" in done.stderr and (tmp_path / "screen.pdf").read_bytes().startswith(b"%PDF")


def test_a_screen_runs_on_a_scheduler(command):
    from distributed import LocalCluster

    line = "screen --cells LC10a:R --readout DNa02:R --by type --no-driven --trials 4"
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        remote = command(line, "--scheduler", cluster.scheduler_address).expect(0).stdout
    assert "AOTU025" in remote
    assert remote.partition("\n\n")[2] == command(line).expect(0).stdout.partition("\n\n")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stimulate --cells LPCL2", "Near matches: LPLC2"),
        ("stimulate --cells absent.txt", "absent.txt"),
        ("stimulate --cells LC4 --trials 1000000", "from 1 to 10,000"),
        ("cells 720575940600000002", "Ids change between releases"),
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
