"""Writes the report and its charts into the lab's folder, loose and as one archive."""

import io
import zipfile

from flyorch.evidence.document import to_markdown
from flyorch.lab.inputs import BenchChange
from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.answers import EXPLORATORY
from flyorch.lab.workbench.charts import distinct
from flyorch.lab.workbench.experiments import EXPERIMENTS
from flyorch.lab.workbench.part import Workbench
from flyorch.lab.workbench.records import Exported
from flyorch.lab.workbench.report import report_blocks
from flyorch.lab.workbench.views import BenchChart
from flyorch.text import one_line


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
            from flyorch.lab.workbench.drawing import chart_svg  # matplotlib is slow to import

            name = f"{stem}-chart-{chart.number}.svg"
            pictures[name] = chart.view()
            files[name] = chart_svg(pictures[name], labels)
            call.progress(len(files))
    left_out = len(every) - len(pictures)
    files[f"{stem}.md"] = to_markdown(list(report_blocks(bench, pictures, left_out))).encode()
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
