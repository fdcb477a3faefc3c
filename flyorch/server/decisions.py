"""Single decisions on demand: from rest, with frozen weights, and with no agent."""

import hashlib
import secrets
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import flyneural
from flyneural import Bin, BrainError, Cancelled
from flyneural.model import BIN_MILLISECONDS, CHOICE_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.frame import Frame, draw_frame, encode_png
from flyorch.selectors.registry import missing_parts
from flyorch.server import views
from flyorch.server.anatomy import AnatomyFiles
from flyorch.server.feed import Feed, missing
from flyorch.server.moments import label
from flyorch.server.refusal import Refusal, read_body

TESTS = CALLS = 5
# The engine would finish before anyone could look, or cancel, so it keeps the pace of the page.
SECONDS_A_BIN = 0.05


class Stimulus(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    input: Literal["tests", "dark", "light"]
    passed: int = Field(0, ge=0, le=TESTS)

    def frame(self) -> Frame:
        if self.input == "tests":
            return draw_frame(self.passed, TESTS, None, CALLS, CALLS)
        return np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), 255 if self.input == "light" else 0, np.uint8)


@dataclass
class Job:
    turn: views.TurnView
    bins: list[Bin] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)
    done: bool = False


class Decisions(Feed):
    """Keeps the spikes of the latest decision only."""

    def __init__(self, data_dir: Path | None) -> None:
        super().__init__()
        self._restart(secrets.token_hex(6))
        self._data_dir = data_dir
        self.problem = ""
        """Why there is no brain."""
        self._simulation: flyneural.Simulation | None = None
        self._anatomy: AnatomyFiles | None = None
        self._frames: dict[views.Address, bytes] = {}
        self._job: Job | None = None
        self._starting = threading.Lock()
        self._news: SimpleQueue[tuple[views.Moment | None, views.StatusView]] = SimpleQueue()
        self.load()

    def load(self) -> None:
        """Where the brain is missing, the status says so, with the cure."""
        with self._starting:
            if self._simulation:
                return
            try:
                brain = flyneural.load_brain(self._data_dir)
            except BrainError as error:
                self.problem = f"{error} Then reload this page."
                self._news.put((None, views.StatusView(status="absent", message=self.problem)))
                return
            self._simulation, self._anatomy = flyneural.Simulation(brain), AnatomyFiles(brain.cells)
        run = views.RunView(
            brain=label(brain.info.label),
            synthetic=brain.info.synthetic,
            backend="none, in the lab",
            task="lab",
            has_anatomy=True,
            attempts=[],
        )
        self._tell("start", views.StatusView(status="idle"), run=run)

    @property
    def brain(self) -> "flyneural.Brain | None":
        return self._simulation.brain if self._simulation else None

    def decide(self, stimulus: Stimulus) -> None:
        frame = stimulus.frame()
        png = encode_png(frame)
        address = f"frames/{hashlib.sha256(png).hexdigest()}"
        with self._starting:
            if self._simulation is None:
                raise Refusal(409, "No brain is prepared. Run `flyorch prepare`, then reload this page.")
            if parts := missing_parts("frozen", self._simulation.brain):
                raise Refusal(
                    409, f"This brain has no {' and no '.join(parts)}. Prepare it with a --profile."
                )
            if self._job and not self._job.done:
                raise Refusal(409, "A decision is being made. Wait for it, or cancel it.")
            number = self._job.turn.number + 1 if self._job else 1
            self._frames[address] = png
            self._job = Job(
                views.TurnView(attempt="lab", number=number, frame=address, bins=f"turns/lab/{number}/choice")
            )
            self._tell("observe", views.StatusView(status="running"), self._job.turn)
            threading.Thread(
                target=self._work, args=(self._simulation, self._job, frame), daemon=True
            ).start()

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled.set()

    def _work(self, simulation: "flyneural.Simulation", job: Job, frame: Frame) -> None:
        def keep(spikes: Bin) -> None:
            job.bins.append(spikes)
            job.cancelled.wait(SECONDS_A_BIN)

        turn, message = job.turn, "The engine failed. The server's terminal says why."
        try:
            simulation.reset()
            window = simulation.run(CHOICE_MILLISECONDS, frame, on_bin=keep, cancelled=job.cancelled.is_set)
            turn, message = turn.model_copy(update={"decision": _decision(simulation, window)}), ""
        except Cancelled:
            message = f"Cancelled after {len(job.bins) * BIN_MILLISECONDS} ms, so nothing was chosen."
        finally:
            with self._starting:
                job.done = True
                idle = views.StatusView(status="idle", message=message or None)
                self._tell("decide" if turn.decision else "stop", idle, turn)

    def _tell(
        self,
        phase: views.Phase,
        status: views.StatusView,
        turn: views.TurnView | None = None,
        run: views.RunView | None = None,
    ) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        self._news.put((views.Moment(index=0, time=now, phase=phase, turn=turn, run=run), status))

    async def _look(self) -> None:
        while not self._news.empty():
            moment, self.status = self._news.get()
            if moment:
                self._add(moment.model_copy(update={"index": len(self._events)}))

    def anatomy(self) -> AnatomyFiles:
        if self._anatomy is None:
            raise missing("anatomy")
        return self._anatomy

    def file(self, address: views.Address) -> bytes:
        if address not in self._frames:
            raise missing("such file")
        return self._frames[address]

    def progress(self, turn: views.Address, part: str) -> object:
        return self._job and (len(self._job.bins), self._job.done)

    def bins(self, turn: views.Address, window: str) -> tuple[list[Bin], bool]:
        job = self._job
        if job is None or job.turn.bins != f"{turn}/{window}":
            raise Refusal(404, "The lab keeps only its latest decision's spikes. Run this one again.")
        done = job.done  # read before the bins, which may still grow
        return list(job.bins), done


def _decision(simulation: "flyneural.Simulation", window: "flyneural.Window") -> views.DecisionView:
    readout = flyneural.read_out(simulation.brain, window)
    return views.DecisionView(
        instruction=Instruction(readout.action),
        reason=readout.reason,
        readout=Readout.model_validate(readout, from_attributes=True),
        window=views.WindowView(
            milliseconds=window.milliseconds,
            total_spikes=window.total_spikes,
            changed_edges=simulation.changed_edges(),
            weights_sha256=simulation.weights_sha256(),
        ),
        seal=None,
    )


def decision_routes(decisions: Decisions) -> list[Route]:
    async def decide(request: Request) -> Response:
        await run_in_threadpool(decisions.decide, await read_body(request, Stimulus))
        return Response(status_code=202)

    def cancel(request: Request) -> Response:
        decisions.cancel()
        return Response(status_code=202)

    return [
        Route("/api/lab/decide", decide, methods=["POST"]),
        Route("/api/lab/cancel", cancel, methods=["POST"]),
    ]
