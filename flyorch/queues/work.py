"""One go at an item, in a thread of its own: its run is taken as far as it gets, and then judged."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.answers import trouble_with
from flyorch.journal.endings import OPEN_CALL, SHARE, STUCK, UNKNOWN_USAGE, failure_of
from flyorch.journal.records import FIRST_SEED, LASTING_FAILURES
from flyorch.journal.results import UNPROVEN
from flyorch.journal.review import last_word, listed, needs_review, reasons_for_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import best_among
from flyorch.journal.summary import patch_of
from flyorch.queues.journal import Details, Entry, Item, QueueReader, Verdict
from flyorch.queues.landing import Landing
from flyorch.runner.briefing import DIFF_CHARACTERS, as_data
from flyorch.runner.events import OnEvent
from flyorch.runner.merging import results_of
from flyorch.runner.open_run import Series
from flyorch.runner.resume import PROVIDER
from flyorch.runner.run import Run
from flyorch.runner.settings import LIMIT_FLAGS, Settings
from flyorch.runner.stops import Interruption
from flyorch.selectors.memory import Memory
from flyorch.tasks.task import CannotScore
from flyorch.text import clip, one_line, plain, some_of

UNMET = "No test of the agent's shows the goal to be unmet."
REASON_CHARACTERS = 3000


@dataclass(frozen=True)
class Order:
    """This is all that a worker needs, so that only the queue's own thread reads the queue's state."""

    place: Path
    entry: Entry
    series: Series
    interruption: Interruption
    memory: Memory | None
    landing: Landing | None
    is_approved: bool
    own_notes: Callable[[], Mapping[str, str]]
    answer: tuple[bool, int] | None
    """The user accepts or refuses a claim that was made before this record of the run."""


def work_on(order: Order, on_event: OnEvent) -> Verdict | None:
    """Return None if the run was interrupted, and so keeps its share."""
    run = RunReader(order.place).catch_up()
    try:
        if not (run.exists and run.state.ended):
            launch = Run(run_dir=order.place, memory=order.memory, _series=order.series)
            claim = run.state.open_attempt.open_claim if run.exists and run.state.open_attempt else None
            if claim and order.answer and claim.observed.seq < order.answer[1]:
                launch.decide(order.answer[0])
            launch.execute(on_event)
    except Stopped:
        return None
    except FlyorchError as error:
        if not run.catch_up().exists or run.state.open_call:  # the others would fare no better
            raise
        return Verdict("paused", str(error))
    verdict = verdict_on(run.catch_up())
    if not (order.landing and verdict and (verdict.outcome == "won" or order.is_approved)):
        return verdict
    sent = run.state.notes.keys() - {note.id for note in run.state.unsent_notes}
    if not order.is_approved and not sent.issuperset(order.own_notes()):
        return Verdict("needs_review", "It passes, but your note came after its last prompt.")
    try:
        return order.landing.land(run, order.entry, order.is_approved, order.interruption.is_set)
    except Stopped:
        return None
    except CannotScore as error:
        return Verdict("paused", str(error))


def verdict_on(run: RunReader) -> Verdict | None:
    state, last = run.state, run.state.answers[-1] if run.state.answers else None
    if needs_review(state):
        return Verdict("needs_review", listed(reasons_for_review(run, state.best_turn)))
    if state.succeeded:
        return Verdict("won")
    if state.open_attempt and state.open_attempt.open_claim:
        return Verdict("needs_decision", last_word(run, last))
    if state.open_call:
        place = shlex.quote(str(run.directory.path))
        raise FlyorchError(f"{OPEN_CALL} Run `flyorch reconcile --run-dir {place}`.")
    if state.stopped is None or state.stopped.status == "interrupted":
        return None
    if state.stopped.reason in LASTING_FAILURES:
        return Verdict("pending", failure=last)
    if state.stopped.reason in (UNKNOWN_USAGE, "reconciled", "extended"):
        return Verdict("pending")
    if not (state.ended or state.stopped.reason == SHARE):
        return Verdict("paused", failure_of(run) or "It was paused.")
    if state.last_attempt and state.last_attempt.status == "blocked":
        return Verdict("blocked", last_word(run, last))
    return Verdict("failed" if state.stopped.status == "completed" else "out_of_budget", _what_is_wrong(run))


def _what_is_wrong(run: RunReader) -> str:
    state, results = run.state, results_of(run, run.state.best_turn)
    if state.had_nothing_to_do:
        return "Every test passed at the start. Say what is wrong with --goal."
    is_stuck = state.stopped and state.stopped.reason == STUCK
    said = ["The agent is stuck: its last turns brought no new edit."] if is_stuck else []
    if state.answers and (trouble := trouble_with(run, state.answers[-1])):
        said.append(f"Its last call: {trouble}")
    if failing := [test for test in results.failing if test.name != UNPROVEN]:
        said.append(one_line(f"{failing[0].name} fails: {failing[0].message}"))
    return " ".join([*said, *([UNMET] if results.is_unproven else [])]).strip()


def without_proof(run: RunReader) -> Verdict | None:
    """Offer a patch that breaks nothing, though no test shows its goal, as for a change to the docs."""
    turn = run.state.best_turn
    if not (turn and turn.evaluated) or [test.name for test in results_of(run, turn).failing] != [UNPROVEN]:
        return None
    passing = {test.name for test in results_of(run, turn).tests if test.outcome == "passed"}
    mended = [test.name for test in results_of(run, None).excused if test.name in passing]
    effect = f"It mends {some_of(mended)}, and breaks no test." if mended else "Its patch breaks no test."
    return Verdict("needs_review", listed([f"{UNMET} {effect}", *reasons_for_review(run, turn)]))


def details_of(run: RunReader, reason: str) -> Details:
    best = best_among(run.state.attempts)
    patch = patch_of(run, best[0]) if best else None
    return Details(
        reason=clip(plain(reason), REASON_CHARACTERS),
        patch=patch and str(Path(patch).relative_to(run.directory.path.parent)),
        excused=[test.name for test in results_of(run, None).excused],
    )


def calls_still_wanted(item: Item, run: RunReader) -> int:
    """Count what is left of the item's calls. Those that the provider refused are given back."""
    assert item.begun, "only an item that has begun has a run"
    made = run.state.answers[item.spent_by(item.begun.run).calls :]
    return max(0, item.begun.calls_wanted - sum(answer.cause not in LASTING_FAILURES for answer in made))


