import asyncio
import fcntl
import shutil
from contextlib import aclosing

import numpy as np
import pytest

from flyneural import decode_anatomy, decode_bins
from flyorch.journal.run import RunReader
from flyorch.server.catalog import BUNDLED_RUN
from flyorch.server.feed import MOMENTS_PER_WRITE
from flyorch.server.run_feed import RunFeed
from tests.server.stage import SAID_PLAINLY, SECRET, serving, turns_of

RUN = "/api/runs/~attached"


@pytest.fixture
def lines(recorded):
    return (recorded / "journal.jsonl").read_bytes().splitlines(keepends=True)


@pytest.fixture
def copy(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "copy")


def test_there_is_one_moment_for_each_record_and_they_say_what_the_fold_says(served, recorded, lines):
    moments, _, status = served.backlog()
    assert [moment["index"] for moment in moments] == list(range(len(lines)))
    assert status["status"] == "completed"
    assert moments[0]["run"]["synthetic"] and "synthetic" in moments[0]["run"]["brain"]
    shown = [moment["turn"] for moment in moments if moment["phase"] == "feedback"]
    assert [(t["decision"]["seal"], t["before"]["passed"], t["after"]["passed"]) for t in shown] == [
        (t.decided.seal, t.observed.passed, t.evaluated.score.passed) for t in turns_of(recorded)
    ]
    budget = {meter["name"]: meter["text"] for meter in moments[-1]["budget"]}
    assert (budget["Whole run"], budget["Cost"]) == (f"{len(shown)} of 10 calls", "unknown")


def test_only_a_selector_that_sees_has_a_frame_and_each_has_its_counts(served):
    firsts = [moment["turn"] for moment in served.backlog()[0] if moment["phase"] == "observe"]
    seeing, drawing = (turn for turn in firsts if turn["number"] == 1)
    assert seeing["frame"] and drawing["frame"] is None
    assert [meter["text"] for meter in drawing["given"]] == ["1 of 5", "5 of 5", "none yet"]


def test_a_moment_tells_nothing_of_what_came_later(served):
    turn = next(moment["turn"] for moment in served.backlog()[0] if moment["phase"] == "observe")
    assert [turn[part] for part in ("decision", "send", "answer", "after", "feedback")] == [None] * 5


def test_a_reconnect_from_any_cursor_loses_and_repeats_nothing(served):
    moments, cursors, _ = served.backlog()
    for seen, cursor in enumerate(cursors, 1):
        assert served.backlog(cursor=cursor)[0] == moments[seen:]


@pytest.mark.parametrize("cursor", ["another-3", "nonsense", "-²", "-" + "9" * 5000])
def test_a_cursor_of_another_run_starts_over(served, cursor):
    assert served.backlog(cursor=cursor)[0] == served.backlog()[0]


def test_a_run_is_followed_from_before_it_exists_until_another_replaces_it(serve, recorded, lines, tmp_path):
    run_dir = tmp_path / "later"
    with serve("--run-dir", run_dir).events() as events:
        assert next(events)[2]["status"] == "absent"
        assert not run_dir.exists()
        moments = (data for kind, _, data in events if kind == "moment")
        shutil.copytree(recorded, run_dir, ignore=shutil.ignore_patterns("journal.jsonl"))
        with (run_dir / "journal.jsonl").open("wb", buffering=0) as journal:
            journal.write(lines[0][:100])
            for index, line in enumerate(lines[:-1]):
                journal.write(line[100:] + lines[index + 1][:100])  # always with a torn line at the end
                assert next(moments)["index"] == index
        shutil.rmtree(run_dir)
        shutil.copytree(BUNDLED_RUN, run_dir)
        first = next(moments)
        assert (first["index"], first["time"]) == (0, RunReader(BUNDLED_RUN).catch_up().state.started.time)


def test_a_damaged_journal_shows_what_came_before_and_says_where(serve, copy, lines):
    (copy / "journal.jsonl").write_bytes(
        b"".join([*lines[:5], lines[5].replace(b'"seq"', b'"qes"'), *lines[6:]])
    )
    server = serve("--run-dir", copy)
    moments, _, status = server.backlog()
    assert (len(moments), status["status"]) == (5, "damaged")
    assert "line 6" in status["message"]
    (copy / "journal.jsonl").write_bytes(b"".join(lines))
    assert len(server.backlog()[0]) == len(lines)


def test_bins_are_the_stored_bytes_and_resume_from_any_bin(served, recorded):
    stored = (recorded / turns_of(recorded)[0].decided.window.spikes).read_bytes()
    whole = served.get(f"{RUN}/turns/adaptive-1/1/choice")
    assert whole.content == stored and "x-growing" not in whole.headers
    assert (
        decode_bins(served.get(f"{RUN}/turns/adaptive-1/1/choice?from=37").content)
        == decode_bins(stored)[37:]
    )
    assert served.get(f"{RUN}/turns/adaptive-1/1/choice?from=-1").status_code == 400


