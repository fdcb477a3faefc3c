"""The observatory's single decisions, each made from rest, with frozen weights and no agent."""

import hashlib
import secrets
import shlex
import threading
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from flyneural import Bin, Brain, Cancelled
from flyneural.model import BIN_MILLISECONDS
from flyneural.schematic import stored_layout
from flyorch.instructions import Instruction
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector, missing_parts
from flyorch.selectors.seeing.frame import encode_png, plain_sight, sight_of
from flyorch.selectors.selector import USUAL_CALLS, USUAL_TESTS, Observation, history_in
from flyorch.server import views
from flyorch.server.anatomy import PIECES, AnatomyFiles
from flyorch.server.feed import Feed, missing
from flyorch.server.moments import basis_of, label
from flyorch.server.routing import Refusal

# The eye's window would end before anyone could look, or cancel, so it keeps the pace of the page.
# A reflex goes at full speed, as the page needs the finished circuit to show the spikes in.
SECONDS_A_BIN = {"frozen": 0.05, "reflex": 0}
STATES = {"failing": (1, None), "broke": (1, 3), "stalled": (1, 1), "solved": (USUAL_TESTS, 1)}
"""In each, so many tests pass, and so many did before a Fix if there has been one."""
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

    def __init__(self, data_dir: Path | None) -> None:
        super().__init__()
        self._brain_flags = ["--data-dir", str(data_dir)] if data_dir else []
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
        selector, frame = "reflex" if name in STATES else "frozen", None
        seen, given, flags = _inputs(name, passed)
        if selector == "frozen":
            seen = plain_sight(GREYS[name]) if name in GREYS else sight_of(seen)
            png, name = encode_png(seen.frame), name if name in GREYS else f"tests-{passed}"
            frame = f"frames/{hashlib.sha256(png).hexdigest()}"
            self._files[frame] = png
        command = shlex.join(["flyorch", "observe", *self._brain_flags, "--selector", selector, *flags])
        with self._starting:
            if self.brain is None:
                raise Refusal(409, self.status.message or "No brain is prepared.")
            if parts := " and no ".join(missing_parts(selector, self.brain)):
                raise Refusal(409, f"This brain has no {parts}. Prepare it with a --profile.")
            if self._job and not self._job.done:
                raise Refusal(409, "A decision is being made. Wait for it, or cancel it.")
            number = self._job.turn.number + 1 if self._job else 1
            bins = f"turns/lab/{number}/choice"
            turn = views.TurnView(
                attempt="lab", number=number, frame=frame, bins=bins, given=given, input=name, command=command
            )
            self._job = Job(selector, turn)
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


def _inputs(name: str, passed: int) -> tuple[Observation, list[views.Meter], list[str]]:
    """Return the task's state, all of it in words, and all of it as the flags of `flyorch observe`."""
    passed, previous = STATES.get(name, (passed, None))
    last = None if previous is None else Instruction.FIX
    seen = Observation(passed, USUAL_TESTS, last, USUAL_CALLS - bool(last), previous)
    if name in GREYS:
        inputs = {"--input": ("Picture", name, f"plain {'white' if GREYS[name] else 'black'}")}
    else:
        inputs = {
            "--passed": ("Tests that pass", str(passed), ""),
            "--total": ("Tests in all", str(seen.total), ""),
            "--last": ("Last instruction", last.value if last else "", last.label if last else "none yet"),
            "--previous": ("Passed before it", "" if previous is None else str(previous), ""),
            "--calls-left": (
                "Calls left",
                str(seen.calls_left),
                f"{seen.calls_left} of {seen.calls_allowed}",
            ),
        }
    given = [
        views.Meter(name=title, text=words or value)
        for title, value, words in inputs.values()
        if words or value
    ]
    flags = [word for flag, (_, value, _) in inputs.items() if value for word in (flag, value)]
    return replace(seen, history=history_in(seen.situation.last)), given, flags


def _attempt(selector: str) -> views.AttemptView:
    return views.AttemptView(name="lab", condition=selector, basis=basis_of(selector), status="running")
