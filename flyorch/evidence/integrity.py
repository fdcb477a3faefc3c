"""Checks that a run's journal and files are the ones that were written."""

from collections import Counter

from flyorch.journal.chain import DamagedJournal
from flyorch.journal.log import has_writer
from flyorch.journal.records import files_named_by
from flyorch.journal.run import RunReader
from flyorch.journal.store import CHECKPOINTS, DamagedFile


def check_integrity(run: RunReader) -> Counter[str]:
    """Counts the files that are `whole`, `redacted` and `withheld`, or raises with what is damaged."""
    names = dict.fromkeys(name for record in run.records() for name in files_named_by(record))
    if not run.exists and (run.store.manifest or run.directory.send_marker(1).exists()):
        raise DamagedJournal(run.directory.journal, 1, "the journal is empty or missing")
    _check_end(run)
    counts = Counter[str]()
    for name in names:
        if run.store.is_withheld(name):
            counts["withheld"] += 1
        elif not _was_cleared(run, name):
            run.store.open(name).close()
            counts["redacted" if run.store.is_redacted(name) else "whole"] += 1
    for attempt in run.state.attempts:
        best, path = attempt.best_turn, run.directory.patch(attempt.name)
        patch = best.answered.patch if best and best.answered and attempt.status != "running" else None
        if patch and path.exists() and path.read_bytes() != run.store.read(patch):
            raise DamagedFile(path, "is not the patch that the journal names")
    return counts


def _check_end(run: RunReader) -> None:
    """A chain cannot show by itself that its end has been cut off."""
    journal, end, unseen = run.directory.journal, run.chain.count + 1, run.state.spent.calls + 1
    manifest = run.store.manifest
    if manifest and (manifest.journal_sha256 != run.chain.head or run.chain.unfinished):
        raise DamagedJournal(journal, end, "the archive says that the journal ends elsewhere")
    if run.directory.send_marker(unseen).exists() and not has_writer(journal):
        raise DamagedJournal(journal, end, f"the journal ends before call {unseen}, which was sent")


def _was_cleared(run: RunReader, name: str) -> bool:
    """Only each condition's last checkpoint outlives its attempt."""
    superseded = name.startswith(CHECKPOINTS) and name not in run.state.confirmed.values()
    return superseded and not (run.directory.path / name).exists()