def test_bins_are_served_while_the_window_is_being_computed(serve, copy, lines):
    turn = turns_of(copy)[0]
    bins = decode_bins((copy / turn.decided.window.spikes).read_bytes())
    live = RunReader(copy).directory.live("adaptive-1", 1, "choice")
    live.parent.mkdir(parents=True, exist_ok=True)
    live.write_bytes(b"".join(spikes.encode() for spikes in bins[:8])[:-1])
    address = f"{RUN}/turns/adaptive-1/1/choice"
    server = serve("--run-dir", copy)
    with (copy / "journal.jsonl").open("wb", buffering=0) as journal:
        fcntl.flock(journal, fcntl.LOCK_EX)  # as the runner does
        journal.writelines(lines[: turn.decided.seq])
        first = server.get(address)
        assert decode_bins(first.content) == bins[:7] and "x-growing" in first.headers
        again = server.get(address, params={"mark": first.headers["x-growing"]})
        assert (again.content, again.headers["x-growing"]) == (b"", first.headers["x-growing"])
        journal.write(lines[turn.decided.seq])
        live.unlink()
        assert decode_bins(server.get(address, params={"from": 7}).content) == bins[7:]


def test_missing_and_altered_telemetry_is_a_gap(serve, copy):
    turn = turns_of(copy)[0]
    (copy / turn.decided.window.spikes).unlink()
    (copy / turn.fed_back.window.spikes).write_bytes(b"")
    server = serve("--run-dir", copy)
    assert "has no spike file" in server.get(f"{RUN}/turns/adaptive-1/1/choice").json()["error"]
    assert "does not match its hash" in server.get(f"{RUN}/turns/adaptive-1/1/feedback").json()["error"]
    assert server.backlog()[2]["status"] == "completed"


def test_a_status_has_no_command_unless_a_page_that_is_not_streamed_asks_for_them(serve, recorded):
    server = serve("--run-dir", recorded)
    masked = server.backlog()[2]
    assert masked["message"] == "adaptive-1 passed every test."
    with server.stream("GET", f"{RUN}/moments?unmasked") as response:
        line = next(line for line in response.iter_lines() if '"outcome":"Completed' in line)
    assert f"flyorch report --run-dir {recorded}`" in line


def test_transcripts_lose_their_escapes_and_are_masked_on_request(served):
    address = f"{RUN}/turns/adaptive-1/1/agent"
    assert served.get(address).json()["lines"][0]["text"] == SAID_PLAINLY
    assert served.get(address, params={"from": 1}).json()["lines"] == [
        {"kind": "message", "text": "Finished."}
    ]
    masked = served.get(address, params={"masked": 1}).text
    assert "[path]/cart.py" in masked and SECRET not in masked and "ada" not in masked


def test_the_anatomy_has_every_neuron_and_96_rows_from_eye_to_readout(served, recorded):
    cells = decode_anatomy((recorded / RunReader(recorded).catch_up().state.started.anatomy).read_bytes())
    view = served.get(f"{RUN}/anatomy").json()
    rows = [neuron for group in view["raster"] for neuron in group["neurons"]]
    assert len(set(rows)) == len(rows) == 96
    assert rows[0] in cells.roles["eye"] and set(view["left"] + view["right"] + view["gate"]) == set(
        rows[-4:]
    )
    grid = np.frombuffer(served.get(f"{RUN}/positions").content, "<u2").reshape(-1, 3)
    assert ((grid[:, 0] != 65535) == cells.placed).all() and view["positioned"] == cells.placed.sum()
    assert served.get(f"{RUN}/names").json()["ids"] == list(map(str, cells.ids))


def test_a_watcher_that_stops_reading_holds_nobody_up_and_misses_nothing(recorded, lines):
    async def never():
        return False

    async def everything(stream, received=b""):
        while b"event: status" not in received:
            received += await anext(stream)
        return received

    async def watch_twice():
        feed = RunFeed(recorded)
        slow, quick = (feed.watch(feed.news(""), never) for _ in range(2))
        async with aclosing(slow), aclosing(quick):
            start = await anext(slow)
            assert start.count(b"event: moment") == MOMENTS_PER_WRITE < len(lines)
            assert await everything(quick) == await everything(slow, start)
        assert feed.watchers == 0

    asyncio.run(watch_twice())


def test_runs_are_listed_from_beside_the_task_file_newest_first_before_the_bundled_one(recorded, tmp_path):
    for name in ("older", "né <b>& #1"):
        shutil.copytree(recorded, tmp_path / "runs" / name, copy_function=shutil.copyfile)
    (tmp_path / "runs" / "not a run").mkdir()
    (tmp_path / "flyorch.toml").touch()
    (tmp_path / "src").mkdir()
    with serving(tmp_path / "src") as server:
        names = [listing["name"] for listing in server.get("/api/server").json()["recordings"]]
        assert server.backlog("older")[2]["status"] == "completed"
    assert names == ["né <b>& #1", "older", "~bundled"]


def test_the_bundled_recording_is_whole_labelled_and_free_of_local_paths(served):
    moments, _, status = served.backlog("~bundled")
    assert status["status"] == "completed" and "synthetic" in moments[0]["run"]["brain"]
    for turn in (moment["turn"] for moment in moments if moment["phase"] == "feedback"):
        addresses = [turn["frame"], turn["bins"], turn["feedback"]["bins"], turn["after"]["tests"]]
        addresses += [turn["send"]["prompt"], turn["send"]["lines"], turn["diff"]]
        for address in filter(None, addresses):
            assert served.get(f"/api/runs/~bundled/{address}").status_code == 200
        lines = f"/api/runs/~bundled/{turn['send']['lines']}"
        assert served.get(lines).json() == served.get(lines, params={"masked": 1}).json()
    assert moments[-1]["attempt"]["status"] == "success"
