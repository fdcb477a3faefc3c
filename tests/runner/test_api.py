"""`flyorch.Run`, `Result` and `verify`, as a program uses them."""

import asyncio
import inspect
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest

import flyorch as api
from flyorch.cli.run_commands import run as run_command
from tests.neural.test_docs import blocks
from tests.support.fake import SOLVES
from tests.support.projects import MENDED, MENDS, SOURCE, python_project
from tests.support.running import is_running, wait_until

FIX_ONCE = {"conditions": ["always-fix"], "repeats": 1, "run_dir": "run"}
CODEX = {"backend": "codex", "model": "fake-1", "base_url": "http://127.0.0.1:9/v1", "sandbox": False}
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@pytest.fixture(autouse=True)
def here(tmp_path, flyorch, fake, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", flyorch.env["PATH"])


def test_the_manuals_examples_run(tmp_path, fake, small_brain_dir, monkeypatch, capfd):
    (tmp_path / "brain").symlink_to(small_brain_dir)
    monkeypatch.setenv("FLYORCH_CACHE_DIR", str(tmp_path))
    (tmp_path / "codex").mkdir()
    (tmp_path / "codex/auth.json").write_text("{}")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.chdir(python_project(tmp_path / "dates", conditions=["reflex"], sandbox=False).parent)
    fake.script(fix=MENDS)
    exec("\n".join(blocks("python.md", "python")), {})
    printed = capfd.readouterr()
    lines = printed.out.splitlines()
    assert lines[:6] == [
        "IDENTICAL",
        "rule-1 success 1",
        "random-1 success 3",
        "always-fix-1 picks fix",
        "interrupted",
        "completed",
    ]
    assert lines[6].startswith("IDENTICAL None") and lines[7:] == ["['--repeats was 1, now 2']"]
    assert printed.err == ""
    assert (tmp_path / "dates" / SOURCE).read_text() == MENDED


def test_every_flag_is_a_keyword_and_every_json_key_an_attribute(flyorch):
    flags = set(inspect.signature(run_command).parameters) - {"json", "goal_file"}
    assert flags - {"race"} == {
        name for name in inspect.signature(api.Run).parameters if not name.startswith("_")
    }
    result = api.Run(**FIX_ONCE | {"run_dir": flyorch.run_dir}).execute()
    assert asdict(result) == flyorch.run().expect(0).json
    assert api.verify(result.run_dir).model_dump() == flyorch.on_run("verify").expect(0).json


def test_importing_loads_nothing_heavy():
    code = "import sys, flyorch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "typer", "rich", "flyneural"} & set(loaded.split())
    assert all(getattr(api, name) for name in dir(api))


@pytest.mark.parametrize(
    ("keywords", "name"),
    [
        ({"max_tokens": 0}, "max_tokens"),
        ({"max_cost": float("nan")}, "max_cost"),
        ({"max_calls": -1}, "max_calls"),
        ({"repeats": 1.5}, "repeats"),
        ({"deadline": "soon"}, "deadline"),
        ({"threads": 65}, "threads"),
        ({"conditions": []}, "conditions"),
        ({"conditions": ["rule", "rule"]}, "conditions"),
        ({"conditions": 3}, "conditions"),
        ({"backend": "nobody"}, "backend"),
        ({"price_input": 1}, "price_output"),
        ({"price_input": 1, "price_output": -1}, "price_output"),
        ({"stop_after_attempts": 0}, "stop_after_attempts"),
        ({"port": 70_000}, "port"),
        ({"task": 3}, "task"),
        ({"memory": 3}, "memory"),
    ],
)
def test_a_wrong_value_is_refused_by_name_before_anything_is_written(tmp_path, keywords, name):
    with pytest.raises(api.InvalidSetting) as refused:
        api.Run(**keywords)
    assert refused.value.name == name
    assert not (tmp_path / "runs").exists()


def test_a_missing_brain_and_a_missing_run_are_flyorch_errors(tmp_path):
    with pytest.raises(api.FlyorchError, match="flyorch prepare"):
        api.Run(data_dir="nowhere").execute()
    assert not (tmp_path / "runs").exists()
    with pytest.raises(api.FlyorchError, match="no run"):
        api.verify("nowhere")


def test_events_are_the_journals_records_and_signals_are_left_alone(flyorch, small_brain_dir):
    events, handlers = [], set()

    def note(event):
        events.append(event)
        handlers.add(tuple(map(signal.getsignal, SIGNALS)))

    api.Run(**FIX_ONCE | {"conditions": ["reflex-blind"]}, data_dir=small_brain_dir).execute(note)
    assert handlers == {tuple(map(signal.getsignal, SIGNALS))}
    others = {"preparing", "warning", "spikes", "agent"}
    assert [event for event in events if event.type not in others] == flyorch.records()
    assert others <= {event.type for event in events}
    spikes = sum(event.count for event in events if event.type == "spikes")
    assert spikes == sum(decided.window.total_spikes for decided in flyorch.records("decided")) > 0


def test_runs_work_side_by_side_in_threads_and_under_an_event_loop(small_brain_dir):
    def execute(name):
        return api.Run(conditions=["reflex"], repeats=1, run_dir=name, data_dir=small_brain_dir).execute()

    async def as_in_a_notebook():
        return [execute("main"), *await asyncio.gather(*(asyncio.to_thread(execute, n) for n in "ab"))]

    for result in asyncio.run(as_in_a_notebook()):
        assert result.succeeded
        assert api.verify(result.run_dir, data_dir=small_brain_dir).verdict == "IDENTICAL"


def test_another_thread_can_stop_a_call_and_the_same_run_goes_on(fake):
    fake.script(send1={"sleep": 300}, fix=SOLVES)
    run = api.Run(**FIX_ONCE | {"repeats": 2}, **CODEX)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run.execute)
        (call,) = wait_until(lambda: fake.sends)
        with pytest.raises(api.FlyorchError):
            api.Run(run_dir="run").execute()  # it has a writer
        run.stop()
        assert (running.result().status, running.result().calls_used) == ("interrupted", 1)
    assert not is_running(call["pid"])
    assert [attempt["status"] for attempt in run.execute().attempts] == ["abandoned", "success"]


