"""Offers the fold records in any order, and holds it to a separate count of what it accepted."""

import copy
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as some

from flyorch.journal import records
from flyorch.journal.budget import Limit, Usage
from flyorch.journal.chain import ImpossibleRecord, encode_line
from flyorch.journal.fold import fold
from flyorch.journal.log import LogReader
from tests.support.journals import Writer, started

USAGES = some.builds(
    Usage,
    input=some.integers(0, 60),
    output=some.integers(0, 60),
    cost=some.none() | some.integers(0, 30).map(lambda cents: cents / 100),
    complete=some.sampled_from([True, True, True, False]),
)
KINDS = [
    *["next"] * 40,
    "reserved",
    "answered",
    "observed",
    "attempt_started",
    "attempt_ended",
    "reconciled",
    "extended",
]
MOVES = some.lists(
    some.tuples(some.sampled_from(KINDS), USAGES, some.integers(0, 5)), min_size=60, max_size=200
)
CAPS = some.fixed_dictionaries(
    {"calls": some.integers(0, 12)},
    optional={"tokens": some.integers(1, 600), "cost": some.integers(1, 150).map(lambda cents: cents / 100)},
)


class Ledger:
    """The budget's rules, in whole tokens and cents."""

    def __init__(self, caps):
        self.caps = {
            measure: round(amount * (100 if measure == "cost" else 1)) for measure, amount in caps.items()
        }
        self.sent, self.used = Counter(), Counter()
        self.open, self.blind = None, False

    def allows_a_send(self, attempt):
        within = all(self.used[measure] < cap for measure, cap in self.caps.items())
        return within and not self.blind and not self.open and sum(a == attempt for a, _ in self.sent) < 3

    def note(self, record):
        if record.type == "reserved":
            assert self.allows_a_send(record.attempt)
            self.open = (record.attempt, record.turn)
            self.sent[self.open] += 1
            self.used["calls"] += 1
        elif record.type in ("answered", "reconciled"):
            assert self.open == (record.attempt, record.turn)
            usage, self.open = record.usage, None
            self.used.update(tokens=usage.input + usage.output, cost=round((usage.cost or 0) * 100))
            self.blind |= "tokens" in self.caps and not usage.complete
            self.blind |= "cost" in self.caps and (not usage.complete or usage.cost is None)
        elif record.type == "extended":
            self.caps["calls"] += int(record.grants[0].amount)
            self.blind = False


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(CAPS, MOVES)
def test_no_order_of_records_repeats_a_send_or_passes_a_cap(caps, moves):
    limits = [Limit(scope="run", measure=measure, amount=amount) for measure, amount in caps.items()]
    accepted = [started(attempts=4, calls=3, limits=limits)]
    state, ledger = fold(None, accepted[0]), Ledger(caps)
    for kind, usage, number in moves:
        record = Writer(state, usage, number).record(kind)
        before = copy.deepcopy((state.spent, [attempt.status for attempt in state.attempts]))
        try:
            fold(state, record)
        except ImpossibleRecord:
            assert before == (state.spent, [attempt.status for attempt in state.attempts])
            if kind == "next" and record.type == "reserved":
                assert not ledger.allows_a_send(record.attempt)  # nor does it refuse what is allowed
            continue
        ledger.note(record)
        accepted.append(record)
        spent = state.spent
        assert [spent.calls, spent.tokens, round(spent.cost * 100)] == [
            ledger.used[m] for m in ("calls", "tokens", "cost")
        ]
        assert sum(attempt.spent.calls for attempt in state.attempts) == spent.calls
        assert set(ledger.sent.values()) <= {1}
        assert (state.open_call is not None) == (ledger.open is not None)

    reader, replayed = LogReader(None, records.RUN_LOG), None
    for record in accepted:
        line = encode_line(record.model_copy(update={"seq": reader.count, "previous": reader.head}))
        replayed = fold(replayed, reader.accept(line))
    assert (replayed.spent, replayed.budget.amounts) == (state.spent, state.budget.amounts)
