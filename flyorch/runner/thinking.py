"""The selector's part of a turn: observe, decide, take feedback, commit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from flyneural import Bin
from flyorch.errors import FlyorchError
from flyorch.journal.directory import LiveKind
from flyorch.journal.records import Committed, Decided, FedBack, Observed, Score, Window
from flyorch.journal.state import Attempt, Turn
from flyorch.journal.store import Store
from flyorch.runner.context import Context
from flyorch.runner.selecting import restore
from flyorch.selectors.frame import decode_png, draw_frame, encode_png
from flyorch.selectors.selector import Activity, Observation, OnBin, seal


class Thinking:
    """Holds a selector as of the attempt's last commit.

    After a crash, the windows since that commit are computed again and checked against the journal.
    """

    def __init__(self, context: Context, attempt: Attempt) -> None:
        self._context, self._attempt = context, attempt
        self._store, self._state = context.run.store, context.run.state
        self._selector = context.create_selector(attempt.plan.condition)
        if checkpoint := attempt.checkpoint or self._state.confirmed.get(attempt.plan.condition):
            restore(self._selector, self._store, checkpoint)
        if not attempt.checkpoint:
            self._selector.begin_attempt(attempt.plan.seed)

    def observe(self) -> Turn:
        attempt = self._attempt
        observation = self._now(attempt.score)
        self._context.append(
            Observed(
                attempt=attempt.name,
                turn=len(attempt.turns) + 1,
                passed=observation.passed,
                total=observation.total,
                last_instruction=observation.last_instruction,
                calls_left=observation.calls_left,
                calls_allowed=attempt.calls_allowed,
                frame=self._put_frame(observation),
            )
        )
        return attempt.turns[-1]

    def decide(self, turn: Turn) -> Decided:
        seen = turn.observed
        observation = observation_of(self._store, self._attempt)
        with self._live(turn, "choice") as on_bin:
            started = time.perf_counter()
            decision = self._selector.decide(observation, on_bin)
            seconds = round(time.perf_counter() - started, 4)
            spikes = decision.activity.spike_sha256 if decision.activity else None
            sealed = seal(observation.frame, spikes, decision.instruction, decision.reflexes)
            if turn.decided:
                _require_same(turn, turn.decided.seal, sealed)
                return turn.decided
            return self._context.append(
                Decided(
                    attempt=seen.attempt,
                    turn=seen.turn,
                    instruction=decision.instruction,
                    reason=decision.reason,
                    forecast=decision.forecast,
                    seal=sealed,
                    readout=decision.readout,
                    window=self._put_window(decision.activity),
                    seconds=seconds,
                    reflexes=decision.reflexes,
                )
            )

    def feed_back(self, turn: Turn, score: Score) -> None:
        reward = reward_for(turn)
        observation = self._now(score, turn.fed_back)
        with self._live(turn, "feedback") as on_bin:
            started = time.perf_counter()
            activity = self._selector.feed_back(observation, reward, on_bin)
            seconds = round(time.perf_counter() - started, 4)
            if turn.fed_back:
                _require_same(turn, turn.fed_back.window, self._put_window(activity))
                return
            self._context.append(
                FedBack(
                    attempt=self._attempt.name,
                    turn=turn.number,
                    reward=reward,
                    frame=self._put_frame(observation),
                    window=self._put_window(activity),
                    seconds=seconds,
                )
            )

    def commit(self, turn: Turn) -> None:
        checkpoint = self._store.put_checkpoint(self._selector.save())
        self._context.append(Committed(attempt=self._attempt.name, turn=turn.number, checkpoint=checkpoint))

    def _now(self, score: Score, recorded: FedBack | None = None) -> Observation:
        last, calls_left = self._attempt.last_instruction, self._state.calls_left(self._attempt)
        if recorded:
            frame = decode_png(self._store.read(recorded.frame))  # the budget may have grown since
        else:
            allowed, version = self._attempt.calls_allowed, self._state.started.setup.frame_version
            frame = draw_frame(score.passed, score.total, last, calls_left, allowed, version)
        return Observation(
            frame, score.passed, score.total, last, calls_left, self._attempt.previously_passed
        )

    def _put_frame(self, observation: Observation) -> str:
        return self._store.put_public("frame.png", encode_png(observation.frame))

    def _put_window(self, activity: Activity | None) -> Window | None:
        if activity is None:
            return None
        return Window(
            milliseconds=activity.milliseconds,
            total_spikes=activity.total_spikes,
            spike_sha256=activity.spike_sha256,
            spikes=self._store.put_public("spikes", activity.bins),
            weights_sha256=activity.weights_sha256,
            changed_edges=activity.changed_edges,
        )

    @contextmanager
    def _live(self, turn: Turn, kind: LiveKind) -> Iterator[OnBin]:
        with self._context.run.directory.write_live(self._attempt.name, turn.number, kind) as live:

            def on_bin(spike_bin: Bin) -> None:
                live.write(spike_bin.encode())
                self._context.watcher.spikes(spike_bin)
                self._context.interruption.check()

            yield on_bin


def observation_of(store: Store, attempt: Attempt) -> Observation:
    """What the attempt's latest turn had to decide on."""
    *earlier, turn = attempt.turns
    seen = turn.observed
    previous = earlier[-1].observed.passed if earlier and earlier[-1].evaluated else None
    frame = decode_png(store.read(seen.frame))
    return Observation(frame, seen.passed, seen.total, seen.last_instruction, seen.calls_left, previous)


def reward_for(turn: Turn) -> Literal[-1, 0, 1]:
    return 1 if turn.passed > turn.observed.passed else -1 if turn.passed < turn.observed.passed else 0


def _require_same(turn: Turn, recorded: object, replayed: object) -> None:
    if recorded != replayed:
        raise FlyorchError(
            f"Turn {turn.number} of {turn.observed.attempt} does not replay as the journal recorded it. "
            "Go back to the flyorch version that began the run."
        )
