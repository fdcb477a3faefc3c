"""Parquet and NWB files, read back with pandas and pynwb."""

import json

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest

from flyneural import BrainError, Cancelled, stimulate
from flyneural.experiments import spike_files

SHORT = {"milliseconds": 200, "trials": 4}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(spike_files, "ROWS_AT_ONCE", 100)


def test_parquet_has_shius_columns_and_gives_the_same_rates(codex_brain, tmp_path):
    path = tmp_path / "new" / "spikes.parquet"
    result = stimulate(codex_brain, "LPLC2,LC4", hertz=[10, 100], shuffled=1, output=path, **SHORT)
    spikes = pd.read_parquet(path)
    assert list(spikes) == ["t", "trial", "flywire_id", "exp_name"] and spikes["flywire_id"].dtype == np.int64
    assert len(spikes) == result.total_spikes and 0 <= spikes["t"].min() < 0.19 < spikes["t"].max() < 0.2
    assert list(spikes["exp_name"].unique()) == [condition.name for condition in result.conditions]
    for condition in result.conditions:
        own = spikes[spikes["exp_name"] == condition.name]
        hz = pd.crosstab(own["flywire_id"].astype(str), own["trial"]) / 0.2
        for row in result.rates_in(condition):
            assert (row["hz"], row["sd"]) == pytest.approx(
                (hz.loc[row["id"]].mean(), hz.loc[row["id"]].std(ddof=0))
            )
    record = json.loads(pyarrow.parquet.read_schema(path).metadata[b"flyorch"])
    assert (record["format"], record["neuron_model"], record["trials"]) == (1, "shiu", 4)


def test_the_file_does_not_depend_on_the_workers(tangled, tmp_path):
    for workers in (1, 3):
        stimulate(tangled, "input", workers=workers, output=tmp_path / f"{workers}.parquet", **SHORT)
    assert (tmp_path / "1.parquet").read_bytes() == (tmp_path / "3.parquet").read_bytes()


@pytest.mark.slow
def test_nwb_is_valid_and_holds_the_same_spikes(codex_brain, tmp_path):
    import pynwb

    for name in ("spikes.parquet", "spikes.nwb"):
        stimulate(codex_brain, "LC10a", hertz=[50, 300], output=tmp_path / name, **SHORT)
    assert pynwb.validate(path=tmp_path / "spikes.nwb") == []
    with pynwb.NWBHDF5IO(tmp_path / "spikes.nwb") as io:
        document = io.read()
        units, trials = document.units.to_dataframe(), document.trials.to_dataframe()
        assert json.loads(document.notes)["neuron_model"] == "shiu"
    assert set(units["cell_type"]) == {"LC10a", "AOTU025", "DNa02"}
    spikes = pd.read_parquet(tmp_path / "spikes.parquet").merge(trials)
    expected = (spikes["t"] + spikes["start_time"]).groupby(spikes["flywire_id"])
    assert list(units.index) == list(expected.groups)
    for cell, times in expected:
        np.testing.assert_allclose(units.loc[cell, "spike_times"], times)


@pytest.mark.slow
def test_files_without_a_spike_still_open(codex_brain, tmp_path):
    import pynwb

    for name in ("spikes.parquet", "spikes.nwb"):
        stimulate(codex_brain, "LC4", hertz=0, output=tmp_path / name, **SHORT)
    assert pd.read_parquet(tmp_path / "spikes.parquet").shape == (0, 4)
    with pynwb.NWBHDF5IO(tmp_path / "spikes.nwb") as io:
        assert (io.read().units, len(io.read().trials)) == (None, 4)


def test_an_interrupted_run_leaves_the_old_file(codex_brain, tmp_path):
    path, seen = tmp_path / "spikes.parquet", []
    path.write_text("earlier")
    with pytest.raises(Cancelled):
        stimulate(
            codex_brain,
            "LC4",
            output=path,
            on_progress=lambda *counts: seen.append(counts),
            cancelled=lambda: len(seen) > 2,
        )
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_a_file_that_would_be_too_large_is_refused_by_the_first_trial(tangled, tmp_path):
    seen = []
    for hertz, milliseconds in ((1000, 60_000), (100, 10_000)):
        with pytest.raises(BrainError, match="the limit is 500,000,000"):
            stimulate(
                tangled,
                "input",
                hertz=hertz,
                milliseconds=milliseconds,
                trials=10_000,
                output=tmp_path / "spikes.parquet",
                on_progress=lambda *counts: seen.append(counts),
            )
    assert seen == list(tmp_path.iterdir()) == []


def test_other_kinds_of_file_and_a_missing_extra_are_refused(codex_brain, tmp_path, monkeypatch):
    with pytest.raises(BrainError, match=r"ends in \.parquet or \.nwb"):
        stimulate(codex_brain, "LC4", output=tmp_path / "spikes.csv")
    monkeypatch.setattr(spike_files, "find_spec", lambda name: None)
    with pytest.raises(BrainError, match=r"need pynwb.*\[nwb\]"):
        stimulate(codex_brain, "LC4", output=tmp_path / "spikes.nwb")
