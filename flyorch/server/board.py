"""The board of a queue or a race: each item's state, cost and commit, with those that wait first."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, get_args

from flyorch.journal.summary import describe_cost, describe_spending
from flyorch.queues.journal import ASKING, Item
from flyorch.queues.summary import FOR_THE_USER, Standing
from flyorch.server.outcomes import beside_the_patch, message_of
from flyorch.server.result import costs_of
from flyorch.server.result_views import Action, BoardView, ItemView
from flyorch.server.views import StatusView, Tone
from flyorch.text import one_line, plain

Group = Literal["waiting", "working", "to_come", "done"]
GROUPS: dict[str, Group] = {"working": "working", "pending": "to_come", "sent_back": "to_come"}
TONES: dict[str, Tone] = {
    **dict.fromkeys(FOR_THE_USER, "caution"),
    **dict.fromkeys(("failed", "blocked"), "bad"),
    **dict.fromkeys(("landed", "won"), "good"),
    "working": "lively",
    "refused": "",
}


def board_of(standing: Standing, name_of: Callable[[Path], str | None]) -> BoardView:
    items = sorted(
        standing.items,
        key=lambda item: (get_args(Group).index(_group(standing, item)), item.status not in ASKING),
    )
    return BoardView(
        kind=standing.state.opened.kind,
        run=name_of(standing.queue.path),
        branch=one_line(standing.queue.setup.branch),
        status=beside_the_patch(_status(standing)),
        spent=describe_spending(standing.spent),
        costs=costs_of(standing.spent_by_model),
        items=[_item(standing, item, name_of) for item in items],
        can=_actions(standing),
    )


def _group(standing: Standing, item: Item) -> Group:
    if item.status in FOR_THE_USER and item.status != "refused" and not standing.state.having("won"):
        return "waiting"
    return GROUPS.get(item.status, "done")


def _item(standing: Standing, item: Item, name_of: Callable[[Path], str | None]) -> ItemView:
    row = standing.row(item)
    has_run = item.begun and (standing.queue.path / item.begun.run).is_dir()
    return ItemView(
        number=item.number,
        title=one_line(row["title"]),
        outcome=standing.describe_item(item).capitalize(),
        tone="caution" if standing.is_interrupted(item) else TONES.get(item.status, ""),
        group=_group(standing, item),
        reason=plain(row["reason"] or ""),
        commit=item.commit,
        calls=row["calls"],
        cost=describe_cost(standing.spent_on(item)),
        run=name_of(Path(row["run_dir"])) if has_run else None,
    )


def _status(standing: Standing) -> StatusView:
    state, ending = standing.state, standing.ending()
    outcome, tone = standing.status.replace("_", " ").capitalize(), "caution"
    if standing.status == "running":
        outcome, tone = ("Waiting", "caution") if ending else ("Live", "lively")
    elif state.having(*ASKING) and not state.having("won"):
        outcome = "Waits for you"
    elif standing.succeeded:
        tone = "good"
    elif standing.status == "completed" and not state.having("landed"):
        tone = "bad"
    message = message_of(ending) if ending else standing.describe_outcome()
    return StatusView.model_validate(
        {"status": standing.status, "outcome": outcome, "tone": tone, "message": message}
    )


def _actions(standing: Standing) -> list[Action]:
    state, is_live = standing.state, standing.status == "running"
    is_open = not state.having("won") and state.having("failed", "paused", *ASKING) + state.due
    possible: dict[Action, object] = {
        "say": is_open,
        "pause": is_live,
        "extend": is_open and not is_live,
        "resume": is_open and not is_live and (state.due or state.having("paused") or not state.stopped),
    }
    return [action for action, holds in possible.items() if holds]
