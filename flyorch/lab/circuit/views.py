"""The things of the circuit workflow, as the journal, the page and the evidence bundle all hold them."""

from typing import Annotated, Any, Literal

from pydantic import Field

from flyorch.lab.views import Actor, JsonObject, LabBrain, View

Provenance = Literal[
    "measured", "derived", "connectome_inferred", "simulation_predicted", "agent_hypothesized"
]
CircuitId = Literal["giant_fiber_escape", "mdn_backward_walking", "instruction_readout", "sugar_feeding"]
Subject = Literal[CircuitId, "any_cells"]
MetricId = Literal[
    "response_probability",
    "latency",
    "leg_recruitment",
    "wing_recruitment",
    "firing_order",
    "backward_drive",
    "left_right_bias",
    "choice_change",
    "readout_rate",
]
Perturbation = Literal["activate", "silence"]
Direction = Literal["increase", "decrease"]
BodySide = Literal["left", "right", "both"]
ArmName = Literal["baseline", "intact", "sham", "perturbed", "shuffled_sham", "shuffled"]
CellRole = Literal[
    "sensory", "command", "relay", "leg", "wing", "mouth", "gate", "sham", "stimulus", "target", "readout"
]
Outcome = Literal["supported", "falsified", "inconclusive"]

FEWEST_SEEDS, MOST_SEEDS = 3, 30
ENOUGH_PAIRS = 6  # with fewer, all could agree by chance more than one time in twenty
LOWEST_HZ, HIGHEST_HZ = 1, 300
LONGEST_MS = 1000
MOST_CANDIDATES = 200
Rate = Annotated[float, Field(ge=LOWEST_HZ, le=HIGHEST_HZ)]
Onset = Annotated[int, Field(ge=0, le=LONGEST_MS - 10, multiple_of=10)]
Length = Annotated[int, Field(ge=10, le=LONGEST_MS, multiple_of=10)]
Replicates = Annotated[int, Field(ge=FEWEST_SEEDS, le=MOST_SEEDS)]
Seed = Annotated[int, Field(ge=0, le=999_999_999)]


def added() -> Any:
    """Declare a field that format 1 lacks. It is left out while null, so that old hashes still match."""
    return Field(None, exclude_if=lambda value: value is None)


class Finding(View):
    id: str
    text: str
    source: str
    doi: str | None
    provenance: Provenance
    perturbation: Perturbation | None
    """This is null for a background finding, which a hypothesis cannot cite."""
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
    """This is the strongest chain of single cells along it, by index."""


class Candidate(View):
    circuit: Subject
    title: str
    score: float
    rejected: bool
    reason: str
    types: list[CellType]
    gaps: list[str]
    paths: list[TracedPath]
    findings: list[Finding]
    metrics: list[MetricId]


class Question(View):
    text: str
    by: Actor


class QuestionReading(View):
    """This is what the lab took a question to ask. Cells are given as `find_cells` reads them."""

    perturbation: Perturbation | None = None
    target: str | None = None
    stimulus: str | None = None
    readout: str | None = None
    wants_screen: bool = False
    said: str = ""
    """This is the reading as a sentence."""
    problem: str | None = None
    """This is why the lab cannot test it as it was asked."""


class Suggestion(View):
    """This is the input of a draft: either a finding, or cells to read."""

    target: str
    perturbation: Perturbation
    finding: str | None = None
    stimulus: str | None = None
    readout: str | None = None
    primary_metric: MetricId
    direction: Direction
    minimum_effect: float
    why: str


class Pathway(View):
    stimulus: str
    readout: str


class Discovery(View):
    id: str
    by: Actor
    query: str
    candidates: list[Candidate]
    """The best candidate comes first, and the rejected ones last."""
    provenance: Provenance
    synthetic: bool
    reading: QuestionReading | None = added()
    suggestions: list[Suggestion] | None = added()
    screen: Pathway | None = added()


class Hypothesis(View):
    id: str
    by: Actor
    discovery: str | None
    circuit: Subject
    claim: str
    """The lab words this from the fields below. In format 1, which has no `note`, its author did."""
    target: str
    perturbation: Perturbation
    primary_metric: MetricId
    direction: Direction
    minimum_effect: float = Field(gt=0)
    falsification: str
    """This is the author's own criterion. The protocol's `rule` is what decides."""
    limitations: list[str]
    finding: Finding | None
    provenance: Literal["agent_hypothesized"] = "agent_hypothesized"
    note: str | None = added()
    """These are its author's own words, which get no verdict."""
    stimulus: str | None = added()
    readout: str | None = added()
    question: Question | None = added()
    departure: str | None = added()
    """This is how it differs from a question that it might be taken to answer."""
    cautions: list[str] | None = added()


