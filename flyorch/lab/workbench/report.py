"""The report and the hand-in: evidence of the open work, with its text and charts."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from flyorch.evidence.document import Block, Bullets, Heading, Link, Quote, Table, to_markdown
from flyorch.lab.evidence import NO_PROOF, evidence_of
from flyorch.lab.lab import slug
from flyorch.lab.results import ToolError
from flyorch.lab.stored import text_sha256
from flyorch.lab.tool import Call, Change, tool
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.bench import Workbench
from flyorch.lab.workbench.bench_tools import EXPLORATORY
from flyorch.lab.workbench.charts import chart_svg, trial_table
from flyorch.lab.workbench.notebook_tools import AGENT_RULES, needs_assignment
from flyorch.lab.workbench.records import Exported
from flyorch.lab.workbench.views import BenchChart, BenchEntry, BenchSeries, BenchWork, clock
from flyorch.text import counted, one_line


@tool("Export the report")
def export_report(call: Call[Workbench], given: Change) -> JsonObject:
    """Writes the Markdown report of the open work, with its charts, trials, notebook and who did what, into
    the lab's folder. The page offers it for download, and `flyorch verify` replays it.
    """
    return _export(call, "report", "")


@tool("Export the hand-in", person_only=True, unavailable=needs_assignment)
def export_hand_in(call: Call[Workbench], given: Change) -> JsonObject:
    """Writes the report of the open assignment under the student's name, for the teacher."""
    return _export(call, "hand-in", slug(call.part.space.names[0]) or "student")


def _export(call: Call[Workbench], kind: Literal["report", "hand-in"], student: str) -> JsonObject:
    bench, space = call.part, call.part.space
    if not (space.entries or space.trials):
        raise ToolError("no_results", "There is nothing to report.", hint="Run a trial or write an entry.")
    stem, own = "-".join(filter(None, [kind, student, str(bench.exports + 1)])), bench.charts_on(space.trials)
    labels = one_line(f"Provenance: simulation_predicted; {EXPLORATORY}. Brain: {call.lab.brain.info.label}.")
    latest = {chart.number for name in bench.experiments for chart in bench.latest_charts(name)}
    drawn: dict[int, bytes] = {}
    # An entry that is written meanwhile may cite one more chart.
    while waiting := own.keys() & latest.union(one.chart for one in bench.notebook.values()) - drawn.keys():
        with call.working(len(waiting)):
            for done, number in enumerate(waiting, 1):
                drawn[number] = chart_svg(own[number].view(), labels)
                call.progress(done)
                if call.cancelled():
                    raise ToolError("cancelled", "The export was cancelled.", hint="No file was written.")
    work = bench.work([own[number] for number in sorted(drawn)])
    names = {number: f"{stem}-chart-{number}.svg" for number in sorted(drawn)}
    files = {name: drawn[number] for number, name in names.items()}
    files[f"{stem}.md"] = to_markdown(list(_blocks(bench, work, names, len(own) - len(drawn)))).encode()
    hashes = {name: text_sha256(text) for name, text in files.items()}
    evidence = evidence_of(call.lab, work=work, files=hashes)
    files[f"{stem}.json"] = evidence.model_dump_json(indent=1).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            call.lab.save_file(name, content)
    path = call.lab.save_file(f"{stem}.zip", packed.getvalue())
    call.commit(Exported(file=path.name, kind=kind), f"exported a {kind}")
    addresses = {"address": f"/api/lab/files/{stem}.md", "with_charts": f"/api/lab/files/{path.name}"}
    return {"label": EXPLORATORY, "path": str(path.with_suffix(".md")), "charts": len(drawn)} | addresses


