import os
import sys
from pathlib import Path

import pytest

from tests.support.fake import FakeAgent
from tests.support.model import ScriptedModel
from tests.support.running import Flyorch

pytest_plugins = ["tests.brains"]


@pytest.fixture(autouse=True, scope="session")
def private_surroundings(tmp_path_factory):
    """No test touches the user's cache or browser, and `python` is the one that runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLYORCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("BROWSER", "true")
        patch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
        yield


@pytest.fixture
def flyorch(tmp_path):
    with Flyorch(tmp_path) as program:
        yield program


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def fake(tmp_path, flyorch):
    """Puts scripted `codex` and `opencode` programs first on the PATH of `flyorch`."""
    agent = FakeAgent(tmp_path / "fake")
    flyorch.env["PATH"] = f"{agent.folder}{os.pathsep}{flyorch.env['PATH']}"
    return agent
