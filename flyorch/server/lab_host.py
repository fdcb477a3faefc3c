"""Opens the lab once there is a brain. Until then, or if it cannot be opened, it says why."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

import flyneural
from flyorch.errors import FlyorchError
from flyorch.process.access import state_home
from flyorch.server.decisions import Decisions
from flyorch.server.views import StatusView

if TYPE_CHECKING:
    from flyorch.lab.lab import Lab


class LabHost:
    def __init__(self, data_dir: Path | None, folder: Path | None) -> None:
        self.decisions = Decisions(data_dir)
        self.lab: Lab | None = None
        self.problem = ""
        self._data_dir, self._folder, self._opening = data_dir, folder, threading.Lock()
        self.load()
        # Only a folder that was asked for stops the server, since the observatory works without the lab.
        if folder and self.decisions.brain and not self.lab:
            raise FlyorchError(self.problem)

    def load(self) -> None:
        from flyorch.lab.registry import open_lab

        with self._opening:
            if (brain := self.decisions.brain) is None:
                try:
                    self.decisions.open(brain := flyneural.load_brain(self._data_dir))
                except flyneural.BrainError as error:
                    self.problem = f"{error} Then reload this page."
                    self.decisions.status = StatusView(
                        status="absent", outcome="No brain", message=self.problem
                    )
                    return
            # By default it is outside the project, where an agent that edits that cannot write an approval.
            folder = self._folder or state_home() / "labs" / brain.info.sha256[:16]
            try:
                self.lab = self.lab or open_lab(folder, brain)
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
