"""One sitting of an exam, as a program of its own. Each task is an ordinary run."""

import sys
from functools import cache
from pathlib import Path

from flyneural import BrainError, load_brain
from flyorch.errors import FlyorchError
from flyorch.journal.chain import Frozen
from flyorch.journal.summary import stop_message
from flyorch.runner.context import Watcher
from flyorch.runner.opening import execute
from flyorch.runner.stops import Interruption
from flyorch.runner.supplies import Supplies
from flyorch.selectors.memory import read_memory
from flyorch.tasks.exam.paper import paper_id


class Sitting(Frozen):
    folder: Path
    tasks: list[str]
    selector: str
    memory: Path | None
    first_seed: int
    data_dir: Path | None
    threads: int


def selector_seed(seed: str) -> int:
    return int(paper_id(seed)[:8], 16)


def sit(sitting: Sitting) -> None:
    supplies = Supplies(read_memory(sitting.memory) if sitting.memory else None, cache(load_brain))
    for number, task in enumerate(sitting.tasks):
        given = {
            "built_in": task,
            "conditions": [sitting.selector],
            "first_seed": sitting.first_seed + number,
            "wiring_seed": sitting.first_seed,
            "learning": sitting.memory is None,
            "data_dir": sitting.data_dir,
            "threads": sitting.threads,
        }
        run = execute(sitting.folder / task, given, Watcher(), Interruption(), supplies=supplies)
        if not run.state.ended:
            raise FlyorchError(stop_message(run))


if __name__ == "__main__":
    try:
        sit(Sitting.model_validate_json(sys.stdin.read()))
    except (FlyorchError, BrainError, OSError) as error:
        sys.exit(str(error))
