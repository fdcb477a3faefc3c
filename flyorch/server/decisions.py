"""The observatory's single decisions, each made from rest, with frozen weights and no agent."""

import hashlib
import secrets
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from flyneural import Bin, Brain, Cancelled
from flyneural.model import BIN_MILLISECONDS
from flyneural.schematic import stored_layout
from flyorch.instructions import Instruction
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector, missing_parts
from flyorch.selectors.seeing.frame import encode_png, plain_sight, sight_of
from flyorch.selectors.selector import USUAL_CALLS, USUAL_TESTS, Observation
from flyorch.server import views
from flyorch.server.anatomy import PIECES, AnatomyFiles
from flyorch.server.feed import Feed, missing
from flyorch.server.moments import basis_of, label
from flyorch.server.routing import Refusal

# The eye's window would end before anyone could look, or cancel, so it keeps the pace of the page.
# A reflex goes at full speed, as the page needs the finished circuit to show the spikes in.
SECONDS_A_BIN = {"frozen": 0.05, "reflex": 0}
AFTER_A_FIX = partial(
    Observation, total=USUAL_TESTS, last_instruction=Instruction.FIX, calls_left=USUAL_CALLS - 1
)
STATES = {
    "failing": Observation(1, USUAL_TESTS),
    "broke": AFTER_A_FIX(1, previous=3),
    "stalled": AFTER_A_FIX(1, previous=1),
    "solved": AFTER_A_FIX(USUAL_TESTS, previous=1),
}
GREYS = {"dark": 0, "light": 255}


class Stimulus(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    input: Literal["failing", "broke", "stalled", "solved", "tests", "dark", "light"]
    passed: int = Field(0, ge=0, le=USUAL_TESTS)


@dataclass
class Job:
    selector: str
    turn: views.TurnView
    bins: list[Bin] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)
    done: bool = False

    def keep(self, spikes: Bin) -> None:
        self.bins.append(spikes)
        if self.cancelled.wait(SECONDS_A_BIN[self.selector]):
            raise Cancelled


class Decisions(Feed):
    """This feed keeps the spikes of its latest decision only."""

    def __init__(self) -> None:
        super().__init__()
        self.identity = secrets.token_hex(6)
        self.brain: Brain | None = None
        self._anatomy: AnatomyFiles | None = None
        self._files: dict[views.Address, bytes | views.View] = {}
        self._job: Job | None = None
        self._starting = threading.Lock()

    def open(self, brain: Brain) -> None:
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
        self._tell("start", run=run)
        self.brain = brain

    def decide(self, name: str, passed: int) -> None:
        selector, seen, frame = "reflex", STATES.get(name), None
        if seen is None:
            seen = plain_sight(GREYS[name]) if name in GREYS else sight_of(Observation(passed, USUAL_TESTS))
            png, name = encode_png(seen.frame), name if name in GREYS else f"tests-{passed}"
            selector, frame = "frozen", f"frames/{hashlib.sha256(png).hexdigest()}"
            self._files[frame] = png
        with self._starting:
            if self.brain is None:
                raise Refusal(409, "No brain is prepared. Run `flyorch prepare`, then reload this page.")
            if parts := " and no ".join(missing_parts(selector, self.brain)):
                raise Refusal(409, f"This brain has no {parts}. Prepare it with a --profile.")
            if self._job and not self._job.done:
                raise Refusal(409, "A decision is being made. Wait for it, or cancel it.")
            number = self._job.turn.number + 1 if self._job else 1
            bins = f"turns/lab/{number}/choice"
            self._job = Job(
                selector, views.TurnView(attempt="lab", number=number, frame=frame, bins=bins, input=name)
            )
            self._tell("observe")
            threading.Thread(target=self._work, args=(self._job, seen), daemon=True).start()

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled.set()

    def _work(self, job: Job, seen: Observation) -> None:
        message: str | None = "The engine failed. The server's terminal says why."
        try:
            made = create_selector(job.selector, SelectorOptions(self.brain)).decide(seen, job.keep)
            circuit = None
            if made.activity and made.activity.trace:
                circuit = f"circuits/{job.turn.input}"
                self._files[circuit] = views.ActiveCircuitView.of(made.activity.trace())
            decision = views.DecisionView.of(made, window=made.activity, seal=None, circuit=circuit)
            job.turn, message = job.turn.model_copy(update={"decision": decision}), None
        except Cancelled:
            message = f"Cancelled after {len(job.bins) * BIN_MILLISECONDS} ms, so nothing was chosen."
        finally:
            with self._starting:
                job.done = True
                self._tell("stop" if message else "decide", message)

    def _tell(self, phase: views.Phase, message: str | None = None, run: views.RunView | None = None) -> None:
        turn, attempt = (self._job.turn, _attempt(self._job.selector)) if self._job else (None, None)
        now, index = datetime.now(UTC).isoformat(timespec="milliseconds"), len(self._events)
        self._add(views.Moment(index=index, time=now, phase=phase, turn=turn, run=run, attempt=attempt))
        if phase == "observe":
            self.status = views.StatusView(status="running", outcome="Deciding", tone="lively")
        else:
            self.status = views.StatusView(status="idle", outcome="Ready", message=message)

    def file(self, address: views.Address) -> bytes | views.View:
        if self._anatomy and address in PIECES:
            return self._anatomy.piece(address)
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
    return views.AttemptView(name="lab", condition=selector, basis=basis_of(selector), status="running")
