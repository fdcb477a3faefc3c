"""What an attempt leaves in the run directory, and what is cleared away."""

from flyorch.journal.durable import DRAFT_PREFIX, write_durably
from flyorch.journal.run import RunWriter
from flyorch.journal.state import Attempt
from flyorch.journal.store import CHECKPOINTS
from flyorch.tasks.files import remove


def leave_patch(run: RunWriter, attempt: Attempt) -> None:
    best = attempt.best_turn
    if best and best.answered and best.answered.patch:
        write_durably(run.directory.patch(attempt.name), run.store.read(best.answered.patch), "attempt_patch")


def clear_attempt(run: RunWriter, attempt: Attempt) -> None:
    """Only each condition's last checkpoint can be needed again. The journal keeps the others' hashes."""
    remove(run.directory.work_of(attempt.name))
    for path in (run.directory.path / CHECKPOINTS).glob("*"):
        if f"{CHECKPOINTS}/{path.name}" not in run.state.confirmed.values():
            path.unlink()


def clear_scratch(run: RunWriter) -> None:
    """Keeps only what an unfinished attempt needs: its agent's home, and the output of an open send."""
    attempt = run.state.open_attempt if run.exists else None
    needed = run.directory.work_of(attempt.name) if attempt else None
    for path in run.directory.work.glob("*") if needed else [run.directory.work]:
        if path != needed:
            remove(path)
    if needed and not run.state.open_send:
        remove(needed / "workspace")
    for draft in run.directory.path.glob(f"*/{DRAFT_PREFIX}*"):
        draft.unlink()
