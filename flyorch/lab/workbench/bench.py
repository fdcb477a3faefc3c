"""The workbench's state: the fold of its records. Each goes to the work that is open, and to no other."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import Field

from flyorch.lab.lab import Lab, Part, records_in
from flyorch.lab.results import refusal
from flyorch.lab.tool import Change
from flyorch.lab.views import Activity, Actor, SavedFile
from flyorch.lab.workbench import records, views
from flyorch.lab.workbench.charts import Chart
from flyorch.lab.workbench.experiments import Experiment, Setup, Trace, experiment_for
from flyorch.lab.workbench.presets import presets_of
from flyorch.lab.workbench.views import MOST_TRIALS, Assignment, BenchEntry, BenchTrial

TRIALS_SHOWN = 200
CHARTS_SHOWN = 12


class OnBench(Change):
    experiment: str | None = Field(None, description="The one you mean, to be refused if another is open.")


@dataclass
class Space:
    """This holds the work on one assignment, or the free work. Opening an assignment again goes on in it."""

    assignment: Assignment | None = None
    names: list[str] = field(default_factory=list)
    open: str | None = None
    sliders: dict[str, dict[str, float]] = field(default_factory=dict)
    trials: list[BenchTrial] = field(default_factory=list)
    cleared: Counter[str] = field(default_factory=Counter)
    """Each experiment's trials up to this number are off the bench."""
    renewed: int = 0
    """So many trials do not count against the allowance."""
    traces: dict[str, Trace] = field(default_factory=dict)
    entries: list[int] = field(default_factory=list)
    actions: list[Activity] = field(default_factory=list)
    assignment_mode: bool = False
    ruled: bool = False
    """Whether the rules have ever been on."""
    lapses: list[str] = field(default_factory=list)
    unruled_trials: Counter[Actor] = field(default_factory=Counter)
    outside_trials: Counter[Actor] = field(default_factory=Counter)
    files: list[SavedFile] = field(default_factory=list)

    @property
    def allowance(self) -> int:
        return self.assignment.most_trials if self.assignment else MOST_TRIALS

    @property
    def trials_left(self) -> int:
        return max(0, self.allowance - len(self.trials) + self.renewed)

    def author(self, actor: Actor) -> str:
        return self.names[0] if self.names and actor == "person" else f"the {actor}"

    def kept(self, name: str | None) -> list[BenchTrial]:
        return [one for one in self.trials if one.experiment == name and one.number > self.cleared[name]]


