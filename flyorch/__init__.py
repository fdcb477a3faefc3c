"""A simulated fruit-fly nervous system picks the instructions for a coding agent.

docs/python.md describes these names. They load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from flyorch.errors import ChangedSettings, FlyorchError, InvalidSetting, Stopped

if TYPE_CHECKING:
    from flyorch.queues.launch import Queue, QueueResult, Race
    from flyorch.runner.run import Result, Run
    from flyorch.verification import verify

__all__ = [
    "ChangedSettings",
    "FlyorchError",
    "InvalidSetting",
    "Queue",
    "QueueResult",
    "Race",
    "Result",
    "Run",
    "Stopped",
    "verify",
]

_MODULES = {"Result": "runner.run", "Run": "runner.run", "verify": "verification"}
_MODULES |= dict.fromkeys(("Queue", "QueueResult", "Race"), "queues.launch")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'flyorch' has no attribute {name!r}")
        return getattr(import_module(f"flyorch.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
