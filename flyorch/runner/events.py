"""What a run tells its caller as it goes: each record of its journal, and these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from flyorch.journal.records import RunRecord


@dataclass(frozen=True)
class Notice:
    type: Literal["preparing", "warning", "serving"]
    message: str


@dataclass(frozen=True)
class Spikes:
    """10 ms of simulated time."""

    count: int
    type: Literal["spikes"] = "spikes"


@dataclass(frozen=True)
class AgentSaid:
    kind: Literal["message", "tool", "notice"]
    text: str
    type: Literal["agent"] = "agent"


Event = RunRecord | Notice | Spikes | AgentSaid
OnEvent = Callable[[Event], object]