def _blocks(bench: Workbench, work: BenchWork, pictures: Mapping[int, str], left_out: int) -> Iterator[Block]:
    brain, task = bench.lab.brain.info, work.assignment
    yield Heading(1, f"Hand-in of {work.names[0]}: {task.title}" if task else "Workbench report")
    notes = [
        NO_PROOF * bool(task),
        "These trials are exploratory. Nobody approved a protocol for them, and they give no verdict.",
        f"Lab {bench.lab.id}. Brain: {brain.label}, SHA-256 {brain.sha256[:16]}.",
        "The brain is synthetic: its wiring was designed, and it says nothing about flies." * brain.synthetic,
        "Provenance: readings are simulation_predicted, statistics and fits are derived, and what the "
        "agent wrote is agent_hypothesized.",
        f"It leaves out {counted(left_out, 'chart')}: older, cleared, or shown again." * bool(left_out),
    ]
    yield Bullets([*work.summary(), *filter(None, notes)])
    if task:
        used = f"{len(work.trials)} of {counted(task.most_trials, 'allowed trial')} were used."
        yield from (Heading(2, "The task"), Quote(task.task))
        yield f"Assignment {task.fingerprint}, set by {task.teacher}. {used} {AGENT_RULES[task.agent]}"
        for number, question in enumerate(task.questions, 1):
            yield from (Heading(3, f"Question {number}"), Quote(question))
            yield from [*_entries(one for one in work.entries if one.question == number)] or ["Not answered."]
    entries = [entry for entry in work.entries if not entry.question]
    if general := [*_entries(entry for entry in entries if entry.experiment is None)]:
        yield from (Heading(2, "General notes"), *general)
    for name, experiment in bench.experiments.items():
        written = [*_entries(entry for entry in entries if entry.experiment == name)]
        if (trials := [one for one in work.trials if one.experiment == name]) or written:
            yield from (Heading(2, experiment.title), f"{experiment.question} {experiment.method}", *written)
        for chart in (one for one in work.charts if one.experiment == name):
            yield from _chart(chart, pictures[chart.number])
        if trials:
            meanings = [f"{one.name}: {one.meaning}" for one in experiment.measurements]
            yield Heading(3, "Trials, cleared ones too")
            yield Bullets([*(_series(one) for one in work.series if one.experiment == name), *meanings])
            yield _table(*trial_table(experiment, trials))
    yield Heading(2, "Who did what")
    actions = ([clock(done.time), done.actor, done.action, done.summary] for done in work.actions)
    yield _table(["Time (UTC)", "Who", "Action", "What"], *actions)


def _table(header: Sequence[object], *rows: Sequence[object]) -> Table:
    def written(cell: object) -> str:
        return f"{cell:.10g}" if isinstance(cell, float) else "none" if cell is None else str(cell)

    return Table([*map(written, header)], [[*map(written, row)] for row in rows])


def _entries(entries: Iterable[BenchEntry]) -> Iterator[Block]:
    for entry in entries:
        about = f", on chart {entry.chart}" if entry.chart else ""
        status = f", proposed and {entry.status} by the person" if entry.status != "written" else ""
        status = ", proposed and not yet reviewed" if entry.status == "proposed" else status
        yield f"{clock(entry.time)} UTC, {entry.kind} {entry.number}{about}, by {entry.author}{status}:"
        yield Quote(entry.text)
        if entry.proposed_text:
            yield from ("The agent had written:", Quote(entry.proposed_text))
        for was in reversed(entry.history):
            yield f"Until {was.changed_by} changed it at {clock(was.until)} UTC, it was this {was.kind}:"
            yield Quote(was.text)


def _series(series: BenchSeries) -> str:
    line = f"Series {series.number}, by the {series.actor}: {series.kind} of {series.x}, reading {series.y}."
    if series.ending != "completed":
        line += f" It was {series.ending or 'left unfinished'}; {series.planned} trials were planned."
    if best := series.best:
        aim = f"the target {series.target:g}" if series.goal == "target" else f"the goal to {series.goal}"
        line += f" For {aim}, the best was trial {best.number}, which gave {best.readings[series.y]:.7g}."
    return line


def _chart(chart: BenchChart, file: str) -> Iterator[Block]:
    yield from (Heading(3, f"Chart {chart.number}: {chart.title}"), Link(chart.title, file, is_image=True))
    yield f"Made by the {chart.actor} from {chart.caption}"
    if fit := chart.fit:
        row = [fit.model, fit.equation.replace(" * ", " · "), fit.r_squared, fit.rmse, fit.points]
        yield _table(["Fit", "Equation", "R²", "RMSE", "Readings"], row)
    if len(chart.points) < len(chart.trials):
        rows = ([one.x, one.mean, one.deviation, len(one.readings)] for one in chart.points)
        yield _table([chart.x.name, f"Mean {chart.y.name}", "Standard deviation", "Readings"], *rows)
