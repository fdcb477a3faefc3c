"""Closes a call that a crash left open, and clears away what attempts leave behind."""

from pathlib import Path

from flyorch.agents.send import Send, end_leftover_agent
from flyorch.journal.budget import Usage
from flyorch.journal.durable import DRAFT_PREFIX, write_durably
from flyorch.journal.records import Reconciled
from flyorch.journal.run import RunWriter
from flyorch.journal.state import Attempt
from flyorch.journal.store import CHECKPOINTS
from flyorch.runner.answers import last_session
from flyorch.runner.call import send_limits
from flyorch.runner.settings import Settings
from flyorch.runner.workplace import OWNER, workplaces
from flyorch.tasks.files import remove


def reconcile(path: Path) -> Reconciled | None:
    """None where no send was open."""
    with RunWriter.existing(path) as run:
        attempt, turn = run.state.open_attempt, run.state.open_send
        if attempt is None or turn is None or turn.reserved is None:
            run.repair()
            return None
        killed = end_leftover_agent(run.directory.send_marker(turn.reserved.call))

        settings = run.store.read_model(run.state.started.settings, Settings)
        folder = run.directory.work_of(attempt.name)
        send = Send(settings.create_backend(), folder, send_limits(run.state), settings.prices)
        usage, output = Usage(), None
        if send.stdout.exists() and send.stderr.exists():
            usage = send.usage_left_behind(last_session(run.store, attempt))
            output = run.store.put_private("output", send.raw_output())

        leave_patch(run, attempt)
        record = run.append(
            Reconciled(
                attempt=attempt.name, turn=turn.number, usage=usage, processes_killed=killed, output=output
            )
        )
        clear_attempt(run, attempt)
        clear_scratch(run)
        return record


def leave_patch(run: RunWriter, attempt: Attempt) -> None:
    best = attempt.best_turn
    if best and best.answered and best.answered.patch:
        write_durably(run.directory.patch(attempt.name), run.store.read(best.answered.patch), "attempt_patch")


def clear_attempt(run: RunWriter, attempt: Attempt) -> None:
    """Only each condition's last checkpoint can be needed again. The journal keeps the others' hashes."""
    remove(run.directory.work_of(attempt.name))
    remove(workplaces(run) / attempt.name)
    for path in (run.directory.path / CHECKPOINTS).glob("*"):
        if f"{CHECKPOINTS}/{path.name}" not in run.state.confirmed.values():
            path.unlink()


def clear_scratch(run: RunWriter) -> None:
    """Keeps only what an unfinished attempt needs: its agent's home, and the output of an open send."""
    attempt = run.state.open_attempt if run.exists else None
    for folder in {run.directory.work, workplaces(run)} if run.exists else [run.directory.work]:
        for path in folder.glob("*") if attempt else [folder]:
            if not attempt or path.name not in (attempt.name, OWNER):
                remove(path)
        if attempt and not run.state.open_send:
            remove(folder / attempt.name / "workspace")
    for draft in run.directory.path.glob(f"*/{DRAFT_PREFIX}*"):
        draft.unlink()
