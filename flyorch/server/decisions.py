"""Single decisions on demand: from rest, with frozen weights, and with no agent."""

import hashlib
import secrets
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import flyneural
from flyneural import Bin, BrainError, Cancelled
from flyneural.model import BIN_MILLISECONDS, CHOICE_MILLISECONDS
from flyneural.schematic import stored_layout
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector, missing_parts
from flyorch.selectors.seeing.frame import Sight, encode_png, plain_sight, sight_of
from flyorch.selectors.selector import Observation
from flyorch.server import views
from flyorch.server.anatomy import AnatomyFiles
from flyorch.server.feed import Feed, missing
from flyorch.server.moments import basis_of, label
from flyorch.server.refusal import Refusal, read_body

TESTS = CALLS = 5
# The engine would finish before anyone could look, or cancel, so it keeps the pace of the page.
SECONDS_A_BIN = 0.05
# For the reflexes: the tests that pass, and those that did before the last Fix.
STATES = {"failing": (1, None), "broke": (1, 3), "stalled": (1, 1), "solved": (TESTS, 1)}


class Stimulus(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    input: Literal["tests", "dark", "light", "failing", "broke", "stalled", "solved"]
    passed: int = Field(0, ge=0, le=TESTS)

    @property
    def name(self) -> str:
        return f"tests-{self.passed}" if self.input == "tests" else self.input

    @property
    def selector(self) -> str:
        return "reflex" if self.input in STATES else "frozen"

    def observation(self) -> Sight:
        if self.input in ("dark", "light"):
            return plain_sight(255 if self.input == "light" else 0)
        passed, previous = STATES.get(self.input, (self.passed, None))
        last, calls_left = (None, CALLS) if previous is None else (Instruction.FIX, CALLS - 1)
        return sight_of(Observation(passed, TESTS, last, calls_left, previous))


@dataclass
class Job:
    stimulus: Stimulus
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
        self._files: dict[views.Address, bytes | views.View] = {}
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
                self._news.put(
                    (None, views.StatusView(status="absent", outcome="No brain", message=self.problem))
                )
                return
            self._simulation = flyneural.Simulation(brain)
            self._anatomy = AnatomyFiles(brain.cells, brain.reflexes, partial(stored_layout, brain))
        run = views.RunView(
            id=self.identity,
            brain=label(brain.info.label),
            synthetic=brain.info.synthetic,
            backend="none, in the lab",
            metering="",
            task="lab",
            has_anatomy=True,
            attempts=[_attempt("reflex" if brain.reflexes else "frozen")],
        )
        self._tell("start", views.StatusView(status="idle", outcome="Ready"), run=run)

    @property
    def brain(self) -> "flyneural.Brain | None":
        return self._simulation.brain if self._simulation else None

    def decide(self, stimulus: Stimulus) -> None:
        png = encode_png(stimulus.observation().frame)
        address = f"frames/{hashlib.sha256(png).hexdigest()}"
        with self._starting:
            if self._simulation is None:
                raise Refusal(409, "No brain is prepared. Run `flyorch prepare`, then reload this page.")
            if parts := missing_parts(stimulus.selector, self._simulation.brain):
                raise Refusal(
                    409, f"This brain has no {' and no '.join(parts)}. Prepare it with a --profile."
                )
            if self._job and not self._job.done:
                raise Refusal(409, "A decision is being made. Wait for it, or cancel it.")
            number = self._job.turn.number + 1 if self._job else 1
            self._files[address] = png
            bins = f"turns/lab/{number}/choice"
            turn = views.TurnView(attempt="lab", number=number, frame=address, bins=bins, input=stimulus.name)
            self._job = Job(stimulus, turn)
            self._tell("observe", views.StatusView(status="running", outcome="Deciding", tone="lively"), turn)
            threading.Thread(target=self._work, args=(self._simulation, self._job), daemon=True).start()

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled.set()

    def _work(self, simulation: "flyneural.Simulation", job: Job) -> None:
        turn, message = job.turn, "The engine failed. The server's terminal says why."
        try:
            decide = self._by_reflex if job.stimulus.selector == "reflex" else _by_eye
            turn, message = turn.model_copy(update={"decision": decide(simulation, job)}), ""
        except Cancelled:
            message = f"Cancelled after {len(job.bins) * BIN_MILLISECONDS} ms, so nothing was chosen."
        finally:
            with self._starting:
                job.done = True
                idle = views.StatusView(status="idle", outcome="Ready", message=message or None)
                self._tell("decide" if turn.decision else "stop", idle, turn)

    def _by_reflex(self, simulation: "flyneural.Simulation", job: Job) -> views.DecisionView:
        """At full speed, as the page needs the finished circuit to show the spikes in."""
        selector = create_selector("reflex", SelectorOptions(simulation.brain))
        decision = selector.decide(job.stimulus.observation(), job.bins.append)
        assert decision.activity and decision.activity.trace, "a reflex has a circuit"
        circuit, address = decision.activity.trace(), f"circuits/{job.stimulus.name}"
        self._files[address] = views.ActiveCircuitView(nodes=circuit.nodes, links=circuit.links)
        return views.DecisionView(
            instruction=decision.instruction,
            reason=decision.reason,
            readout=None,
            window=views.WindowView.model_validate(decision.activity, from_attributes=True),
            seal=None,
            reflexes=decision.reflexes,
            circuit=address,
        )

    def _tell(
        self,
        phase: views.Phase,
        status: views.StatusView,
        turn: views.TurnView | None = None,
        run: views.RunView | None = None,
    ) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        attempt = _attempt(self._job.stimulus.selector) if self._job else None
        moment = views.Moment(index=0, time=now, phase=phase, turn=turn, run=run, attempt=attempt)
        self._news.put((moment, status))

    async def _look(self) -> None:
        while not self._news.empty():
            moment, self.status = self._news.get()
            if moment:
                self._add(moment.model_copy(update={"index": len(self._events)}))

    def anatomy(self) -> AnatomyFiles:
        if self._anatomy is None:
            raise missing("anatomy")
        return self._anatomy

    def file(self, address: views.Address) -> bytes | views.View:
        if address not in self._files:
            raise missing("such file")
        return self._files[address]

    def progress(self, turn: views.Address, part: str) -> object:
        return self._job and (len(self._job.bins), self._job.done)

    def bins(self, turn: views.Address, window: str) -> tuple[list[Bin], bool]:
        job = self._job
        if job is None or job.turn.bins != f"{turn}/{window}":
            raise Refusal(404, "The lab keeps only its latest decision's spikes. Run this one again.")
        done = job.done  # read before the bins, which may still grow
        return list(job.bins), done


def _attempt(selector: str) -> views.AttemptView:
    return views.AttemptView(
        name="lab",
        condition=selector,
        basis=basis_of(selector),
        status="running",
        calls=0,
        passed=0,
        total=TESTS,
        instructions=[],
    )


def _by_eye(simulation: "flyneural.Simulation", job: Job) -> views.DecisionView:
    def keep(spikes: Bin) -> None:
        job.bins.append(spikes)
        job.cancelled.wait(SECONDS_A_BIN)

    simulation.reset()
    frame = job.stimulus.observation().frame
    window = simulation.run(CHOICE_MILLISECONDS, frame, on_bin=keep, cancelled=job.cancelled.is_set)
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
