"""The things of the workbench, as the page and the evidence hold them. Their numbers count from 1."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Line, Text
from flyorch.lab.views import Activity, Actor, SavedFile, View
from flyorch.lab.workbench.experiments import Experiment, Measurement, Parameter, Readings, Setup, Trace
from flyorch.lab.workbench.fits import Fit
from flyorch.text import counted, some_of

MOST_TRIALS = 500
Goal = Literal["maximize", "minimize", "target"]
EntryKind = Literal["hypothesis", "observation", "conclusion", "note", "answer"]
Verdict = Literal["accepted", "edited", "rejected"]


class Task(View):
    title: Line = Field(max_length=80)
    teacher: Line = Field(max_length=80)
    task: Text = Field(max_length=2000)
    experiment: str = Field(max_length=64)
    setup: Setup | None = Field(None, description="The cells, if the experiment is no preset.")
    settings: dict[str, float] = Field({}, description="Where the sliders start.")
    most_trials: int = Field(ge=1, le=MOST_TRIALS)
    agent: Literal["after_hypothesis", "none"]
    questions: list[Annotated[Text, Field(max_length=400)]] = Field(max_length=10)


class Assignment(Task):
    kind: Literal["flyorch-lab-assignment"]
    format: Literal[1, 2]
    """Format 2 may have any cells and any constant."""

    @property
    def fingerprint(self) -> str:
        """Return a hash of the content, which is the same however the file was indented or encoded."""
        return canonical_sha256(self.model_dump(mode="json", exclude_none=True))[:12]


class TrialFacts(View):
    experiment: str
    series: int | None
    settings: dict[str, float]
    """An advanced parameter is left out while it has its default."""
    seed: int = Field(ge=0)
    trial_version: int
    readings: Readings
    outcome: str | None
    ran_away: bool = False


class BenchTrial(TrialFacts):
    number: int
    actor: Actor


class SeriesFacts(View):
    experiment: str
    kind: Literal["sweep", "repeats", "optimization"]
    planned: int
    x: str
    y: str
    goal: Goal | None = None
    target: float | None = None


class BenchSeries(SeriesFacts):
    number: int
    actor: Actor
    chart: int
    best: BenchTrial | None = None
    ending: Literal["completed", "cancelled"] | None = None
    """This is None while the series runs, and for good if it failed or the server died."""


class BenchPoint(View):
    x: float
    readings: list[float]
    missing: int
    """This counts the trials that gave no reading. The statistics leave them out."""
    mean: float | None
    deviation: float | None


class BenchChart(View):
    number: int
    actor: Actor
    experiment: str
    title: str
    caption: str
    x: Parameter
    y: Measurement
    trials: list[int]
    points: list[BenchPoint]
    fit: Fit | None
    fitted: list[list[float]]
    """These are pairs of x and y, as in `closed_form`."""
    closed_form: list[list[float]]


class Wording(View):
    experiment: str | None
    kind: EntryKind
    text: str
    chart: int | None


class EntryVersion(Wording):
    until: str
    changed_by: str


class BenchEntry(Wording):
    number: int
    actor: Actor
    author: str
    """This is the student's name, or else "the person" or "the agent"."""
    time: str
    question: int | None
    history: Sequence[EntryVersion] = ()
    status: Literal["written", "proposed"] | Verdict
    proposed_text: str | None = None
    """These are the agent's words, once the person has edited them."""


def clock(time: str) -> str:
    return time[:19].replace("T", " ")


class BenchWork(View):
    """This is all the work on one assignment, or all the free work, and who did it."""

    assignment: Assignment | None
    names: list[str]
    """These are the student's names, the latest first."""
    ruled: bool
    lapses: list[str]
    """These are the times at which the rules were turned off."""
    unruled_trials: dict[Actor, int]
    outside_trials: dict[Actor, int]
    """This counts the other trials of the assignment's experiment, from before it was last opened."""
    actions: list[Activity]
    setups: dict[str, Setup]
    trials: list[BenchTrial]
    entries: list[BenchEntry]
    series: list[BenchSeries]
    charts: list[BenchChart]

    def summary(self) -> list[str]:
        """Say what an agent did, and whether there was a way round the rules."""
        did = sum(done.actor == "agent" for done in self.actions)
        made = {kind: [one.actor for one in getattr(self, kind)] for kind in ("trials", "charts", "entries")}
        shares = (f"{actors.count('agent')} of {len(actors)} {kind}" for kind, actors in made.items())
        said = f"An agent took {counted(did, 'action')}. It made {', '.join(shares)}."
        lines = [said if did else "No agent changed anything in the lab."]
        if self.lapses:
            times = f"{counted(len(self.lapses), 'time')} (UTC): {some_of([*map(clock, self.lapses)], 5)}"
            lines.append(f"The rules were turned off {times}, for {_by_agent(self.unruled_trials)}.")
        else:
            lines.append("The rules were never turned off." if self.ruled else "The rules were never on.")
        if self.outside_trials:
            lines.append(f"Outside the assignment, its experiment had {_by_agent(self.outside_trials)}.")
        return lines + [f"It was also opened under the name {name}." for name in self.names[1:]]


def _by_agent(trials: dict[Actor, int]) -> str:
    return f"{counted(sum(trials.values()), 'trial')}, {trials.get('agent', 0)} of them by an agent"


class HandIn(View):
    work: BenchWork
    fingerprint: str
    summary: list[str]
    brain: str
    sha256: str


class WorkbenchView(View):
    """Besides the experiments and the saved assignments, this shows only the work that is open."""

    experiments: list[Experiment]
    open: str | None
    settings: dict[str, float]
    trials: list[BenchTrial]
    """These are the open experiment's latest trials, oldest first, as are `charts`."""
    trial_count: int
    trace: Trace | None
    series: BenchSeries | None
    charts: list[BenchChart]
    trials_left: int
    allowance: int
    assignment_mode: bool
    assignment: Assignment | None
    fingerprint: str | None
    student: str
    summary: list[str]
    has_hypothesis: bool
    notebook: list[BenchEntry]
    files: list[SavedFile]
