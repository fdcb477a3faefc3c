import os
import re
import shlex
import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.support.fake import FakeAgent
from tests.support.forked import QuickFlyorch
from tests.support.model import ScriptedModel

pytest_plugins = ["tests.brains"]

# The real OpenCode, asked for its version once and not for each run. Its JavaScript engine would otherwise
# spend a quarter of a short send on optimising code that is about to exit.
THRIFTY_OPENCODE = """#!/bin/sh
export BUN_JSC_useFTLJIT=0 BUN_JSC_thresholdForJITAfterWarmUp=3000
export BUN_JSC_thresholdForOptimizeAfterWarmUp=20000
[ "$*" = --version ] || exec {real} "$@"
[ -s "$0.version" ] || {real} --version >"$0.version" || exit
exec cat "$0.version"
"""

# With these, a test would reach the provider of whoever runs it.
AGENTS_VARIABLES = re.compile(r"(OPENAI|ANTHROPIC|GEMINI|GOOGLE|CODEX|OPENCODE|CLAUDE)_\w+")

# These start flyorch, an agent, a project's tests, a server or a browser, or build a full-size brain.
SLOW_FIXTURES = {"flyorch", "model", "open_project", "serve", "browser", "standin_dir", "release_brain"}


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out the tests that start programs or are slow"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        slow = {
            test for test in items if test.get_closest_marker("slow") or SLOW_FIXTURES & {*test.fixturenames}
        }
        items[:] = [test for test in items if test not in slow]
        config.hook.pytest_deselected(items=list(slow))


def thrifty_opencode(folder):
    if real := shutil.which("opencode"):
        (folder / "opencode").write_text(THRIFTY_OPENCODE.format(real=shlex.quote(real)))
        (folder / "opencode").chmod(0o755)
    return folder


@pytest.fixture(autouse=True, scope="session")
def private_surroundings(tmp_path_factory):
    """No test touches the user's cache or browser, and `python` is the one that runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLYORCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("BROWSER", "true")
        for name in filter(AGENTS_VARIABLES.fullmatch, list(os.environ)):
            patch.delenv(name)
        first = [Path(sys.executable).parent, thrifty_opencode(tmp_path_factory.mktemp("thrifty"))]
        patch.setenv("PATH", os.pathsep.join([*map(str, first), os.environ["PATH"]]))
        yield


@pytest.fixture(autouse=True, scope="session")
def usual_signals():
    """nohup ignores hang-ups and a background shell ignores Ctrl-C, and each program would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)  # the tests still outlast it, but this is not inherited


@pytest.fixture
def flyorch(tmp_path):
    with QuickFlyorch(tmp_path) as program:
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
