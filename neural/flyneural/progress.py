"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable

OnProgress = Callable[[int, int], None]
"""This is called with the number of steps done, and the number in all."""
OnStage = Callable[[str], OnProgress]
"""Work in several stages calls this with a stage's name, to get the callback for that stage."""
IsCancelled = Callable[[], bool]
"""Work asks this between its steps, and stops once the answer is true."""


class Cancelled(Exception):
    """Work was stopped, as asked. A window stops at a bin boundary, and the bins before have taken effect."""


def ignore_progress(done: int, total: int) -> None:
    pass


def ignore_stage(name: str) -> OnProgress:
    return ignore_progress


def never_cancelled() -> bool:
    return False
