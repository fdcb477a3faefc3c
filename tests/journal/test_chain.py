import hashlib
import json
import os

import pytest
import rfc8785

from flyorch.errors import FlyorchError
from flyorch.journal.chain import DamagedJournal, encode_line
from flyorch.journal.log import has_writer
from flyorch.journal.records import AttemptEnded, AttemptStarted, Committed
from flyorch.journal.run import RunReader, RunWriter
from flyorch.journal.store import DamagedFile, Store
from tests.support.journals import FILE, started


@pytest.fixture
def journal(tmp_path):
    with RunWriter(tmp_path) as run:
        run.append(started(attempts=1, calls=5))
        run.append(AttemptStarted(attempt="adaptive-0"))
        assert has_writer(run.directory.journal)
    assert not has_writer(run.directory.journal)
    return run.directory.journal


def test_the_chain_can_be_checked_as_the_docs_say(journal):
    previous = "0" * 64
    for record in map(json.loads, journal.read_text().splitlines()):
        claimed = record.pop("hash")
        assert (record["previous"], hashlib.sha256(rfc8785.dumps(record)).hexdigest()) == (previous, claimed)
        previous = claimed
    assert previous == RunReader(journal.parent).catch_up().chain.head


def test_any_changed_byte_is_refused(journal):
    content = journal.read_bytes()
    for position in range(len(content) - 1):
        journal.write_bytes(content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :])
        with pytest.raises(DamagedJournal):
            RunReader(journal.parent).catch_up()


def test_a_follower_gets_each_record_once_however_the_bytes_arrive(journal):
    content, follower, seen = journal.read_bytes().replace(b"\n", b"\r\n"), RunReader(journal.parent), []
    for length in range(len(content) + 1):
        journal.write_bytes(content[:length])
        seen += [record.seq for record in follower.records()]
    assert seen == [0, 1]


def test_an_append_is_synced_whole_before_it_returns(journal, monkeypatch):
    synced = []
    with RunWriter(journal.parent) as run:
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
        run.append(AttemptEnded(attempt="adaptive-0", status="abandoned"))
    assert synced == [journal.stat().st_size]


def test_an_impossible_record_never_reaches_the_disk(journal):
    before = journal.read_bytes()
    with RunWriter(journal.parent) as run, pytest.raises(DamagedJournal, match="not open"):
        run.append(Committed(attempt="adaptive-0", turn=1, checkpoint=FILE))
    assert journal.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "words"),
    [({"format": 3}, "format 3.*Upgrade"), ({"settings": "../../x"}, "line 1: .*settings")],
)
def test_a_newer_format_or_an_escaping_name_is_refused(journal, change, words):
    journal.write_bytes(encode_line(started(1, 5).model_copy(update={"previous": "0" * 64, **change})))
    with pytest.raises(FlyorchError, match=words):
        RunReader(journal.parent).catch_up()


def test_a_private_name_is_salted_and_every_read_is_checked(tmp_path):
    store = Store(tmp_path)
    first, second = (store.put_private("txt", b"guessable") for _ in range(2))
    assert first != second
    assert store.read(first) == store.read(second) == b"guessable"
    assert hashlib.sha256((tmp_path / first).read_bytes()).hexdigest() in first
    (tmp_path / first).write_bytes(b"other")
    with pytest.raises(DamagedFile, match="does not match"):
        store.read(first)
