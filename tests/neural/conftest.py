import pytest

from flyneural.prepare import prepare_malecns
from tests.neural.networks import tangle
from tests.neural.release import Release


@pytest.fixture(scope="session")
def release_dir(tmp_path_factory):
    return Release(scale=0.03).write(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def release_brain(release_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    return prepare_malecns(folder, tables=release_dir, unpinned=True)


@pytest.fixture(scope="session")
def tangled(tmp_path_factory):
    return tangle().compile(tmp_path_factory.mktemp("tangled"))