def test_a_stop_before_the_start_leaves_nothing(tmp_path):
    run = api.Run(**FIX_ONCE)
    run.stop()
    with pytest.raises(api.Stopped):
        run.execute()
    assert not (tmp_path / "run").exists()


def test_a_keyboard_interrupt_ends_the_agent_and_leaves_no_call_open(fake):
    fake.script(send1={"linger": 300}, fix=SOLVES)
    run = api.Run(**FIX_ONCE | {"repeats": 2}, **CODEX)
    with pytest.raises(KeyboardInterrupt):
        run.execute(lambda event: event.type == "agent" and signal.default_int_handler(signal.SIGINT, None))
    assert not is_running(fake.sends[0]["pid"])
    assert [attempt["status"] for attempt in run.execute().attempts] == ["abandoned", "success"]
    assert len(fake.sends) == 2


def test_signals_are_handled_when_asked_and_given_back():
    run, before = api.Run(**FIX_ONCE), signal.getsignal(signal.SIGTERM)

    def terminate(event):
        if event.type == "decided":
            os.kill(os.getpid(), signal.SIGTERM)

    result = run.execute(terminate, handle_signals=True)
    assert (result.status, result.calls_used, run.signal) == ("interrupted", 0, signal.SIGTERM)
    assert signal.getsignal(signal.SIGTERM) == before
    with ThreadPoolExecutor(1) as pool, pytest.raises(api.InvalidSetting, match="main thread"):
        pool.submit(run.execute, handle_signals=True).result()


def test_an_error_in_the_callback_does_not_lose_the_call_under_way(fake):
    fake.script(fix=SOLVES | {"sleep": 0.2})
    run = api.Run(**FIX_ONCE, **CODEX)
    with pytest.raises(ZeroDivisionError):
        run.execute(lambda event: event.type == "reserved" and 1 / 0)
    assert run.execute().succeeded and len(fake.sends) == 1


def test_serve_shows_the_run_while_it_executes():
    pages = []

    def fetch(event):
        if event.type == "serving":
            pages.append(httpx.get(event.message, timeout=60, trust_env=False))

    api.Run(**FIX_ONCE, serve=True, port=0).execute(fetch)
    assert [page.status_code for page in pages] == [200]
    with pytest.raises(httpx.ConnectError):
        httpx.get(pages[0].url, trust_env=False)
