"""Kills the runner at every durable write, and again at every durable write of the recovery."""

import shutil

import pytest

from flyorch.journal.records import ModelChanged, PatchApplied, Rescored, Ruled, RunRecord, Told, Waiting
from tests.support.crashes import KILLED, RUN, Crashes
from tests.support.goal_crashes import GoalCrashes

pytestmark = pytest.mark.slow

SHARES = 4  # the points are dealt out, so that the test workers can share them


def anew(tmp_path, flags, is_work=False):
    """Runs in the same folder share the proof of their project's tests, which only the first writes."""
    shutil.rmtree(tmp_path / "crashes", ignore_errors=True)
    return Crashes(tmp_path / "crashes", flags, is_work)


def points_reached(command, log):
    done = command(FLYORCH_FAULT_LOG=str(log))
    return done, log.read_text().split()


def first_and_last(points):
    """The last time at a point has confirmed memory and earlier attempts to get wrong."""
    last = [(point, points.count(point)) for point in points if point.endswith(".after")]
    return [f"{point}:{count}" for point, count in dict.fromkeys([*((point, 1) for point in points), *last])]


def is_inside_call(points, fault):
    name, count = fault.split(":")
    index = [index for index, point in enumerate(points) if point == name][int(count) - 1]
    passed = points[: index + 1]
    return passed.count("journal.reserved.after") > passed.count("journal.answered.after")


@pytest.fixture
def flags(small_brain_dir):
    return "--conditions", "adaptive", "--repeats", "2", "--data-dir", small_brain_dir


@pytest.mark.parametrize("share", range(SHARES))
def test_a_kill_at_any_write_of_a_run(tmp_path, flags, share):
    reference = anew(tmp_path, flags)
    done, points = points_reached(reference.run, tmp_path / "points")
    story = reference.story()
    assert [attempt["status"] for attempt in done.expect(0).json["attempts"]] == ["success", "success"]

    for fault in first_and_last(points)[share::SHARES]:
        crashes = anew(tmp_path, flags)
        crashes.run(FLYORCH_FAULT=fault).expect(KILLED)
        result = crashes.recover()
        assert not any(crashes.broken_promises().values()), fault
        if is_inside_call(points, fault):
            assert len(crashes.flyorch.records("reconciled")) == 1, fault
            statuses = sorted(attempt["status"] for attempt in result["attempts"])
            assert statuses == ["abandoned", "success"], fault
        else:
            assert crashes.story() == story, fault


@pytest.mark.parametrize("share", range(SHARES))
def test_a_kill_at_any_write_of_work(tmp_path, share):
    reference = anew(tmp_path, (), is_work=True)
    _, points = points_reached(reference.run, tmp_path / "points")
    story = reference.story()
    # The second time at a point has an earlier edit to lose.
    faults = [f"{point}:{min(2, points.count(point))}" for point in dict.fromkeys(points)]
    # A torn line is cut off, which leaves the journal as it was before. The test above kills at both.
    faults = [fault for fault in faults if ".before:" not in fault]
    for fault in faults[share::SHARES]:
        folder = tmp_path / fault.partition(":")[0] if ".proof." in fault else tmp_path
        crashes = anew(folder, (), is_work=True)
        crashes.run(FLYORCH_FAULT=fault).expect(KILLED)
        assert crashes.recover()["attempts"][0]["status"] == "success", fault
        assert not any(crashes.broken_promises().values()), fault
        assert crashes.cut_calls() == is_inside_call(points, fault), fault
        assert crashes.cut_calls() or crashes.story() == story, fault


def test_kills_at_each_step_of_a_goal(tmp_path):
    def pursuing():
        shutil.rmtree(tmp_path / "goal", ignore_errors=True)
        flags = ("--conditions", "random", "--max-calls", 9)
        return GoalCrashes(tmp_path / "goal", flags, "accept", on_branch=True)

    reference = pursuing()
    reference.recover()
    story, crashes, command = reference.story(), pursuing(), RUN
    # Each count is of one command's writes, which begin with the step that the last kill cut short.
    for fault in (
        "evaluated.torn:1",  # a test is refused
        "evaluated.torn:2",  # a test is frozen
        "evaluated.after:1",
        "committed.after:2",  # the dispute has not paused the run yet
        "ruled.torn",
        "ruled.after",
        "evaluated.torn:1",  # the challenge
        "answered.torn:1",  # the free turn
        "answered.after:1",
        "applied.torn",
    ):
        while (done := crashes.run(command, FLYORCH_FAULT=f"journal.{fault}")).code != KILLED:
            command = crashes.after(command, done)
            assert command, fault
    crashes.recover(command)
    assert not any(crashes.broken_promises().values())
    assert crashes.story() == story


def test_a_full_disk_at_any_write_of_a_run(tmp_path):
    flags = ("--conditions", "random", "--repeats", "1")
    reference = anew(tmp_path, flags)
    _, points = points_reached(reference.run, tmp_path / "points")
    story = reference.story()
    for point in dict.fromkeys(point for point in points if point.endswith(("torn", "drafted"))):
        crashes = anew(tmp_path, flags)
        assert "The disk is full" in crashes.run(FLYORCH_FAULT=f"{point}:1:full").error
        crashes.recover()
        assert not any(crashes.broken_promises().values()), point
        assert is_inside_call(points, f"{point}:1") or crashes.story() == story, point


@pytest.mark.parametrize(
    ("crash", "command"),
    [
        ("journal.committed.torn:2", ("run",)),
        ("journal.answered.torn:2", ("run",)),
        ("journal.answered.torn:2", ("reconcile",)),
        ("journal.run_stopped.torn:1", ("extend", "--calls", "3")),
    ],
)
def test_a_kill_at_any_write_of_a_recovery(tmp_path, crash, command):
    folder, wreck = tmp_path / "live", tmp_path / "wreck"
    crashes = Crashes(folder, ("--conditions", "random", "--max-calls", "2"))
    crashes.run(FLYORCH_FAULT=crash).expect(KILLED)
    crashes.wait_for_no_orphan()
    shutil.copytree(folder, wreck)

    _, points = points_reached(lambda **env: crashes.flyorch.on_run(*command, **env), tmp_path / "points")
    assert {"journal.cut.before", "journal.repaired.torn"} <= set(points)
    for point in dict.fromkeys(points):
        # Back in the same place, since a run that has moved starts a new session.
        shutil.rmtree(folder)
        shutil.copytree(wreck, folder)
        crashes.flyorch.on_run(*command, FLYORCH_FAULT=point).expect(KILLED)
        result = crashes.recover()
        assert not any(crashes.broken_promises().values()), point
        granted = 3 * len(crashes.flyorch.records("extended"))
        assert len(crashes.agent.sends) == result["calls_used"] == 2 + granted, point


def test_every_kind_of_record_is_written_by_a_run_or_a_recovery(tmp_path):
    """So that a new record cannot escape the kills above."""
    crashes = Crashes(tmp_path, ("--conditions", "random", "--max-calls", "2"))
    crashes.run(FLYORCH_FAULT="journal.answered.torn").expect(KILLED)
    crashes.recover()
    crashes.flyorch.on_run("extend", "--calls", "1").expect(0)
    # The test of a goal, test_work.py, test_steering.py and released/test_runs.py kill a run at these.
    elsewhere = {ModelChanged, Told, Ruled, PatchApplied, Waiting, Rescored}
    assert {type(record) for record in crashes.flyorch.records()} | elsewhere == set(RunRecord.__args__)
