"""What a run tells its caller as it goes: each record of its journal, and these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from flyorch.journal.records import RunRecord


@dataclass(frozen=True)
class Notice:
    type: Literal["preparing", "testing", "warning", "serving", "destination"]
    message: str


@dataclass(frozen=True)
class Spikes:
    """This counts the spikes in 10 ms of simulated time."""

    count: int
    type: Literal["spikes"] = "spikes"


@dataclass(frozen=True)
class AgentSaid:
    kind: Literal["message", "tool", "notice"]
    text: str
    type: Literal["agent"] = "agent"


@dataclass(frozen=True)
class Countdown:
    """This comes once a second, while the run waits for its provider."""

    seconds: int
    type: Literal["countdown"] = "countdown"


Event = RunRecord | Notice | Spikes | AgentSaid | Countdown
OnEvent = Callable[[Event], object]
