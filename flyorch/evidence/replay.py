"""Makes every decision and feedback window again, from the recorded states, in fresh selectors."""

import hashlib
from itertools import zip_longest
from pathlib import Path
from typing import Literal

import numpy as np

from flyneural import Brain, decode_bins
from flyneural.progress import OnProgress
from flyorch.evidence.findings import Diverged
from flyorch.journal import records
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt
from flyorch.runner.selectors import observation_of, present_state, reward_for, selector_of, shown_in
from flyorch.selectors.memory import SUFFIX
from flyorch.selectors.registry import kind_of
from flyorch.selectors.seeing.frame import decode_png, sight_of
from flyorch.selectors.selector import Activity, Observation, Selector, ignore_bin, seal


class Replay:
    """Without a brain, a neural selector's records are only checked against each other."""

    def __init__(self, path: Path, brain: Brain | None) -> None:
        self._run, self._brain = RunReader(path), brain
        self._selector: Selector | None = None
        self._saved: dict[str, tuple[str, bytes]] = {}
        """This has the attempt of each selector's last commit, and its checkpoint then."""
        self.decisions = self.windows = 0

    def run(self, record_count: int, on_progress: OnProgress) -> None:
        """Stop where the integrity check did, as a live run may have gone on since."""
        for record in self._run.records():
            attempt = self._run.state.open_attempt
            if record.seq >= record_count:
                return
            on_progress(record.seq + 1, record_count)
            if attempt is None:
                continue
            match record:
                case records.Observed():
                    self._observe(attempt, record)
                case records.Decided():
                    self._decide(attempt, record)
                case records.FedBack():
                    self._feed_back(attempt, record)
                case records.Committed() if self._selector:
                    if record.checkpoint.endswith(SUFFIX):  # only its memory was kept
                        self._selector.begin_attempt(0)
                    self._saved[attempt.plan.condition] = (attempt.name, self._selector.save())

    def last_checkpoint(self, condition: str) -> bytes | None:
        """Return it as the replay made it, not as the run stored it."""
        return self._saved[condition][1] if condition in self._saved else None

    def _observe(self, attempt: Attempt, record: records.Observed) -> None:
        now = present_state(self._run.state, attempt)
        counts = ("passed", "total", "last_instruction", "calls_left", "calls_allowed")
        _require(
            all(getattr(record, name) == getattr(now, name) for name in counts), record, "the counts observed"
        )
        self._check_frame(record, now)
        if len(attempt.turns) > 1 and attempt.turns[-2].committed:
            return
        condition, self._selector = attempt.plan.condition, None
        if self._brain or not kind_of(condition).needs_brain:
            self._selector = selector_of(self._run, condition, self._brain)
            saved_in, checkpoint = self._saved.get(condition, ("", b""))
            if checkpoint:
                self._selector.restore(checkpoint)
            if saved_in != attempt.name:
                self._selector.begin_attempt(attempt.plan.seed)

    def _check_frame(self, record: records.Observed | records.FedBack, state: Observation) -> None:
        if record.frame:
            frame = decode_png(self._run.store.read(record.frame))
            _require(np.array_equal(frame, sight_of(state).frame), record, "the frame")

    def _decide(self, attempt: Attempt, record: records.Decided) -> None:
        decision = self._selector.decide(observation_of(attempt), ignore_bin) if self._selector else None
        self._compare(record, "choice", decision.activity if decision else None)
        if decision:
            made, recorded = decision.instruction, record.instruction
            if made != recorded:
                problem = f"the replay chooses {made.label}, and the journal has {recorded.label}"
                raise Diverged(record.attempt, record.turn, problem, "choice")
            parts = ("reason", "forecast", "readout", "reflexes", "candidates")
            same = all(getattr(decision, part) == getattr(record, part) for part in parts)
            _require(same, record, "the reason, forecast, readout, reflexes or values")
            self.decisions += 1
        spikes = record.window.spike_sha256 if record.window else None
        sealed = seal(
            shown_in(self._run.store, attempt.turns[-1]), spikes, record.instruction, record.reflexes
        )
        _require(record.seal == sealed, record, "the seal")

    def _feed_back(self, attempt: Attempt, record: records.FedBack) -> None:
        _require(record.reward == reward_for(attempt.turns[-1]), record, "the reward")
        observation, selector = present_state(self._run.state, attempt), self._selector
        self._check_frame(record, observation)
        activity = selector.feed_back(observation, record.reward, ignore_bin) if selector else None
        self._compare(record, "feedback", activity)

    def _compare(
        self,
        record: records.Decided | records.FedBack,
        kind: Literal["choice", "feedback"],
        replayed: Activity | None,
    ) -> None:
        window = record.window
        bins = decode_bins(self._run.store.read(window.spikes)) if window else []
        stored = b"".join(one.encode() for one in bins)
        if self._selector and stored != (replayed.bins if replayed else b""):
            pairs = zip_longest(bins, decode_bins(replayed.bins if replayed else b""))
            first = next(
                (n for n, (a, b) in enumerate(pairs) if not (a and b and a.encode() == b.encode())), None
            )
            raise Diverged(record.attempt, record.turn, "the replay fires other spikes", kind, first)
        if window:
            _require(
                window.spike_sha256 == hashlib.sha256(stored).hexdigest(), record, f"the {kind} window's hash"
            )
        if window and replayed:
            figures = window.model_dump(exclude={"spikes"})
            same = all(getattr(replayed, name) == value for name, value in figures.items())
            _require(same, record, f"the memory or the totals after the {kind} window")
            self.windows += 1


def _require(holds: bool, record: records.TurnRecord, what: str) -> None:
    if not holds:
        raise Diverged(record.attempt, record.turn, f"the replay disagrees with the journal on {what}")
