"""One sitting of an exam, as a program of its own. Each task is an ordinary run."""

import sys
from functools import cache
from pathlib import Path

from flyneural import BrainError, load_brain
from flyorch.errors import FlyorchError
from flyorch.journal.chain import Frozen
from flyorch.runner.open_run import Series
from flyorch.runner.run import Run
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
    memory, load_once = read_memory(sitting.memory) if sitting.memory else None, cache(load_brain)
    for number, task in enumerate(sitting.tasks):
        result = Run(
            task=task,
            run_dir=sitting.folder / task,
            conditions=[sitting.selector],
            memory=memory,
            learning=memory is None,
            data_dir=sitting.data_dir,
            threads=sitting.threads,
            _series=Series(sitting.first_seed + number, sitting.first_seed, load_once),
        ).execute()
        if result.status not in ("completed", "budget_exhausted"):
            raise FlyorchError(result.message)


if __name__ == "__main__":
    try:
        sit(Sitting.model_validate_json(sys.stdin.read()))
    except (FlyorchError, BrainError, OSError) as error:
        sys.exit(str(error))
