"""The report, with its charts. What somebody wrote follows words of ours, and the writer escapes it."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from flyorch.evidence.document import Block, Bullets, Heading, Link, Table, to_markdown
from flyorch.lab.inputs import BenchChange
from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.apparatus import ERROR, Experiment
from flyorch.lab.workbench.bench import Workbench
from flyorch.lab.workbench.charts import distinct
from flyorch.lab.workbench.experiments import EXPERIMENTS
from flyorch.lab.workbench.records import Exported
from flyorch.lab.workbench.result_tools import EXPLORATORY
from flyorch.lab.workbench.views import BenchChart, BenchEntry, BenchTrial
from flyorch.text import counted, one_line

STATUS = {
    "written": "by the {}",
    "proposed": "proposed by the {} and not yet reviewed",
    "accepted": "proposed by the {} and accepted by the person",
    "edited": "proposed by the {} and edited by the person",
    "rejected": "proposed by the {} and rejected by the person",
}


def export_report(call: Call[Workbench], given: BenchChange) -> JsonObject:
    bench, stem = call.part, f"report-{len(call.part.reports) + 1}"
    if not (bench.notebook or any(bench.kept.values())):
        raise ToolError(
            "no_results", "There is nothing to report.", hint="Run a trial or write an entry first."
        )
    charts = [chart for name in EXPERIMENTS for chart in bench.charts_shown(name)]
    every = {chart.number for name in EXPERIMENTS for chart in (*charts, *distinct(bench.charts_of(name)))}
    labels = one_line(
        f"Provenance: simulation_predicted; {EXPLORATORY}. Brain: {bench.lab.brain.info.label}."
    )
    pictures: dict[str, BenchChart] = {}
    files: dict[str, bytes] = {}
    with call.working(len(charts)):
        for chart in charts:
            if call.cancelled():
                break
            from flyorch.lab.workbench.svg import chart_svg  # matplotlib is slow to import

            name = f"{stem}-chart-{chart.number}.svg"
            pictures[name] = chart.view()
            files[name] = chart_svg(pictures[name], labels)
            call.progress(len(files))
    left_out = len(every) - len(pictures)
    files[f"{stem}.md"] = to_markdown(list(_blocks(bench, pictures, left_out))).encode()
    paths = [call.lab.save_file(name, content) for name, content in files.items()]
    call.lab.save_file(f"{stem}.zip", _zipped(files))
    call.commit(Exported(markdown=f"{stem}.md", archive=f"{stem}.zip"), f"exported {stem}.md")
    return {
        "label": EXPLORATORY,
        "path": str(paths[-1]),
        "address": f"/api/lab/files/{stem}.md",
        "with_charts": f"/api/lab/files/{stem}.zip",
        "charts": len(pictures),
        "charts_left_out": left_out,
    }


def _zipped(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def _blocks(bench: Workbench, pictures: Mapping[str, BenchChart], left_out: int) -> Iterator[Block]:
    """`pictures` are the charts to show, by the names of their files."""
    brain = bench.lab.brain.info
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
    yield from (Heading(1, "Workbench report"), Bullets(notes))
    if general := [entry for entry in bench.notebook.values() if entry.experiment is None]:
        yield from (Heading(2, "General notes"), Bullets([_entry(entry) for entry in general]))
    for experiment in EXPERIMENTS.values():
        yield from _section(bench, experiment, pictures)
    yield from _who_did_what(bench)


def _section(bench: Workbench, experiment: Experiment, pictures: Mapping[str, BenchChart]) -> Iterator[Block]:
    entries = [entry for entry in bench.notebook.values() if entry.experiment == experiment.name]
    trials = bench.kept[experiment.name]
    if not (entries or trials):
        return
    yield from (Heading(2, experiment.title), f"{experiment.question} {experiment.method}")
    if entries:
        yield from (Heading(3, "Notebook"), Bullets([_entry(entry) for entry in entries]))
    for name, chart in pictures.items():
        if bench.charts[chart.number].experiment is experiment:
            yield from _chart(chart, name)
    if trials:
        yield from (
            Heading(3, "Trials"),
            Bullets([f"{m.name}: {m.meaning}" for m in experiment.measurements]),
        )
        if any(trial.settings[ERROR.name] for trial in trials):
            yield f"{ERROR.name} is synthetic measurement error. It is seeded, and spares counts."
        yield _trials(experiment, trials)


def _entry(entry: BenchEntry) -> str:
    about = f", on chart {entry.chart}" if entry.chart else ""
    original = f" The agent had written: “{entry.proposed_text}”" if entry.proposed_text else ""
    status = STATUS[entry.status].format(entry.actor)
    return f"{entry.kind.capitalize()} (entry {entry.number}{about}), {status}: “{entry.text}”{original}"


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
    names = [*experiment.parameters, *experiment.measured]
    has_choice = any(trial.outcome for trial in trials)
    columns = ["Trial", "By", "Series", "Seed", *names]
    rows = []
    for trial in trials:
        numbers = {**trial.settings, **trial.readings}
        row: list[str | int] = [trial.number, trial.actor, trial.series or "", trial.seed]
        row += [_number(numbers[name]) for name in names]
        rows.append([*row, trial.outcome or ""] if has_choice else row)
    return Table([*columns, "Choice"] if has_choice else columns, rows)


def _who_did_what(bench: Workbench) -> Iterator[Block]:
    activity = [done for done in bench.lab.activity if done.part == bench.name]
    totals = {
        "Actions": Counter(done.actor for done in activity),
        "Trials, cleared ones too": Counter(trial.actor for trial in bench.every_trial),
        "Fits": Counter(chart.actor for chart in bench.charts.values() if chart.fit),
        "Notebook entries": Counter(entry.actor for entry in bench.notebook.values()),
    }
    yield Heading(2, "Who did what")
    yield Table(["", "Person", "Agent"], [[name, by["person"], by["agent"]] for name, by in totals.items()])
    yield Table(
        ["Time (UTC)", "Who", "Action", "What"],
        [[done.time[:19].replace("T", " "), done.actor, done.action, done.summary] for done in activity],
    )


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.7g}"
