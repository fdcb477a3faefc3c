"""The patches on the result page, each reason for review at its line, and how a patch fits the project."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.diffs import FileDiff, Row, with_moves
from flyorch.journal.endings import local_time
from flyorch.journal.review import last_word, undone_in
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, Turn
from flyorch.runner.answers import open_snapshot, read_changes, set_aside_patch
from flyorch.runner.destinations import Branch, WorkingTree
from flyorch.runner.merging import merge_into
from flyorch.server.result_views import FileView, FitState, PatchFit, PatchView, Reason, RowsView
from flyorch.server.views import Address
from flyorch.text import one_line, plain, revealed, some_of

MOST_ROWS, MOST_COLUMNS, MOST_TURNS = 50_000, 5000, 20
TOO_LONG = f"The patch has over {MOST_ROWS:,} lines, so these are not shown. Download it to read them."
WITHHELD = (
    "It was withheld when this run was published. A patch is published only with its source, "
    "and not if it has a binary file or a file for secrets."
)


class Patches:
    def __init__(self, run: RunReader) -> None:
        self._run = run
        self.offered: dict[Address, bytes] = {}
        """Only what a view has named can be fetched."""

    def stored(
        self, name: str, title: str, explanation: str, reasons: Sequence[str], quote: str = ""
    ) -> PatchView:
        store = self._run.store
        if store.is_withheld(name):
            return self._view(name, None, title, WITHHELD, reasons, quote)
        masked = " Secrets in it are masked." if store.is_redacted(name) else ""
        return self._view(name, store.read(name), title, explanation + masked, reasons, quote)

    def not_taken(self, attempt: Attempt) -> Iterator[PatchView]:
        """Yield what was disputed or undone, from the newest, and then the tests that were set aside."""
        turns = self._run.state.turns_up_to(attempt.turns[-1]) if attempt.turns else []
        undone = [(turn, turn.answered) for turn in turns if turn.answered and turn.answered.undone_patch]
        for turn, answered in reversed(undone[-MOST_TURNS:]):
            name, own = answered.undone_patch or "", turn.observed.attempt == attempt.name
            where = f"turn {turn.number}" + ("" if own else f" of {turn.observed.attempt}")
            if answered.claim == "dispute":
                said = plain(last_word(self._run, answered))
                yield self.stored(name, f"Disputed in {where}", self._ruling(turn), [], said)
            else:
                job = turn.job.label if turn.job else "call"
                why = f"The patch lacks these edits, as the {job} was not allowed to make them."
                reasons = [said for _, said in undone_in(self._run, turn)]
                yield self.stored(name, f"Undone in {where}", why, reasons)
        if attempt.set_aside and not self._run.store.manifest:
            why = "The agent added these tests. They have not passed, so the patch lacks them."
            yield self._view(attempt.set_aside, set_aside_patch(self._run, attempt), "Set aside", why, [], "")

    def _ruling(self, turn: Turn) -> str:
        if turn.ruled is None:
            return "The agent says that a test is wrong, and proposes this change. It waits for a decision."
        name, store = turn.ruled.note, self._run.store
        note = (
            f" The note was: {plain(store.read(name).decode())}"
            if name and not store.is_withheld(name)
            else ""
        )
        return f"The change was {'accepted' if turn.ruled.accepted else 'refused'}.{note}"

    def _view(
        self,
        name: str,
        content: bytes | None,
        title: str,
        explanation: str,
        reasons: Sequence[str],
        quote: str,
    ) -> PatchView:
        address, files = f"patches/{Path(name).name.partition('.')[0]}", with_moves(content or b"")
        if content is not None:
            self.offered[address] = content
        shown = _within_limit(files)
        views = [
            FileView(
                path=revealed(file.path),
                kind=file.kind,
                added=file.count("+"),
                removed=file.count("-"),
                remark=TOO_LONG if file.rows and not rows else revealed(file.remark),
            )
            for file, rows in zip(files, shown, strict=True)
        ]
        return PatchView(
            title=title,
            explanation=explanation,
            quote=quote,
            address=None if content is None else address,
            files=views,
            reasons=[_placed(plain(reason), files) for reason in reasons],
        )


def _within_limit(files: Sequence[FileDiff]) -> list[list[Row]]:
    """Leave out the longest files first, as those are the likeliest to be generated."""
    shown, room = [list[Row]() for _ in files], MOST_ROWS
    for place, file in sorted(enumerate(files), key=lambda pair: len(pair[1].rows)):
        if (room := room - len(file.rows)) >= 0:
            shown[place] = file.rows
    return shown


def rows_of(patch: bytes) -> RowsView:
    return RowsView(files=list(map(_legible, _within_limit(with_moves(patch)))))


def _legible(rows: list[Row]) -> list[Row]:
    """A carriage return is shown only where a file's lines do not all end in one."""
    lines = [row.text for row in rows if row.old or row.new]
    usual = "\r" if all(line.endswith("\r") for line in lines[:-1]) else ""

    def legible(text: str) -> str:
        rest = f" [and {len(text) - MOST_COLUMNS:,} more characters]" if text[MOST_COLUMNS:] else ""
        return revealed(text[:MOST_COLUMNS].removesuffix(usual)) + rest

    return [row._replace(text=legible(row.text)) for row in rows]


