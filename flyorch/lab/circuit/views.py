"""The things of the circuit workflow, as the journal, the page and the evidence all hold them."""

from typing import Literal

from pydantic import Field

from flyorch.lab.trial import Design, Metric
from flyorch.lab.views import Actor, JsonObject, LabBrain, Provenance, SavedFile, View

Perturbation = Literal["activate", "silence"]
Direction = Literal["increase", "decrease"]
ArmName = Literal["baseline", "intact", "sham", "perturbed", "shuffled_sham", "shuffled"]
Role = Literal["stimulus", "target", "readout", "sham", "watched"]
Outcome = Literal["supported", "falsified", "inconclusive"]
MOST_CANDIDATES = 200


class Finding(View):
    id: str
    text: str
    source: str
    doi: str | None
    provenance: Provenance


class Preset(View):
    circuit: str
    finding: Finding
    draft: JsonObject
    """This is the input of its hypothesis. It is empty for a finding that is only background."""
    caution: str
    lacking: list[str]


class Hypothesis(View):
    id: str
    by: Actor
    perturbation: Perturbation
    target: str
    stimulus: str | None
    readout: str
    metric: Metric
    direction: Direction
    minimum_effect: float = Field(gt=0)
    design: Design
    """A trial of it takes from here the settings that it is not given."""
    finding: Finding | None = None
    note: str = ""
    """These are its author's own words, which decide nothing."""
    cautions: list[str]
    provenance: Literal["agent_hypothesized"] = "agent_hypothesized"


class Screening(View):
    stimulus: str
    readout: str
    top: int = Field(ge=1, le=MOST_CANDIDATES)
    by: Literal["type", "cell"]


class CellGroup(View):
    name: str
    role: Role
    neurons: list[int]
    """These are indices into the anatomy."""
    sides: str


class Arm(View):
    name: ArmName
    description: str
    stimulated: list[int]
    silenced: list[int]


class Protocol(View):
    """This holds all that decides the runs and their reading. It has a hypothesis, or else a screening."""

    lab: str
    brain: LabBrain
    trial_version: int
    hypothesis: Hypothesis | None = None
    screening: Screening | None = None
    design: Design
    groups: list[CellGroup]
    arms: list[Arm] = Field([], max_length=6)
    sham: str = ""
    """This says which cells the sham has, and how they were matched."""
    metrics: list[Metric] = Field([])
    rule: list[str]
    cautions: list[str]

    def arm(self, name: ArmName) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)

    def group(self, role: Role) -> CellGroup:
        return next(group for group in self.groups if group.role == role)

    @property
    def runs(self) -> int:
        return self.design.replicates * (self.screening.top + 1 if self.screening else len(self.arms))


class Approval(View):
    time: str
    protocol_sha256: str


class Refusal(View):
    note: str
    withdrawn: Approval | None
    """This is the approval that was taken back. It is null if the design was rejected without one."""


class Run(View):
    arm: ArmName
    pair: int
    """Runs with the same number got the same random input."""
    values: dict[str, float | None]
    censored: bool
    """Whether the run ended while the response could still come."""
    ran_away: bool = False
    """Whether activity outlasted its input in any run of this arm."""
    course: str
    """This says in a few words what happened, such as which cells fired first."""
    spikes_sha256: str


class Contrast(View):
    """This is the perturbed arm minus another, pair by pair. Against `shuffled`, effects are subtracted."""

    against: ArmName
    pairs: int
    difference: float | None
    low: float | None
    high: float | None


class Analysis(View):
    contrasts: list[Contrast]
    outcome: Outcome
    reason: str
    provenance: Literal["simulation_predicted"] = "simulation_predicted"


class ScreenEffect(View):
    """This is how silencing one candidate changes the readout's mean rate."""

    name: str
    cells: str
    count: int
    change_hz: float
    low: float
    high: float
    hit: bool


class Hits(View):
    control_hz: float
    shuffled_hz: float | None
    ran_away: bool = False
    effects: list[ScreenEffect]
    """The largest effect comes first."""
    provenance: Literal["simulation_predicted"] = "simulation_predicted"


class Check(View):
    """This is the change in the readout's rate against the sham, under one variant of the model."""

    kind: str
    variant: str
    change_hz: float
    low: float
    high: float
    verdict: str


class Trial(View):
    """This is one experiment, from its design to its result. A screen has hits in place of runs."""

    id: str
    by: Actor
    follows: str | None = None
    """This is the trial of which it is another design, or the screen whose hit it confirms."""
    claim: str
    """The lab words this from the protocol. It is the title, and all that a verdict is about."""
    protocol: Protocol
    protocol_sha256: str
    released: JsonObject | None = None
    """This is the protocol as an earlier release stored it, which the hash then covers."""
    approval: Approval | None = None
    refusal: Refusal | None = None
    run_by: Actor | None = None
    runs: list[Run] = Field([])
    hits: Hits | None = None
    analysis: Analysis | None = None
    robustness: list[Check] | None = None

    @property
    def complete(self) -> bool:
        return bool(self.analysis or self.hits)


class FollowUp(View):
    reason: str
    runs: int
    changes: JsonObject
    """These are the settings in which it differs from its trial."""


class TrialRow(View):
    id: str
    by: Actor
    claim: str
    status: str
    target: str | None
    follows: str | None
    effect: Contrast | None
    unit: str | None


class TrialView(View):
    trial: Trial
    status: str
    follow_up: FollowUp | None


class CircuitView(View):
    changed_at: int
    question: str | None
    budget: int
    missing: str | None
    """This is what the brain lacks."""
    presets: dict[str, Preset]
    experiments: list[TrialRow]
    drafted: str | None
    """This is the claim of the latest hypothesis, until it has a trial."""
    files: dict[str, SavedFile]