class Workbench(Part):
    name = "workbench"
    records = records_in(records)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        # These are numbered through the whole lab.
        self.every_trial: list[BenchTrial] = []
        self.series: dict[int, views.BenchSeries] = {}
        self.charts: dict[int, Chart] = {}
        self.entries: dict[int, views.BenchEntry] = {}
        self.exports = 0
        self.free = self.space = Space()
        self.assignments: dict[str, Space] = {}
        self.saved_assignments: dict[str, SavedFile] = {}

    @cached_property
    def experiments(self) -> dict[str, Experiment]:
        return {one.name: one for one in presets_of(self.lab.brain)}

    @property
    def experiment(self) -> Experiment:
        assert self.space.open, "tools that need an experiment are unavailable without one"
        return self.experiments[self.space.open]

    @property
    def settings(self) -> dict[str, float]:
        name = self.space.open
        return self.experiments[name].notable(self.space.sliders.get(name, {})) if name else {}

    def needs_experiment(self) -> str | None:
        return None if self.space.open else "No experiment is open. Call open_experiment first."

    @property
    def notebook(self) -> dict[int, views.BenchEntry]:
        return {number: self.entries[number] for number in self.space.entries}

    @property
    def has_hypothesis(self) -> bool:
        """Whether the person has written one for the open experiment."""
        entries = ((entry.actor, entry.kind, entry.experiment) for entry in self.notebook.values())
        return self.space.open is not None and ("person", "hypothesis", self.space.open) in entries

    def charts_on(self, trials: list[BenchTrial]) -> dict[int, Chart]:
        """Return the charts that show some of these trials and no others."""
        numbers = {trial.number for trial in trials}
        shown = {number: {one.number for one in chart.trials} for number, chart in self.charts.items()}
        return {number: self.charts[number] for number, own in shown.items() if own and own <= numbers}

    def latest_charts(self, name: str | None) -> list[Chart]:
        """Return the experiment's latest charts, without those that a later one shows again."""
        kept: list[Chart] = []
        for chart in reversed(self.charts_on(self.space.kept(name)).values()):
            same = (one for one in kept if (one.x, one.y, one.trials) == (chart.x, chart.y, chart.trials))
            if len(kept) < CHARTS_SHOWN and not any(chart.fit in (None, one.fit) for one in same):
                kept.insert(0, chart)
        return kept

    def series_view(self, number: int) -> views.BenchSeries:
        series = self.series[number]
        return series.but(best=series.goal and self.charts[series.chart].best(series.goal, series.target))

    def work(self, charts: list[Chart]) -> views.BenchWork:
        space = self.space
        used = {one.experiment: self.experiments[one.experiment].setup for one in space.trials}
        return views.BenchWork.of(
            space,
            setups={name: setup for name, setup in used.items() if setup and setup.name == name},
            entries=list(self.notebook.values()),
            series=[self.series_view(n) for n in sorted({one.series for one in space.trials if one.series})],
            charts=[chart.view() for chart in charts],
        )

    def admit(self, actor: Actor, given: Any) -> None:
        rules = self.space.assignment if self.space.assignment_mode else None
        if rules and rules.agent == "none" and actor == "agent":
            message = "The open assignment lets no agent work here."
            raise refusal("assignment_rule", message, "The person does this assignment alone.")
        if isinstance(given, OnBench) and given.experiment not in (None, self.space.open):
            message = f"The {self.space.open} experiment has been opened in place of {given.experiment}."
            raise refusal("wrong_experiment", message, "Open the one that you mean.", field="experiment")

    def witness(self, done: Activity) -> None:
        self.space.actions.append(done)

    def fold(self, record: Any) -> None:
        space = self.space
        if not isinstance(record, records.Exported | records.AssignmentOpened | records.AssignmentClosed):
            space.files = [file.but(outdated=True) for file in space.files]
        match record:
            case records.Adjusted(experiment=name):
                self._add_experiment(record.setup)
                space.open, space.sliders[name] = name, record.settings
                if record.clears_results:
                    space.cleared[name] = len(self.every_trial)
            case records.SeriesBegan():
                number, chart = len(self.series) + 1, self._add_chart(record, [])
                self.series[number] = views.BenchSeries.of(record, number=number, chart=chart.number)
            case records.Tried():
                self.every_trial.append(trial := BenchTrial.of(record, number=len(self.every_trial) + 1))
                space.trials.append(trial)
                space.unruled_trials[record.actor] += space.ruled and not space.assignment_mode
                space.open, space.traces[record.experiment] = record.experiment, record.trace
                if record.series:
                    self.charts[self.series[record.series].chart].trials.append(trial)
            case records.SeriesEnded(series=number):
                ending = "cancelled" if record.cancelled else "completed"
                self.series[number] = self.series[number].but(ending=ending)
            case records.Charted():
                self._add_chart(record, [self.every_trial[n - 1] for n in record.trials]).fit = record.fit
            case records.Written():
                space.entries.append(number := len(self.entries) + 1)
                author, status = space.author(record.actor), "proposed" if record.is_proposal else "written"
                self.entries[number] = BenchEntry.of(record, number=number, author=author, status=status)
            case records.Corrected(entry=number):
                entry = self.entries[number]
                was = views.EntryVersion.of(entry, until=record.time, changed_by=space.author(record.actor))
                status = "proposed" if record.is_proposal else entry.status
                wording = dict(views.Wording.of(record))
                self.entries[number] = entry.but(**wording, history=[*entry.history, was], status=status)
            case records.Reviewed(entry=number):
                entry = self.entries[number]
                edit = {"text": record.text, "proposed_text": entry.text} if record.text else {}
                self.entries[number] = entry.but(status=record.verdict, **edit)
            case records.ModeSet():
                space.lapses += [record.time] * (space.assignment_mode and not record.assignment_mode)
                space.assignment_mode, space.ruled = record.assignment_mode, True
            case records.AssignmentOpened():
                self._open_assignment(record)
            case records.AssignmentClosed():
                self.space = self.free
            case records.Renewed():
                space.renewed = len(space.trials)
            case records.Exported(kind="assignment"):
                self.saved_assignments[record.file] = SavedFile.of(record)
            case records.Exported():
                self.exports += 1
                space.files.append(SavedFile.of(record, about=space.author("person")))

    def _open_assignment(self, record: Any) -> None:
        assignment, name = record.assignment, record.assignment.experiment
        self._add_experiment(assignment.setup)
        fresh = Space(assignment, open=name, sliders={name: assignment.settings})
        self.space = space = self.assignments.setdefault(assignment.fingerprint, fresh)
        space.names = list(dict.fromkeys([record.student, *space.names]))
        own = {trial.number for trial in space.trials}
        others = (one for one in self.every_trial if one.experiment == name and one.number not in own)
        space.outside_trials = Counter(one.actor for one in others)
        space.assignment_mode = space.ruled = True

    def _add_experiment(self, setup: Setup | None) -> None:
        if setup and setup.name not in self.experiments:
            self.experiments[setup.name] = experiment_for(self.lab.brain, setup)

    def _add_chart(self, record: Any, trials: list[BenchTrial]) -> Chart:
        number, experiment = len(self.charts) + 1, self.experiments[record.experiment]
        self.charts[number] = Chart(number, record.actor, experiment, record.x, record.y, trials)
        return self.charts[number]

    def view(self) -> views.WorkbenchView:
        space, trials, student = self.space, self.space.kept(self.space.open), self.space.author("person")
        charts = self.latest_charts(space.open)
        return views.WorkbenchView.of(
            space,
            experiments=list(self.experiments.values()),
            settings=self.settings,
            trials=trials[-TRIALS_SHOWN:],
            trial_count=len(trials),
            trace=space.traces[trials[-1].experiment] if trials else None,
            series=self.series_view(trials[-1].series) if trials and trials[-1].series else None,
            charts=[chart.view() for chart in charts],
            fingerprint=space.assignment and space.assignment.fingerprint,
            student=student,
            summary=self.work(charts).summary() if space.assignment else [],
            has_hypothesis=self.has_hypothesis,
            notebook=list(self.notebook.values()),
            files=[*self.saved_assignments.values(), *(one for one in space.files if one.about == student)],
        )
