"""Where a queue or a race stands: as its JSON, and as the cause and the next command."""

import math
import shlex
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from flyorch.errors import FlyorchError
from flyorch.journal.budget import Spending
from flyorch.journal.endings import MORE_CALLS, PAUSES, UNKNOWN_USAGE, Ending, describe_wait, ending_of
from flyorch.journal.run import RunReader
from flyorch.journal.summary import by_model, summarise, usage_of
from flyorch.queues.journal import ASKING, Item, QueueReader, total
from flyorch.text import counted, one_line

FOR_THE_USER = (*ASKING, "paused", "blocked", "failed", "refused", "out_of_budget")


class Standing:
    def __init__(self, queue: QueueReader) -> None:
        self.queue, self.status = queue, queue.status()
        self.state, self.is_race = queue.state, queue.state.opened.kind == "race"
        self.items = [item for item in self.state.items.values() if item.status != "dropped" or item.runs]
        self._marks = {item.number: queue.marks_of(item) for item in self.items}
        self.spent = total(mark.spent for marks in self._marks.values() for mark in marks)

    def spent_on(self, item: Item) -> Spending:
        return total(mark.spent for mark in self._marks[item.number])

    @property
    def spent_by_model(self) -> dict[str, Spending]:
        spendings = defaultdict[str, Spending](Spending)
        for mark in (mark for marks in self._marks.values() for mark in marks):
            for model, bill in mark.models.items():
                bill.add_to(spendings[model])
        return spendings

    @property
    def succeeded(self) -> bool:
        if self.is_race:
            return bool(self.state.having("won", "needs_review")) and self.status != "running"
        return all(item.status in ("landed", "dropped") for item in self.items)

    def describe_outcome(self) -> str:
        if self.is_race:
            won = self.state.having("won")
            return f"Item {won[0].number} has won the race." if won else "No attempt has won the race."
        wanted = sum(item.status != "dropped" for item in self.items)
        return f"{len(self.state.having('landed')):,} of {counted(wanted, 'item')} landed."

    def is_interrupted(self, item: Item) -> bool:
        return item.status == "working" and self.status != "running"

    def describe_item(self, item: Item) -> str:
        if self.is_interrupted(item):
            return "interrupted"
        return "accepted, to land" if item.is_approved else item.status.replace("_", " ")

    def row(self, item: Item) -> dict[str, Any]:
        details, spent, path = self.queue.details(item), self.spent_on(item), self.queue.path
        reason = "You have refused its patch." if item.status == "refused" else details.reason
        return {
            "number": item.number,
            "title": self.queue.entry(item).title,
            "status": item.status,
            "commit": item.commit,
            "reason": (reason or None) if item.status in (*FOR_THE_USER, "sent_back") else None,
            "run_dir": str(path / item.begun.run) if item.begun else None,
            "patch": details.patch and str(path / details.patch),
            "excused": details.excused,
            "calls": spent.calls,
            **usage_of(spent),
        }

    def as_json(self) -> dict[str, Any]:
        """A race has the keys of its best run, with its own totals."""
        state, ending, best = self.state, self.ending(), self.is_race and best_run(self.queue)
        of_best = summarise(best, best.directory.path, best.status()) if best else {}
        return of_best | {
            "kind": state.opened.kind,
            "status": self.status,
            "reason": state.stopped.reason if state.stopped else None,
            "message": ending and ending.message,
            "next": ending and ending.command,
            "succeeded": self.succeeded,
            "run_dir": str(self.queue.path),
            "branch": self.queue.setup.branch or None,
            "brain": state.opened.brain and state.opened.brain.model_dump(),
            "backend": state.backend.model_dump(mode="json"),
            "limits": [limit.model_dump() for limit in state.budget.limits],
            "calls_used": self.spent.calls,
            **usage_of(self.spent),
            "models": by_model(self.spent_by_model),
            "items": list(map(self.row, self.items)),
        }

    def command(self, name: str, *flags: str) -> str:
        return " ".join(["flyorch", name, *flags, "--run-dir", shlex.quote(str(self.queue.path))])

    def ending(self) -> Ending | None:
        state = self.state
        if self.status == "running":
            is_waiting = state.waits and state.waits[-1].until > datetime.now(UTC)
            return Ending(describe_wait(state.waits[-1])) if is_waiting else None
        outcome = self.describe_outcome()
        if self.is_race and self.succeeded and (best := best_run(self.queue)):
            own = ending_of(best, best.status(), str(self.queue.path))
            return own and Ending(f"{outcome} {own.cause}", own.command)
        merge = f"git merge {shlex.quote(self.queue.setup.branch)}" if state.having("landed") else None
        if not (step := self._next_step()):
            return Ending(outcome, merge)
        taking = f" `{merge}` takes what has landed." if merge else ""
        return Ending(f"{outcome}{taking} {step.cause}".strip(), step.command)

    def _next_step(self) -> Ending | None:
        state, stopped, go_on = (
            self.state,
            self.state.stopped,
            self.command("run" if self.is_race else "queue"),
        )
        if self.status == "interrupted" or stopped is None:
            return Ending("The work was interrupted.", go_on)
        if stopped.reason == UNKNOWN_USAGE:
            return Ending(PAUSES[UNKNOWN_USAGE], self.command("extend", "--accept-unknown-usage"))
        if state.due and not stopped.message and (limit := state.budget.reached("run", self.spent)):
            default = "default " if limit.measure == state.budget.default_measure else ""
            said = f"The rest is paused, as the {default}limit of {limit} is reached."
            said += " For a new plan with a new budget, add --fresh." if state.having("landed") else ""
            return Ending(said, self.command("extend", f"--{limit.measure}", str(math.ceil(limit.amount))))
        if stopped.message:
            return Ending(self.queue.store.read(stopped.message).decode(), go_on)
        if state.due or state.having("paused"):
            return Ending(PAUSES.get(stopped.reason, ""), go_on)
        if asking := state.having(*ASKING):
            item = ("--item", str(asking[0].number))
            said = f"Accept or refuse each item that waits, but first read it in `{self.command('serve')}`."
            return Ending(said, self.command("decide", "accept", *item))
        if state.having("failed"):
            said = "To try those that failed again, give another --model, a hint with `say`, or more calls."
            return Ending(said, self.command("extend", "--calls", str(MORE_CALLS)))
        return None


def best_run(race: QueueReader) -> RunReader | None:
    """Return the winner, or else a success that needs review, or else the run that got furthest."""
    winners = race.state.having("won") or race.state.having("needs_review") or race.state.items.values()
    runs = filter(None, map(race.run_of, winners))
    return max(
        runs, key=lambda run: turn.rank if (turn := run.state.best_turn) else (False, -1), default=None
    )


def run_in(path: Path, number: int | None) -> Path:
    """Return the run of an item, or the best of a race."""
    queue = QueueReader(path).catch_up()
    if number is None and queue.state.opened.kind == "race" and (best := best_run(queue)):
        return best.directory.path
    if number is None:
        raise FlyorchError(
            f"{path} holds many runs, and what has landed is on the branch {one_line(queue.setup.branch)}. "
            f"Name one, as in --item 1 or --run-dir {shlex.quote(str(path / '1'))}."
        )
    if (item := queue.state.items.get(number)) is None or item.begun is None:
        raise FlyorchError(f"No item {number} has begun in {path}. `flyorch status` lists them.")
    return path / item.begun.run
