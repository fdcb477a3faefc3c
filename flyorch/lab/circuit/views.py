"""The things of the circuit workflow, as the journal, the page and the evidence bundle all hold them."""

from typing import Annotated, Literal

from pydantic import Field

from flyorch.lab.views import Actor, JsonObject, LabBrain, View

Provenance = Literal[
    "measured", "derived", "connectome_inferred", "simulation_predicted", "agent_hypothesized"
]
CircuitId = Literal["giant_fiber_escape", "mdn_backward_walking", "instruction_readout", "sugar_feeding"]
MetricId = Literal[
    "response_probability",
    "latency",
    "leg_recruitment",
    "wing_recruitment",
    "firing_order",
    "backward_drive",
    "left_right_bias",
    "choice_change",
]
Perturbation = Literal["activate", "silence"]
Direction = Literal["increase", "decrease"]
BodySide = Literal["left", "right", "both"]
ArmName = Literal["baseline", "intact", "sham", "perturbed"]
CellRole = Literal["sensory", "command", "relay", "leg", "wing", "mouth", "gate", "sham"]
Outcome = Literal["supported", "falsified", "inconclusive"]

FEWEST_SEEDS, MOST_SEEDS = 3, 30
ENOUGH_PAIRS = 6  # with fewer, all could agree by chance more than one time in twenty
LOWEST_HZ, HIGHEST_HZ = 1, 300
LONGEST_MS = 1000
Rate = Annotated[float, Field(ge=LOWEST_HZ, le=HIGHEST_HZ)]
Onset = Annotated[int, Field(ge=0, le=LONGEST_MS - 10, multiple_of=10)]
Length = Annotated[int, Field(ge=10, le=LONGEST_MS, multiple_of=10)]
Replicates = Annotated[int, Field(ge=FEWEST_SEEDS, le=MOST_SEEDS)]
Seed = Annotated[int, Field(ge=0, le=999_999_999)]


class Finding(View):
    id: str
    text: str
    source: str
    doi: str | None
    provenance: Provenance
    perturbation: Perturbation | None
    """Null for background, which a hypothesis cannot cite."""
    targets: list[str]
    one_sided: bool
    predicts: dict[MetricId, Literal["increase", "decrease", "either"]]


class CellType(View):
    name: str
    role: CellRole
    cells: int


class PathStep(View):
    source: str
    target: str
    synapses: int
    sign: Literal["excitatory", "inhibitory", "modulatory"]


class TracedPath(View):
    kind: Literal["input", "output"]
    steps: list[PathStep]
    neurons: list[int]
    """The strongest chain of single cells along it, by index."""


class Candidate(View):
    circuit: CircuitId
    title: str
    score: float
    rejected: bool
    reason: str
    types: list[CellType]
    gaps: list[str]
    paths: list[TracedPath]
    findings: list[Finding]
    metrics: list[MetricId]


class Discovery(View):
    id: str
    by: Actor
    query: str
    candidates: list[Candidate]
    """Best first, and the rejected ones last."""
    provenance: Provenance
    synthetic: bool


class Hypothesis(View):
    id: str
    by: Actor
    discovery: str
    circuit: CircuitId
    claim: str
    target: str
    perturbation: Perturbation
    primary_metric: MetricId
    direction: Direction
    minimum_effect: float = Field(gt=0)
    falsification: str
    """In its author's words. The protocol's `rule` is what decides."""
    limitations: list[str]
    finding: Finding
    provenance: Literal["agent_hypothesized"] = "agent_hypothesized"


class CellGroup(View):
    name: str
    role: CellRole
    neurons: list[int]
    """Indices, as in the anatomy."""
    sides: str
    """A letter for each neuron: L, R, M or ?."""


class TrialArm(View):
    name: ArmName
    description: str
    sees_task: bool
    stimulated: list[int]
    silenced: list[int]


class ShamMatch(View):
    types: list[str]
    ids: list[str]
    matched_on: list[str]
    target_synapses: int
    sham_synapses: int


class TrialDesign(View):
    side: BodySide
    rate_hz: Rate
    onset_ms: Onset
    duration_ms: Length
    window_ms: Length
    replicates: Replicates
    seed: Seed


