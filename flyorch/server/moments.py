"""Turns the fold's state, after each record, into the moment that the pages show.

Moments also feed the overlay, so every piece of text in one is masked.
"""

from flyorch.agents.registry import stand_in_named
from flyorch.evidence.remarks import remarks_on
from flyorch.journal import records
from flyorch.journal.answers import describe_answer
from flyorch.journal.budget import Measure, Usage, describe_amount
from flyorch.journal.review import needs_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, Turn
from flyorch.journal.summary import brain_label, describe_cost, describe_tokens
from flyorch.privacy.masking import Mask, mask
from flyorch.selectors.registry import BUILT_IN, MUSHROOM, REFLEXES, needs_part
from flyorch.server import views
from flyorch.server.story import situation_of
from flyorch.server.terminal import sentence_of
from flyorch.text import counted, one_line, plain

PHASES: dict[type, views.Phase] = {
    records.RunStarted: "start",
    records.Observed: "observe",
    records.Decided: "decide",
    records.Reserved: "send",
    records.Answered: "answer",
    records.Evaluated: "test",
    records.Ruled: "test",
    records.FedBack: "feedback",
    records.AttemptEnded: "end",
    records.RunStopped: "stop",
}
WANTS = {"proof": "a test of the goal", "challenge": "a challenge"}


def label(text: str, mask: Mask = mask) -> str:
    """Mask the text before shortening it, as half a secret would not be recognised."""
    return one_line(mask(plain(text)))


def basis_of(selector: str) -> views.Basis:
    if selector not in BUILT_IN or not BUILT_IN[selector].needs_brain:  # a plug-in's spikes are not journaled
        return "none"
    if needs_part([selector], REFLEXES):
        return "reflex"
    if needs_part([selector], MUSHROOM):
        return "mushroom"
    return "descending" if selector.startswith("readout") else "frame"


def describe_usage(usage: Usage) -> str:
    """Say what one call used, with no zero that stands for unknown. A call with no model has no usage."""
    parts = [] if usage.requests is None else [counted(usage.requests, "request")]
    least = "" if usage.complete else "at least "
    if usage.tokens:
        parts.append(least + counted(usage.tokens, "token"))
    elif not usage.complete:
        parts.append("tokens unknown")
    if usage.cost:
        parts.append(least + describe_amount("cost", usage.cost))
    return ", ".join(parts)


def _metering(backend: records.BackendInfo) -> str:
    if stand_in_named(backend.name):
        return "This agent uses no model."
    counts = (
        "Counted by the meter, request by request."
        if backend.metered
        else "Not metered: as the agent reports."
    )
    return f"{counts} Costs come from {backend.price_source}." if backend.price_source else counts


def _attempt(attempt: Attempt, state: RunState) -> views.AttemptView:
    return views.AttemptView(
        name=attempt.name,
        condition=attempt.plan.condition,
        basis=basis_of(attempt.plan.condition),
        status=attempt.status,
        calls=attempt.spent.calls,
        passed=attempt.score.passed,
        total=attempt.score.total - attempt.score.unproven,
        instructions=[turn.decided.instruction for turn in attempt.turns if turn.decided],
        needs_review=attempt.status == "success" and needs_review(state),
    )


def _run(state: RunState, identity: str, mask: Mask) -> views.RunView:
    started = state.started
    return views.RunView(
        id=identity,
        brain=label(brain_label(started.brain), mask),
        synthetic=bool(started.brain and started.brain.synthetic),
        backend=label(state.backend.label, mask),
        metering=label(_metering(state.backend), mask),
        task=label(started.task.name, mask),
        has_anatomy=started.anatomy is not None,
        attempts=[_attempt(attempt, state) for attempt in state.attempts],
    )


def _meter(name: str, measure: Measure, used: float, limit: float, words: str = "") -> views.Meter:
    words = words or f"{used:,}"
    if limit == float("inf"):
        return views.Meter(name=name, text=words)
    share = min(1.0, used / limit) if limit else 1.0
    return views.Meter(name=name, text=f"{words} of {describe_amount(measure, limit)}", share=share)