def settings_of_run(queue: QueueReader, settings: Settings, item: Item) -> Mapping[str, object]:
    """Return the fields of the settings for an item's run. One that exists keeps its task and its plan."""
    assert item.begun, "an item's run follows its share"
    state, run = queue.state, queue.run(item.begun.run)
    free = ("backend", *PROVIDER, "then_model", "prices", "sandbox", "threads", "data_dir")
    given: dict[str, object] = {"max_wait": 0, **{name: getattr(settings, name) for name in free}}
    amounts = state.budget.amounts | {(one.scope, one.measure): one.amount for one in item.begun.limits}
    for name, flag in LIMIT_FLAGS.items():
        if (amount := amounts.get((flag.scope, flag.measure))) and (flag.scope == "turn" or not run.exists):
            is_whole = flag.measure in ("calls", "tokens", "steps")
            given[name] = int(amount) if is_whole else amount / flag.unit
    if run.exists:
        return given
    kept = ("task", "built_in", "task_file", "learning", "goal", "excuse_failing", "strict")
    given |= {name: getattr(settings, name) for name in kept}
    given |= {
        "conditions": [settings.conditions[(item.number - 1) % len(settings.conditions)]],
        "repeats": 1,
        "first_seed": FIRST_SEED + item.number - 1,
        "calls_per_attempt": given["max_calls"],
    }
    if state.opened.kind == "queue":
        given |= {"goal": queue.entry(item).goal, "excuse_failing": True, "context": _context(queue, item)}
    return given


def _context(queue: QueueReader, item: Item) -> str:
    lines = ["The goal is one item of a plan. Do only that item, and leave the plan's own file alone."]
    lines += [f"The plan says:\n{context}"] if (context := queue.entry(item).context) else []
    if landed := queue.state.having("landed"):
        lines += ["These items are done:", *(f"- {one_line(queue.entry(one).title, 100)}" for one in landed)]
    details = queue.details(item)
    if item.settled and item.settled.outcome in ("sent_back", "needs_review") and details.patch:
        patch = (queue.path / details.patch).read_bytes().decode(errors="replace")
        lines.append("An earlier patch was not taken. Make the change again, on the files as they are now.")
        lines += as_data("flags", "says why", [details.reason])
        lines += as_data("patch", "is that patch", [clip(plain(patch), DIFF_CHARACTERS)])
    return "\n".join(lines)


def notes_for(queue: QueueReader, *items: int | None) -> Callable[[], Mapping[str, str]]:
    def read() -> Mapping[str, str]:
        steered = list(queue.state.steered.values())  # at once, as the queue's thread may add to it
        return {
            one.id: queue.store.read(one.note).decode() for one in steered if one.note and one.item in items
        }

    return read


def order_for(
    queue: QueueReader,
    settings: Settings,
    item: Item,
    shared: Series,
    memory: Memory | None,
    landing: Landing | None,
) -> Order:
    assert item.begun and shared.interruption, "an item's run follows its share"
    given = settings_of_run(queue, settings, item)
    mark = item.runs[item.begun.run]
    return Order(
        place=queue.path / item.begun.run,
        entry=queue.entry(item),
        series=replace(shared, given=given, notes=notes_for(queue, None, item.number)),
        own_notes=notes_for(queue, item.number),
        interruption=shared.interruption,
        memory=memory if memory and given.get("conditions") == [memory.selector] else None,
        landing=landing,
        is_approved=item.is_approved,
        answer=(item.ruling, mark.records) if mark and item.ruling is not None else None,
    )
