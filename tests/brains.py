"""Session fixtures that hold prepared brains. Tests must not write to these folders."""

import os

import pytest

from flyneural import load_brain

SMALL = 0.03


@pytest.fixture(scope="session")
def shared_dir(tmp_path_factory):
    """One folder for all xdist workers. `prepare` locks and reuses, so each brain is built once."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def prepared(folder, scale):
    from flyneural.prepare import prepare_standin

    prepare_standin(folder, scale=scale)
    return folder


@pytest.fixture(scope="session")
def small_brain_dir(shared_dir):
    """A synthetic brain of about 6,000 neurons that chooses much as the full stand-in does."""
    return prepared(shared_dir / "small-brain", SMALL)


@pytest.fixture(scope="session")
def standin_dir(shared_dir):
    return prepared(shared_dir / "standin", 1.0)


@pytest.fixture(scope="session")
def small_brain(small_brain_dir):
    return load_brain(small_brain_dir)


@pytest.fixture(scope="session")
def standin(standin_dir):
    return load_brain(standin_dir)


@pytest.fixture(scope="session")
def codex_dir(tmp_path_factory):
    """A made-up brain of 100 or so cells, with FlyWire's names and three reflexes."""
    from flyneural.prepare import import_folder
    from tests.neural.flywire import write_codex

    folder = tmp_path_factory.mktemp("codex")
    import_folder(write_codex(folder / "tables"), folder)
    return folder


@pytest.fixture(scope="session")
def codex_brain(codex_dir):
    return load_brain(codex_dir)
