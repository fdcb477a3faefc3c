"""The examples in the manual work."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from flyneural import Experiment, Group
from flyneural.connectome.layouts import EDGE_COLUMNS, NEURON_COLUMNS
from flyneural.connectome.malecns import FILES
from flyneural.connectome.profile import read_profile
from flyneural.model import CONSTANTS
from flyneural.prepare import import_connectome

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_library_examples_run(small_brain_dir, tmp_path, monkeypatch, capsys):
    (tmp_path / "brain").symlink_to(small_brain_dir)
    monkeypatch.setenv("FLYORCH_CACHE_DIR", str(tmp_path))
    exec("\n".join(blocks("library.md", "python")), {})
    assert "synthetic stand-in" in capsys.readouterr().out


def test_the_experiments_example_runs(codex_dir, tmp_path, monkeypatch, capsys):
    (tmp_path / "brain").symlink_to(codex_dir)
    monkeypatch.setenv("FLYORCH_CACHE_DIR", str(tmp_path))
    exec("\n".join(blocks("experiments.md", "python")), {})
    assert "['LC10a', 'AOTU025', 'DNa02']" in capsys.readouterr().out


def test_the_example_profile_imports_the_release(release_dir, release_brain, tmp_path):
    annotations, transmitters, weights = (release_dir / pinned.name for pinned in FILES)
    (profile,) = blocks("brain.md", "toml")
    (tmp_path / "mine.toml").write_text(profile + '[neurons]\nrequire = ["superclass"]\ndrop.status = "Glia"')
    for name in (tmp_path / "mine.toml", "malecns"):
        brain = import_connectome([annotations, transmitters], weights, name, tmp_path, replace=True)
        assert brain.info.synapses == release_brain.info.synapses
    assert brain.info == release_brain.info
    assert read_profile("larva").name == "larva"


def test_the_manual_lists_the_recognised_columns():
    page = (DOCS / "brain.md").read_text(encoding="utf-8")
    derived = ("post", "y", "z")  # the page gives these by analogy
    for column, names in (NEURON_COLUMNS | EDGE_COLUMNS).items():
        assert column in derived or all(f"`{name}`" in page for name in names)


@pytest.mark.slow
def test_the_notebook_runs_with_bars_and_figures(small_brain_dir, tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    (tmp_path / "brain").symlink_to(small_brain_dir)
    for name in ("FLYORCH_CACHE_DIR", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = NotebookClient(nbformat.read(DOCS / "examples/looming.ipynb", 4)).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in one for one in shown) == 2
    assert sum('<progress value="40" max="40">' in one.get("text/html", "") for one in shown) == 1


def test_the_manual_lists_every_setting_and_constant():
    page = (DOCS / "experiments.md").read_text(encoding="utf-8")
    names = [one.name for kind in (Experiment, Group) for one in fields(kind)]
    assert [name for name in [*names, *CONSTANTS] if not re.search(rf"`{name}\b", page)] == []
