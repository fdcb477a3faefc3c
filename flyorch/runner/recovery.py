"""Keeps an attempt's workplace where it can be found after a crash, closes an open call, and clears up.

A workplace holds the agent's workspace and its home. A run's folder usually lies in the project, whose own
test runner would collect a copy there. So for a task file the workplace is in the user's cache.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from flyneural.places import cache_home
from flyorch.agents.progress import Verdict
from flyorch.agents.send import Reply, Send, end_leftover_agent
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.durable import DRAFT_PREFIX, write_durably
from flyorch.journal.records import CRASH, Reconciled, RunStopped
from flyorch.journal.results import Results
from flyorch.journal.run import RunWriter
from flyorch.journal.state import Attempt, Turn
from flyorch.journal.store import CHECKPOINTS
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.scratch import Scratch
from flyorch.runner.answers import (
    last_session,
    open_snapshot,
    put_answer,
    put_patch,
    read_changes,
    read_given,
    set_aside_patch,
)
from flyorch.runner.open_run import open_task
from flyorch.runner.settings import Settings, stored_settings
from flyorch.tasks.files import remove
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.workspace import Copy, Inspection

OWNER = "owner"
"""This links to a file of the run, so it is broken once the run is gone."""
NOTE = "workspace.json"
KEPT_SECONDS = 30 * 86_400


@dataclass(frozen=True)
class Closed:
    attempt: str
    turn: int
    processes_killed: int
    patch: Path | None
    """This has the files as the call left them, if it had edited any."""
    is_abandoned: bool


def reconcile(path: Path) -> Closed | None:
    """Close the open call, if there is one. No tests run here: work scores its edits when it goes on."""
    with RunWriter.existing(path) as run:
        attempt, turn = run.state.open_attempt, run.state.open_call
        if attempt is None or turn is None or turn.reserved is None:
            run.repair()
            return None
        killed = end_leftover_agent(run.directory.call_marker(turn.reserved.call))
        settings, folder = stored_settings(run), run.directory.work_of(attempt.name)
        with open_snapshot(run) as snapshot:
            copy = _noted_workspace(folder, snapshot, settings.task.link if settings.task else [])
            patch = _close_call(
                run, settings, attempt, snapshot, _inspect(run, settings, attempt, copy), killed
            )
        for former in filter(_is_orphan, copy.root.parents if copy else ()):
            if former.parent == _all_workplaces():  # the run has moved, and its edits have now been taken
                remove(former)
        clear_scratch(run)
        return Closed(attempt.name, turn.number, killed, patch, is_abandoned=not run.state.is_work)


def _inspect(run: RunWriter, settings: Settings, attempt: Attempt, copy: Copy | None) -> Inspection:
    turn = attempt.turns[-1]
    before = read_changes(run.store, turn.start)
    if copy is None:
        return Inspection(before, {}, [])
    baseline = run.store.read_model(run.state.baseline.results, Results)
    with Scratch() as scratch:
        task = open_task(settings, copy.snapshot, Path(scratch))
        workspace = task.reopen_workspace(copy, baseline)
        given, accepted = read_given(run.store, copy.snapshot, attempt.ground)
        task.take_as_given(given, accepted)
        return workspace.inspect(given | before, turn.job is Instruction.FIX, turn.job is Instruction.TEST)


def _close_call(
    run: RunWriter, settings: Settings, attempt: Attempt, snapshot: Snapshot, found: Inspection, killed: int
) -> Path | None:
    store, number = run.store, len(attempt.turns)
    secrets = partial(KnownSecrets.around, settings.project, settings.task.env if settings.task else {})
    folder, limits = run.directory.work_of(attempt.name), run.state.limits_of_next_call()
    send = Send(settings.create_backend(), folder, limits, run.state.prices, find_secrets=secrets)
    usage, output = Usage(), None
    if send.stdout.exists() and send.stderr.exists():
        usage = send.usage_left_behind(last_session(store, run.state, attempt))
        output = store.put_private("output", send.raw_output())

    has_edited = found.changes != read_changes(store, attempt.files)
    patch = put_patch(store, snapshot, {}, found.changes) if has_edited else None
    named = run.directory.patch(attempt.name, f"turn-{number}")
    if patch:
        write_durably(named, store.read(patch), "attempt_patch")
    if run.state.is_work:
        reply = Reply(Verdict("interrupted", CRASH), usage, 0, 0, None)
        said = store.put_private("transcript.jsonl", _transcript_so_far(run, attempt))
        output = output or store.put_private("output", b"")
        run.append(put_answer(store, attempt, reply, found, snapshot, said, output))
        leave_patches(run, attempt)
        run.append(RunStopped(status="paused", reason="reconciled", message=None))
    else:
        leave_patches(run, attempt)
        run.append(
            Reconciled(
                attempt=attempt.name,
                turn=number,
                usage=usage,
                processes_killed=killed,
                output=output,
                patch=patch,
            )
        )
        clear_attempt(run, attempt)
    return named if patch else None


def _transcript_so_far(run: RunWriter, attempt: Attempt) -> bytes:
    """Return the transcript without a torn last line."""
    live = run.directory.live(attempt.name, len(attempt.turns), "agent")
    content = live.read_bytes() if live.is_file() else b""
    return content[: content.rfind(b"\n") + 1]


def leave_patches(run: RunWriter, attempt: Attempt, chosen: Turn | None = None) -> None:
    best = chosen or attempt.best_turn
    if best and best.offer and best.offer.patch:
        write_durably(run.directory.patch(attempt.name), run.store.read(best.offer.patch), "attempt_patch")
    if attempt.set_aside:
        write_durably(
            run.directory.patch(attempt.name, "tests"), set_aside_patch(run, attempt), "attempt_patch"
        )


def clear_attempt(run: RunWriter, attempt: Attempt, rubbish: Path | None = None) -> None:
    """Only each selector's last checkpoint can be needed again. The journal keeps the others' hashes.

    The workplace goes into the folder `rubbish`, which is soon deleted, if that is on the same disk.
    """
    if rubbish:
        with suppress(OSError):
            (_workplaces(run) / attempt.name).rename(rubbish / "workplace")
    remove(run.directory.work_of(attempt.name))
    remove(_workplaces(run) / attempt.name)
    for path in (run.directory.path / CHECKPOINTS).glob("*"):
        if f"{CHECKPOINTS}/{path.name}" not in run.state.confirmed.values():
            path.unlink()


def clear_scratch(run: RunWriter) -> None:
    """Keep only what an unfinished attempt needs: its agent's home, and the output of an open call."""
    attempt = run.state.open_attempt if run.exists else None
    for folder in {run.directory.work, _workplaces(run)} if run.exists else [run.directory.work]:
        for path in folder.glob("*") if attempt else [folder]:
            if not attempt or path.name not in (attempt.name, OWNER):
                remove(path)
        if attempt and not run.state.open_call:
            remove(folder / attempt.name / "workspace")
    for draft in run.directory.path.glob(f"*/{DRAFT_PREFIX}*"):
        draft.unlink()


