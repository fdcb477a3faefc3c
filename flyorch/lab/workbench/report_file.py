"""The JSON file beside a report's text, which holds all that it rests on: reading it, and replaying it."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal

import numpy as np
from pydantic import ConfigDict

import flyneural
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.lab.stored import MOST_BYTES, Corrupt, decode, unsealed
from flyorch.lab.views import LabBrain, View
from flyorch.lab.workbench.assignment import Assignment
from flyorch.lab.workbench.charts import Chart
from flyorch.lab.workbench.conduct import Conduct
from flyorch.lab.workbench.experiments import EXPERIMENTS, lacking, observe
from flyorch.lab.workbench.fits import CannotFit, fit
from flyorch.lab.workbench.views import BenchChart, BenchSeries

KIND = "flyorch-lab-report"
FORMAT = 1


class ReportFile(View):
    """A report that has an assignment is a hand-in."""

    model_config = ConfigDict(allow_inf_nan=False)

    kind: Literal["flyorch-lab-report"]
    format: Literal[1]
    summary: list[str]
    assignment: Assignment | None
    fingerprint: str | None
    lab: str
    brain: LabBrain
    engine_version: int
    trial_version: int
    conduct: Conduct
    series: list[BenchSeries]
    charts: list[BenchChart]
    files: dict[str, str]
    """This maps the names of the text and the charts to their `text_sha256`."""
    sha256: str


def text_sha256(content: bytes) -> str:
    """Mail and Git may change the ends of lines, and an editor may add a byte order mark."""
    return hashlib.sha256(b"\n".join(content.removeprefix(b"\xef\xbb\xbf").splitlines())).hexdigest()


def unzipped(content: bytes, name: str) -> dict[str, bytes]:
    """Return the files by their bare names, since zipping a report again puts it in a folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [(PurePosixPath(member.filename).name, member) for member in archive.infolist()]
            if sum(member.file_size for _, member in members) > MOST_BYTES:
                raise FlyorchError(f"{name} holds over {MOST_BYTES:,} bytes, too many for a report.")
            return {bare: archive.read(member) for bare, member in members if not bare.startswith(".")}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Corrupt(f"{name} is not a whole zip file") from None


def read_report(files: Mapping[str, bytes], name: str) -> ReportFile:
    """Return the report whose JSON file has this name. Its other files are checked if they are there."""
    fields = decode(files[name], name)
    if not isinstance(fields, dict) or fields.get("kind") != KIND:
        raise FlyorchError(f"{name} holds no report or hand-in. Give the workbench's zip file.")
    report = unsealed(ReportFile, fields, name, "report", FORMAT)
    if problem := next(_inconsistencies(report, files), None):
        raise Corrupt(problem)
    return report


def _inconsistencies(report: ReportFile, files: Mapping[str, bytes]) -> Iterator[str]:
    for name, digest in report.files.items():
        if name in files and text_sha256(files[name]) != digest:
            yield f"{name} has been edited since it was exported"
    if report.summary != report.conduct.summary():
        yield "its summary does not follow from what it holds"
    if report.fingerprint != (report.assignment and report.assignment.fingerprint):
        yield "its assignment does not match its fingerprint"
    trials = {trial.number: trial for trial in report.conduct.trials}
    for trial in trials.values():
        experiment = EXPERIMENTS[trial.experiment]
        names = set(trial.settings), set(trial.readings)
        if names != (set(experiment.parameters), set(experiment.measured)) or trial.seed < 0:
            yield f"trial {trial.number} is not a trial of {trial.experiment}"
        elif not all(
            one.low <= trial.settings[name] <= one.high for name, one in experiment.parameters.items()
        ):
            yield f"trial {trial.number} has a setting that no slider allows"
    for chart in report.charts:
        experiment = EXPERIMENTS[chart.experiment]
        held = {trials[number].experiment if number in trials else None for number in chart.trials}
        if held != {chart.experiment} or not (
            chart.x.name in experiment.parameters and chart.y.name in experiment.measured
        ):
            yield f"chart {chart.number} shows trials that the report does not hold"


def divergences(report: ReportFile, brain: "flyneural.Brain", on_progress: OnProgress) -> Iterator[str]:
    simulation, trials = flyneural.Simulation(brain), {trial.number: trial for trial in report.conduct.trials}
    for name in sorted({trial.experiment for trial in trials.values()}):
        if absent := lacking(EXPERIMENTS[name], brain):
            yield f"its brain has no {', '.join(absent)} for the {name} experiment"
    for done, trial in enumerate(report.conduct.trials, 1):
        again = observe(EXPERIMENTS[trial.experiment], simulation, trial.settings, trial.seed)
        differing = [name for name, value in trial.readings.items() if value != again.readings[name]]
        if differing := differing + ["choice"] * (trial.outcome != again.outcome):
            yield f"trial {trial.number}: another {', '.join(differing)}"
        on_progress(done, len(report.conduct.trials))
    for stored in report.charts:
        experiment, shown = EXPERIMENTS[stored.experiment], [trials[number] for number in stored.trials]
        if not _follows(
            stored, Chart(stored.number, stored.actor, experiment, stored.x.name, stored.y.name, shown)
        ):
            yield f"chart {stored.number} does not follow from its trials"


def _follows(stored: BenchChart, chart: Chart) -> bool:
    if stored.points != chart.view().points:
        return False
    if stored.fit is None:
        return True
    pairs = [(point.x, reading) for point in stored.points for reading in point.readings]
    xs, ys = np.reshape(pairs, (-1, 2)).T
    try:
        again = fit(stored.fit.model, xs.tolist(), ys.tolist(), chart.x, chart.y)
    except CannotFit:
        return False
    # Solvers differ in their last digits from one machine to the next, so the curves are compared.
    return len(again.coefficients) == len(stored.fit.coefficients) and np.allclose(
        again.predict(xs), stored.fit.predict(xs), atol=1e-3 * np.abs(ys).max()
    )


def read_hand_in(content: bytes) -> ReportFile:
    """Read a hand-in from its zip file, or from its JSON file alone."""
    files = unzipped(content, "it") if content.startswith(b"PK") else {"it": content}
    if len(content) > MOST_BYTES:
        raise FlyorchError(f"it has over {MOST_BYTES:,} bytes, too many for a hand-in")
    name = next((name for name in files if name == "it" or name.endswith(".json")), None)
    report = read_report(files, name) if name else None
    if report is None or report.assignment is None:
        raise FlyorchError("it is not a hand-in. The student exports one while the assignment is open")
    return report
