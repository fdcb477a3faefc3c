"""What a study and its workers say to each other."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """What may differ each time that a study is started."""

    cache_bytes: int = 0
    accepts_unknown_usage: bool = False


@dataclass(frozen=True)
class Order:
    """All that crosses the network. The rest is in the shared folder."""

    study_dir: Path
    lane: str
    presence: Path
    data_dir: Path
    version: str
    options: Options


@dataclass(frozen=True)
class Halted:
    message: str | None
    """None where it was the study that asked."""
