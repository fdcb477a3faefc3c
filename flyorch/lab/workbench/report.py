"""The report and the hand-in, as text with charts. The writer escapes whatever somebody wrote."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from flyneural import ENGINE_VERSION
from flyorch.evidence.document import Block, Bullets, Heading, Link, Quote, Table, to_markdown
from flyorch.lab.results import ToolError
from flyorch.lab.stored import sealed
from flyorch.lab.tool import BenchChange, Call, tool
from flyorch.lab.views import JsonObject, LabBrain
from flyorch.lab.workbench.apparatus import ERROR, Experiment, ExperimentName
from flyorch.lab.workbench.assignment import AGENT_RULES, Assignment
from flyorch.lab.workbench.bench import Sitting, Workbench
from flyorch.lab.workbench.charts import Chart, distinct, trial_table
from flyorch.lab.workbench.checks import needs_assignment
from flyorch.lab.workbench.experiments import EXPERIMENTS
from flyorch.lab.workbench.records import Exported
from flyorch.lab.workbench.report_file import NO_PROOF, Conduct, ReportFile, clock, text_sha256
from flyorch.lab.workbench.result_tools import EXPLORATORY
from flyorch.lab.workbench.views import BenchChart, BenchEntry, BenchSeries, BenchTrial
from flyorch.text import counted, one_line

STATUS = {
    "written": "by {}",
    "proposed": "proposed by {} and not yet reviewed",
    "accepted": "proposed by {} and accepted by the person",
    "edited": "proposed by {} and edited by the person",
    "rejected": "proposed by {} and rejected by the person",
}


@tool("Export the report")
def export_report(call: Call[Workbench], given: BenchChange) -> JsonObject:
    """Writes the workbench's Markdown report, with its charts, trials, notebook and who did what, into the
    lab's folder. The page offers it for download, and `flyorch verify` replays it.
    """
    return _export(call, None, "report")


@tool("Export the hand-in", person_only=True, unavailable=needs_assignment)
def export_hand_in(call: Call[Workbench], given: BenchChange) -> JsonObject:
    """Writes the report of the open assignment alone, for the teacher."""
    name = "-".join(re.findall("[a-z0-9]+", call.part.author("person").lower()))[:40]
    return _export(call, call.part.sitting, f"hand-in-{name}".rstrip("-"))


def _export(call: Call[Workbench], sitting: Sitting | None, prefix: str) -> JsonObject:
    bench, stem = call.part, f"{prefix}-{call.part.exports + 1}"
    if not (bench.entries_in(sitting) or (bench.trials_in(sitting) if sitting else any(bench.kept.values()))):
        raise ToolError(
            "no_results", "There is nothing to report.", hint="Run a trial or write an entry first."
        )
    drawn: dict[int, bytes] = {}
    # An entry that is written meanwhile may cite one more chart.
    while waiting := [one for one in _charts(bench, sitting, bench.charts_shown) if one.number not in drawn]:
        drawn |= _draw(call, waiting)
    charts = {
        f"{stem}-chart-{chart.number}.svg": chart.view()
        for chart in _charts(bench, sitting, bench.charts_shown)
    }
    every = _charts(bench, sitting, lambda name: distinct(bench.charts_of(name)))
    left_out = sum(chart.number not in drawn for chart in every)
    report = _report(bench, sitting, list(charts.values()))
    files = {name: drawn[chart.number] for name, chart in charts.items()}
    files[f"{stem}.md"] = to_markdown(list(_blocks(bench, report, charts, left_out))).encode()
    report = report.model_copy(update={"files": {name: text_sha256(text) for name, text in files.items()}})
    files[f"{stem}.json"] = sealed(report).model_dump_json(indent=1).encode()
    paths = {name: call.lab.save_file(name, content) for name, content in files.items()}
    call.lab.save_file(f"{stem}.zip", _zipped(files))
    record = Exported(markdown=f"{stem}.md", archive=f"{stem}.zip", is_hand_in=sitting is not None)
    call.commit(record, "exported a hand-in" if sitting else f"exported {stem}.md")
    return {
        "label": EXPLORATORY,
        "path": str(paths[f"{stem}.md"]),
        "address": f"/api/lab/files/{stem}.md",
        "with_charts": f"/api/lab/files/{stem}.zip",
        "charts": len(charts),
        "charts_left_out": left_out,
    }


def _charts(
    bench: Workbench, sitting: Sitting | None, of: Callable[[ExperimentName], list[Chart]]
) -> list[Chart]:
    numbers = {trial.number for trial in bench.trials_in(sitting)}
    return [chart for name in EXPERIMENTS for chart in of(name) if chart.trials[0].number in numbers]


def _draw(call: Call[Workbench], charts: Sequence[Chart]) -> dict[int, bytes]:
    """Draw all the charts, or none if the call is cancelled."""
    labels = one_line(f"Provenance: simulation_predicted; {EXPLORATORY}. Brain: {call.lab.brain.info.label}.")
    drawn = {}
    with call.working(len(charts)):
        from flyorch.lab.workbench.svg import chart_svg  # matplotlib is slow to import

        for chart in charts:
            drawn[chart.number] = chart_svg(chart.view(), labels)
            call.progress(len(drawn))
            if call.cancelled():
                raise ToolError("cancelled", "The export was cancelled.", hint="No file was written.")
    return drawn


def _report(bench: Workbench, sitting: Sitting | None, charts: list[BenchChart]) -> ReportFile:
    conduct = bench.conduct(sitting)
    return ReportFile(
        kind="flyorch-lab-report",
        format=1,
        summary=conduct.summary(),
        assignment=sitting.assignment if sitting else None,
        fingerprint=sitting.assignment.fingerprint if sitting else None,
        lab=bench.lab.id,
        brain=LabBrain.of(bench.lab.brain.info),
        engine_version=ENGINE_VERSION,
        trial_version=1,
        conduct=conduct,
        series=[bench.series_view(n) for n in sorted({one.series for one in conduct.trials if one.series})],
        charts=charts,
        files={},
        sha256="",
    )


def _zipped(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def _blocks(
    bench: Workbench, report: ReportFile, pictures: Mapping[str, BenchChart], left_out: int
) -> Iterator[Block]:
    """`pictures` are the charts to show, by the names of their files."""
    brain, conduct = report.brain, report.conduct
    brain_note = f"Brain: {brain.label}, SHA-256 {brain.sha256[:16]}."
    if brain.synthetic:
        brain_note += " It is synthetic: its wiring was designed, and it says nothing about flies."
    notes = [
        "These trials are exploratory. Nobody approved a protocol for them, and they are not evidence.",
        brain_note,
        "Provenance: readings are simulation_predicted, statistics and fits are derived, and what the "
        "agent wrote is agent_hypothesized.",
        f"Lab {bench.lab.id}. Assignment mode is {'on' if bench.assignment_mode else 'off'}.",
    ]
    if left_out > 0:
        notes.append(f"This report leaves out {counted(left_out, 'chart')}.")
    if assignment := report.assignment:
        yield Heading(1, f"Hand-in of {conduct.names[0]}: {assignment.title}")
        yield Bullets([*report.summary, NO_PROOF, *notes])
        yield from _assignment(assignment, conduct)
    else:
        yield from (Heading(1, "Workbench report"), Bullets([*report.summary, *notes]))
    # A hand-in lists its answers under their questions, and the trials that were cleared too.
    entries = [entry for entry in conduct.entries if not (assignment and entry.question)]
    if general := [entry for entry in entries if entry.experiment is None]:
        yield Heading(2, "General notes")
        yield from _entries(general)
    for name, experiment in EXPERIMENTS.items():
        trials = [one for one in conduct.trials if one.experiment == name] if assignment else bench.kept[name]
        own = [entry for entry in entries if entry.experiment == name]
        if own or trials:
            yield from _section(experiment, own, pictures, report.series, trials)
    yield from _who_did_what(conduct)


def _assignment(assignment: Assignment, conduct: Conduct) -> Iterator[Block]:
    yield Heading(2, "The task")
    yield (
        f"Assignment {assignment.fingerprint}, set by {assignment.teacher}. {len(conduct.trials)} of "
        f"{counted(assignment.most_trials, 'allowed trial')} were used. {AGENT_RULES[assignment.agent]}"
    )
    yield Quote(assignment.task)
    for number, question in enumerate(assignment.questions, 1):
        yield from (Heading(3, f"Question {number}"), Quote(question))
        answers = [entry for entry in conduct.entries if entry.question == number]
        yield from _entries(answers) if answers else ["Not answered."]


def _section(
    experiment: Experiment,
    entries: Sequence[BenchEntry],
    pictures: Mapping[str, BenchChart],
    series: Sequence[BenchSeries],
    trials: Sequence[BenchTrial],
) -> Iterator[Block]:
    yield from (Heading(2, experiment.title), f"{experiment.question} {experiment.method}")
    if entries:
        yield Heading(3, "Notebook")
        yield from _entries(entries)
    kept = Counter(trial.series for trial in trials)
    if lines := [_series(one, kept[one.number]) for one in series if kept[one.number]]:
        yield from (Heading(3, "Series"), Bullets(lines))
    for name, chart in pictures.items():
        if chart.experiment == experiment.name:
            yield from _chart(chart, name)
    if trials:
        yield from (
            Heading(3, "Trials"),
            Bullets([f"{m.name}: {m.meaning}" for m in experiment.measurements]),
        )
        if any(trial.settings[ERROR.name] for trial in trials):
            yield f"{ERROR.name} is synthetic measurement error. It is seeded, and spares counts."
        yield _trials(experiment, trials)


def _entries(entries: Sequence[BenchEntry]) -> Iterator[Block]:
    for entry in entries:
        about = f", on chart {entry.chart}" if entry.chart else ""
        status, time = STATUS[entry.status].format(entry.author), clock(entry.time)
        yield f"{entry.kind.capitalize()} (entry {entry.number}{about}), {status}, {time} UTC:"
        yield Quote(entry.text)
        if entry.proposed_text:
            yield from ("The agent had written:", Quote(entry.proposed_text))
        for was in reversed(entry.history):
            yield (
                f"Until {was.changed_by} changed it at {clock(was.until)} UTC, it was this {was.kind}, under "
                f"{was.experiment or 'general notes'}:"
            )
            yield Quote(was.text)


def _series(series: BenchSeries, trials: int) -> str:
    aim = f"the target {series.y} = {_number(series.target)}"
    aims = {"maximize": f"the maximum of {series.y}", "minimize": f"the minimum of {series.y}", "target": aim}
    goal = aims[series.goal] if series.goal else "a goal that was not recorded"
    what = {
        "sweep": f"a sweep of {series.x}, reading {series.y}",
        "repeats": f"repeats, reading {series.y}",
        "optimization": f"a search of {series.x} for {goal}",
    }
    line = (
        f"Series {series.number}, by the {series.actor}: {what[series.kind]}, in {counted(trials, 'trial')}."
    )
    if series.ending != "completed":
        line += f" It was {series.ending or 'left unfinished'}; {series.planned} were planned."
    if best := series.best:
        place, reading = f"{series.x} = {_number(best.x)}", f"{series.y} = {_number(best.y)}"
        line += f" The best tried was {place}, which gave {reading} (trial {best.trial})."
    return line + (" No trial gave a reading." if series.goal and not best else "")


def _chart(chart: BenchChart, file: str) -> Iterator[Block]:
    yield Heading(3, f"Chart {chart.number}: {chart.title}")
    yield Link(chart.title, file, is_image=True)
    yield f"Made by the {chart.actor} from {chart.caption}"
    if fit := chart.fit:
        equation = fit.equation.replace(" * ", " · ")
        row = [fit.model, equation, _number(fit.r_squared), _number(fit.rmse), str(fit.points)]
        yield Table(["Fit", "Equation", "R²", "RMSE", "Readings"], [row])
    if len(chart.points) < len(chart.trials):
        yield Table(
            [chart.x.name, f"Mean {chart.y.name}", "Standard deviation", "Readings"],
            [[*map(_number, (p.x, p.mean, p.deviation)), len(p.readings)] for p in chart.points],
        )


def _trials(experiment: Experiment, trials: Sequence[BenchTrial]) -> Table:
    columns, *rows = trial_table(experiment, trials, _number)
    header = [
        name if name in experiment.parameters | experiment.measured else name.title() for name in columns
    ]
    return Table(header, [["" if cell is None else cell for cell in row] for row in rows])


def _who_did_what(conduct: Conduct) -> Iterator[Block]:
    activity = [done for done in conduct.actions if done.part == Workbench.name]
    totals = {
        "Actions": Counter(done.actor for done in activity),
        "Trials, cleared ones too": Counter(trial.actor for trial in conduct.trials),
        "Fits": Counter(done.actor for done in activity if done.action == "fit_model"),
        "Notebook entries": Counter(entry.actor for entry in conduct.entries),
    }
    yield Heading(2, "Who did what")
    yield Table(["", "Person", "Agent"], [[name, by["person"], by["agent"]] for name, by in totals.items()])
    yield Table(
        ["Time (UTC)", "Who", "Action", "What"],
        [[clock(done.time), done.actor, done.action, done.summary] for done in activity],
    )


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.7g}"