def _budget(state: RunState, attempt: Attempt | None) -> list[views.Meter]:
    spent, amount = state.spent, state.budget.amount
    meters = [
        _meter("Whole run", "calls", spent.calls, amount("run", "calls")),
        _meter("Tokens", "tokens", spent.used("tokens"), amount("run", "tokens"), describe_tokens(spent)),
        _meter("Cost", "cost", spent.used("cost"), amount("run", "cost"), describe_cost(spent)),
    ]
    if attempt and len(state.attempts) > 1:
        selector = state.spent_by_condition[attempt.plan.condition]
        meters[:0] = [
            _meter("This attempt", "calls", attempt.spent.calls, attempt.calls_allowed),
            _meter("This selector", "calls", selector.calls, amount("condition", "calls")),
        ]
    return meters


def _given(seen: records.Observed) -> list[views.Meter]:
    last = seen.last_instruction
    return [
        _share("Tests that pass", seen.passed, seen.total - (seen.wants == "proof")),
        *([views.Meter(name="Wanted", text=WANTS[seen.wants])] if seen.wants else []),
        _share("Calls left", seen.calls_left, seen.calls_allowed),
        views.Meter(name="Last instruction", text=last.label if last else "none yet"),
    ]


def _share(name: str, part: int, whole: int) -> views.Meter:
    return views.Meter(name=name, text=f"{part:,} of {whole:,}", share=part / (whole or 1))


class Narrator:
    def __init__(self, identity: str, run: RunReader, mask: Mask) -> None:
        self.files: dict[views.Address, str] = {}
        """This has the stored file behind each address given out. Nothing else can be fetched."""
        self.turns: dict[views.Address, Turn] = {}
        self.grounds: dict[str, records.Ground | None] = {}
        """This has the frozen tests that went with each file of results."""
        self._identity, self._run, self._mask = identity, run, mask
        self._last_turn: views.TurnView | None = None

    def moment(self, record: records.RunRecord) -> views.Moment:
        state = self._run.state
        attempt = state.attempts[state.begun - 1] if state.begun else None
        if attempt and isinstance(record, records.TurnRecord | records.Ruled):
            self._last_turn = self._turn(attempt)
        return views.Moment(
            index=record.seq,
            time=record.time,
            phase=PHASES.get(type(record), "note"),
            run=_run(state, self._identity, self._mask) if record.seq in (0, state.backend_since) else None,
            attempt=_attempt(attempt, state) if attempt else None,
            turn=self._last_turn,
            budget=_budget(state, attempt),
        )

    def _offer(self, kind: str, name: str | None) -> views.Address | None:
        if name is None:
            return None
        address = f"{kind}/{name.partition('/')[2].partition('.')[0]}"
        self.files[address] = name
        return address

    def _score(self, score: records.Score, attempt: Attempt) -> views.ScoreView:
        self.grounds.setdefault(score.results, attempt.ground)
        tests = self._offer("tests", score.results)
        return views.ScoreView.of(score, total=score.total - score.unproven, tests=tests)

    def _turn(self, attempt: Attempt) -> views.TurnView:
        turn = attempt.turns[-1]
        place = f"turns/{attempt.name}/{turn.number}"
        self.turns[place] = turn
        decision = send = answer = None
        if decided := turn.decided:
            reason, circuit = label(decided.reason, self._mask), self._offer("circuits", decided.circuit)
            decision = views.DecisionView.of(
                decided, reason=reason, seal=one_line(decided.seal), circuit=circuit
            )
        if turn.reserved:
            sentence = sentence_of(self._run, turn, self._mask)
            prompt = self._offer("texts", turn.reserved.prompt) or ""
            send = views.SendView(sentence=sentence, prompt=prompt, lines=f"{place}/agent")
        if answered := turn.answered:
            answer = views.AnswerView.of(
                answered,
                outcome=label(describe_answer(answered), self._mask),
                usage=describe_usage(answered.usage),
                violations=0 if answered.claim == "dispute" else answered.violations,
                undone_files=0 if turn.ruled and turn.ruled.judgement else answered.undone_files,
            )
        files = turn.offer or turn.start
        return views.TurnView(
            attempt=attempt.name,
            number=turn.number,
            frame=self._offer("frames", turn.observed.frame),
            bins=f"{place}/choice",
            given=_given(turn.observed),
            situation=situation_of(attempt),
            before=self._score(turn.before, attempt),
            decision=decision,
            send=send,
            answer=answer,
            diff=self._offer("texts", files.patch if files else None),
            after=self._score(turn.evaluated.score, attempt) if turn.evaluated else None,
            feedback=turn.fed_back and views.FeedbackView.of(turn.fed_back, bins=f"{place}/feedback"),
            remarks=list(remarks_on(turn)),
        )
