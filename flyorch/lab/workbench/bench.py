"""The workbench's state: the fold of its records."""

from collections import defaultdict
from functools import cached_property
from typing import get_args

from flyorch.lab.lab import Lab, Part
from flyorch.lab.workbench import records, views
from flyorch.lab.workbench.apparatus import ERROR, Experiment, ExperimentName, Trace
from flyorch.lab.workbench.charts import Chart, distinct
from flyorch.lab.workbench.experiments import EXPERIMENTS, lacking
from flyorch.lab.workbench.records import BenchRecord, Charted, SeriesBegan

TRIAL_ALLOWANCE = 500
TRIALS_SHOWN = 200
CHARTS_SHOWN = 12


class Workbench(Part):
    name = "workbench"
    revision_name = "bench_revision"
    records = get_args(records.BenchRecord)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.open: ExperimentName | None = None
        self.sliders = {name: experiment.defaults for name, experiment in EXPERIMENTS.items()}
        self.every_trial: list[views.BenchTrial] = []
        self.kept: dict[ExperimentName, list[views.BenchTrial]] = defaultdict(list)
        """The trials since the experiment's results were last cleared."""
        self.traces: dict[ExperimentName, Trace] = {}
        self.series: dict[int, views.BenchSeries] = {}
        self.charts: dict[int, Chart] = {}
        self.notebook: dict[int, views.BenchEntry] = {}
        self.reports: list[views.BenchReport] = []
        self.assignment_mode = False
        self.trials_left = TRIAL_ALLOWANCE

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
        entries = ((entry.actor, entry.kind, entry.experiment) for entry in self.notebook.values())
        return self.open is not None and ("person", "hypothesis", self.open) in entries

    def charts_of(self, name: ExperimentName | None) -> list[Chart]:
        """Those that show kept trials."""
        kept = self.kept[name] if name else []
        if not kept:
            return []
        charts = [chart for chart in self.charts.values() if chart.experiment.name == name and chart.trials]
        return [chart for chart in charts if chart.trials[0].number >= kept[0].number]

    def charts_shown(self, name: ExperimentName | None) -> list[Chart]:
        """The latest few, and those that the notebook cites, even if they were cleared."""
        latest = {chart.number for chart in distinct(self.charts_of(name), CHARTS_SHOWN)}
        cited = {entry.chart for entry in self.notebook.values() if entry.chart and entry.experiment == name}
        return [self.charts[number] for number in sorted(latest | cited)]

    @property
    def charts_on_bench(self) -> list[Chart]:
        kept = {chart.number for chart in self.charts_of(self.open)}
        return [chart for chart in self.charts_shown(self.open) if chart.number in kept][-CHARTS_SHOWN:]

    def fold(self, record: BenchRecord) -> None:
        match record:
            case records.Adjusted(experiment=name):
                self.open, self.sliders[name] = name, record.settings
                if record.clears_results:
                    self.kept[name] = []
            case records.SeriesBegan():
                number, chart = len(self.series) + 1, self._add_chart(record, [])
                facts = record.model_dump(include={"actor", "experiment", "kind", "planned"})
                self.series[number] = views.BenchSeries(number=number, chart=chart.number, **facts)
            case records.Tried():
                facts = record.model_dump(include=set(views.BenchTrial.model_fields))
                trial = views.BenchTrial(number=len(self.every_trial) + 1, **facts)
                self.every_trial.append(trial)
                self.kept[record.experiment].append(trial)
                self.traces[record.experiment] = record.trace
                self.trials_left -= 1
                if record.series:
                    self.charts[self.series[record.series].chart].trials.append(trial)
            case records.SeriesEnded(series=number):
                ending = "cancelled" if record.cancelled else "completed"
                self.series[number] = self.series[number].model_copy(update={"ending": ending})
            case records.Charted():
                self._add_chart(record, [self.every_trial[n - 1] for n in record.trials]).fit = record.fit
            case records.Written():
                number = len(self.notebook) + 1
                self.notebook[number] = views.BenchEntry(
                    number=number,
                    status="proposed" if record.is_proposal else "written",
                    **record.model_dump(include=set(views.BenchEntry.model_fields)),
                )
            case records.Reviewed(entry=number):
                entry = self.notebook[number]
                edit = {"text": record.text, "proposed_text": entry.text} if record.text else {}
                self.notebook[number] = entry.model_copy(update={"status": record.verdict, **edit})
            case records.ModeSet():
                self.assignment_mode = record.assignment_mode
            case records.Renewed():
                self.trials_left = TRIAL_ALLOWANCE
            case records.Exported(actor=actor, markdown=markdown, archive=archive):
                self.reports.append(views.BenchReport(actor=actor, markdown=markdown, archive=archive))

    def _add_chart(self, record: SeriesBegan | Charted, trials: list[views.BenchTrial]) -> Chart:
        number, experiment = len(self.charts) + 1, EXPERIMENTS[record.experiment]
        self.charts[number] = Chart(number, record.actor, experiment, record.x, record.y, trials)
        return self.charts[number]

    @cached_property
    def catalogue(self) -> dict[ExperimentName, views.BenchExperiment]:
        return {
            name: views.BenchExperiment(
                name=name,
                title=experiment.title,
                question=experiment.question,
                method=experiment.method,
                sliders=list(experiment.sliders),
                error=ERROR,
                measurements=list(experiment.measurements),
                lacking=lacking(experiment, self.lab.brain),
            )
            for name, experiment in EXPERIMENTS.items()
        }

    def view(self) -> views.WorkbenchView:
        latest = self.trials[-1] if self.trials else None
        return views.WorkbenchView(
            experiments=list(self.catalogue.values()),
            open=self.open,
            settings=self.settings,
            trials=self.trials[-TRIALS_SHOWN:],
            trial_count=len(self.trials),
            trace=self.traces[self.experiment.name] if latest else None,
            series=self.series[latest.series] if latest and latest.series else None,
            charts=[chart.view() for chart in self.charts_on_bench],
            can_repeat=self.open is not None and self.experiment.varies(self.settings),
            trials_left=self.trials_left,
            trial_allowance=TRIAL_ALLOWANCE,
            assignment_mode=self.assignment_mode,
            has_hypothesis=self.has_hypothesis,
            notebook=list(self.notebook.values()),
            report=self.reports[-1] if self.reports else None,
        )
