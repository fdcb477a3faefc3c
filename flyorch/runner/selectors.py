"""A run's selectors as its journal has them: how they began, what they were shown, what they learned."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from flyneural import Brain
from flyneural.compartments import Compartments, decode_compartments
from flyneural.places import default_data_dir
from flyneural.reflexes import Reflexes, decode_reflexes
from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, Turn
from flyorch.journal.store import DamagedFile, Store
from flyorch.runner.provenance import find_brain, why_no_brain
from flyorch.runner.settings import stored_settings
from flyorch.selectors.frame import Frame, decode_png
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import SUFFIX, Memory, decode_memory, memory_of
from flyorch.selectors.registry import create_selector, kind_of, restore_selector
from flyorch.selectors.selector import Observation, Selector
from flyorch.selectors.windows import WindowCache
from flyorch.situations import Step, step_of


def selector_of(
    run: RunReader, condition: str, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> Selector:
    return create_selector(condition, options_of(run, brain, threads, cache), starting_memory(run))


def options_of(
    run: RunReader, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> SelectorOptions:
    setup = run.state.started.setup
    pinned = pinned_reflexes(run), pinned_compartments(run), run.state.started.backend.temperament
    return SelectorOptions(brain, threads, setup.learning, setup.wiring_seed, cache, *pinned)


def pinned_compartments(run: RunReader) -> Compartments | None:
    name = run.state.started.setup.compartments
    return decode_compartments(run.store.read(name)) if name else None


def pinned_reflexes(run: RunReader) -> Reflexes | None:
    name, brain = run.state.started.setup.reflexes, run.state.started.brain
    if name is None or brain is None:
        return None
    reflexes = decode_reflexes(run.store.read(name))
    if any(max(*one.sense_cells, *one.output_cells) >= brain.neurons for one in reflexes.pathways):
        raise DamagedFile(run.store.root / name, "names cells that the run's brain does not have")
    return reflexes


def starting_memory(run: RunReader) -> Memory | None:
    name = run.state.started.setup.memory
    return decode_memory(run.store.read(name), run.store.root / name) if name else None


def learned_memory(
    run: RunReader, condition: str, brain: Brain | None, replayed: bytes | None = None
) -> Memory:
    """As of the condition's last committed turn. A `replayed` checkpoint is taken over the stored one."""
    selector = selector_of(run, condition, brain)
    if replayed:
        selector.restore(replayed)
    elif checkpoint := run.state.confirmed.get(condition):
        restore(selector, run.store, checkpoint)
    return memory_of(
        selector, condition, brain.info.sha256 if brain and kind_of(condition).needs_brain else None
    )


def saved_memory(run_dir: Path, condition: str | None, data_dir: Path | None) -> Memory:
    """What `flyorch memory` writes."""
    if run_dir.is_file() or (run := RunReader(run_dir).catch_up()).store.manifest:
        raise FlyorchError(f"{run_dir} is no run directory, and an archive has no checkpoints. Give the run.")
    learners = [name for name in run.state.started.conditions if kind_of(name).learns]
    if not learners:
        raise FlyorchError("No condition of this run learns. Make one with `run --conditions readout`.")
    condition = condition or (learners[0] if len(learners) == 1 else None)
    if condition is None or condition not in learners:
        raise FlyorchError(f"This run's learners are {', '.join(learners)}. Choose one with --condition.")
    if condition not in run.state.confirmed:
        raise FlyorchError(
            f"{condition} has not finished a turn, so it has learned nothing. Go on with the run."
        )
    brain, wanted = None, run.state.started.brain
    if wanted and kind_of(condition).needs_brain:
        brain = find_brain(wanted, [data_dir or stored_settings(run).data_dir or default_data_dir()])
        if brain is None:
            raise FlyorchError(f"The memory cannot be read: {why_no_brain(wanted)}.")
    return learned_memory(run, condition, brain)


def restore(selector: Selector, store: Store, checkpoint: str) -> None:
    content, place = store.read(checkpoint), store.root / checkpoint
    if checkpoint.endswith(SUFFIX):
        content = decode_memory(content, place).checkpoint
    restore_selector(selector, content, f"The checkpoint {place}")


def observation_of(store: Store, attempt: Attempt) -> Observation:
    """What the attempt's latest turn had to decide on."""
    *before, turn = attempt.turns
    seen = turn.observed
    previous = before[-1].observed.passed if before and before[-1].evaluated else None
    frame, earlier = decode_png(store.read(seen.frame)), last_step(before[:-1])
    return Observation(
        frame, seen.passed, seen.total, seen.last_instruction, seen.calls_left, previous, earlier
    )


def outcome_of(attempt: Attempt, frame: Frame, calls_left: int) -> Observation:
    """What the feedback of the attempt's latest turn is shown."""
    *before, turn = attempt.turns
    score, last = attempt.score, attempt.last_instruction
    return Observation(
        frame, score.passed, score.total, last, calls_left, turn.observed.passed, last_step(before)
    )


def last_step(turns: Sequence[Turn]) -> Step:
    decided = turns[-1].decided if turns else None
    return step_of(decided.instruction, reward_for(turns[-1])) if decided else "start"


def reward_for(turn: Turn) -> Literal[-1, 0, 1]:
    return 1 if turn.passed > turn.observed.passed else -1 if turn.passed < turn.observed.passed else 0
