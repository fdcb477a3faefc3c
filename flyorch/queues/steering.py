"""What the user can do to a queue or a race from outside: add a note, answer an item, and grant more."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.budget import CAPS, Limit, describe_amount
from flyorch.journal.chain import checked
from flyorch.journal.records import Extended
from flyorch.queues.journal import ASKING, Item, QueueReader, QueueWriter, Steered
from flyorch.runner.extend import UNKNOWN_USAGE_CURE, above_spending, require_room
from flyorch.runner.inbox import Message, receive, send
from flyorch.runner.settings import Settings
from flyorch.runner.steering import note_of
from flyorch.runner.upgrade import read_settings
from flyorch.text import plain, some_of


def item_of(queue: QueueReader, number: int) -> Item:
    if number not in queue.state.items:
        raise FlyorchError(f"There is no item {number} in {queue.path}. `flyorch status` lists them.")
    return queue.state.items[number]


def say(path: Path, text: str, number: int | None) -> None:
    """Add a note for one item, or else for every item that has a prompt to come."""
    queue = QueueReader(path).catch_up()
    if queue.state.having("won") or (
        number is not None and item_of(queue, number).status in ("landed", "dropped")
    ):
        raise FlyorchError("That work is done, so no prompt follows. `flyorch status` shows the result.")
    _deliver(path, note_of(text, number))


def decide(path: Path, accept: bool, note: str, number: int | None) -> None:
    queue = QueueReader(path).catch_up()
    is_queue = queue.state.opened.kind == "queue"
    asking = [item.number for item in queue.state.having(*(ASKING if is_queue else ["needs_decision"]))]
    if not asking:
        raise FlyorchError(f"Nothing in {path} waits for a decision. `flyorch status` says where it stands.")
    if number not in asking and (number is not None or asking[1:]):
        raise FlyorchError(
            f"Say with --item which of those that wait you mean: {some_of([*map(str, asking)], 20)}."
        )
    fields = {
        "kind": "accept" if accept else "refuse",
        "note": plain(note).strip(),
        "item": number or asking[0],
    }
    _deliver(path, checked(Message, fields))


def _deliver(path: Path, message: Message) -> None:
    send(path, message)
    if QueueReader(path).status() != "running":
        with suppress(FlyorchError), QueueWriter(path) as queue:  # or else it has just been resumed
            take_messages(queue, lambda steered: None)


def take_messages(queue: QueueWriter, tell: Callable[[Steered], object]) -> bool:
    """Journal the notes and answers that have come, and return whether the user has asked for a pause."""
    pauses = False
    for name, message in receive(queue.path):
        pauses |= message.kind == "pause"
        if message.kind != "pause" and name not in queue.state.steered:
            note = queue.store.put_private("message.txt", message.note.encode()) if message.note else None
            accepted = None if message.kind == "note" else message.kind == "accept"
            tell(queue.chain.append(Steered(id=name, item=message.item, note=note, accepted=accepted)))
    return pauses


def stored_settings(queue: QueueReader) -> Settings:
    return read_settings(queue.store, queue.state.settings[-1], Settings)


def describe_grant(path: Path, grant: Limit) -> str:
    if grant.measure != "calls" or ("run", "calls") in QueueReader(path).catch_up().state.budget.amounts:
        return f"Added {grant}."
    return f"Each item that had failed gets {describe_amount('calls', grant.amount)} more."


def extend(path: Path, grants: Sequence[Limit], accept_unknown_usage: bool) -> Extended:
    with QueueWriter(path) as queue:
        state = queue.state
        if state.having("won") or not state.having("failed", "paused", *ASKING) + state.due:
            raise FlyorchError(f"Nothing is left to do in {path}. `flyorch status` shows the result.")
        if state.usage_in_doubt and not accept_unknown_usage:
            raise FlyorchError(UNKNOWN_USAGE_CURE)
        if not (grants or state.usage_in_doubt):
            raise FlyorchError("It can go on as it is. To grant more, give --calls, --tokens or --cost.")
        grants = [above_spending(state, stored_settings(queue), grant) for grant in grants]
        budget = deepcopy(state.budget)
        budget.grant(grant for grant in grants if (grant.scope, grant.measure) in (*budget.amounts, *CAPS))
        require_room(budget, state.spent)
        return queue.chain.append(Extended(grants=grants, continuation=None))