class CellGroup(View):
    name: str
    role: CellRole
    neurons: list[int]
    """These are indices into the anatomy."""
    sides: str
    """This has a letter for each neuron: L, R, M or ?."""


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
    shuffled: Literal[True] | None = added()


class TrialProtocol(View):
    """This holds all that decides the runs and their reading. Approval freezes its canonical SHA-256."""

    lab: str
    brain: LabBrain
    engine_version: int
    hypothesis: Hypothesis
    rule: list[str]
    """This is how the outcome will be decided."""
    design: TrialDesign
    seeds: list[int] = Field(max_length=MOST_SEEDS)
    arms: list[TrialArm] = Field(max_length=6)
    groups: list[CellGroup]
    sham: ShamMatch
    cautions: list[str]
    claim: str | None = added()
    """This is what gets the verdict."""
    neuron_model: Literal["shiu"] | None = added()
    trial_version: int | None = added()
    """This and `neuron_model` are set for a trial that runs on `stimulate`."""


class Approval(View):
    time: str
    protocol_sha256: str


class TrialRun(View):
    arm: ArmName
    seed: int
    response: Literal["none", "complete", "censored"]
    values: dict[MetricId, float | None]
    order: list[str]
    """These are the types that fired, by their first spike."""
    scene: str | None
    """This is the task state that the eye was shown."""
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
    """This is the perturbed arm minus another, by seed. Against `shuffled`, effects are subtracted."""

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


class Approvable(View):
    id: str
    by: Actor
    protocol_sha256: str
    approval: Approval | None = None
    withdrawn: Approval | None = added()
    """This is the approval that the finished runs had, if the person has taken it back."""
    run_by: Actor | None = None
    complete: bool = False


class Trial(Approvable):
    follows: str | None
    """This is the trial whose proposed follow-up this is, or the screen whose hit it confirms."""
    protocol: TrialProtocol
    runs: list[TrialRun] = Field(default_factory=list)
    analysis: TrialAnalysis | None = None


class ScreenDesign(Pathway):
    rate_hz: Rate
    window_ms: Length
    replicates: Replicates
    seed: Seed
    top: int = Field(ge=1, le=MOST_CANDIDATES)
    by: Literal["type", "cell"]
    shuffled: bool


class ScreenProtocol(View):
    lab: str
    brain: LabBrain
    neuron_model: Literal["shiu"]
    trial_version: int
    question: Question | None
    claim: str
    rule: list[str]
    design: ScreenDesign
    groups: list[CellGroup]
    cautions: list[str]


class ScreenEffect(View):
    """This is how silencing one candidate changes the readout's mean rate."""

    name: str
    cells: str
    """This names the cells as `find_cells` reads them."""
    count: int
    change_hz: float
    low: float
    high: float
    hit: bool


class ScreenAnalysis(View):
    control_hz: float
    shuffled_hz: float | None
    effects: list[ScreenEffect]
    """The largest effect comes first."""
    provenance: Literal["simulation_predicted"] = "simulation_predicted"


class CellScreen(Approvable):
    protocol: ScreenProtocol
    analysis: ScreenAnalysis | None = None


class ComparedTrial(View):
    trial: str
    circuit: Subject
    label: str
    metric: MetricId
    unit: str
    contrast: Contrast
    outcome: Outcome
    readout: str | None = added()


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
    """The file is served under /api/lab/files/."""
    sha256: str


class NextAction(View):
    name: str
    by: Literal["anyone", "person"]
    why: str
    input: JsonObject
    """This is what is already known of its input."""


class ExperimentRow(View):
    id: str
    by: Actor
    question: Question | None
    claim: str
    status: str
    target: str | None
    cited: bool
    follows: str | None
    effect: ComparedTrial | None


class CircuitView(View):
    """This shows one experiment, by default the current one, and has a row for every experiment."""

    lab_id: str
    revision: int
    next_action: NextAction
    question: str | None
    follow_up_budget: int
    discovery: Discovery | None
    hypothesis: Hypothesis | None
    trial: Trial | None
    screen: CellScreen | None
    is_current: bool
    answers: Question | None
    """This experiment's own question. `question` is the person's latest."""
    claim: str | None
    note: str | None
    departure: str | None
    missing: str | None
    """This is what the brain lacks."""
    experiments: list[ExperimentRow]
    saved: SavedBundle | None
    """This is the latest bundle that holds this experiment's result."""
    rejection: str | None
    """This is the person's note, while the trial stands rejected."""
    comparison: Comparison | None
    earlier: list[ComparedTrial]
    """These are trials that were analysed before the current one."""
    bundles: list[SavedBundle]
