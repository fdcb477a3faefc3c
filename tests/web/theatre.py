"""Commands and servers for the browser tests, forked from a process that has done their imports."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from flyneural.brain import Brain, save_brain
from tests.server.stage import PUPPET, Served
from tests.support.fake import OPENCODE, SOLVES, FakeAgent, returning
from tests.support.forked import ForkedFlyorch
from tests.support.running import wait_until

WITH_PUPPET = ("--opencode", "--workspace", "shop", "--model", "puppet/show", "--no-sandbox")


class Theatre(ForkedFlyorch):
    def __init__(self, folder):
        super().__init__(folder)
        self.env["XDG_STATE_HOME"] = str(folder / "state")
        self._clients = []

    def __exit__(self, *error):
        for client in self._clients:
            client.close()
        super().__exit__(*error)

    def put_on_path(self, folder=PUPPET):
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"

    def fake_agent(self):
        agent = FakeAgent(self.folder / "fake")
        self.put_on_path(agent.folder)
        return agent

    def serve(self, *arguments, port=0, **env):
        process = self.start("serve", "--port", port, *arguments, **env)
        printed = Path(process.output.name, "stdout")
        wait_until(lambda: "\n" in printed.read_text() or not process.is_alive())
        self._clients.append(Served(process, printed.read_text() or self.finish(process).stderr))
        return self._clients[-1]

    def kill(self, process):
        process.kill()
        return self.finish(process)

    def serve_again(self, server, *arguments, **env):
        """At the same address, for the pages that are still open."""
        if server.process in self._started:
            self.kill(server.process)
        return self.serve(*arguments, port=server.base_url.port, **env)


def without_positions(brain):
    cells = replace(brain.cells, positions=np.full_like(brain.cells.positions, np.nan))
    arrays = {**brain.arrays, "anatomy": np.frombuffer(cells.encode(), np.uint8)}
    return Brain({**brain.fields, "positioned": 0}, arrays, notes=brain.notes)


@pytest.fixture(scope="session")
def reflex_run(tmp_path_factory, small_brain):
    """Chase, escape from a Fix that broke a test, chase; then three other selectors. Its brain is gone."""
    folder = tmp_path_factory.mktemp("reflex")
    (folder / "brain").mkdir()
    save_brain(without_positions(small_brain), folder / "brain")
    with Theatre(folder) as flyorch:
        flyorch.fake_agent().script(send1=returning("-1"), fix=SOLVES)
        plan = ("--conditions", "reflex,mushroom,frozen,random", "--repeats", 1, "--calls-per-attempt", 3)
        flyorch.run(*OPENCODE, *plan, "--data-dir", "brain").expect(0)
    (folder / "brain" / "brain.fly").unlink()
    return folder / "run"


@pytest.fixture(scope="session")
def reflex_show(reflex_run):
    with Theatre(reflex_run.parent) as flyorch:
        yield flyorch.serve("--run-dir", "run")
