"""One turn: observe, decide, call the agent, score, feed back, commit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from flyneural import Bin
from flyorch.errors import FlyorchError
from flyorch.journal.directory import LiveKind
from flyorch.journal.records import Committed, Decided, Evaluated, FedBack, Observed, Score, Window
from flyorch.journal.results import Results
from flyorch.journal.state import Attempt, Turn
from flyorch.runner.answers import read_changes
from flyorch.runner.call import Calls
from flyorch.runner.events import Spikes
from flyorch.runner.open_run import OpenRun
from flyorch.runner.policy import Policy
from flyorch.runner.selectors import observation_of, outcome_of, restore, reward_for
from flyorch.selectors.frame import decode_png, frame_png
from flyorch.selectors.memory import memory_of
from flyorch.selectors.selector import Activity, OnBin, seal


class Turns:
    """Plays an attempt's turns, with its selector as of the last commit.

    After a crash, the windows since that commit are computed again and checked against the journal.
    """

    def __init__(self, run: OpenRun, attempt: Attempt, policy: Policy) -> None:
        self._run, self._attempt = run, attempt
        self._store, self._state = run.journal.store, run.journal.state
        self._calls = Calls(run, attempt, policy)
        self._selector = run.create_selector(attempt.plan.condition)
        if checkpoint := attempt.checkpoint or self._state.confirmed.get(attempt.plan.condition):
            restore(self._selector, self._store, checkpoint)
        if not attempt.checkpoint:
            self._selector.begin_attempt(attempt.plan.seed)

    def play(self) -> None:
        """Finishes the open turn, or else plays a new one. No step that the journal has is paid for again."""
        turn = self._attempt.open_turn or self._observe()
        decided = self._decide(turn)
        if not turn.answered:
            self._calls.make(decided)
        if turn.scorable:
            evaluated = turn.evaluated or self._evaluate(turn)
            self._feed_back(turn, evaluated.score)
            self._commit(turn)

    def _observe(self) -> Turn:
        attempt = self._attempt
        self._run.append(
            Observed(
                attempt=attempt.name,
                turn=len(attempt.turns) + 1,
                passed=attempt.score.passed,
                total=attempt.score.total,
                last_instruction=attempt.last_instruction,
                calls_left=self._state.calls_left(attempt),
                calls_allowed=attempt.calls_allowed,
                frame=self._store.put_public("frame.png", self._draw(attempt.score)),
            )
        )
        return attempt.turns[-1]

    def _decide(self, turn: Turn) -> Decided:
        observation = observation_of(self._store, self._attempt)
        with self._live(turn, "choice") as on_bin:
            started = time.perf_counter()
            decision = self._selector.decide(observation, on_bin)
            seconds = _seconds_since(started)
            spikes = decision.activity.spike_sha256 if decision.activity else None
            sealed = seal(observation.frame, spikes, decision.instruction, decision.reflexes)
            if turn.decided:
                _require_same(turn, turn.decided.seal, sealed)
                return turn.decided
            return self._run.append(
                Decided(
                    attempt=self._attempt.name,
                    turn=turn.number,
                    instruction=decision.instruction,
                    reason=decision.reason,
                    forecast=decision.forecast,
                    seal=sealed,
                    readout=decision.readout,
                    window=self._put_window(decision.activity),
                    seconds=seconds,
                    reflexes=decision.reflexes,
                    candidates=decision.candidates,
                    circuit=self._put_circuit(decision.activity),
                )
            )

    def _evaluate(self, turn: Turn) -> Evaluated:
        score, seconds = self._attempt.score, 0.0
        if turn.answered and turn.answered.changes != self._attempt.scored_changes:
            baseline = self._store.read_model(self._state.started.baseline.results, Results)
            changes = read_changes(self._store, turn.answered)
            started = time.perf_counter()
            results = self._run.task.score(changes, baseline)
            seconds = _seconds_since(started)
            score = self._run.put_score(results)
        return self._run.append(
            Evaluated(attempt=self._attempt.name, turn=turn.number, score=score, seconds=seconds)
        )

    def _feed_back(self, turn: Turn, score: Score) -> None:
        attempt, reward = self._attempt, reward_for(turn)
        # A recorded frame is not drawn again, as the budget may have grown since.
        frame = self._store.read(turn.fed_back.frame) if turn.fed_back else self._draw(score)
        observation = outcome_of(attempt, decode_png(frame), self._state.calls_left(attempt))
        with self._live(turn, "feedback") as on_bin:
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
                    frame=self._store.put_public("frame.png", frame),
                    window=self._put_window(activity),
                    synapses=activity.synapses if activity else None,
                    seconds=seconds,
                )
            )

    def _commit(self, turn: Turn) -> None:
        attempt, condition, brain = self._attempt, self._attempt.plan.condition, self._state.started.brain
        is_over = attempt.solved or self._state.calls_left(attempt) <= 0
        if is_over and self._run.is_thrifty and brain:
            # The brain's activity takes megabytes to store, and only its memory is needed again.
            memory = memory_of(self._selector, condition, brain.sha256)
            checkpoint = self._store.put_last_checkpoint(memory.encode())
        else:
            checkpoint = self._store.put_checkpoint(self._selector.save())
        self._run.append(Committed(attempt=attempt.name, turn=turn.number, checkpoint=checkpoint))

    def _draw(self, score: Score) -> bytes:
        attempt, version = self._attempt, self._state.started.setup.frame_version
        calls = self._state.calls_left(attempt), attempt.calls_allowed
        return frame_png(score.passed, score.total, attempt.last_instruction, *calls, version)

    def _put_circuit(self, activity: Activity | None) -> str | None:
        trace = activity.trace if activity and self._run.traces_circuits else None
        return self._store.put_public("circuit.json", trace().encode()) if trace else None

    def _put_window(self, activity: Activity | None) -> Window | None:
        if activity is None:
            return None
        spikes = activity.packed if self._run.is_thrifty else activity.bins
        return Window(
            milliseconds=activity.milliseconds,
            total_spikes=activity.total_spikes,
            spike_sha256=activity.spike_sha256,
            spikes=self._store.put_public("spikes", spikes),
            weights_sha256=activity.weights_sha256,
            changed_edges=activity.changed_edges,
            lesson=activity.lesson,
        )

    @contextmanager
    def _live(self, turn: Turn, kind: LiveKind) -> Iterator[OnBin]:
        run = self._run
        if run.journal.holds_free_steps:  # then no watcher knows of this step yet
            yield lambda spike_bin: run.interruption.check()
            return
        with run.journal.directory.write_live(self._attempt.name, turn.number, kind) as live:

            def on_bin(spike_bin: Bin) -> None:
                live.write(spike_bin.encode())
                run.tell(Spikes(spike_bin.total_spikes))
                run.interruption.check()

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
