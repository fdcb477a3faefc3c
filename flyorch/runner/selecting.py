"""Makes a run's selectors as its journal says that they began, and takes out what they learned."""

from dataclasses import replace

from flyneural import Brain, BrainError
from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.store import Store
from flyorch.selectors.conditions import kind_of
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory, decode_memory, memory_of
from flyorch.selectors.selector import Selector
from flyorch.selectors.windows import WindowCache
from flyorch.text import one_line


def create_selector(condition: str, options: SelectorOptions, memory: Memory | None = None) -> Selector:
    kind = kind_of(condition)
    selector = kind.create(options if kind.needs_brain else replace(options, brain=None))
    if memory and memory.selector == condition:
        brain = options.brain.info if kind.needs_brain and options.brain else None
        if brain and memory.brain_sha256 != brain.sha256:
            raise FlyorchError(
                f"The memory was learned on another brain ({one_line(str(memory.brain_sha256))[:12]}) than "
                f"the {brain.label} ({brain.sha256[:12]}). Give that brain's --data-dir."
            )
        _restore(selector, memory.checkpoint, "The memory")
    return selector


def selector_of(
    run: RunReader, condition: str, brain: Brain | None, threads: int = 1, cache: WindowCache | None = None
) -> Selector:
    setup = run.state.started.setup
    options = SelectorOptions(brain, threads, setup.learning, setup.wiring_seed, cache)
    return create_selector(condition, options, starting_memory(run))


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
    _restore(selector, store.read(checkpoint), f"The checkpoint {store.root / checkpoint}")


def _restore(selector: Selector, content: bytes, what: str) -> None:
    try:
        selector.restore(content)
    except (BrainError, FlyorchError) as error:
        raise FlyorchError(f"{what} cannot be restored. {error}") from None
