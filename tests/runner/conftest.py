import pytest

from tests.support.fake import CODEX
from tests.support.forked import ForkedFlyorch
from tests.support.projects import flag_project


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


@pytest.fixture
def project(tmp_path):
    return tmp_path / "mön projet"


@pytest.fixture
def work(flyorch, fake, project):
    """Runs the fake Codex on the project of flags, which it makes with `keys` if need be."""

    def run(*flags, **keys):
        if keys or not project.exists():
            flag_project(project, **keys)
        return flyorch.run(*CODEX, "--task", project, *flags)

    return run
