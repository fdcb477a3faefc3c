"""Closes a send that a crash left open."""

import json
from pathlib import Path

from flyorch.agents.registry import create_backend
from flyorch.agents.send import Send
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Usage
from flyorch.journal.records import Reconciled
from flyorch.journal.run import RunWriter
from flyorch.process.supervisor import Identity, end_tree, is_alive
from flyorch.runner.details import last_session
from flyorch.runner.leftovers import clear_attempt, clear_scratch, leave_patch
from flyorch.runner.sending import send_limits
from flyorch.runner.settings import Settings


def reconcile(path: Path) -> Reconciled | None:
    """None where no send was open."""
    with RunWriter.existing(path) as run:
        attempt, turn = run.state.open_attempt, run.state.open_send
        if attempt is None or turn is None or turn.reserved is None:
            run.repair()
            return None
        killed = _confirm_gone(run.directory.send_marker(turn.reserved.call))

        settings = run.store.read_model(run.state.started.settings, Settings)
        backend = create_backend(settings.backend, settings.model, settings.base_url, settings.api_key_env)
        send = Send(backend, run.directory.work_of(attempt.name), send_limits(run.state), settings.prices)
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


def _confirm_gone(marker: Path) -> int:
    if not marker.exists():
        return 0  # the agent starts only after its marker is on the disk
    try:
        guardian = Identity(**json.loads(marker.read_bytes()))
    except (ValueError, TypeError):
        raise FlyorchError(
            f"{marker} is damaged, so the agent cannot be looked for. "
            "Make sure that it is not running, delete that file, and reconcile again."
        ) from None
    killed = end_tree(guardian)
    if is_alive(guardian):
        raise FlyorchError(
            f"Process {guardian.pid} may still be running this send, and could not be stopped. "
            "End it yourself, and reconcile again."
        )
    return killed
