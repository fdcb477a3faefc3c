"""Opens the lab once there is a brain. Until then, or if it cannot be opened, it says why."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from flyorch.errors import FlyorchError
from flyorch.process.access import state_home
from flyorch.server.decisions import Decisions

if TYPE_CHECKING:
    from flyorch.lab.lab import Lab


def default_folder(brain_sha256: str) -> Path:
    """Outside the project, where an agent that may edit the project cannot write an approval."""
    return state_home() / "labs" / brain_sha256[:16]


class LabHost:
    def __init__(self, data_dir: Path | None, folder: Path | None) -> None:
        self.decisions = Decisions(data_dir)
        self.lab: Lab | None = None
        self.problem = ""
        self._folder = folder
        self._opening = threading.Lock()
        self._open()
        # Only a folder that was asked for stops the server, since the observatory works without the lab.
        if folder and self.decisions.brain and not self.lab:
            raise FlyorchError(self.problem)

    def load(self) -> None:
        self.decisions.load()
        self._open()

    def _open(self) -> None:
        from flyorch.lab.registry import open_lab

        with self._opening:
            brain = self.decisions.brain
            if brain is None:
                self.problem = self.decisions.problem
            elif self.lab is None:
                folder = self._folder or default_folder(brain.info.sha256)
                try:
                    self.lab = open_lab(folder, brain)
                except FlyorchError as error:
                    self.problem = f"The lab cannot open. {error}"
                except OSError as error:
                    self.problem = f"The lab cannot open {folder}: {error.strerror}. Give another --lab-dir."

    def interrupt(self) -> None:
        if self.lab and (worker := self.lab.worker):
            worker.stop.set()

    def close(self) -> None:
        if self.lab:
            self.lab.close()
