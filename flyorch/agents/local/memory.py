"""What the local agent remembers from turn to turn within an attempt."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from flyorch.agents.local.outcome import Line


@dataclass
class Memory:
    suspects: list[Line] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return cls()
        return cls([(file, line) for file, line in stored["suspects"]], set(stored["tried"]))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"suspects": self.suspects, "tried": sorted(self.tried)}))
