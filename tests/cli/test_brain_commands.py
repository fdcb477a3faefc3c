"""prepare, observe and probe, as a user runs them."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from flyneural import Simulation, load_brain
from flyneural.brain import Brain, save_brain
from flyorch.cli.app import app
from flyorch.selectors.seeing.frame import draw_frame, encode_png
from tests.neural.networks import Network
from tests.neural.test_importer import EDGES, NEURONS, PROFILE


def in_process(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_prepare_from_tables_then_observe(flyorch, tmp_path):
    tables = Network().write(tmp_path / "tables")
    assert "--unpinned" in flyorch("prepare", "--from", tables, "--data-dir", "brain").error
    assert (
        "flyorch prepare --data-dir brain"
        in flyorch("observe", "--input", "dark", "--data-dir", "brain").error
    )
    done = flyorch("prepare", "--from", tables, "--unpinned", "--data-dir", "brain", "--json").expect(0)
    assert [done.json[key] for key in ("neurons", "edges", "synapses", "positioned")] == [16, 4, 40, 0]
    assert "Warning: In the profile's eye.tonic, no cell has type 'L2'" in done.stderr
    shown = flyorch("observe", "--input", "light", "--data-dir", "brain").expect(0).stdout
    assert "Investigate (gate_inactive)" in shown and "unpinned" in shown


def test_prepare_imports_and_probe_says_what_is_absent(flyorch, tmp_path):
    for name, text in (("neurons", NEURONS), ("edges", EDGES), ("profile", PROFILE)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    files = ("--neurons", "neurons", "--edges", "edges", "--profile", "profile")
    assert "tiny (imported)" in flyorch("prepare", *files, "--data-dir", "brain").expect(0).stdout
    shown = flyorch("probe", "--data-dir", "brain").expect(0).stdout
    assert "absent reward" in shown and "no path" in shown


def test_observe_gives_the_spikes_of_the_frame(small_brain, small_brain_dir, tmp_path):
    frame = draw_frame(3, 6, None, 5, 5)
    (tmp_path / "frame.png").write_bytes(encode_png(frame))
    expected = Simulation(small_brain).run(500, frame)
    for options in (
        ("--passed", 3, "--total", 6, "--selector", "frozen", "--repeat", 3),
        ("--image", tmp_path / "frame.png", "--threads", 2),
    ):
        result = json.loads(in_process("observe", "--data-dir", small_brain_dir, "--json", *options).stdout)
        assert (result["spike_sha256"], result["total_spikes"]) == (
            expected.spike_sha256,
            expected.total_spikes,
        )
        assert (result["action"], result["reason"]) == ("fix", "right_threshold")
        assert result["right_hz"] > result["left_hz"] and result["gate_spikes"] and result["compute_seconds"]
        assert result["brain"]["synthetic"]


@pytest.mark.parametrize(
    "arguments",
    [
        "observe",
        "observe --input dark --passed 1",
        "observe --passed 6",
        "observe --input dark --total 3",
        "observe --input dark --threads 0",
        "prepare --standin --from x",
        "prepare --standin --unpinned",
        "prepare --from x --seed 1",
        "prepare --neurons x --profile y",
        "prepare --standin --min-synapses 5",
    ],
)
def test_wrong_usage(arguments, monkeypatch):
    monkeypatch.setattr("flyneural.connectome.malecns.BASE_URL", "no address")
    assert in_process(*arguments.split()).exit_code == 2


def test_probe_checks_and_reports(flyorch, small_brain_dir, tmp_path):
    report = flyorch("probe", "--data-dir", small_brain_dir, "--output-dir", "out", "--json").expect(0).json
    assert [check["passed"] for check in report["checks"]] == [True] * 4
    assert report["input_changes_choice"] and not report["published"]
    assert report["memory"]["hops_to_readout"] == 1 and report["memory"]["inputs_with_other_spikes"]
    assert json.loads((tmp_path / "out/probe.json").read_text()) == report
    assert "synthetic" in (tmp_path / "out/probe.txt").read_text()


def test_probe_fails_a_brain_that_cannot_learn_and_shows_published_figures(flyorch, tmp_path):
    brain = Network().compile(tmp_path / "tables")
    save_brain(Brain({**brain.fields, "name": "malecns-v1.0"}, brain.arrays), tmp_path)
    done = flyorch("probe", "--data-dir", tmp_path)
    assert "reward changes adaptive weights" in done.error
    assert "135,364" in done.stdout and "does not change the choice" in done.stdout


def test_without_a_brain_the_stand_in_is_used_and_kept_out_of_its_place(
    flyorch, small_brain_dir, standin_dir, tmp_path
):
    (cache := tmp_path / "cache").mkdir()
    (cache / "standin").symlink_to(standin_dir)  # spares generating it again
    flyorch.env["FLYORCH_CACHE_DIR"] = str(cache)
    done = flyorch("observe", "--passed", 1, "--json").expect(0)
    assert "synthetic stand-in" in done.stderr and "`flyorch prepare`" in done.stderr
    assert (done.json["selector"], done.json["brain"]["synthetic"]) == ("reflex", True)
    assert not (cache / "brain").exists()
    assert "flyorch prepare" in flyorch("observe", "--passed", 1, "--data-dir", "mistyped").error

    shutil.copytree(small_brain_dir, cache / "brain")
    done = flyorch("observe", "--passed", 1, "--json").expect(0)
    assert (done.stderr, done.json["brain"]["sha256"]) == ("", load_brain(small_brain_dir).info.sha256)
