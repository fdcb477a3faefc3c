"""The JSON file beside a report's text: who did the work and all that it rests on, read and replayed."""

import hashlib
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal

import numpy as np
from pydantic import ConfigDict

import flyneural
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.lab.stored import MOST_BYTES, Corrupt, decode, unsealed
from flyorch.lab.views import Activity, Actor, LabBrain, View
from flyorch.lab.workbench.assignment import Assignment
from flyorch.lab.workbench.charts import Chart
from flyorch.lab.workbench.experiments import EXPERIMENTS, lacking, observe
from flyorch.lab.workbench.fits import CannotFit, fit
from flyorch.lab.workbench.views import BenchChart, BenchEntry, BenchSeries, BenchTrial
from flyorch.text import counted

LAPSES_LISTED = 5
NO_PROOF = (
    "This is no proof against a determined student, who can edit the files, work in a second lab, or copy "
    "from an agent's chat. What an agent only reads is not recorded."
)
KIND = "flyorch-lab-report"


class Lapse(View):
    """This is a time when the rules were off, and the trials that it spans."""

    since: str
    until: str | None = None
    first_trial: int
    last_trial: int | None = None

    def holds(self, trial: BenchTrial) -> bool:
        return self.first_trial <= trial.number and (
            self.last_trial is None or trial.number <= self.last_trial
        )


class Conduct(View):
    names: list[str]
    """These are the student's names, the latest first. Outside an assignment there are none."""
    ruled: bool
    lapses: list[Lapse]
    earlier_trials: dict[Actor, int]
    """This counts the trials of the assignment's experiment from before it was opened."""
    actions: list[Activity]
    trials: list[BenchTrial]
    entries: list[BenchEntry]

    def summary(self) -> list[str]:
        """Stored reports hold these words and are checked against them, so other words are a new format."""
        lines = [self._agent(), self._rules()]
        if earlier := sum(self.earlier_trials.values()):
            lines.append(
                f"Before the assignment was opened, this lab ran {counted(earlier, 'trial')} of its "
                f"experiment, {self.earlier_trials.get('agent', 0)} of them by an agent."
            )
        if others := self.names[1:]:
            lines.append(
                f"It was also opened under {counted(len(others), 'other name')}: {', '.join(others)}."
            )
        return lines

    def _agent(self) -> str:
        actions = Counter(done.part for done in self.actions if done.actor == "agent")
        trials, entries = (sum(one.actor == "agent" for one in made) for made in (self.trials, self.entries))
        if not (actions or trials or entries):
            return "No agent changed anything in the lab."
        fits = sum((done.actor, done.action) == ("agent", "fit_model") for done in self.actions)
        elsewhere = f", {actions['circuit']} of them on circuits" if actions["circuit"] else ""
        return (
            f"An agent took {counted(actions.total(), 'action')}{elsewhere}. It ran {trials} of "
            f"{counted(len(self.trials), 'trial')}, made {counted(fits, 'fit')}, and wrote {entries} of the "
            f"notebook's {len(self.entries)} entries."
        )

    def _rules(self) -> str:
        if not self.ruled:
            return "Assignment mode was never on."
        if not self.lapses:
            began = "the assignment was opened" if self.names else "assignment mode was first turned on"
            return f"The rules were never off after {began}."
        periods = [
            f"from {clock(lapse.since)} " + (f"to {clock(lapse.until)}" if lapse.until else "on")
            for lapse in self.lapses[:LAPSES_LISTED]
        ]
        more = ", and later" if len(self.lapses) > LAPSES_LISTED else ""
        trials = [trial for trial in self.trials if any(lapse.holds(trial) for lapse in self.lapses)]
        return (
            f"The rules were off {counted(len(self.lapses), 'time')} (UTC): {', '.join(periods)}{more}. "
            f"Meanwhile the lab ran {counted(len(trials), 'trial')}, "
            f"{sum(trial.actor == 'agent' for trial in trials)} of them by an agent."
        )


def clock(time: str) -> str:
    return time[:19].replace("T", " ")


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
    return unsealed(ReportFile, fields, name, "report", lambda report: _inconsistencies(report, files))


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
