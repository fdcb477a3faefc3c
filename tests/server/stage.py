"""Real servers and real runs for the tests of the show."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import httpx
import pytest

from flyorch.journal.run import RunReader
from flyorch.process.access import credential
from tests.support.forked import FORKS, QuickFlyorch

PUPPET = Path(__file__).parent / "puppet"
PATIENCE = 90
SECRET = "sk-live-4f9a8b7c6d5e4f3a2b1c"
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
SAID = f"{MARKUP} \x1b[31mred\x1b[0m\x1b]0;title\x07 in /home/ada/shop/cart.py with {SECRET}"
SAID_PLAINLY = f"{MARKUP} red in /home/ada/shop/cart.py with {SECRET}"
FLYORCH = [sys.executable, "-m", "flyorch"]


def environment(puppet=False, **variables):
    path = f"{PUPPET}{os.pathsep}" * puppet + os.environ["PATH"]
    return {**os.environ, "PATH": path, **{name: str(value) for name, value in variables.items()}}


def _python_settings(variables):
    return {name: value for name, value in environment(**variables).items() if name.startswith("PYTHON")}


USUAL_PYTHON_SETTINGS = _python_settings({})


def flyorch(*arguments, cwd=None, **variables):
    command = [*FLYORCH, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=environment(**variables), capture_output=True, text=True, timeout=300
    )


@contextmanager
def started(*arguments, cwd, **variables):
    command = [*FLYORCH, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=cwd, env=environment(**variables), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def _forked_main(arguments, cwd, env, streams):
    from flyorch.cli.app import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, stream in enumerate(streams, 1):
        os.dup2(stream.fileno(), descriptor)
    sys.argv = ["flyorch", *map(str, arguments)]
    main()


class Forked:
    """Does what `started` does, but forks from a process that has done the imports, which saves seconds."""

    def __init__(self, *arguments, cwd, **variables):
        reader, writer = os.pipe()
        with Connection(writer) as stdout, Connection(os.dup(2)) as stderr:
            order = (arguments, cwd, environment(**variables), (stdout, stderr))
            self._process = FORKS.Process(target=_forked_main, args=order)
            self._process.start()
        self.pid, self.stdout = self._process.pid, os.fdopen(reader)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.terminate()
        self.wait()
        self.stdout.close()

    def send_signal(self, number):
        if self._process.is_alive():
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def wait(self):
        self._process.join()
        return self._process.exitcode


def puppet_run(run_dir, brain_dir, conditions, *more):
    agent = ["--backend", "opencode", "--model", "puppet/show", "--no-sandbox"]
    plan = ["--conditions", conditions, "--repeats", 1]
    return ["run", "--run-dir", run_dir, "--data-dir", brain_dir, *agent, *plan, *more]


def turns_of(run_dir):
    return [turn for attempt in RunReader(run_dir).catch_up().state.attempts for turn in attempt.turns]


class Served(httpx.Client):
    """A client of one `flyorch serve`."""

    def __init__(self, process, first_line=None):
        self.process = process
        self.address, self.token = (first_line or process.stdout.readline()).split()[1].split("/?token=")
        super().__init__(base_url=self.address, timeout=PATIENCE, trust_env=False)

    @property
    def credentials(self):
        return self.credentials_of("person")

    def credentials_of(self, role):
        launch = self.get("/api/launch").json()["id"]
        return {"origin": self.address, "x-flyorch-token": credential(self.token, role, launch)}

    def printed(self, path):
        """Return the page's address with the token, as the terminal gives it."""
        return str(httpx.URL(self.address + path).copy_add_param("token", self.token))

    def change(self, path, **body):
        return self.post(path, json=body, headers=self.credentials)

    @contextmanager
    def events(self, run="~attached", cursor=""):
        """Yields an iterator of (kind, cursor, data)."""

        def parse(response):
            fields = {}
            for line in response.iter_lines():
                if line:
                    fields.update([line.split(": ", 1)])
                else:
                    yield fields["event"], fields.get("id"), json.loads(fields["data"])
                    fields = {}

        with self.stream("GET", f"/api/runs/{run}/moments", params={"after": cursor}) as response:
            yield parse(response)

    def backlog(self, run="~attached", cursor=""):
        """The moments after the cursor, their cursors, and the status that follows them."""
        moments, cursors = [], []
        with self.events(run, cursor) as events:
            for kind, cursor, data in events:
                if kind == "status":
                    return moments, cursors, data
                moments.append(data)
                cursors.append(cursor)
        raise AssertionError("the stream ended without a status")


@contextmanager
def serving(folder, *arguments, **variables):
    # A benchmark needs a real start, and so does a test that changes how Python starts.
    can_fork = "PYTEST_CURRENT_TEST" in os.environ and _python_settings(variables) == USUAL_PYTHON_SETTINGS
    start = Forked if can_fork else started
    port = [] if "--port" in arguments else ["--port", 0]
    with (
        start(
            "serve", *port, *arguments, cwd=folder, XDG_STATE_HOME=folder / "state", **variables
        ) as process,
        Served(process) as served,
    ):
        yield served


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, **variables: stack.enter_context(serving(tmp_path, *arguments, **variables))


_shared = {}  # two folders of tests import these fixtures, and one run will do for both


@pytest.fixture(scope="session")
def recorded(tmp_path_factory, small_brain_dir):
    """A finished run: a brain's attempt, then a random one. Its agent says things that must stay text."""
    if "run" not in _shared:
        run_dir = tmp_path_factory.mktemp("show") / "pilot"
        variables = environment(puppet=True, LC_PUPPET_SAYS=SAID)
        command = puppet_run(run_dir, small_brain_dir, "adaptive,random")
        QuickFlyorch(run_dir.parent)(*command, **variables).expect(0)
        _shared["run"] = run_dir
    return _shared["run"]


@pytest.fixture(scope="session")
def served(recorded, small_brain_dir):
    """One server on that run, with the lab, for tests that change no files."""
    flags = ("--run-dir", recorded, "--lab", "--data-dir", small_brain_dir)
    with serving(recorded.parent, *flags) as server:
        yield server
