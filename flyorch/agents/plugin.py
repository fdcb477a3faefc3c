"""The public names that a backend plug-in imports. docs/agents.md describes them."""

from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.events import Erred, Event, Finished, SessionNamed, Stepped, Used, entry
from flyorch.agents.provider import Provider
from flyorch.errors import Caution, FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command

__all__ = [
    "Backend",
    "BackendInfo",
    "BackendKind",
    "Caution",
    "Command",
    "Erred",
    "Event",
    "Finished",
    "FlyorchError",
    "Instruction",
    "Provider",
    "Request",
    "SessionNamed",
    "Stepped",
    "Usage",
    "Used",
    "entry",
]
