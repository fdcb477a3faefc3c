"""A run's selectors as its journal has them: how they began, what they were shown, what they learned."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from flyneural import Brain
from flyneural.compartments import Compartments
from flyneural.reflexes import Reflexes
from flyorch.agents.registry import best_policy_against
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction, Step, step_of
from flyorch.journal.records import Score
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, Turn
from flyorch.journal.store import DamagedFile, Store
from flyorch.runner.provenance import data_dirs, find_brain, why_no_brain
from flyorch.runner.settings import stored_settings
from flyorch.selectors.kind import Parts, SelectorOptions
from flyorch.selectors.memory import SUFFIX, Memory, decode_memory, memory_of
from flyorch.selectors.registry import create_selector, kind_of, restore_selector
from flyorch.selectors.seeing.frame import decode_png, frame_png
from flyorch.selectors.seeing.windows import WindowCache
from flyorch.selectors.selector import Event, Observation, Selector


def selector_of(
    run: RunReader, condition: str, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> Selector:
    return create_selector(condition, options_of(run, brain, threads, cache), starting_memory(run))


def options_of(
    run: RunReader, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> SelectorOptions:
    setup, backend = run.state.started.setup, run.state.started.backend
    best_policy = best_policy_against(backend.name, backend.model)
    return SelectorOptions(
        brain, threads, setup.learning, setup.wiring_seed, cache, pinned_parts(run), best_policy
    )


def pinned_parts(run: RunReader) -> Parts:
    setup, brain, read = run.state.started.setup, run.state.started.brain, run.store.read
    parts = Parts(
        Reflexes.decode(read(setup.reflexes)) if setup.reflexes and brain else None,
        Compartments.decode(read(setup.compartments)) if setup.compartments else None,
    )
    pathways = parts.reflexes.pathways if parts.reflexes else []
    if brain and any(max(*one.sense_cells, *one.output_cells) >= brain.neurons for one in pathways):
        raise DamagedFile(
            run.store.root / str(setup.reflexes), "names cells that the run's brain does not have"
        )
    return parts


def starting_memory(run: RunReader) -> Memory | None:
    name = run.state.started.setup.memory
    return decode_memory(run.store.read(name), run.store.root / name) if name else None


def learned_memory(
    run: RunReader, condition: str, brain: Brain | None, replayed: bytes | None = None
) -> Memory:
    """Return the memory as of the last committed turn, or else as the `replayed` checkpoint has it."""
    selector = selector_of(run, condition, brain)
    if replayed:
        selector.restore(replayed)
    elif checkpoint := run.state.confirmed.get(condition):
        restore(selector, run.store, checkpoint)
    return memory_of(
        selector, condition, brain.info.sha256 if brain and kind_of(condition).needs_brain else None
    )


def saved_memory(run_dir: Path, condition: str | None, data_dir: Path | None) -> Memory:
    """Return the memory that `flyorch memory` writes."""
    if run_dir.is_file() or (run := RunReader(run_dir).catch_up()).store.manifest:
        raise FlyorchError(f"{run_dir} is no run directory, and an archive has no checkpoints. Give the run.")
    learners = [name for name in run.state.started.conditions if kind_of(name).learns]
    if not learners:
        raise FlyorchError("No selector of this run learns. Make a run with `--conditions mushroom`.")
    condition = condition or (learners[0] if len(learners) == 1 else None)
    if condition is None or condition not in learners:
        raise FlyorchError(f"This run's learners are {', '.join(learners)}. Choose one with --condition.")
    if condition not in run.state.confirmed:
        raise FlyorchError(
            f"{condition} has not finished a turn, so it has learned nothing. Go on with the run."
        )
    brain, wanted = None, run.state.started.brain
    if wanted and kind_of(condition).needs_brain:
        brain = find_brain(wanted, data_dirs(data_dir or stored_settings(run).data_dir))
        if brain is None:
            raise FlyorchError(f"The memory cannot be read: {why_no_brain(wanted)}.")
    return learned_memory(run, condition, brain)


def restore(selector: Selector, store: Store, checkpoint: str) -> None:
    content, place = store.read(checkpoint), store.root / checkpoint
    if checkpoint.endswith(SUFFIX):
        content = decode_memory(content, place).checkpoint
    restore_selector(selector, content, f"The checkpoint {place}")


def observation_of(attempt: Attempt) -> Observation:
    """Return what the attempt's latest turn had to decide on."""
    *before, turn = attempt.turns
    seen, previous = turn.observed, before[-1].observed.passed if before and before[-1].evaluated else None
    counts = seen.passed, seen.total, seen.last_instruction, seen.calls_left
    history = tuple(_history(before, turn.before))
    return Observation(*counts, previous, last_step(before[:-1]), seen.calls_allowed, seen.wants, history)


def present_state(state: RunState, attempt: Attempt) -> Observation:
    """Return the attempt's state as it is between two turns, or as its open turn's feedback had it."""
    turn = attempt.open_turn
    score, calls_left, calls_allowed = (turn and turn.outcome) or state.standing_of(attempt)
    previous, earlier = turn.observed.passed if turn else None, last_step(attempt.turns[:-1])
    counts = score.passed, score.total, attempt.last_instruction, calls_left
    history = tuple(_history(attempt.turns, score))
    return Observation(*counts, previous, earlier, calls_allowed, attempt.wants, history)


def _history(turns: Sequence[Turn], now: Score) -> Iterator[Event]:
    """Say what each turn did, from public fields alone, so that an archive without test names replays."""
    for turn, after in zip(turns, [*(turn.before for turn in turns[1:]), now], strict=False):
        before = turn.before
        if not turn.answered:
            continue
        if turn.job is Instruction.TEST:
            yield "tested" if turn.reserved else "free"
        elif turn.job is Instruction.INVESTIGATE:
            yield "investigated"
        elif turn.answered.outcome != "completed":
            yield "cut_short"
        elif after.broken > before.broken or after.passed < before.passed:
            yield "broke"
        else:  # a check that passes again leaves the total, and adds nothing to the passing count
            yield "gained" if after.passed > before.passed or after.total < before.total else "stalled"


def put_frame(store: Store, attempt: Attempt, seen: Observation) -> str | None:
    return store.put_public("frame.png", frame_png(seen)) if kind_of(attempt.plan.condition).sees else None


def shown_in(store: Store, turn: Turn) -> dict[str, object]:
    """Return what the turn's seal holds of its input: its frame if it has one, and else its counts."""
    if frame := turn.observed.frame:
        return {"frame": hashlib.sha256(decode_png(store.read(frame)).tobytes()).hexdigest()}
    return turn.observed.model_dump(include={"passed", "total", "last_instruction", "calls_left"})


def last_step(turns: Sequence[Turn]) -> Step:
    decided = turns[-1].decided if turns else None
    return step_of(decided.instruction, reward_for(turns[-1])) if decided else "start"


def reward_for(turn: Turn) -> Literal[-1, 0, 1]:
    return 1 if turn.passed > turn.observed.passed else -1 if turn.passed < turn.observed.passed else 0
