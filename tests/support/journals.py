"""Makes up records, for tests and benchmarks that need a journal and no run."""

from flyorch.instructions import Instruction
from flyorch.journal import records
from flyorch.journal.budget import Limit

HASH = "0123456789abcdef" * 4
FILE = f"private/{HASH}.json"
UNCOUNTED = dict.fromkeys(["skipped", "load_errors", "flaky", "reasons_for_review", "excused"], 0)
WINDOW = records.Window(
    milliseconds=500,
    total_spikes=400_000,
    spike_sha256=HASH,
    spikes=FILE,
    weights_sha256=HASH,
    changed_edges=9,
    lesson=None,
)


def score(passed):
    return records.Score(passed=passed, total=5, results=FILE, **UNCOUNTED)


def started(attempts, calls, limits=()):
    permissions = dict.fromkeys(Instruction, "none")
    return records.RunStarted(
        software=records.Software(version="0", revision=None),
        brain=None,
        backend=records.BackendInfo(
            name="made-up", label="made up", model=None, cli_version="0", permissions=permissions
        ),
        task=records.TaskInfo(name="made-up", built_in=True),
        conditions=["adaptive"],
        repeats=attempts,
        plan=[
            records.AttemptPlan(name=f"adaptive-{n}", condition="adaptive", seed=n) for n in range(attempts)
        ],
        limits=[Limit(scope="attempt", measure="calls", amount=calls), *limits],
        prices=None,
        baseline=score(1),
        settings=FILE,
        snapshot=FILE,
        setup=records.SelectorSetup(
            learning=True, wiring_seed=0, memory=None, reflexes=None, compartments=None
        ),
        policy="strict",
        **dict.fromkeys(["anatomy", "layout", "default_cap"]),
    )


class Writer:
    """Gives a record of any kind for the run's current turn. The kind `next` is what a runner would write."""

    def __init__(self, state, usage, number):
        self.state, self.usage, self.number = state, usage, number
        self.attempt = state.open_attempt or state.next_attempt or state.attempts[-1]

    def next_kind(self):
        if not self.state.open_attempt:
            return "attempt_started"
        if turn := self.attempt.open_turn:
            steps = ("decided", "reserved", "answered", "evaluated", "fed_back", "committed")
            return next(step for step in steps if not getattr(turn, step))
        return (
            "attempt_ended" if self.attempt.solved or self.state.calls_left(self.attempt) <= 0 else "observed"
        )

    def record(self, kind):
        name, turn = self.attempt.name, len(self.attempt.turns)
        here = {"attempt": name, "turn": turn}
        match self.next_kind() if kind == "next" else kind:
            case "attempt_started":
                return records.AttemptStarted(attempt=name)
            case "observed":
                counts = {"passed": 1, "total": 5, "calls_left": 1, "calls_allowed": 5}
                return records.Observed(
                    attempt=name, turn=turn + 1, last_instruction=None, frame=FILE, **counts
                )
            case "decided":
                readout = records.Readout(left_hz=20, right_hz=30, gate_spikes=9)
                choice = {
                    "instruction": Instruction.FIX,
                    "reason": "right_threshold",
                    "forecast": 0.5,
                    "seal": HASH,
                    **dict.fromkeys(["reflexes", "candidates", "circuit"]),
                }
                return records.Decided(**here, **choice, readout=readout, window=WINDOW, seconds=0.1)
            case "reserved":
                return records.Reserved(**here, call=self.state.spent.calls + 1, prompt=FILE)
            case "answered":
                files = dict.fromkeys(
                    ["details", "transcript", "output", "changes", "patch", "undone_patch"], FILE
                )
                counts = {"steps": 3, "seconds": 1.5, "violations": 0, "undone_files": 0}
                return records.Answered(
                    **here,
                    outcome="completed",
                    cause=None,
                    usage=self.usage,
                    new_tests=None,
                    **counts,
                    **files,
                )
            case "evaluated":
                return records.Evaluated(**here, score=score(self.number), seconds=0.5)
            case "fed_back":
                return records.FedBack(
                    **here, reward=0, frame=FILE, window=WINDOW, seconds=0.1, synapses=None
                )
            case "committed":
                return records.Committed(**here, checkpoint=FILE)
            case "attempt_ended":
                return records.AttemptEnded(
                    attempt=name, status="success" if self.attempt.solved else "budget_exhausted"
                )
            case "reconciled":
                return records.Reconciled(
                    **here, usage=self.usage, processes_killed=0, output=None, patch=None
                )
        return records.Extended(
            grants=[Limit(scope="run", measure="calls", amount=self.number)], continuation=None
        )
