"""Checks that a run's journal and files are the ones that were written."""

from collections import Counter

from flyorch.journal.chain import DamagedJournal
from flyorch.journal.records import files_named_by
from flyorch.journal.run import RunReader
from flyorch.journal.store import CHECKPOINTS, DamagedFile


def check_integrity(run: RunReader) -> Counter[str]:
    """Counts the files that are `whole`, `redacted` and `withheld`, or raises with what is damaged."""
    names = dict.fromkeys(name for record in run.records() for name in files_named_by(record))
    state, manifest, counts = run.state, run.store.manifest, Counter[str]()
    for name in names:
        if run.store.is_withheld(name):
            counts["withheld"] += 1
        elif name.startswith(CHECKPOINTS) and name not in state.confirmed.values():
            if (run.directory.path / name).exists():  # others are deleted when their attempt ends
                run.store.open(name).close()
        else:
            run.store.open(name).close()
            counts["redacted" if run.store.is_redacted(name) else "whole"] += 1

    journal, end = run.directory.journal, run.chain.count + 1
    if manifest:
        if (manifest.journal_sha256, b"") != (run.chain.head, run.chain.unfinished):
            raise DamagedJournal(journal, end, "the archive says that the journal ends elsewhere")
        return counts
    if run.directory.send_marker(state.spent.calls + 1).exists():
        raise DamagedJournal(
            journal, end, f"the journal ends before call {state.spent.calls + 1}, which was sent"
        )
    for attempt in state.attempts:
        best, path = attempt.best_turn, run.directory.patch(attempt.name)
        patch = best.answered.patch if best and best.answered and attempt.status != "running" else None
        if patch and path.exists() and path.read_bytes() != run.store.read(patch):
            raise DamagedFile(path, "is not the patch that the journal names")
    return counts
