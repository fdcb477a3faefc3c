import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import anyio

from flyorch.lab.lab import AgentLooked
from flyorch.lab.registry import open_lab
from flyorch.lab.tool import Call
from flyorch.server.lab_routes import LabEvents


def test_watchers_hear_that_work_has_ended_only_once_its_result_is_written(tmp_path, small_brain):
    began, may_end, ended = (threading.Event() for _ in range(3))

    def work(lab):
        with lab.lock:
            with Call(lab, lab.parts["workbench"], "sweep_parameter", "agent", "call").working(1):
                began.set()
                may_end.wait(30)
            ended.set()
            time.sleep(0.2)  # a slow disk
            lab.append(AgentLooked(through=1))

    async def hear(events):
        return await anext(events.watch(events.news(["work"]), lambda: anyio.sleep(0)))

    with closing(open_lab(tmp_path / "lab", small_brain)) as lab, ThreadPoolExecutor(1) as apart:
        events, working = LabEvents(SimpleNamespace(lab=lab)), apart.submit(work, lab)
        assert began.wait(30)
        during = anyio.run(hear, events)
        may_end.set()
        assert ended.wait(30)
        after, looked = anyio.run(hear, events), lab.agent_looked
        working.result()
    assert (b"sweep_parameter" in during, b'"work":null' in after, looked) == (True, True, 1)
