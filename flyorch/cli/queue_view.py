"""Shows a queue or a race in the terminal: as a live table, and as its result."""

import json
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from flyorch.cli.output import QuietConsole, showing
from flyorch.journal import summary
from flyorch.journal.budget import Spending, describe_amount
from flyorch.journal.endings import describe_wait
from flyorch.journal.log import has_writer
from flyorch.journal.review import listed
from flyorch.queues.journal import QueueReader, total
from flyorch.queues.summary import FOR_THE_USER, Standing
from flyorch.text import clip, in_columns, one_line, plain

if TYPE_CHECKING:
    from flyorch.queues.conductor import QueueEvent
    from flyorch.runner.events import Event

TITLE_LENGTH, REASON_LENGTH = 60, 600


def _words(status: str) -> str:
    return status.replace("_", " ")


def _cost_so_far(spent: Spending) -> str:
    """A call that is under way has no cost yet."""
    return (
        describe_amount("cost", spent.cost) + "+" * bool(spent.calls_of_unknown_cost) if spent.cost else "-"
    )


def _doing(event: "Event") -> str | None:
    match event.type:
        case "preparing":
            return "getting ready"
        case "decided":
            return event.instruction.label
        case "answered":
            return "running the tests"
        case "model_changed":
            return f"moving on to {one_line(event.backend.model or '')}"
        case "run_stopped":
            return "finishing"
    return None


class QueueView:
    def __init__(self, path: Path) -> None:
        self._queue, self._doing, self._said = QueueReader(path), dict[int, str](), set[str]()
        self._console = QuietConsole(stderr=True, markup=False, highlight=False, emoji=False)
        self.live = Live(console=self._console, transient=True, redirect_stdout=False)

    def show(self, event: "QueueEvent") -> None:
        told = event.event if event.type == "item" else event
        if told.type in ("warning", "destination"):
            self._print_once(f"Warning: {told.message}" if told.type == "warning" else told.message)
        if event.type == "item" and (doing := _doing(event.event)):
            self._doing[event.item] = doing
            if told.type in ("decided", "model_changed") and not self._console.is_terminal:
                self._print(f"{event.item:>4}  {doing}")
        elif event.type == "waiting":
            self._print(describe_wait(event))
        elif event.type in ("begun", "settled"):
            self._show_item(event.item, event.outcome if event.type == "settled" else "working")
        else:
            return
        if self._console.is_terminal:
            self.live.update(self.table())

    def _show_item(self, number: int, status: str) -> None:
        item = self._queue.catch_up().state.items[number]
        self._doing.pop(number, None)
        if status != "pending" and (status != "working" or not self._console.is_terminal):
            reason = f": {one_line(self._queue.details(item).reason)}" if status == "sent_back" else ""
            title = one_line(self._queue.entry(item).title, TITLE_LENGTH)
            self._print(f"{number:>4}  {_words(status):<14}  {title}{reason}")

    def table(self) -> Group:
        queue = self._queue
        table = Table("Item", "Goal", "Calls", "Cost", "Now", box=None, header_style="dim")
        state, bills = queue.catch_up().state, []
        for item in state.items.values():
            bills += (own := [mark.spent for mark in queue.marks_of(item)])
            if item.status == "working":
                title, spent = one_line(queue.entry(item).title, self._console.width // 2 - 8), total(own)
                doing = self._doing.get(item.number, "")
                cells = (item.number, title, spent.calls, _cost_so_far(spent), doing)
                table.add_row(*(Text(str(cell), no_wrap=True, overflow="ellipsis") for cell in cells))
        counts = Counter(item.status for item in state.items.values() if item.status != "dropped")
        progress = ", ".join(f"{count:,} {_words(status)}" for status, count in counts.items())
        spent = total(bills)
        return Group(
            Text(), table, Text(f"{progress}. Calls {spent.calls:,}; cost {_cost_so_far(spent)}", "cyan")
        )

    def _print_once(self, said: str) -> None:
        if said not in self._said:
            self._said.add(said)
            self._print(said)

    def _print(self, said: str) -> None:
        with suppress(OSError):
            self._console.print(plain(said), soft_wrap=True)


def watch_queue(path: Path) -> None:
    view, queue = QueueView(path), QueueReader(path)
    with showing(view.live):
        while has_writer(queue.directory.journal):
            for record in queue.chain.read():
                view.show(record)
            if queue.exists:
                view.live.update(view.table())
            time.sleep(0.5)
    show_standing(Standing(queue), as_json=False)


def show_standing(standing: Standing, as_json: bool, trouble_to_stderr: bool = False) -> None:
    print(json.dumps(standing.as_json()) if as_json else plain("\n".join(_lines(standing))), flush=True)
    if (ending := standing.ending()) and (trouble_to_stderr or not as_json):
        is_troubled = trouble_to_stderr and (as_json or standing.status != "completed")
        print("\n" + plain(ending.message), file=sys.stderr if is_troubled else sys.stdout)


def _lines(standing: Standing) -> Iterator[str]:
    state, rows = standing.state, list(map(standing.row, standing.items))
    yield f"\n{state.opened.kind.title():<8} {standing.queue.path}: {_words(standing.status)}"
    yield from [] if standing.is_race else [f"Branch   {standing.queue.setup.branch}"]
    yield f"Brain    {summary.brain_label(state.opened.brain)}"
    yield f"Agent    {state.backend.label}"
    yield f"Spent    {summary.describe_spending(standing.spent)}"
    yield from (f"         {line}" for line in summary.describe_models(standing.spent_by_model))
    if limits := [str(limit) for limit in state.budget.limits if limit.scope == "run"]:
        yield f"Budget   {'; '.join(limits)}"
    table = [("Item", "Result", "Calls", "Cost", "Selector" if standing.is_race else "Goal")]
    for item, row in zip(standing.items, rows, strict=True):
        result = f"{standing.describe_item(item)} {(item.commit or '')[:8]}"
        cost = summary.describe_cost(standing.spent_on(item))
        table.append((row["number"], result, row["calls"], cost, one_line(row["title"], TITLE_LENGTH)))
    yield "\n" + in_columns(table)
    if excused := sorted({name for row in rows for name in row["excused"]}):
        yield f"\nThese tests failed at the start, and are excused:\n{listed([*map(one_line, excused)])}"
    is_over = standing.is_race and state.having("won")
    for row in (row for row in rows if row["status"] in FOR_THE_USER and not is_over):
        yield f"\nItem {row['number']}, {_words(row['status'])}: {one_line(row['title'], TITLE_LENGTH)}"
        yield textwrap.indent(clip(row["reason"] or "", REASON_LENGTH), "  ")
        yield from [f"  Patch: {row['patch']}"] if row["patch"] else []
