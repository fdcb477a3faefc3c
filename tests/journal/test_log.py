"""A writer that outlives a failed append. The lab's and the workstation's tests do this through them."""

import errno
import os
from contextlib import closing

import pytest

from flyorch.journal import log
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.records import RUN_LOG, AttemptStarted, RunStopped
from flyorch.journal.run import RunReader, RunWriter
from flyorch.studies.journal import STUDY_LOG, StudyReader, StudyWriter
from tests.released.files import unpack
from tests.support.journals import started

MOMENTS = ["before", "torn", "after"]


@pytest.fixture
def append_to_a_full_disk(monkeypatch):
    def append(writer, record, moment):
        def fault_point(name):
            if name == f"journal.{record.type}.{moment}":
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(log, "fault_point", fault_point)
            writer.append(record)

    return append


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_failed_append_is_never_folded_and_is_cut_off(tmp_path, append_to_a_full_disk, moment):
    folded, record = [], AttemptStarted(attempt="adaptive-0")
    with closing(log.LogWriter(tmp_path / "log", RUN_LOG, folded.append)) as writer:
        first = writer.append(started(1, 5))
        append_to_a_full_disk(writer, record, moment)
        assert folded == [first]
        second = writer.append(record)
    assert folded == [first, second] == list(log.LogReader(writer.path, RUN_LOG).read())


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_run_goes_on_and_keeps_the_torn_line(tmp_path, append_to_a_full_disk, moment):
    record = AttemptStarted(attempt="adaptive-0")
    with RunWriter(tmp_path) as run:
        run.append(started(1, 5))
        append_to_a_full_disk(run, record, moment)
        assert run.state.open_attempt is None
        torn = run.directory.journal.read_bytes().partition(b"\n")[2]
        run.append(record)
    _, *repairs, last = RunReader(tmp_path).records()
    assert [run.store.read(repair.torn_line) for repair in repairs] == ([torn] if torn else [])
    assert (last.type, run.state.open_attempt.name) == ("attempt_started", "adaptive-0")


@pytest.mark.parametrize("moment", MOMENTS)
def test_held_records_are_written_with_the_next_or_taken_back_with_it(
    tmp_path, append_to_a_full_disk, moment
):
    begun = AttemptStarted(attempt="adaptive-0")
    stopped = RunStopped(status="paused", reason="asked", message=None)
    with RunWriter(tmp_path) as run:
        run.append(started(1, 5))
        run.batches_fsync = True
        run.append(begun)
        assert run.state.open_attempt and not RunReader(tmp_path).catch_up().state.open_attempt
        append_to_a_full_disk(run, stopped, moment)
        assert run.state.open_attempt is None
        written = [run.append(begun), run.append(stopped)]
    assert [one for one in RunReader(tmp_path).records() if one.type != "repaired"][1:] == written


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_study_goes_on(tmp_path, append_to_a_full_disk, moment):
    journal = unpack("finished-study", tmp_path) / "study.jsonl"
    *_, last = log.LogReader(journal, STUDY_LOG).read()
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-1]))
    with closing(StudyWriter(tmp_path)) as study:
        append_to_a_full_disk(study, last, moment)
        assert study.ended and last.lane not in study.ended
        study.append(last)
        with pytest.raises(DamagedJournal, match="already ended"):
            study.append(last)
    assert StudyReader(tmp_path).status() == "completed"


def test_a_log_that_someone_else_has_added_to_is_left_alone(tmp_path):
    with RunWriter(tmp_path) as run:
        run.append(started(1, 5))
        changed = run.directory.journal.read_bytes() + b"a stranger's line\n"
        run.directory.journal.write_bytes(changed)
        with pytest.raises(DamagedJournal, match="changed under its writer"):
            run.append(AttemptStarted(attempt="adaptive-0"))
    assert run.directory.journal.read_bytes() == changed
