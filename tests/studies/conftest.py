import pytest

from tests.support.forked import ForkedFlyorch


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program
