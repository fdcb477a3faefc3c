"""An item's result. What became of it is its queue's to say, as a patch that passes may not have landed."""

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.queues.journal import ASKING, Item
from flyorch.queues.summary import Standing
from flyorch.runner.destinations import Branch
from flyorch.runner.settings import stored_settings
from flyorch.server.result_patches import try_merge
from flyorch.server.result_views import Action, BoardView, PatchFit, ResultView
from flyorch.server.views import StatusView
from flyorch.text import one_line


def fit_on_branch(run: RunReader, name: str) -> PatchFit | None:
    turn, root = run.state.best_turn, stored_settings(run).project
    if not (turn and root):
        return None
    try:
        branch = Branch(root, name)
        branch.stand_at(branch.tip() or branch.parent)
    except FlyorchError as error:
        return PatchFit(state="unknown", text=str(error))
    (state, files), name = try_merge(run, turn, branch), one_line(name)
    said = {
        "applied": f"The branch {name} has these changes.",
        "applies": f"It is not on the branch {name} yet, and needs no merge.",
        "merges": f"It is not on the branch {name}. It merges with the later changes there to {files}.",
        "conflicts": f"It conflicts with the branch {name} in {files}, so it would go back to its agent.",
        "unknown": f"The branch {name} cannot be read: {files}",
    }
    return PatchFit(state=state, text=said[state])


def as_item(
    status: StatusView,
    result: ResultView,
    standing: Standing,
    board: BoardView,
    item: Item,
    run: str,
    on_branch: PatchFit | None,
) -> tuple[StatusView, ResultView]:
    name = f"{'Attempt' if standing.is_race else 'Item'} {item.number}"
    if not (item.begun and item.begun.run == run):
        said = "Its patch was not taken."
        status = StatusView(status=board.status.status, outcome=f"{name}: an earlier run", message=said)
    elif result.is_outcome:
        row = next(one for one in board.items if one.number == item.number)
        known = {f"- {reason.text}" for reason in result.patch.reasons} if result.patch else set()
        reason = "\n".join(line.removeprefix("- ") for line in row.reason.split("\n") if line not in known)
        outcome, message = f"{name}: {row.outcome.lower()}", None if result.claim else reason or None
        status = StatusView(status=board.status.status, outcome=outcome, tone=row.tone, message=message)
        fit, can = result.fit, result.can
        if item.commit:
            said = f"It has landed on the branch {board.branch} as {item.commit[:12]}."
            fit = PatchFit(state="applied", text=said)
        elif on_branch and fit and fit.state != "refused":
            # An item builds on those before it, which the user's files may lack.
            can = can if fit.state in ("applies", "merges") else []
            said = f"{on_branch.text} {fit.text}" if fit.state == "applied" else on_branch.text
            fit = PatchFit(state=on_branch.state, text=said)
        return status, result.model_copy(update={"fit": fit, "can": _actions(standing, item, can)})
    return status, result.model_copy(update={"can": [], "fit": None})


def _actions(standing: Standing, item: Item, of_run: list[Action]) -> list[Action]:
    """Only its queue lets an item spend, so of what its run could do only the patch is left."""
    is_open = item.status not in ("landed", "dropped") and not standing.state.having("won")
    is_asking = is_open and item.status in (("needs_decision",) if standing.is_race else ASKING)
    is_loose = item.status not in ("landed", "working") and not item.is_approved
    possible: dict[Action, object] = {
        "apply": is_loose and "apply" in of_run,
        "branch": is_loose and "branch" in of_run,
        "accept": is_asking,
        "refuse": is_asking,
        "say": is_open,
    }
    return [action for action, holds in possible.items() if holds]
