"""Two workers, local or under a real Dask scheduler, and an agent that logs each send by itself."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from flyorch.journal.run import RunReader
from flyorch.runner.provenance import this_software
from flyorch.studies import local_workers
from flyorch.studies.journal import StudyReader
from flyorch.studies.lane import Options, Order, Presence, run_lane
from flyorch.studies.results import all_attempts
from flyorch.tasks.exam.paper import task_names
from tests.support.fake import OPENCODE, SOLUTION
from tests.support.forked import QuickFlyorch
from tests.support.running import is_running, processes_inside, wait_until

BUDGET = 42
PLAN = (
    *("--arms", "pixels,random,rule", "--seeds", 2, "--first-seed", 5001, "--tasks", 2, "--train-tasks", 1),
    *(
        "--task",
        "discount",
        "--task",
        *task_names("development", 1),
        "--max-calls",
        BUDGET,
        *OPENCODE,
        "--json",
    ),
)
SMALL_PLAN = ("--arms", "random,rule", "--seeds", 2, "--tasks", 2, "--backend", "simulated", "--json")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# A trapped call never ends by itself, so the workers need not wait long for it.
SHORT_GRACE = """
import functools, sys
if "study" in sys.orig_argv:
    from flyorch.studies.lane import Options
    Options.__init__ = functools.partialmethod(Options.__init__, grace_seconds=0.2)
"""


class Watched:
    """Sends of the unit that `trap` names hang, once, until they are killed."""

    def __init__(self, flyorch, fake):
        self.flyorch, self.folder = flyorch, flyorch.folder
        self._log, self._trap, self._caught = (self.folder / name for name in ("log", "trap", "caught"))
        (self.folder / "solution.py").write_text(SOLUTION)
        (self.folder / "sitecustomize.py").write_text(SHORT_GRACE)
        logged = (
            "unit=$(cd ../../.. && pwd); "
            f'echo "$unit $(grep -c \'"reserved"\' $unit/journal.jsonl)" >> {self._log}; '
            f'if grep -qsx "$unit" {self._trap}; then '
            f"rm {self._trap}; echo $$ > {self._caught}; exec sleep 300; fi"
        )
        mends = f"; [ ! -f discount.py ] || cp {self.folder}/solution.py discount.py"
        fake.script(fix={"shell": logged + mends}, always={"shell": logged})
        flyorch("study", "--study-dir", "untouched", *PLAN).expect(0)

    def start_until(self, unit, *flags):
        """Gives the study's process, and the agent's, in the middle of that unit's first send."""
        self._caught.unlink(missing_ok=True)
        self._trap.write_text(f"{self.folder}/study/runs/{unit}\n")
        command = ("study", "--study-dir", "study", *PLAN, *flags)
        study = self.flyorch.start(*command, PYTHONPATH=str(self.folder))
        pid = wait_until(lambda: self._caught.exists() and self._caught.read_text())
        return study, psutil.Process(int(pid))

    def attempts(self, name):
        varying = {"journal_sha256", "working_seconds"}
        study = StudyReader(self.folder / name).catch_up()
        return {one.name: one.model_dump(exclude=varying) for one in all_attempts(study)}

    def check(self, result, trapped):
        sends = [
            line for line in self._log.read_text().splitlines() if line.startswith(f"{self.folder}/study/")
        ]
        runs = [RunReader(path).catch_up() for path in self.folder.glob("study/runs/*/*")]
        reserved = {f"{run.directory.path} {n + 1}" for run in runs for n in range(run.state.spent.calls)}
        assert len(sends) == len(set(sends)) and set(sends) <= reserved
        assert len(reserved) == result["calls_used"] <= BUDGET
        assert max(run.state.spent.calls for run in runs) == BUDGET // len(runs)

        expected, attempts = self.attempts("untouched"), self.attempts("study")
        disturbed = {name for name, one in attempts.items() if one["disturbed"]}
        # A kill of all workers can catch the other one in a send too.
        assert trapped <= disturbed and len(disturbed) <= len(trapped) + 1
        retrained = tuple(name.partition("training")[0] for name in disturbed if "training" in name)
        untouched = [name for name in expected if name not in disturbed and not name.startswith(retrained)]
        assert [attempts[name] for name in untouched] == [expected[name] for name in untouched]
        assert {attempts[name]["status"] for name in trapped} == {"abandoned"}
        assert result["tasks_left_out"] and not processes_inside(self.folder / "study")


@pytest.fixture
def flyorch(tmp_path):
    with QuickFlyorch(tmp_path) as program:  # `start` is no fork, which could start no workers of its own
        yield program


