"""Shows each turn in the terminal as it happens."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from flyneural.runaway import RAN_AWAY
from flyorch.cli.output import QuietConsole, showing
from flyorch.journal import records
from flyorch.journal.answers import has_erred, trouble_with
from flyorch.journal.endings import describe_wait
from flyorch.journal.results import Results
from flyorch.journal.review import goal_tests
from flyorch.journal.run import RunReader
from flyorch.journal.summary import (
    brain_label,
    describe_check,
    describe_reflexes,
    describe_uncounted,
    describe_values,
)
from flyorch.runner.answers import read_details
from flyorch.runner.events import AgentSaid, Countdown, Event, Notice, Spikes
from flyorch.text import counted, one_line, plain, some_of

BARS = "▁▂▃▄▅▆▇█"
MOST_ENTRIES = 30
MOST_LINES = 4


@contextmanager
def live_view(run_dir: Path) -> Iterator["LiveView"]:
    view = LiveView(run_dir)
    with showing(view.live):
        yield view


class LiveView:
    def __init__(self, run_dir: Path, stderr: bool = True) -> None:
        self._run, self.saw_records, self._bins, self._entries = RunReader(run_dir), False, list[int](), 0
        self._console = QuietConsole(stderr=stderr, markup=False, highlight=False, emoji=False)
        self._spinner = Spinner("dots" if self._console.encoding == "utf-8" else "line", style="cyan")
        self.live = Live(self._spinner, console=self._console, transient=True, redirect_stdout=False)

    def show(self, event: Event) -> None:
        match event:
            case Notice("preparing"):
                self._doing(event.message)
            case Notice("testing") if self._console.is_terminal:
                self._doing(event.message)
            case Notice("destination" | "testing"):
                self._print(Text(event.message))
            case Notice():
                self._print(Text(f"Warning: {event.message}", "yellow"))
            case Spikes():
                self._show_spikes(event.count)
            case Countdown():
                self._doing(f"Going on in {timedelta(seconds=event.seconds)}")
            case AgentSaid():
                self._show_entry(event)
            case _:
                self._show_record(event, self._run)

    def _doing(self, activity: str) -> None:
        self._spinner.text = Text(activity, style="dim")

    def _show_spikes(self, spikes: int) -> None:
        self._bins.append(spikes)
        top = max(self._bins) or 1
        bars = "".join(BARS[count * (len(BARS) - 1) // top] for count in self._bins)
        figures = f" {len(self._bins) * 10} ms, {sum(self._bins):,} spikes"
        self._spinner.text = Text.assemble(
            (bars if self._console.encoding == "utf-8" else "", "yellow"), figures
        )

    def _show_entry(self, entry: AgentSaid) -> None:
        self._entries += 1
        if self._entries > MOST_ENTRIES:
            self._doing(f"{counted(self._entries - MOST_ENTRIES, 'more event')}: {one_line(entry.text, 50)}")
        elif entry.kind == "message":
            lines = [line for line in entry.text.splitlines() if line.strip()]
            for number, line in enumerate(lines[:MOST_LINES]):
                self._row("" if number else "agent", one_line(line), "cyan")
        else:
            self._row("agent", ("$ " if entry.kind == "tool" else "") + one_line(entry.text, 100), "dim")

    def _show_record(self, record: records.RunRecord, run: RunReader) -> None:
        self.saw_records = True
        self._bins = []
        match record:
            case records.RunStarted():
                self._introduce(run.catch_up(), "Starting")
            case records.RunResumed():
                self._introduce(run.catch_up(), "Resuming")
                if record.changed:
                    self._row("changed", ", ".join(record.changed))
                if run.state.wait and run.state.wait.until > datetime.now(UTC):
                    self._row("wait", describe_wait(run.state.wait), "yellow")
            case records.ModelChanged():
                self._row("model", f"{one_line(record.backend.model or '')} takes over", "bold")
            case records.Told():
                self._row("you", one_line(run.store.read(record.note).decode()), "bold")
            case records.Waiting():
                self._row("wait", describe_wait(record), "yellow")
            case records.Observed():
                total = record.total - (record.wants == "proof")
                left = f"{record.passed}/{total} passing, {counted(record.calls_left, 'call')} left"
                left += {
                    "proof": "; the goal has no test",
                    "challenge": "; a Test will try to break the patch",
                }.get(record.wants or "", "")
                self._print(
                    Text.assemble((f"\n{record.attempt}, turn {record.turn}", "bold"), (f"  {left}", "dim"))
                )
            case records.Decided():
                self._show_decision(record)
            case records.Reserved():
                self._entries = 0
                self._doing(f"Waiting for {run.state.backend.name} (call {record.call})")
            case records.Answered():
                self._show_answer(record, run)
                self._doing("Running the tests")
            case records.Evaluated():
                self._show_frozen(record, run)
                self._show_score(record.score, run)
            case records.Ruled():
                self._row("you", "accepted" if record.accepted else "refused", "bold")
                if record.judgement:
                    self._show_score(record.judgement.score, run)
            case records.FedBack(window=records.Window() as window):
                signal = {1: "reward", 0: "no reward", -1: "punishment"}[record.reward]
                if window.lesson is not None:
                    signal = f"{'reward' if window.lesson > 0 else 'punishment'} at {abs(window.lesson):.0%}"
                self._row(
                    "memory", f"{signal}; {counted(window.changed_edges, 'edge')} changed so far", "dim"
                )
            case records.AttemptEnded():
                style = "bold green" if record.status == "success" else "bold yellow"
                self._row("result", record.status.replace("_", " "), style)

    def _introduce(self, run: RunReader, verb: str) -> None:
        started = run.state.started
        scopes = ("run",) if run.state.is_work and len(started.plan) == 1 else ("run", "attempt")
        totals = [str(limit) for limit in run.state.budget.limits if limit.scope in scopes]
        self._print(Text(f"{verb} {one_line(str(run.directory.path))}", "bold"))
        score = run.state.baseline
        uncounted = describe_uncounted(score.skipped, score.load_errors)
        self._row(
            "task", f"{started.task.name}, {score.passed}/{score.total - score.unproven} passing{uncounted}"
        )
        self._row("brain", brain_label(started.brain))
        self._row("agent", run.state.backend.label)
        self._row("budget", "; ".join(totals))

    def _show_decision(self, decided: records.Decided) -> None:
        spikes = f"{decided.window.total_spikes:,} simulated spikes; " if decided.window else ""
        if read := decided.readout:
            self._row(
                "brain",
                f"{spikes}left {read.left_hz:g} Hz, right {read.right_hz:g} Hz, gate {read.gate_spikes}",
            )
        if decided.reflexes:
            self._row("brain", spikes + describe_reflexes(decided.reflexes))
        if decided.candidates:
            self._row("values", spikes + describe_values(decided.candidates))
        if decided.ran_away:
            self._row("brain", RAN_AWAY, "yellow")
        self._row(
            "choice", f"{decided.instruction.label} ({decided.reason.replace('_', ' ')})", "bold magenta"
        )

    def _show_answer(self, answered: records.Answered, run: RunReader) -> None:
        details = read_details(run.store, answered)
        if trouble := trouble_with(run, answered):
            self._row("agent", trouble, "red" if has_erred(answered) else "yellow")
        if details.violations and not run.state.is_work:
            self._row("rules", some_of(details.violations), "red")
        elif undone := details.violations or details.undone_files:
            self._row("undone", some_of(undone), "yellow")

    def _show_frozen(self, evaluated: records.Evaluated, run: RunReader) -> None:
        attempt = next(one for one in run.catch_up().state.attempts if one.name == evaluated.attempt)
        earlier = [turn for turn in (attempt.origin, *attempt.turns[: evaluated.turn - 1]) if turn]
        known = {test.name for turn in earlier for test in goal_tests(run, turn.ground)}
        if new := [test.name for test in goal_tests(run, evaluated.ground) if test.name not in known]:
            self._row("frozen", some_of(new), "green")

    def _show_score(self, score: records.Score, run: RunReader) -> None:
        uncounted = describe_uncounted(score.skipped, score.load_errors)
        said = f"{score.passed}/{score.total - score.unproven} pass{uncounted}"
        self._row("tests", said, "green" if score.passed == score.total else "")
        results = run.store.read_model(score.results, Results)
        errors = [f"{error.name}: {error.message}" for error in results.load_errors[:1]]
        for note in filter(None, [results.note, *errors]):
            self._row("", one_line(note, 300), "yellow")
        for check in results.checks:
            self._row(
                "check",
                f"{check.name}: {describe_check(check)}",
                "" if check.outcome == "passed" else "yellow",
            )
        if results.flaky:
            self._row("flaky", some_of(results.flaky), "yellow")
        for reason in results.review[:MOST_LINES]:
            self._row("review", reason, "yellow")

    def _row(self, label: str, text: str, style: str = "") -> None:
        self._print(Text.assemble((f"  {label:<7} ", "dim"), (plain(text), style)))

    def _print(self, text: Text) -> None:
        with suppress(OSError):
            self._console.print(text, soft_wrap=True)
