import pytest

from tests.server.stage import serve  # noqa: F401
from tests.support.forked import ForkedFlyorch


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


@pytest.fixture
def brain(small_brain_dir):
    return "--data-dir", small_brain_dir
