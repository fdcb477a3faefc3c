"""Makes a run's selectors as its journal says that they began, and takes out what they learned."""

from flyneural import Brain
from flyneural.reflexes import Reflexes, decode_reflexes
from flyorch.journal.run import RunReader
from flyorch.journal.store import DamagedFile, Store
from flyorch.selectors.conditions import create_selector, kind_of, restore_selector
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory, decode_memory, memory_of
from flyorch.selectors.selector import Selector
from flyorch.selectors.windows import WindowCache


def selector_of(
    run: RunReader, condition: str, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> Selector:
    return create_selector(condition, options_of(run, brain, threads, cache), starting_memory(run))


def options_of(
    run: RunReader, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> SelectorOptions:
    setup = run.state.started.setup
    return SelectorOptions(brain, threads, setup.learning, setup.wiring_seed, cache, pinned_reflexes(run))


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


def restore(selector: Selector, store: Store, checkpoint: str) -> None:
    restore_selector(selector, store.read(checkpoint), f"The checkpoint {store.root / checkpoint}")
