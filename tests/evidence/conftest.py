import shutil

import pytest
from filelock import FileLock

from tests.support.forked import ForkedFlyorch


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


@pytest.fixture(scope="session")
def finished_pilot(shared_dir, small_brain_dir):
    """The pilot with the local agent on the small brain, run once for all workers."""
    folder = shared_dir / "finished-pilot"
    with FileLock(shared_dir / "finished-pilot.lock"):
        folder.mkdir(exist_ok=True)
        with ForkedFlyorch(folder) as program:
            program.run("--conditions", "adaptive,frozen,random", "--data-dir", small_brain_dir).expect(0)
    return program.run_dir


@pytest.fixture
def pilot(flyorch, finished_pilot):
    """A copy of it, as the run of `flyorch`."""
    return shutil.copytree(finished_pilot, flyorch.run_dir)
