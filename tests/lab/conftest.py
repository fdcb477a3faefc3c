import pytest

from flyorch import verify
from tests.lab.inquiries import in_process


@pytest.fixture
def lab(tmp_path, small_brain):
    with in_process(tmp_path / "lab", small_brain) as workflow:
        yield workflow


@pytest.fixture
def verified(small_brain_dir):
    return lambda path: verify(path, data_dir=small_brain_dir)