def _placed(reason: str, files: Sequence[FileDiff]) -> Reason:
    """A run stores a reason as a sentence, which opens with its file and line and ends with that line."""
    named = [place for place, file in enumerate(files) if reason.startswith(one_line(file.path))]
    for place in sorted(named, key=lambda place: -len(files[place].path)):
        if found := re.match(r"(?::(\d+))? ", reason[len(one_line(files[place].path)) :]):
            rows = files[place].rows
            there = [at for at, row in enumerate(rows) if found[1] and int(found[1]) in (row.old, row.new)]

            def likeness(at: int, rows: list[Row] = rows) -> tuple[bool, bool]:
                text = rows[at].text
                return reason.endswith(f": {one_line(text[1:], 100)}"), not text.startswith(" ")

            return Reason(text=reason, file=place, row=max(there, key=likeness, default=None))
    return Reason(text=reason, file=None, row=None)


def describe_applied(run: RunReader, turn: Turn) -> str:
    """Say when this very patch was last applied, if the journal knows of that."""
    record, how = run.state.last_applied, "applied"
    if not record or (record.attempt, record.turn) != (turn.observed.attempt, turn.number):
        return ""
    if record.branch and not run.store.is_withheld(record.branch):
        how = f"committed on the branch {one_line(run.store.read(record.branch).decode(errors='replace'))}"
    elif record.on_branch:
        how = "committed on a branch"
    return f"It was {how} at {local_time(datetime.fromisoformat(record.time))}."


def try_merge(run: RunReader, turn: Turn, destination: WorkingTree | Branch) -> tuple[FitState, str]:
    """Try the merge that `apply` or a queue would make, and name the files that are at issue."""
    changes = read_changes(run.store, turn.offer)
    try:
        with open_snapshot(run) as snapshot:
            pending, conflicts = merge_into(destination, snapshot, changes)
    except (FlyorchError, OSError) as error:
        return "unknown", str(error)
    merged = [path for path, file in pending.items() if file != changes[path]]
    state: FitState = (
        "conflicts" if conflicts else "merges" if merged else "applies" if pending else "applied"
    )
    return state, some_of(conflicts or merged)


def fit_of(run: RunReader, turn: Turn, root: Path) -> PatchFit:
    (state, files), applied = try_merge(run, turn, WorkingTree(root)), describe_applied(run, turn)
    absent = "It is not in your files now" if applied else "It has not been applied"
    said = {
        "applied": "It is in your files.",
        "applies": f"{absent}, and it fits your files as they are.",
        "merges": f"{absent}. It merges with your later changes to {files}, and the result is tested first.",
        "conflicts": f"It no longer applies, as it conflicts with later changes to {files}.",
        "unknown": f"The project cannot be read: {files}",
    }
    return PatchFit(state=state, text=f"{applied} {said[state]}".strip())