class TrialProtocol(View):
    """All that decides the runs and their reading. Approval freezes the SHA-256 of its canonical JSON."""

    lab: str
    brain: LabBrain
    engine_version: int
    hypothesis: Hypothesis
    rule: list[str]
    """How the outcome will be decided."""
    design: TrialDesign
    seeds: list[int] = Field(max_length=MOST_SEEDS)
    arms: list[TrialArm] = Field(max_length=4)
    groups: list[CellGroup]
    sham: ShamMatch
    cautions: list[str]


class Approval(View):
    time: str
    protocol_sha256: str


class TrialRun(View):
    arm: ArmName
    seed: int
    response: Literal["none", "complete", "censored"]
    values: dict[MetricId, float | None]
    order: list[str]
    """The types that fired, by their first spike."""
    scene: str | None
    """The task state that the eye was shown."""
    choice: str | None
    total_spikes: int
    spike_sha256: str
    circuit_sha256: str


class ArmSummary(View):
    arm: ArmName
    mean: float | None
    deviation: float | None
    n: int
    censored: int


class MetricSummary(View):
    id: MetricId
    title: str
    formula: str
    unit: str
    window_ms: list[int]
    arms: list[ArmSummary]


class Contrast(View):
    """The perturbed arm minus another, seed by seed."""

    against: ArmName
    pairs: int
    difference: float | None
    low: float | None
    high: float | None


class TrialAnalysis(View):
    metrics: list[MetricSummary]
    contrasts: list[Contrast]
    outcome: Outcome
    reason: str
    provenance: Literal["simulation_predicted"] = "simulation_predicted"


class Trial(View):
    id: str
    by: Actor
    follows: str | None
    """The trial whose proposed follow-up this is."""
    protocol: TrialProtocol
    protocol_sha256: str
    approval: Approval | None = None
    run_by: Actor | None = None
    runs: list[TrialRun] = Field(default_factory=list)
    complete: bool = False
    analysis: TrialAnalysis | None = None


class ComparedTrial(View):
    trial: str
    circuit: CircuitId
    label: str
    metric: MetricId
    unit: str
    contrast: Contrast
    outcome: Outcome


class FollowUp(View):
    trial: str
    reason: str
    runs: int
    design: TrialDesign
    provenance: Literal["agent_hypothesized"] = "agent_hypothesized"


class Comparison(View):
    id: str
    by: Actor
    trials: list[ComparedTrial]
    follow_up: FollowUp | None
    note: str
    provenance: Literal["derived"] = "derived"


class SavedBundle(View):
    by: Actor
    scope: Literal["experiment", "inquiry"]
    trials: list[str]
    file: str
    """Under /api/lab/files/."""
    sha256: str


class NextAction(View):
    name: str
    by: Literal["anyone", "person"]
    why: str
    input: JsonObject
    """What is already known of its input."""


class CircuitView(View):
    lab_id: str
    revision: int
    next_action: NextAction
    question: str | None
    follow_up_budget: int
    discovery: Discovery | None
    hypothesis: Hypothesis | None
    trial: Trial | None
    rejection: str | None
    """The person's note, while the trial stands rejected."""
    comparison: Comparison | None
    earlier: list[ComparedTrial]
    """Trials that were analysed before the current one."""
    bundles: list[SavedBundle]


class ReplayCell(View):
    neuron: int
    side: str
    spikes_ms: list[float]


class ReplayGroup(View):
    name: str
    role: CellRole
    stimulated: bool
    silenced: bool
    cells: list[ReplayCell]


class BodyPhase(View):
    name: Literal["stance", "preparation", "jump", "wings", "airborne", "recovery", "walking_backward"]
    start_ms: float
    end_ms: float
    strength: float
    """From 0 to 1."""
    turn: float
    """From -1 (only left cells fired) to 1 (only right cells)."""
    because: str


class RunReplay(View):
    trial: str
    index: int
    run: TrialRun
    onset_ms: int
    duration_ms: int
    window_ms: int
    groups: list[ReplayGroup]
    phases: list[BodyPhase]
    """In order and without gaps, from 0. They may end after the window."""
    label: str
