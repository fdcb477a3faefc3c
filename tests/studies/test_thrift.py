"""A study's runs sync less and store less than others, and lose nothing by it."""

import itertools
import shutil

import pytest

from flyneural import decode_bins
from flyorch.journal.run import RunReader
from flyorch.studies.journal import StudyReader
from flyorch.studies.results import all_attempts
from flyorch.studies.workers import next_lane
from tests.support.crashes import KILLED
from tests.support.fake import OPENCODE
from tests.support.running import contents

STUDY = ("study", "--backend", "simulated", "--first-seed", 5001, "--seeds", 1, "--json")


def records_in(folder, *types):
    runs = map(RunReader, sorted(folder.glob("runs/*/*")))
    return [record for run in runs for record in run.records() if record.type in types]


def story(folder):
    steps = records_in(folder, "decided", "fed_back", "committed", "attempt_ended")
    varying = {"seq", "time", "previous", "seconds"}
    return [one.model_dump(exclude=varying) for one in steps], contents(folder / "memories")


@pytest.mark.slow
@pytest.mark.parametrize("action", ["kill", "full"])
def test_a_crash_while_free_steps_are_written_changes_nothing(flyorch, small_brain_dir, tmp_path, action):
    brain = ("--data-dir", small_brain_dir)
    flags = (*STUDY, *brain, "--arms", "mushroom", "--tasks", 1, "--train-tasks", 1, "--model", "careful")
    flyorch(*flags, "--study-dir", "whole")
    assert len(records_in(tmp_path / "whole", "reserved")) > 2
    writes = itertools.product(
        ["reserved.before", "reserved.torn", "attempt_ended.before", "attempt_ended.torn"], "12"
    )
    for point in (*(f"journal.{name}:{count}" for name, count in writes), "file.checkpoint.drafted:2"):
        shutil.rmtree(tmp_path / "study", ignore_errors=True)
        crashed = flyorch(*flags, "--study-dir", "study", FLYORCH_FAULT=f"{point}:{action}")
        assert crashed.code == (KILLED if action == "kill" else 1), point
        assert flyorch(*flags, "--study-dir", "study").json["status"] == "completed", point
        assert story(tmp_path / "study") == story(tmp_path / "whole"), point
    assert flyorch("verify", "--study-dir", "study", *brain, "--json").json["verdict"] == "IDENTICAL"


def test_a_finished_run_stores_little_and_is_a_run_like_any_other(flyorch, small_brain_dir, tmp_path):
    brain, folder = ("--data-dir", small_brain_dir), tmp_path / "study"
    flags = ("--arms", "frozen,readout", "--tasks", 3, "--train-tasks", 1, "--max-calls", 7)
    flyorch(*STUDY, *brain, *flags, "--study-dir", folder)
    checkpoints = [path.stat().st_ino for path in folder.glob("runs/frozen.*/*/checkpoints/*")]
    assert (len(checkpoints), len(set(checkpoints))) == (3, 1)
    (learned,) = folder.glob("runs/readout.*/training-*/checkpoints/*")
    assert [path.samefile(learned) for path in folder.glob("runs/readout.*/*/public/*.flymem")] == [True] * 3
    assert {path.stat().st_size for path in folder.glob("runs/*/*/sends/*")} == {0}
    stored = [path.read_bytes() for path in folder.glob("runs/*/*/public/*.spikes")]
    assert sum(map(len, stored)) < sum(len(one.encode()) for data in stored for one in decode_bins(data)) / 2

    unsolved = next(one for one in all_attempts(StudyReader(folder).catch_up()) if one.status != "success")
    run = ("--run-dir", StudyReader(folder).directory.unit(unsolved.name))
    flyorch("extend", *run, "--calls", 1).expect(0)
    assert flyorch("run", *run, "--json").json["calls_used"] == 2
    assert flyorch("verify", *run, *brain, "--json").json["verdict"] == "IDENTICAL"


def test_an_emptied_marker_still_keeps_a_cut_journal_from_paying_twice(flyorch, fake, tmp_path):
    flags = ("study", *OPENCODE, "--task", "discount", "--arms", "always-fix", "--seeds", 1, "--tasks", 1)
    flyorch(*flags, "--study-dir", "study", FLYORCH_FAULT="journal.attempt_ended.before").expect(KILLED)
    (journal,) = tmp_path.glob("study/runs/*/*/journal.jsonl")
    journal.write_bytes(journal.read_bytes().splitlines(keepends=True)[0])
    for _ in range(2):
        resumed = flyorch(*flags, "--study-dir", "study", "--json")
    assert (resumed.json["status"], resumed.json["tasks_left_out"], len(fake.sends)) == ("completed", 1, 1)


def test_a_worker_keeps_to_a_seed_while_there_is_one_to_spare(flyorch, tmp_path):
    flyorch(*STUDY, "--arms", "rule,random", "--seeds", 2, "--tasks", 1, "--study-dir", "study")
    lanes = StudyReader(tmp_path / "study").catch_up().lanes
    first, second, third, fourth = lanes
    assert next_lane(lanes, [second, third, fourth], running=[]) == second
    assert next_lane(lanes, [second, third, fourth], running=[first]) == third
    assert next_lane(lanes, [second, fourth], running=[first, third]) == second
