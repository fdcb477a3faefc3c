"""The workbench's state: the fold of its records."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import Field

from flyorch.lab.lab import Lab, Part, records_in
from flyorch.lab.results import refusal
from flyorch.lab.tool import BenchChange
from flyorch.lab.views import Actor
from flyorch.lab.workbench import records, views
from flyorch.lab.workbench.apparatus import ERROR, Experiment, ExperimentName, Trace
from flyorch.lab.workbench.assignment import Assignment
from flyorch.lab.workbench.charts import Chart, distinct
from flyorch.lab.workbench.experiments import EXPERIMENTS, lacking
from flyorch.lab.workbench.records import AssignmentOpened, Charted, SeriesBegan
from flyorch.lab.workbench.report_file import Conduct, Lapse

TRIAL_ALLOWANCE = 500
TRIALS_SHOWN = 200
CHARTS_SHOWN = 12


class OnBench(BenchChange):
    """This is the input of a tool that acts on the open experiment."""

    experiment: ExperimentName | None = Field(
        None, description="The one that you mean. Give it to be refused if another has been opened since."
    )


@dataclass
class Period:
    """This is what a report accounts for: the whole lab, or one assignment from when it was first opened."""

    first_record: int = 0
    first_trial: int = 1
    first_entry: int = 1
    lapses: list[Lapse] = field(default_factory=list)
    ruled: bool = False
    """Whether its rules have ever been on."""

    def switch(self, on: bool, time: str, trials: int) -> None:
        """Turn the rules on or off. `trials` is the count of all trials so far."""
        is_off = bool(self.lapses) and self.lapses[-1].until is None
        if on and is_off:
            self.lapses[-1] = self.lapses[-1].model_copy(update={"until": time, "last_trial": trials})
        elif self.ruled and not (on or is_off):
            self.lapses.append(Lapse(since=time, first_trial=trials + 1))
        self.ruled |= on


@dataclass
class Sitting:
    """This is a student's work on one assignment. Opening the same one again goes on, and resets nothing."""

    assignment: Assignment
    period: Period
    names: list[str] = field(default_factory=list)
    """These are the student's names, as given at each opening."""


