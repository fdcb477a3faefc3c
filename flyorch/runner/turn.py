"""One turn: observe, decide, call the agent, score, feed back, commit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from flyneural import Bin
from flyorch.errors import FlyorchError
from flyorch.journal.directory import LiveKind
from flyorch.journal.records import Committed, Decided, Evaluated, FedBack, Observed, Window
from flyorch.journal.state import Attempt, Turn
from flyorch.runner.call import Calls
from flyorch.runner.judging import Judging
from flyorch.runner.open_run import OpenRun
from flyorch.runner.policy import Policy
from flyorch.runner.selectors import observation_of, present_state, put_frame, restore, reward_for, shown_in
from flyorch.runner.stops import Ruling
from flyorch.selectors.selector import Activity, OnBin, seal


class Turns:
    """This plays an attempt's turns, with its selector as of the last commit.

    After a crash, the windows since that commit are computed again and checked against the journal.
    """

    def __init__(self, run: OpenRun, attempt: Attempt, policy: Policy) -> None:
        self._run, self._attempt = run, attempt
        self._store, self._state = run.journal.store, run.journal.state
        self._storage, self._journal = run.series.storage, run.journal
        self._calls, self._judging = Calls(run, attempt, policy), Judging(run, attempt)
        self._selector = run.create_selector(attempt.plan.condition)
        if checkpoint := attempt.checkpoint or self._state.confirmed.get(attempt.plan.condition):
            restore(self._selector, self._store, checkpoint)
        if not attempt.checkpoint:
            self._selector.begin_attempt(attempt.plan.seed)

    def play(self) -> None:
        """Finish the open turn, or else play a new one. No step that the journal has is paid for again."""
        turn = self._attempt.open_turn or self._observe()
        self._decide(turn)
        if not turn.answered:
            self._calls.make(turn, self._judging.given)
        if turn.scorable:
            if not turn.evaluated:
                self._evaluate(turn)
            self._feed_back(turn)
            checkpoint = self._storage.put_checkpoint(self._journal, self._attempt, self._selector)
            self._run.append(Committed(attempt=self._attempt.name, turn=turn.number, checkpoint=checkpoint))

    def _observe(self) -> Turn:
        attempt, seen = self._attempt, present_state(self._state, self._attempt)
        self._run.append(
            Observed(
                attempt=attempt.name,
                turn=len(attempt.turns) + 1,
                passed=seen.passed,
                total=seen.total,
                last_instruction=seen.last_instruction,
                calls_left=seen.calls_left,
                calls_allowed=seen.calls_allowed,
                frame=put_frame(self._store, attempt, seen),
                wants=attempt.wants,
            )
        )
        return attempt.turns[-1]

    def _decide(self, turn: Turn) -> None:
        with self._live("choice") as on_bin:
            started = time.perf_counter()
            decision = self._selector.decide(observation_of(self._attempt), on_bin)
            seconds = _seconds_since(started)
            activity = decision.activity
            spikes = activity.spike_sha256 if activity else None
            sealed = seal(shown_in(self._store, turn), spikes, decision.instruction, decision.reflexes)
            if turn.decided:
                _require_same(turn, turn.decided.seal, sealed)
                return
            self._run.append(
                Decided(
                    attempt=self._attempt.name,
                    turn=turn.number,
                    instruction=decision.instruction,
                    reason=decision.reason,
                    forecast=decision.forecast,
                    seal=sealed,
                    readout=decision.readout,
                    window=self._put_window(activity),
                    seconds=seconds,
                    reflexes=decision.reflexes,
                    candidates=decision.candidates,
                    ran_away=self._storage.tests_runaway and decision.ran_away(),
                    circuit=self._storage.put_circuit(self._journal, activity) if activity else None,
                )
            )

    def rule(self, turn: Turn, ruling: Ruling) -> None:
        self._run.append(self._judging.rule(turn, ruling.accepted, ruling.note))

    def _evaluate(self, turn: Turn) -> None:
        started = time.perf_counter()
        judgement = self._judging.judge(turn)
        seconds = 0.0 if judgement.score is self._attempt.score else _seconds_since(started)
        self._run.append(
            Evaluated(attempt=self._attempt.name, turn=turn.number, seconds=seconds, **dict(judgement))
        )

    def _feed_back(self, turn: Turn) -> None:
        attempt, reward = self._attempt, reward_for(turn)
        observation = present_state(self._state, attempt)
        with self._live("feedback") as on_bin:
            started = time.perf_counter()
            activity = self._selector.feed_back(observation, reward, on_bin)
            seconds = _seconds_since(started)
            if turn.fed_back:
                _require_same(turn, _figures(turn.fed_back.window), _figures(self._put_window(activity)))
                return
            self._run.append(
                FedBack(
                    attempt=attempt.name,
                    turn=turn.number,
                    reward=reward,
                    frame=put_frame(self._store, attempt, observation),
                    window=self._put_window(activity),
                    synapses=activity.synapses if activity else None,
                    seconds=seconds,
                )
            )

    def _put_window(self, activity: Activity | None) -> Window | None:
        if activity is None:
            return None
        return Window(
            milliseconds=activity.milliseconds,
            total_spikes=activity.total_spikes,
            spike_sha256=activity.spike_sha256,
            spikes=self._storage.put_spikes(self._journal, activity),
            weights_sha256=activity.weights_sha256,
            changed_edges=activity.changed_edges,
            lesson=activity.lesson,
        )

    @contextmanager
    def _live(self, kind: LiveKind) -> Iterator[OnBin]:
        with self._storage.live_spikes(self._journal, self._attempt, kind, self._run.tell) as show:

            def on_bin(spike_bin: Bin) -> None:
                show(spike_bin)
                if kind == "choice" or self._run.interruption.is_set():  # a pause lets a paid turn end
                    self._run.interruption.check()

            yield on_bin


def _figures(window: Window | None) -> object:
    """The same spikes may be packed to other bytes on another machine."""
    return window and window.model_dump(exclude={"spikes"})


def _seconds_since(started: float) -> float:
    return round(time.perf_counter() - started, 4)


def _require_same(turn: Turn, recorded: object, replayed: object) -> None:
    if recorded != replayed:
        raise FlyorchError(
            f"Turn {turn.number} of {turn.observed.attempt} does not replay as the journal recorded it. "
            "Go back to the flyorch version that began the run."
        )
