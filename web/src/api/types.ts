// Generated from the server's pydantic models by `npm run build`. Do not edit.

/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Instruction".
 */
export type Instruction = "investigate" | "fix" | "test";

export interface Api {
  [k: string]: unknown;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ActiveCircuitView".
 */
export interface ActiveCircuitView {
  nodes: CircuitNode[];
  links: CircuitLink[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CircuitNode".
 */
export interface CircuitNode {
  name: string;
  layer: number;
  cells: number[];
  spikes: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CircuitLink".
 */
export interface CircuitLink {
  source: number;
  target: number;
  synapses: number;
  sign: -1 | 1;
  share: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Activity".
 */
export interface Activity {
  index: number;
  time: string;
  actor: "person" | "agent";
  part: string;
  action: string;
  summary: string;
}
/**
 * A neuron is given by its index, here and in the bins.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnatomyView".
 */
export interface AnatomyView {
  neurons: number;
  positioned: number;
  has_layout: boolean;
  raster: RasterGroup[];
  reflex_raster: RasterGroup[];
  gestures: GestureCells;
  compartments: CompartmentView[];
  kenyon: number[];
  left: number[];
  right: number[];
  gate: number[];
  threshold_hz: number;
  pathways: PathwayView[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RasterGroup".
 */
export interface RasterGroup {
  name: string;
  neurons: number[];
}
/**
 * The spikes of these cells trigger the body's gestures.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GestureCells".
 */
export interface GestureCells {
  startle: number[];
  left: number[];
  right: number[];
  forward: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CompartmentView".
 */
export interface CompartmentView {
  name: string;
  lesson: "reward" | "punishment";
  teachers: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PathwayView".
 */
export interface PathwayView {
  name: string;
  meaning: string;
  instruction: Instruction;
  sense: string;
  output: string;
  output_cells: number[];
  ceiling_hz: number;
  sight: ("target" | "looming") | null;
  side: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnswerView".
 */
export interface AnswerView {
  outcome: string;
  seconds: number;
  usage: string;
  violations: number;
  undone_files: number;
  diff: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Approvable".
 */
export interface Approvable {
  id: string;
  by: "person" | "agent";
  protocol_sha256: string;
  approval: Approval | null;
  withdrawn: Approval | null;
  run_by: ("person" | "agent") | null;
  complete: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Approval".
 */
export interface Approval {
  time: string;
  protocol_sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ArmComparison".
 */
export interface ArmComparison {
  first: string;
  second: string;
  primary: boolean;
  question: string | null;
  seeds: number;
  calls: ArmDifference;
  success_rate: ArmDifference;
  /**
   * This is a share of the second selector's mean calls.
   */
  calls_saved: number;
  calls_saved_interval: [number, number] | null;
  /**
   * So many would find the plan's effect with 80% power.
   */
  seeds_needed: number | null;
}
/**
 * The difference is the first selector's figure less the second's.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ArmDifference".
 */
export interface ArmDifference {
  difference: number;
  /**
   * This is at 95%, uncorrected, and null if no seed differs.
   */
  interval: [number, number] | null;
  /**
   * This is Cohen's d of the paired differences, if they vary.
   */
  effect_size: number | null;
  p_value: number;
  corrected_p_value: number;
  finding: "better" | "worse" | "no_difference_shown";
}
/**
 * All but the learning curve is about scored attempts. Figures are null until a seed has ended.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ArmResult".
 */
export interface ArmResult {
  name: string;
  attempts: number;
  solved: number;
  /**
   * This counts the attempts by their status.
   */
  endings: {
    [k: string]: number;
  };
  success_rate: number | null;
  success_interval: [number, number] | null;
  /**
   * An unsolved attempt counts as all its allowed calls.
   */
  mean_calls: number | null;
  calls_interval: [number, number] | null;
  calls_by_seed: number[];
  /**
   * These shares are for call 1, 2 and so on.
   */
  solved_by_call: number[];
  choices: {
    [k: string]: number;
  };
  /**
   * This share of the inputs tried got another choice than the commonest.
   */
  input_dependence: number | null;
  learning_curve: CurvePoint[];
}
/**
 * This sums up a block of training attempts, in which the learner also explores.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CurvePoint".
 */
export interface CurvePoint {
  first_position: number;
  last_position: number;
  mean_calls: number;
  interval: [number, number] | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ArmSummary".
 */
export interface ArmSummary {
  arm: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  mean: number | null;
  deviation: number | null;
  n: number;
  censored: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Assignment".
 */
export interface Assignment {
  title: string;
  teacher: string;
  task: string;
  experiment: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  /**
   * Where the sliders start.
   */
  settings: {
    [k: string]: number;
  };
  most_trials: number;
  agent: "after_hypothesis" | "none";
  /**
   * @maxItems 10
   */
  questions:
    | []
    | [string]
    | [string, string]
    | [string, string, string]
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string];
  kind: "flyorch-lab-assignment";
  format: 1;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AttemptView".
 */
export interface AttemptView {
  name: string;
  condition: string;
  basis: "frame" | "descending" | "reflex" | "mushroom" | "none";
  status:
    | "pending"
    | "running"
    | "success"
    | "budget_exhausted"
    | "disqualified"
    | "failed"
    | "abandoned"
    | "stuck"
    | "blocked";
  calls: number;
  passed: number;
  total: number;
  instructions: Instruction[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BackendInfo".
 */
export interface BackendInfo {
  name: string;
  label: string;
  model: string | null;
  cli_version: string;
  permissions: {
    [k: string]: string;
  };
  metered: boolean;
  price_source: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchAssignment".
 */
export interface BenchAssignment {
  assignment: Assignment;
  fingerprint: string;
  student: string;
  conduct: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchBest".
 */
export interface BenchBest {
  trial: number;
  x: number;
  y: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchChart".
 */
export interface BenchChart {
  number: number;
  actor: "person" | "agent";
  experiment: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  title: string;
  caption: string;
  x: Parameter;
  y: Measurement;
  trials: number[];
  points: BenchPoint[];
  fit: Fit | null;
  fitted: number[][];
  closed_form: number[][];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Parameter".
 */
export interface Parameter {
  name: string;
  label: string;
  unit: string;
  low: number;
  high: number;
  step: number;
  default: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Measurement".
 */
export interface Measurement {
  name: string;
  label: string;
  unit: string;
  meaning: string;
  is_count: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchPoint".
 */
export interface BenchPoint {
  x: number;
  readings: number[];
  missing: number;
  mean: number | null;
  deviation: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Fit".
 */
export interface Fit {
  model: "linear" | "quadratic" | "power" | "exponential";
  equation: string;
  coefficients: number[];
  r_squared: number | null;
  rmse: number;
  points: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchEntry".
 */
export interface BenchEntry {
  experiment: ("membrane" | "firing_rate" | "brightness" | "escape" | "looming") | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  number: number;
  actor: "person" | "agent";
  author: string;
  time: string;
  question: number | null;
  assignment: string | null;
  history: EntryVersion[];
  status: ("written" | "proposed") | ("accepted" | "edited" | "rejected");
  proposed_text: string | null;
}
/**
 * This is what an entry was, until somebody corrected or moved it.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "EntryVersion".
 */
export interface EntryVersion {
  experiment: ("membrane" | "firing_rate" | "brightness" | "escape" | "looming") | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  until: string;
  changed_by: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchExperiment".
 */
export interface BenchExperiment {
  name: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  error: Parameter;
  measurements: Measurement[];
  lacking: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchReport".
 */
export interface BenchReport {
  actor: "person" | "agent";
  markdown: string;
  archive: string;
  is_hand_in: boolean;
  outdated: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchSeries".
 */
export interface BenchSeries {
  number: number;
  actor: "person" | "agent";
  experiment: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  kind: "sweep" | "repeats" | "optimization";
  planned: number;
  chart: number;
  x: string;
  y: string;
  goal: ("maximize" | "minimize" | "target") | null;
  target: number | null;
  best: BenchBest | null;
  ending: ("completed" | "cancelled") | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchTrial".
 */
export interface BenchTrial {
  experiment: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  series: number | null;
  settings: {
    [k: string]: number;
  };
  seed: number;
  readings: {
    [k: string]: number | null;
  };
  outcome: string | null;
  number: number;
  actor: "person" | "agent";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BodyPhase".
 */
export interface BodyPhase {
  name: "stance" | "preparation" | "jump" | "wings" | "airborne" | "recovery" | "walking_backward";
  start_ms: number;
  end_ms: number;
  strength: number;
  turn: number;
  because: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BrainInfo".
 */
export interface BrainInfo {
  name: string;
  label: string;
  synthetic: boolean;
  sha256: string;
  neurons: number;
  engine_version: number;
}
/**
 * Each run gets this part of the budget. What it leaves goes to no other.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BudgetShare".
 */
export interface BudgetShare {
  calls: number;
  tokens: number | null;
  cost: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Candidate".
 */
export interface Candidate {
  circuit: "giant_fiber_escape" | "mdn_backward_walking" | "instruction_readout" | "sugar_feeding" | "any_cells";
  title: string;
  score: number;
  rejected: boolean;
  reason: string;
  types: CellType[];
  gaps: string[];
  paths: TracedPath[];
  findings: Finding[];
  metrics: (
    | "response_probability"
    | "latency"
    | "leg_recruitment"
    | "wing_recruitment"
    | "firing_order"
    | "backward_drive"
    | "left_right_bias"
    | "choice_change"
    | "readout_rate"
  )[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CellType".
 */
export interface CellType {
  name: string;
  role:
    "sensory" | "command" | "relay" | "leg" | "wing" | "mouth" | "gate" | "sham" | "stimulus" | "target" | "readout";
  cells: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TracedPath".
 */
export interface TracedPath {
  kind: "input" | "output";
  steps: PathStep[];
  neurons: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PathStep".
 */
export interface PathStep {
  source: string;
  target: string;
  synapses: number;
  sign: "excitatory" | "inhibitory" | "modulatory";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Finding".
 */
export interface Finding {
  id: string;
  text: string;
  source: string;
  doi: string | null;
  provenance: "measured" | "derived" | "connectome_inferred" | "simulation_predicted" | "agent_hypothesized";
  perturbation: ("activate" | "silence") | null;
  targets: string[];
  one_sided: boolean;
  predicts: {
    [k: string]: "increase" | "decrease" | "either";
  };
}
/**
 * This has a name of its own in the browser's types, as the lab has candidates too.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CandidateView".
 */
export interface CandidateView {
  instruction: Instruction;
  value: number;
  approach_spikes: number | null;
  avoidance_spikes: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CellGroup".
 */
export interface CellGroup {
  name: string;
  role:
    "sensory" | "command" | "relay" | "leg" | "wing" | "mouth" | "gate" | "sham" | "stimulus" | "target" | "readout";
  neurons: number[];
  sides: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CellScreen".
 */
export interface CellScreen {
  id: string;
  by: "person" | "agent";
  protocol_sha256: string;
  approval: Approval | null;
  withdrawn: Approval | null;
  run_by: ("person" | "agent") | null;
  complete: boolean;
  protocol: ScreenProtocol;
  analysis: ScreenAnalysis | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScreenProtocol".
 */
export interface ScreenProtocol {
  lab: string;
  brain: LabBrain;
  neuron_model: "shiu";
  trial_version: number;
  question: Question | null;
  claim: string;
  rule: string[];
  design: ScreenDesign;
  groups: CellGroup[];
  cautions: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LabBrain".
 */
export interface LabBrain {
  name: string;
  label: string;
  synthetic: boolean;
  sha256: string;
  neurons: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Question".
 */
export interface Question {
  text: string;
  by: "person" | "agent";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScreenDesign".
 */
export interface ScreenDesign {
  stimulus: string;
  readout: string;
  rate_hz: number;
  window_ms: number;
  replicates: number;
  seed: number;
  top: number;
  by: "type" | "cell";
  shuffled: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScreenAnalysis".
 */
export interface ScreenAnalysis {
  control_hz: number;
  shuffled_hz: number | null;
  effects: ScreenEffect[];
  provenance: "simulation_predicted";
}
/**
 * This is how silencing one candidate changes the readout's mean rate.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScreenEffect".
 */
export interface ScreenEffect {
  name: string;
  cells: string;
  count: number;
  change_hz: number;
  low: number;
  high: number;
  hit: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChangeView".
 */
export interface ChangeView {
  path: string;
  kind: "added" | "changed" | "deleted";
}
/**
 * This counts the connections from Kenyon cells to one compartment's outputs, after training.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChangedSynapses".
 */
export interface ChangedSynapses {
  name: string;
  lesson: "reward" | "punishment";
  connections: number;
  weakened: number;
  strengthened: number;
  /**
   * This is a share of the original weight, over those that changed.
   */
  mean_change: number;
}
/**
 * This shows one experiment, by default the current one, and has a row for every experiment.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CircuitView".
 */
export interface CircuitView {
  lab_id: string;
  revision: number;
  next_action: NextAction;
  question: string | null;
  follow_up_budget: number;
  discovery: Discovery | null;
  hypothesis: Hypothesis | null;
  trial: Trial | null;
  screen: CellScreen | null;
  is_current: boolean;
  answers: Question | null;
  claim: string | null;
  note: string | null;
  departure: string | null;
  missing: string | null;
  experiments: ExperimentRow[];
  saved: SavedBundle | null;
  rejection: string | null;
  comparison: Comparison | null;
  earlier: ComparedTrial[];
  bundles: SavedBundle[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NextAction".
 */
export interface NextAction {
  name: string;
  by: "anyone" | "person";
  why: string;
  input: {
    [k: string]: unknown;
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Discovery".
 */
export interface Discovery {
  id: string;
  by: "person" | "agent";
  query: string;
  candidates: Candidate[];
  provenance: "measured" | "derived" | "connectome_inferred" | "simulation_predicted" | "agent_hypothesized";
  synthetic: boolean;
  reading: QuestionReading | null;
  suggestions: Suggestion[] | null;
  screen: Pathway | null;
}
/**
 * This is what the lab took a question to ask. Cells are given as `find_cells` reads them.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "QuestionReading".
 */
export interface QuestionReading {
  perturbation: ("activate" | "silence") | null;
  target: string | null;
  stimulus: string | null;
  readout: string | null;
  wants_screen: boolean;
  said: string;
  problem: string | null;
}
/**
 * This is the input of a draft: either a finding, or cells to read.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Suggestion".
 */
export interface Suggestion {
  target: string;
  perturbation: "activate" | "silence";
  finding: string | null;
  stimulus: string | null;
  readout: string | null;
  primary_metric:
    | "response_probability"
    | "latency"
    | "leg_recruitment"
    | "wing_recruitment"
    | "firing_order"
    | "backward_drive"
    | "left_right_bias"
    | "choice_change"
    | "readout_rate";
  direction: "increase" | "decrease";
  minimum_effect: number;
  why: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Pathway".
 */
export interface Pathway {
  stimulus: string;
  readout: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Hypothesis".
 */
export interface Hypothesis {
  id: string;
  by: "person" | "agent";
  discovery: string | null;
  circuit: "giant_fiber_escape" | "mdn_backward_walking" | "instruction_readout" | "sugar_feeding" | "any_cells";
  claim: string;
  target: string;
  perturbation: "activate" | "silence";
  primary_metric:
    | "response_probability"
    | "latency"
    | "leg_recruitment"
    | "wing_recruitment"
    | "firing_order"
    | "backward_drive"
    | "left_right_bias"
    | "choice_change"
    | "readout_rate";
  direction: "increase" | "decrease";
  minimum_effect: number;
  falsification: string;
  limitations: string[];
  finding: Finding | null;
  provenance: "agent_hypothesized";
  note: string | null;
  stimulus: string | null;
  readout: string | null;
  question: Question | null;
  departure: string | null;
  cautions: string[] | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Trial".
 */
export interface Trial {
  id: string;
  by: "person" | "agent";
  protocol_sha256: string;
  approval: Approval | null;
  withdrawn: Approval | null;
  run_by: ("person" | "agent") | null;
  complete: boolean;
  follows: string | null;
  protocol: TrialProtocol;
  runs: TrialRun[];
  analysis: TrialAnalysis | null;
}
/**
 * This holds all that decides the runs and their reading. Approval freezes its canonical SHA-256.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialProtocol".
 */
export interface TrialProtocol {
  lab: string;
  brain: LabBrain;
  engine_version: number;
  hypothesis: Hypothesis;
  rule: string[];
  design: TrialDesign;
  /**
   * @maxItems 30
   */
  seeds: number[];
  /**
   * @maxItems 6
   */
  arms:
    | []
    | [TrialArm]
    | [TrialArm, TrialArm]
    | [TrialArm, TrialArm, TrialArm]
    | [TrialArm, TrialArm, TrialArm, TrialArm]
    | [TrialArm, TrialArm, TrialArm, TrialArm, TrialArm]
    | [TrialArm, TrialArm, TrialArm, TrialArm, TrialArm, TrialArm];
  groups: CellGroup[];
  sham: ShamMatch;
  cautions: string[];
  claim: string | null;
  neuron_model: "shiu" | null;
  trial_version: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialDesign".
 */
export interface TrialDesign {
  side: "left" | "right" | "both";
  rate_hz: number;
  onset_ms: number;
  duration_ms: number;
  window_ms: number;
  replicates: number;
  seed: number;
  shuffled: true | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialArm".
 */
export interface TrialArm {
  name: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  description: string;
  sees_task: boolean;
  stimulated: number[];
  silenced: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ShamMatch".
 */
export interface ShamMatch {
  types: string[];
  ids: string[];
  matched_on: string[];
  target_synapses: number;
  sham_synapses: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialRun".
 */
export interface TrialRun {
  arm: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  seed: number;
  response: "none" | "complete" | "censored";
  values: {
    [k: string]: number | null;
  };
  order: string[];
  scene: string | null;
  choice: string | null;
  total_spikes: number;
  spike_sha256: string;
  circuit_sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialAnalysis".
 */
export interface TrialAnalysis {
  metrics: MetricSummary[];
  contrasts: Contrast[];
  outcome: "supported" | "falsified" | "inconclusive";
  reason: string;
  provenance: "simulation_predicted";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "MetricSummary".
 */
export interface MetricSummary {
  id:
    | "response_probability"
    | "latency"
    | "leg_recruitment"
    | "wing_recruitment"
    | "firing_order"
    | "backward_drive"
    | "left_right_bias"
    | "choice_change"
    | "readout_rate";
  title: string;
  formula: string;
  unit: string;
  window_ms: number[];
  arms: ArmSummary[];
}
/**
 * This is the perturbed arm minus another, by seed. Against `shuffled`, effects are subtracted.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Contrast".
 */
export interface Contrast {
  against: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  pairs: number;
  difference: number | null;
  low: number | null;
  high: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ExperimentRow".
 */
export interface ExperimentRow {
  id: string;
  by: "person" | "agent";
  question: Question | null;
  claim: string;
  status: string;
  target: string | null;
  cited: boolean;
  follows: string | null;
  effect: ComparedTrial | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ComparedTrial".
 */
export interface ComparedTrial {
  trial: string;
  circuit: "giant_fiber_escape" | "mdn_backward_walking" | "instruction_readout" | "sugar_feeding" | "any_cells";
  label: string;
  metric:
    | "response_probability"
    | "latency"
    | "leg_recruitment"
    | "wing_recruitment"
    | "firing_order"
    | "backward_drive"
    | "left_right_bias"
    | "choice_change"
    | "readout_rate";
  unit: string;
  contrast: Contrast;
  outcome: "supported" | "falsified" | "inconclusive";
  readout: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SavedBundle".
 */
export interface SavedBundle {
  by: "person" | "agent";
  scope: "experiment" | "inquiry";
  trials: string[];
  file: string;
  sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Comparison".
 */
export interface Comparison {
  id: string;
  by: "person" | "agent";
  trials: ComparedTrial[];
  follow_up: FollowUp | null;
  note: string;
  provenance: "derived";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FollowUp".
 */
export interface FollowUp {
  trial: string;
  reason: string;
  runs: number;
  design: TrialDesign;
  provenance: "agent_hypothesized";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Conduct".
 */
export interface Conduct {
  names: string[];
  ruled: boolean;
  lapses: Lapse[];
  earlier_trials: {
    [k: string]: number;
  };
  actions: Activity[];
  trials: BenchTrial[];
  entries: BenchEntry[];
}
/**
 * This is a time when the rules were off, and the trials that it spans.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Lapse".
 */
export interface Lapse {
  since: string;
  until: string | null;
  first_trial: number;
  last_trial: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "DecisionView".
 */
export interface DecisionView {
  instruction: Instruction;
  reason: string;
  readout: Readout | null;
  window: WindowView | null;
  seal: string | null;
  reflexes: ReflexAnswer[] | null;
  candidates: CandidateView[] | null;
  circuit: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Readout".
 */
export interface Readout {
  left_hz: number;
  right_hz: number;
  gate_spikes: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WindowView".
 */
export interface WindowView {
  milliseconds: number;
  total_spikes: number;
  changed_edges: number;
  weights_sha256: string;
  lesson: number | null;
}
/**
 * This records one sense's stimulus, and what its reflex did.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReflexAnswer".
 */
export interface ReflexAnswer {
  name: string;
  instruction: Instruction;
  strength: number;
  stimulus_hz: number;
  output_hz: number;
  share: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "DeskSendView".
 */
export interface DeskSendView {
  id: string;
  prompt: string;
  state: "running" | "completed" | "cancelled" | "failed";
  message: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "DeskView".
 */
export interface DeskView {
  calls_used: number;
  max_calls: number;
  spent: string;
  reached: string | null;
  last_send: DeskSendView | null;
  undoable: UndoView | null;
}
/**
 * This describes the latest call whose changes stand. `files` lists the first of its `total`.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "UndoView".
 */
export interface UndoView {
  id: string;
  prompt: string;
  files: ChangeView[];
  total: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FeedbackView".
 */
export interface FeedbackView {
  reward: number;
  window: WindowView | null;
  bins: string;
  synapses: [number, number, number][] | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GapClosed".
 */
export interface GapClosed {
  arm: string;
  /**
   * This is a share of the gap in calls from always-fix to optimal.
   */
  share: number;
  interval: [number, number] | null;
  /**
   * No seed trained for more turns than this.
   */
  most_training_turns: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LabAbsent".
 */
export interface LabAbsent {
  message: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LabView".
 */
export interface LabView {
  id: string;
  brain: LabBrain;
  folder: string;
  activity: Activity[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LaunchView".
 */
export interface LaunchView {
  id: string;
  proof: string;
  offer: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Learning".
 */
export interface Learning {
  gaps: GapClosed[];
  policy: PolicyRow[];
  /**
   * These are each selector's means over its seeds.
   */
  synapses: {
    [k: string]: ChangedSynapses[];
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PolicyRow".
 */
export interface PolicyRow {
  situation: string;
  /**
   * These tie for best, if the agent is synthetic.
   */
  best: Instruction[];
  /**
   * This counts the seeds for each choice.
   */
  choices: {
    [k: string]: {
      [k: string]: number;
    };
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Line".
 */
export interface Line {
  kind: string;
  text: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LinesView".
 */
export interface LinesView {
  lines: Line[];
  complete: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Listing".
 */
export interface Listing {
  name: string;
  title: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Meter".
 */
export interface Meter {
  name: string;
  text: string;
  share: number | null;
}
/**
 * This is the run as it stood after one record.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Moment".
 */
export interface Moment {
  index: number;
  time: string;
  phase: "start" | "observe" | "decide" | "send" | "answer" | "test" | "feedback" | "end" | "stop" | "note";
  run: RunView | null;
  attempt: AttemptView | null;
  turn: TurnView | null;
  budget: Meter[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RunView".
 */
export interface RunView {
  id: string;
  brain: string;
  synthetic: boolean;
  backend: string;
  metering: string;
  task: string;
  has_anatomy: boolean;
  attempts: AttemptView[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TurnView".
 */
export interface TurnView {
  attempt: string;
  number: number;
  frame: string | null;
  bins: string;
  given: Meter[] | null;
  input: string | null;
  before: ScoreView | null;
  decision: DecisionView | null;
  send: SendView | null;
  answer: AnswerView | null;
  after: ScoreView | null;
  feedback: FeedbackView | null;
  remarks: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScoreView".
 */
export interface ScoreView {
  passed: number;
  total: number;
  tests: string;
  skipped: number;
  load_errors: number;
  flaky: number;
  reasons_for_review: number;
  unproven: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SendView".
 */
export interface SendView {
  sentence: string;
  prompt: string;
  lines: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NamesView".
 */
export interface NamesView {
  ids: string[];
  types: string[];
  type_of: number[];
  sides: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Quantity".
 */
export interface Quantity {
  name: string;
  label: string;
  unit: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReplayCell".
 */
export interface ReplayCell {
  neuron: number;
  side: string;
  spikes_ms: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReplayGroup".
 */
export interface ReplayGroup {
  name: string;
  role:
    "sensory" | "command" | "relay" | "leg" | "wing" | "mouth" | "gate" | "sham" | "stimulus" | "target" | "readout";
  stimulated: boolean;
  silenced: boolean;
  count: number;
  cells: ReplayCell[];
}
/**
 * A report that has an assignment is a hand-in.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReportFile".
 */
export interface ReportFile {
  kind: "flyorch-lab-report";
  format: 1;
  summary: string[];
  assignment: Assignment | null;
  fingerprint: string | null;
  lab: string;
  brain: LabBrain;
  engine_version: number;
  trial_version: number;
  conduct: Conduct;
  series: BenchSeries[];
  charts: BenchChart[];
  files: {
    [k: string]: string;
  };
  sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RunReplay".
 */
export interface RunReplay {
  trial: string;
  index: number;
  run: TrialRun;
  onset_ms: number;
  duration_ms: number;
  window_ms: number;
  groups: ReplayGroup[];
  phases: BodyPhase[];
  label: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SeedsNeeded".
 */
export interface SeedsNeeded {
  calls_saved: number;
  /**
   * This is null if the seeds so far do not vary.
   */
  seeds: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerView".
 */
export interface ServerView {
  run: string | null;
  recordings: Listing[];
  lab: boolean;
  study: boolean;
  agent: string | null;
}
/**
 * This is a whole run, for a player that has no server.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SiteView".
 */
export interface SiteView {
  moments: Moment[];
  status: StatusView;
}
/**
 * This is sent when a watcher has every moment so far, and again whenever it changes.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StatusView".
 */
export interface StatusView {
  status:
    | "absent"
    | "running"
    | "idle"
    | "damaged"
    | "paused"
    | "completed"
    | "budget_exhausted"
    | "interrupted"
    | "recovery_error";
  outcome: string;
  tone: "" | "good" | "lively" | "caution" | "bad";
  message: string | null;
  serve: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Software".
 */
export interface Software {
  version: string;
  revision: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SpikeRow".
 */
export interface SpikeRow {
  name: string;
  times: number[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudyAnswer".
 */
export interface StudyAnswer {
  question: string;
  answer: string;
  finding: string;
}
/**
 * This says how one unit's run ended.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudyAttempt".
 */
export interface StudyAttempt {
  name: string;
  arm: string;
  seed: number;
  phase: "training" | "scored";
  position: number;
  task: string;
  program: string;
  status:
    | "pending"
    | "running"
    | "success"
    | "budget_exhausted"
    | "disqualified"
    | "failed"
    | "abandoned"
    | "stuck"
    | "blocked";
  /**
   * Whether it met a crash, a signal or a failed call, or was extended.
   */
  disturbed: boolean;
  calls: number;
  instructions: Instruction[];
  baseline_passed: number;
  passed: number;
  total: number;
  tokens: number | null;
  cost: number | null;
  /**
   * This time was spent in the selector, the agent and the tests.
   */
  working_seconds: number;
  journal_sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudyAttemptView".
 */
export interface StudyAttemptView {
  attempt: StudyAttempt;
  run: string | null;
}
/**
 * These are the results of a flyorch study.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudyResults".
 */
export interface StudyResults {
  started: string;
  /**
   * This is the hash of the journal's last record.
   */
  journal_sha256: string;
  software: Software;
  brain: BrainInfo | null;
  backend: BackendInfo;
  provenance: {
    [k: string]: "measured" | "derived" | "connectome_inferred" | "simulation_predicted" | "agent_hypothesized";
  };
  format: 1;
  status: "running" | "completed" | "paused" | "interrupted";
  /**
   * The primary comparison gives this at the end.
   */
  finding: ("better" | "worse" | "no_difference_shown") | null;
  verdict: string;
  caveat: string | null;
  limits: string[];
  plan_sha256: string;
  seeds: number[];
  seeds_analysed: number[];
  tasks: number;
  train_tasks: number;
  share: BudgetShare;
  attempts_planned: number;
  /**
   * This counts the attempts of the lanes that have ended.
   */
  attempts_ended: number;
  calls_used: number;
  /**
   * This and the cost are null if unknown, and until the end.
   */
  tokens: number | null;
  cost: number | null;
  /**
   * A disturbed attempt takes its scored task from every selector.
   */
  tasks_left_out: number;
  training_disturbed: number;
  arms: ArmResult[];
  comparisons: ArmComparison[];
  /**
   * These give the primary comparison 80% power.
   */
  seeds_needed: SeedsNeeded[];
  learning: Learning | null;
}
/**
 * This has the attempts of one seed's lanes that have ended.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudySeedView".
 */
export interface StudySeedView {
  attempts: StudyAttemptView[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StudyView".
 */
export interface StudyView {
  results: StudyResults;
  status: StatusView;
  brain: string;
  answers: StudyAnswer[];
  notes: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Task".
 */
export interface Task {
  title: string;
  teacher: string;
  task: string;
  experiment: "membrane" | "firing_rate" | "brightness" | "escape" | "looming";
  /**
   * Where the sliders start.
   */
  settings: {
    [k: string]: number;
  };
  most_trials: number;
  agent: "after_hypothesis" | "none";
  /**
   * @maxItems 10
   */
  questions:
    | []
    | [string]
    | [string, string]
    | [string, string, string]
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestView".
 */
export interface TestView {
  name: string;
  outcome: string;
  message: string;
  frozen: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestsView".
 */
export interface TestsView {
  note: string;
  tests: TestView[];
  left_out: number;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TextView".
 */
export interface TextView {
  text: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ToolFailure".
 */
export interface ToolFailure {
  code: string;
  message: string;
  field: string | null;
  allowed: string | null;
  hint: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ToolHints".
 */
export interface ToolHints {
  read_only: boolean;
  untrusted: boolean;
  consequential: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ToolView".
 */
export interface ToolView {
  name: string;
  title: string;
  description: string;
  part: string;
  input_schema: {
    [k: string]: unknown;
  };
  hints: ToolHints;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ToolsView".
 */
export interface ToolsView {
  tools: ToolView[];
}
/**
 * This is what one trial looked like: evenly spaced voltages, and named rows of spike times.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Trace".
 */
export interface Trace {
  milliseconds: number;
  millivolts: number[];
  spikes: SpikeRow[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Work".
 */
export interface Work {
  call: string;
  tool: string;
  actor: "person" | "agent";
  done: number;
  total: number;
  note: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WorkView".
 */
export interface WorkView {
  work: Work | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WorkbenchView".
 */
export interface WorkbenchView {
  experiments: BenchExperiment[];
  open: ("membrane" | "firing_rate" | "brightness" | "escape" | "looming") | null;
  settings: {
    [k: string]: number;
  };
  trials: BenchTrial[];
  trial_count: number;
  trace: Trace | null;
  series: BenchSeries | null;
  charts: BenchChart[];
  can_repeat: boolean;
  trials_left: number;
  trial_allowance: number;
  assignment_mode: boolean;
  assignment: BenchAssignment | null;
  has_hypothesis: boolean;
  notebook: BenchEntry[];
  report: BenchReport | null;
}