class Workbench(Part):
    name = "workbench"
    revision_name = "bench_revision"
    records = records_in(records)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.open: ExperimentName | None = None
        self.sliders = {name: experiment.defaults for name, experiment in EXPERIMENTS.items()}
        self.every_trial: list[views.BenchTrial] = []
        self.kept: dict[ExperimentName, list[views.BenchTrial]] = defaultdict(list)
        """These are the trials since the experiment's results were last cleared."""
        self.traces: dict[ExperimentName, Trace] = {}
        self.series: dict[int, views.BenchSeries] = {}
        self.charts: dict[int, Chart] = {}
        self.notebook: dict[int, views.BenchEntry] = {}
        self.report: views.BenchReport | None = None
        self.exports = 0
        self.assignment_mode = False
        self.unspent = TRIAL_ALLOWANCE
        self.whole = Period()
        self.sittings: dict[str, Sitting] = {}
        self.sitting: Sitting | None = None

    @property
    def allowance(self) -> int:
        return self.sitting.assignment.most_trials if self.sitting else TRIAL_ALLOWANCE

    @property
    def trials_left(self) -> int:
        return max(0, self.allowance - len(self.trials_in(self.sitting))) if self.sitting else self.unspent

    def trials_in(self, sitting: Sitting | None) -> list[views.BenchTrial]:
        """Return the trials of the sitting, or else of the whole lab, including cleared ones."""
        if sitting is None:
            return self.every_trial
        since = self.every_trial[sitting.period.first_trial - 1 :]
        return [trial for trial in since if trial.experiment == sitting.assignment.experiment]

    def entries_in(self, sitting: Sitting | None) -> list[views.BenchEntry]:
        if sitting is None:
            return list(self.notebook.values())
        name, fingerprint = sitting.assignment.experiment, sitting.assignment.fingerprint
        return [
            entry
            for entry in list(self.notebook.values())[sitting.period.first_entry - 1 :]
            if entry.assignment == fingerprint or (entry.assignment is None and entry.experiment == name)
        ]

    def conduct(self, sitting: Sitting | None) -> Conduct:
        period = sitting.period if sitting else self.whole
        name = sitting and sitting.assignment.experiment
        earlier = [trial for trial in self.every_trial[: period.first_trial - 1] if trial.experiment == name]
        return Conduct(
            names=list(dict.fromkeys(reversed(sitting.names))) if sitting else [],
            ruled=period.ruled,
            lapses=period.lapses,
            earlier_trials=Counter(trial.actor for trial in earlier),
            actions=[done for done in self.lab.activity if done.index >= period.first_record],
            trials=self.trials_in(sitting),
            entries=self.entries_in(sitting),
        )

    def author(self, actor: Actor) -> str:
        return self.sitting.names[-1] if self.sitting and actor == "person" else f"the {actor}"

    def admit(self, actor: Actor, given: Any) -> None:
        rules = self.sitting.assignment if self.sitting and self.assignment_mode else None
        if rules and rules.agent == "none" and actor == "agent":
            message = "The open assignment lets no agent work here."
            raise refusal("assignment_rule", message, "The person does this assignment alone.")
        if isinstance(given, OnBench) and given.experiment not in (None, self.open):
            message = f"The {self.open} experiment has been opened in place of {given.experiment}."
            cure = "Open the one that you mean, and try again."
            raise refusal("wrong_experiment", message, cure, field="experiment")

    @property
    def experiment(self) -> Experiment:
        assert self.open, "tools that need an experiment are unavailable without one"
        return EXPERIMENTS[self.open]

    @property
    def settings(self) -> dict[str, float]:
        return self.sliders[self.open] if self.open else {}

    @property
    def trials(self) -> list[views.BenchTrial]:
        return self.kept[self.open] if self.open else []

    @property
    def has_hypothesis(self) -> bool:
        """Whether the person has written one for the open experiment."""
        entries = ((entry.actor, entry.kind, entry.experiment) for entry in self.entries_in(self.sitting))
        return self.open is not None and ("person", "hypothesis", self.open) in entries

    def charts_of(self, name: ExperimentName | None) -> list[Chart]:
        """Return the experiment's charts that show kept trials."""
        kept = self.kept[name] if name else []
        if not kept:
            return []
        charts = [chart for chart in self.charts.values() if chart.experiment.name == name and chart.trials]
        return [chart for chart in charts if chart.trials[0].number >= kept[0].number]

    def charts_shown(self, name: ExperimentName | None) -> list[Chart]:
        """Return the latest few, and those that the notebook cites, even if they were cleared."""
        latest = {chart.number for chart in distinct(self.charts_of(name), CHARTS_SHOWN)}
        cited = {entry.chart for entry in self.notebook.values() if entry.chart and entry.experiment == name}
        return [self.charts[number] for number in sorted(latest | cited)]

    @property
    def charts_on_bench(self) -> list[Chart]:
        kept = {chart.number for chart in self.charts_of(self.open)}
        return [chart for chart in self.charts_shown(self.open) if chart.number in kept][-CHARTS_SHOWN:]

    def series_view(self, number: int) -> views.BenchSeries:
        series = self.series[number]
        best = series.goal and self.charts[series.chart].best(series.goal, series.target)
        return series.model_copy(update={"best": best})

    def fold(self, record: Any) -> None:
        if self.report:
            self.report = self.report.model_copy(update={"outdated": True})
        match record:
            case records.Adjusted(experiment=name):
                self.open, self.sliders[name] = name, record.settings
                if record.clears_results:
                    self.kept[name] = []
            case records.SeriesBegan():
                number, chart = len(self.series) + 1, self._add_chart(record, [])
                self.series[number] = views.BenchSeries.of(record, number=number, chart=chart.number)
            case records.Tried():
                trial = views.BenchTrial.of(record, number=len(self.every_trial) + 1)
                self.every_trial.append(trial)
                self.kept[record.experiment].append(trial)
                self.traces[record.experiment] = record.trace
                self.unspent -= 0 if self.sitting else 1
                if record.series:
                    self.charts[self.series[record.series].chart].trials.append(trial)
            case records.SeriesEnded(series=number):
                ending = "cancelled" if record.cancelled else "completed"
                self.series[number] = self.series[number].model_copy(update={"ending": ending})
            case records.Charted():
                self._add_chart(record, [self.every_trial[n - 1] for n in record.trials]).fit = record.fit
            case records.Written():
                number = len(self.notebook) + 1
                self.notebook[number] = views.BenchEntry.of(
                    record,
                    number=number,
                    author=self.author(record.actor),
                    assignment=self.sitting.assignment.fingerprint if self.sitting else None,
                    status="proposed" if record.is_proposal else "written",
                )
            case records.Corrected(entry=number):
                entry = self.notebook[number]
                was = views.EntryVersion.of(entry, until=record.time, changed_by=self.author(record.actor))
                changes = record.model_dump(include=set(records.Wording.model_fields))
                changes["history"] = [*entry.history, was]
                status = "proposed" if record.is_proposal else entry.status
                self.notebook[number] = entry.model_copy(update=changes | {"status": status})
            case records.Reviewed(entry=number):
                entry = self.notebook[number]
                edit = {"text": record.text, "proposed_text": entry.text} if record.text else {}
                self.notebook[number] = entry.model_copy(update={"status": record.verdict, **edit})
            case records.ModeSet():
                self._set_rules(record.assignment_mode, record.time)
            case records.AssignmentOpened():
                self._sit(record)
                self._set_rules(True, record.time)
            case records.AssignmentClosed():
                self.sitting = None
                self._set_rules(False, record.time)
            case records.Renewed():
                self.unspent = TRIAL_ALLOWANCE
            case records.Exported():
                self.exports += 1
                self.report = views.BenchReport.of(record)

    def _sit(self, record: AssignmentOpened) -> None:
        assignment = record.assignment
        self.open = name = assignment.experiment
        if assignment.fingerprint not in self.sittings:
            period = Period(record.seq, len(self.every_trial) + 1, len(self.notebook) + 1)
            self.sittings[assignment.fingerprint] = Sitting(assignment, period)
            self.sliders[name] = EXPERIMENTS[name].defaults | assignment.settings
            self.kept[name] = []
        self.sitting = self.sittings[assignment.fingerprint]
        self.sitting.names.append(record.student)

    def _set_rules(self, on: bool, time: str) -> None:
        """An assignment's rules are also off while it is closed, or another one is open."""
        self.assignment_mode = on
        self.whole.switch(on, time, len(self.every_trial))
        for sitting in self.sittings.values():
            sitting.period.switch(on and sitting is self.sitting, time, len(self.every_trial))

    def _add_chart(self, record: SeriesBegan | Charted, trials: list[views.BenchTrial]) -> Chart:
        number, experiment = len(self.charts) + 1, EXPERIMENTS[record.experiment]
        self.charts[number] = Chart(number, record.actor, experiment, record.x, record.y, trials)
        return self.charts[number]

    @cached_property
    def catalogue(self) -> dict[ExperimentName, views.BenchExperiment]:
        return {
            name: views.BenchExperiment.of(
                experiment, error=ERROR, lacking=lacking(experiment, self.lab.brain)
            )
            for name, experiment in EXPERIMENTS.items()
        }

    def _assignment_view(self, sitting: Sitting) -> views.BenchAssignment:
        return views.BenchAssignment(
            assignment=sitting.assignment,
            fingerprint=sitting.assignment.fingerprint,
            student=sitting.names[-1],
            conduct=self.conduct(sitting).summary(),
        )

    def view(self) -> views.WorkbenchView:
        latest = self.trials[-1] if self.trials else None
        return views.WorkbenchView.of(
            self,
            experiments=list(self.catalogue.values()),
            trials=self.trials[-TRIALS_SHOWN:],
            trial_count=len(self.trials),
            trace=self.traces[self.experiment.name] if latest else None,
            series=self.series_view(latest.series) if latest and latest.series else None,
            charts=[chart.view() for chart in self.charts_on_bench],
            can_repeat=self.open is not None and self.experiment.varies(self.settings),
            trial_allowance=self.allowance,
            assignment=self._assignment_view(self.sitting) if self.sitting else None,
            notebook=list(self.notebook.values()),
        )
