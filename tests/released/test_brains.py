"""The release's prepared brain and checkpoint, through the command line and the public library."""

import numpy as np

import flyneural
from tests.released.files import WRITTEN, answer, unpack

BRAIN_SHA256 = "98b38d9f2c7c36f6d7b8516317d1b42d4732ff617543311b7ebceda81a84e7aa"
NEXT_SPIKES_SHA256 = "596b02aa301e61d3d640dcdf4bd896bc7ebbef5cc91068213dc90a1d3f4dcdca"


def test_a_prepared_brain_opens(flyorch, tmp_path):
    brain = ("--data-dir", unpack("tiny-brain", tmp_path / "brain"), "--json")
    assert answer(flyorch("probe", *brain), "probe")["brain"]["sha256"] == BRAIN_SHA256
    observed = answer(
        flyorch("observe", "--passed", 1, "--total", 5, "--selector", "frozen", *brain), "observe"
    )
    assert observed["brain"]["sha256"] == BRAIN_SHA256


def test_its_tables_still_give_that_brain(flyorch):
    tables = ("--neurons", WRITTEN / "neurons.csv", "--edges", WRITTEN / "edges.csv")
    done = flyorch("prepare", *tables, "--profile", WRITTEN / "tiny.toml", "--data-dir", "brain", "--json")
    assert answer(done, "prepare")["sha256"] == BRAIN_SHA256


def test_a_checkpoint_goes_on_with_the_same_spikes(tmp_path):
    simulation = flyneural.Simulation(flyneural.load_brain(unpack("tiny-brain", tmp_path)))
    simulation.restore((WRITTEN / "tiny.checkpoint").read_bytes())
    window = simulation.run(100, np.full((180, 320, 3), 255, np.uint8))
    assert (window.total_spikes, window.spike_sha256) == (59, NEXT_SPIKES_SHA256)