def _workplaces(run: RunWriter) -> Path:
    if run.state.started.task.built_in:
        return run.directory.work
    name = hashlib.sha256(os.fsencode(_owner(run))).hexdigest()[:16]
    return _all_workplaces() / name


def claim_workplace(run: RunWriter, attempt: str) -> Path:
    """Return the attempt's workplace, and clear away those of runs that were deleted or moved."""
    folder = _workplaces(run)
    if folder != run.directory.work and not (folder / OWNER).is_symlink():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / OWNER).symlink_to(_owner(run))
        for other in folder.parent.iterdir():
            if _is_orphan(other) and not _may_hold_edits(other):
                remove(other)
    return folder / attempt


def _all_workplaces() -> Path:
    return cache_home().resolve() / "workspaces"


def _is_orphan(workplace: Path) -> bool:
    return (workplace / OWNER).is_symlink() and not (workplace / OWNER).exists()


def _may_hold_edits(workplace: Path) -> bool:
    """Only a crash leaves a workspace, and its run may have been moved and not yet reconciled."""
    return any(time.time() - path.stat().st_mtime < KEPT_SECONDS for path in workplace.glob("*/workspace"))


def note_workspace(folder: Path, copy: Copy) -> None:
    """Tell `reconcile` where to find a call's edits. `folder` is in the run's own, and moves with it."""
    if not copy.root.is_relative_to(folder):
        note = {"root": str(copy.root), "kept": sorted(copy.kept)}
        write_durably(folder / NOTE, json.dumps(note).encode(), "workspace_note")


def _noted_workspace(folder: Path, snapshot: Snapshot, links: list[str]) -> Copy | None:
    """Return the workspace that the folder's note names, or else the one inside the folder."""
    note = json.loads((folder / NOTE).read_bytes()) if (folder / NOTE).is_file() else {}
    root = folder / note.get("root", "workspace")
    return Copy(root, snapshot, note.get("kept", links)) if root.is_dir() else None


def _owner(run: RunWriter) -> Path:
    return run.directory.path.resolve() / run.state.started.snapshot