@pytest.fixture
def cluster(flyorch, fake, tmp_path):
    def start(program, *flags):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{program}",
            "--scheduler-file",
            "scheduler.json",
        ]
        started.append(subprocess.Popen([*command, *LOOPBACK, *flags], cwd=tmp_path, env=flyorch.env))

    started = []
    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        yield started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_killing_the_study_or_a_worker_and_running_a_lane_twice(flyorch, fake, cluster, tmp_path):
    from distributed import Client

    watched = Watched(flyorch, fake)
    with Client(scheduler_file=str(tmp_path / "scheduler.json"), set_as_default=False) as client:
        client.wait_for_workers(2)
        address = client.scheduler.address

        # The workers outlive the study, and must stop spending by themselves.
        study, agent = watched.start_until("pixels.5001/scored-1", "--scheduler", address)
        study.kill()
        flyorch.finish(study)
        wait_until(lambda: not is_running(agent.pid))

        with closing(Presence(tmp_path / "study/.work")) as presence:
            order = Order(tmp_path / "study", presence.path, tmp_path, this_software().version, Options())
            twice = [
                client.submit(run_lane, order, "pixels.5002", workers=[one], pure=False)
                for one in client.nthreads()
            ]
            first, second = client.gather(twice)
            assert first.attempts == second.attempts

    study, agent = watched.start_until("rule.5002/scored-1", "--scheduler", address)
    (victim,) = [worker for worker in cluster if worker.pid in {parent.pid for parent in agent.parents()}]
    victim.kill()
    watched.check(flyorch.finish(study).expect(0).json, {"pixels.5001.scored-1", "rule.5002.scored-1"})


def test_local_workers_stop_with_their_study(flyorch, fake):
    watched = Watched(flyorch, fake)
    study, agent = watched.start_until("pixels.5001/scored-1", "--workers", 2)
    family = psutil.Process(study.pid).children(recursive=True)
    os.killpg(study.pid, signal.SIGINT)
    assert flyorch.finish(study).expect(130).json["status"] == "interrupted"
    wait_until(lambda: not any(is_running(process.pid) for process in family))

    study, agent = watched.start_until("rule.5002/scored-1", "--workers", 2)
    family = psutil.Process(study.pid).children(recursive=True)
    assert agent in family and "already writing" in flyorch("study", "--study-dir", "study").error
    study.kill()
    flyorch.finish(study)
    wait_until(lambda: not any(is_running(process.pid) for process in family))

    result = flyorch("study", "--study-dir", "study", "--json").expect(0).json
    watched.check(result, {"pixels.5001.scored-1", "rule.5002.scored-1"})


def workers_of(study):
    return [one for one in psutil.Process(study.pid).children() if local_workers.__name__ in one.cmdline()]


def test_a_local_worker_that_dies_is_replaced(flyorch, fake):
    watched = Watched(flyorch, fake)
    study, agent = watched.start_until("pixels.5001/scored-1", "--workers", 2)
    workers = workers_of(study)
    assert len(workers) == 2 and not psutil.Process(study.pid).net_connections()
    (victim,) = [worker for worker in workers if worker in agent.parents()]
    victim.kill()
    watched.check(flyorch.finish(study).expect(0).json, {"pixels.5001.scored-1"})


def start_with_workers_that(flyorch, action):
    (flyorch.folder / "sitecustomize.py").write_text(
        f"import os, sys, time\nif {local_workers.__name__!r} in sys.orig_argv: {action}"
    )
    return flyorch.start("study", *SMALL_PLAN, "--workers", 2, PYTHONPATH=str(flyorch.folder))


def test_ctrl_c_does_not_reach_workers_that_are_starting(flyorch, tmp_path):
    study = start_with_workers_that(flyorch, "open('starting', 'w').close(); time.sleep(1)")
    wait_until((tmp_path / "starting").exists)
    os.killpg(study.pid, signal.SIGINT)
    done = flyorch.finish(study).expect(130)
    assert done.json["status"] == "interrupted" and "KeyboardInterrupt" not in done.stderr


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("os._exit(1)", "fewer --workers"),
        ("from flyorch.studies.lane import Worker; Worker.run = lambda *_: 1 / 0", "ZeroDivisionError"),
    ],
)
def test_workers_that_keep_failing_pause_the_study(flyorch, fault, said):
    done = flyorch.finish(start_with_workers_that(flyorch, fault)).expect(1)
    assert said in done.stdout + done.stderr
    assert flyorch("study", *SMALL_PLAN, "--workers", 2).json["status"] == "completed"
