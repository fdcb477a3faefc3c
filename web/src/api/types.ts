// Generated from the server's pydantic models by `npm run build`. Do not edit.

/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Instruction".
 */
export type Instruction = "investigate" | "fix" | "test";
/**
 * @minItems 3
 * @maxItems 3
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Row".
 */
export type Row = [string, number | null, number | null];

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
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Analysis".
 */
export interface Analysis {
  contrasts: Contrast[];
  outcome: "supported" | "falsified" | "inconclusive";
  reason: string;
  provenance: "simulation_predicted";
}
/**
 * This is the perturbed arm minus another, pair by pair. Against `shuffled`, effects are subtracted.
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
 * A neuron is given by its index, here and in the bins.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnatomyView".
 */
export interface AnatomyView {
  neurons: number;
  positioned: number;
  is_schematic: boolean;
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
  sight: "target" | "looming" | "path" | "other";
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
 * via the `definition` "Arm".
 */
export interface Arm {
  name: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  description: string;
  stimulated: number[];
  silenced: number[];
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
 * via the `definition` "Assignment".
 */
export interface Assignment {
  title: string;
  teacher: string;
  task: string;
  experiment: string;
  /**
   * The cells, if the experiment is no preset.
   */
  setup: Setup | null;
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
  format: 1 | 2;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Setup".
 */
export interface Setup {
  /**
   * The cells to drive, such as LPLC2,LC4.
   */
  stimulus: string;
  /**
   * Cells to silence.
   */
  silence: string | null;
  /**
   * The cells to read.
   */
  readout: string;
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
  needs_review: boolean;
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
 * via the `definition` "BenchChart".
 */
export interface BenchChart {
  number: number;
  actor: "person" | "agent";
  experiment: string;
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
  advanced: boolean;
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
  metric: string;
  cells: string;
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
  experiment: string | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  number: number;
  actor: "person" | "agent";
  author: string;
  time: string;
  question: number | null;
  history: EntryVersion[];
  status: ("written" | "proposed") | ("accepted" | "edited" | "rejected");
  proposed_text: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "EntryVersion".
 */
export interface EntryVersion {
  experiment: string | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  until: string;
  changed_by: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchSeries".
 */
export interface BenchSeries {
  experiment: string;
  kind: "sweep" | "repeats" | "optimization";
  planned: number;
  x: string;
  y: string;
  goal: ("maximize" | "minimize" | "target") | null;
  target: number | null;
  number: number;
  actor: "person" | "agent";
  chart: number;
  best: BenchTrial | null;
  ending: ("completed" | "cancelled") | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchTrial".
 */
export interface BenchTrial {
  experiment: string;
  series: number | null;
  settings: {
    [k: string]: number;
  };
  seed: number;
  trial_version: number;
  readings: {
    [k: string]: number | null;
  };
  outcome: string | null;
  ran_away: boolean;
  number: number;
  actor: "person" | "agent";
}
/**
 * This is all the work on one assignment, or all the free work, and who did it.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BenchWork".
 */
export interface BenchWork {
  assignment: Assignment | null;
  names: string[];
  ruled: boolean;
  lapses: string[];
  unruled_trials: {
    [k: string]: number;
  };
  outside_trials: {
    [k: string]: number;
  };
  actions: Activity[];
  setups: {
    [k: string]: Setup;
  };
  trials: BenchTrial[];
  entries: BenchEntry[];
  series: BenchSeries[];
  charts: BenchChart[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BoardView".
 */
export interface BoardView {
  kind: "queue" | "race";
  run: string | null;
  branch: string;
  status: StatusView;
  spent: string;
  costs: ModelCost[];
  items: ItemView[];
  can: ("apply" | "branch" | "accept" | "refuse" | "say" | "pause" | "extend" | "resume" | "reconcile")[];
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
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ModelCost".
 */
export interface ModelCost {
  model: string;
  calls: number;
  tokens: string;
  cost: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ItemView".
 */
export interface ItemView {
  number: number;
  title: string;
  outcome: string;
  tone: "" | "good" | "lively" | "caution" | "bad";
  group: "waiting" | "working" | "to_come" | "done";
  reason: string;
  commit: string | null;
  calls: number;
  cost: string;
  run: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BodyPhase".
 */
export interface BodyPhase {
  name:
    "stance" | "preparation" | "jump" | "wings" | "airborne" | "recovery" | "walking_backward" | "walking" | "turning";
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
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Brightness".
 */
export interface Brightness {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup | null;
  lacking: string[];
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
  role: "stimulus" | "target" | "readout" | "sham" | "watched";
  neurons: number[];
  sides: string;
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
 * This is the change in the readout's rate against the sham, under one variant of the model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Check".
 */
export interface Check {
  kind: string;
  variant: string;
  change_hz: number;
  low: number;
  high: number;
  verdict: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CircuitView".
 */
export interface CircuitView {
  changed_at: number;
  question: string | null;
  budget: number;
  missing: string | null;
  presets: {
    [k: string]: Preset;
  };
  experiments: TrialRow[];
  drafted: string | null;
  files: {
    [k: string]: SavedFile;
  };
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Preset".
 */
export interface Preset {
  circuit: string;
  finding: Finding;
  draft: {
    [k: string]: unknown;
  };
  caution: string;
  lacking: string[];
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
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialRow".
 */
export interface TrialRow {
  id: string;
  by: "person" | "agent";
  claim: string;
  status: string;
  target: string | null;
  follows: string | null;
  effect: Contrast | null;
  unit: string | null;
}
/**
 * The file is served under /api/lab/files/.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SavedFile".
 */
export interface SavedFile {
  file: string;
  kind: "evidence" | "report" | "hand-in" | "assignment";
  actor: "person" | "agent";
  time: string;
  about: string;
  outdated: boolean;
}
/**
 * These start this server again, as it is or with more. They name private things, so no viewer asks.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandsView".
 */
export interface CommandsView {
  folder: string;
  again: string;
  with_lab: string;
  with_run: string;
  with_study: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Comparison".
 */
export interface Comparison {
  name: string;
  before: string;
  after: string;
  message: string;
  is_goal: boolean;
}
/**
 * These are a trial's protocol values and constants.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Conditions".
 */
export interface Conditions {
  /**
   * Poisson rate of each driven cell.
   */
  rate_hz: number;
  /**
   * The length of a run.
   */
  window_ms: number;
  /**
   * When the input begins. Metrics count from here.
   */
  onset_ms: number;
  /**
   * How long it lasts. Usually to the run's end.
   */
  duration_ms: number | null;
  /**
   * Gives it in so many pulses a second. 0 is steady.
   */
  pulse_hz: number;
  /**
   * The length of a pulse.
   */
  pulse_ms: number;
  /**
   * When silencing begins.
   */
  silence_onset_ms: number;
  /**
   * How long it lasts. Usually to the end.
   */
  silence_duration_ms: number | null;
  /**
   * Connections with fewer synapses are left out.
   */
  min_synapses: number;
  /**
   * Constants of the model, such as weight_scale.
   */
  constants: {
    [k: string]: number;
  };
  /**
   * Runs in each arm. 6 can decide.
   */
  replicates: number;
  /**
   * The seed of the runs' random input.
   */
  seed: number;
  /**
   * Adds shuffled wiring as a control.
   */
  shuffled: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Corrected".
 */
export interface Corrected {
  experiment: string | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  type: "bench_corrected";
  format: number;
  seq: number;
  time: string;
  previous: string;
  actor: "person" | "agent";
  action: string;
  summary: string;
  operation: StoredOperation | null;
  entry: number;
  is_proposal: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StoredOperation".
 */
export interface StoredOperation {
  id: string;
  input_sha256: string;
  result: {
    [k: string]: unknown;
  };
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
 * via the `definition` "Design".
 */
export interface Design {
  /**
   * Poisson rate of each driven cell.
   */
  rate_hz: number;
  /**
   * The length of a run.
   */
  window_ms: number;
  /**
   * When the input begins. Metrics count from here.
   */
  onset_ms: number;
  /**
   * How long it lasts. Usually to the run's end.
   */
  duration_ms: number | null;
  /**
   * Gives it in so many pulses a second. 0 is steady.
   */
  pulse_hz: number;
  /**
   * The length of a pulse.
   */
  pulse_ms: number;
  /**
   * When silencing begins.
   */
  silence_onset_ms: number;
  /**
   * How long it lasts. Usually to the end.
   */
  silence_duration_ms: number | null;
  /**
   * Connections with fewer synapses are left out.
   */
  min_synapses: number;
  /**
   * Constants of the model, such as weight_scale.
   */
  constants: {
    [k: string]: number;
  };
  /**
   * Runs in each arm. 6 can decide.
   */
  replicates: number;
  /**
   * The seed of the runs' random input.
   */
  seed: number;
  /**
   * Adds shuffled wiring as a control.
   */
  shuffled: boolean;
  /**
   * Which of the target's cells to perturb.
   */
  side: "left" | "right" | "both";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Designing".
 */
export interface Designing {
  /**
   * The lab's, to be refused in another.
   */
  lab_id: string | null;
  /**
   * The latest you saw, to be refused if stale.
   */
  expected_revision: number | null;
  /**
   * Such as trial-1 or screen-1. Default: the latest.
   */
  trial: string | null;
  /**
   * Poisson rate of each driven cell.
   */
  rate_hz: number;
  /**
   * The length of a run.
   */
  window_ms: number;
  /**
   * When the input begins. Metrics count from here.
   */
  onset_ms: number;
  /**
   * How long it lasts. Usually to the run's end.
   */
  duration_ms: number | null;
  /**
   * Gives it in so many pulses a second. 0 is steady.
   */
  pulse_hz: number;
  /**
   * The length of a pulse.
   */
  pulse_ms: number;
  /**
   * When silencing begins.
   */
  silence_onset_ms: number;
  /**
   * How long it lasts. Usually to the end.
   */
  silence_duration_ms: number | null;
  /**
   * Connections with fewer synapses are left out.
   */
  min_synapses: number;
  /**
   * Constants of the model, such as weight_scale.
   */
  constants: {
    [k: string]: number;
  };
  /**
   * Runs in each arm. 6 can decide.
   */
  replicates: number;
  /**
   * The seed of the runs' random input.
   */
  seed: number;
  /**
   * Adds shuffled wiring as a control.
   */
  shuffled: boolean;
  /**
   * Which of the target's cells to perturb.
   */
  side: "left" | "right" | "both";
  /**
   * Its id, in place of a trial's.
   */
  hypothesis: string | null;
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
 * via the `definition` "Draft".
 */
export interface Draft {
  /**
   * The lab's, to be refused in another.
   */
  lab_id: string | null;
  /**
   * The latest you saw, to be refused if stale.
   */
  expected_revision: number | null;
  /**
   * The cells to perturb, such as LC4, DNa02:L or LPLC2,LC4.
   */
  target: string | null;
  /**
   * What to do to them.
   */
  perturbation: ("activate" | "silence") | null;
  /**
   * Cells that are driven meanwhile. Silencing needs some.
   */
  stimulus: string | null;
  /**
   * The cells to read. Default: what changes in a pilot.
   */
  readout: string | null;
  /**
   * The metric that decides.
   */
  primary_metric: "readout_rate" | "response_probability" | "latency" | "recruitment" | "left_right_bias";
  /**
   * How it moves. Default: as in a pilot.
   */
  direction: ("increase" | "decrease") | null;
  /**
   * In Hz or ms, or a share like 0.3.
   */
  minimum_effect: number | null;
  /**
   * From find_fly_circuits. It fills in the other fields.
   */
  finding: string | null;
  /**
   * Your own words. They get no verdict.
   */
  note: string | null;
  /**
   * Poisson rate of each driven cell.
   */
  rate_hz: number;
  /**
   * The length of a run.
   */
  window_ms: number;
  /**
   * When the input begins. Metrics count from here.
   */
  onset_ms: number;
  /**
   * How long it lasts. Usually to the run's end.
   */
  duration_ms: number | null;
  /**
   * Gives it in so many pulses a second. 0 is steady.
   */
  pulse_hz: number;
  /**
   * The length of a pulse.
   */
  pulse_ms: number;
  /**
   * When silencing begins.
   */
  silence_onset_ms: number;
  /**
   * How long it lasts. Usually to the end.
   */
  silence_duration_ms: number | null;
  /**
   * Connections with fewer synapses are left out.
   */
  min_synapses: number;
  /**
   * Constants of the model, such as weight_scale.
   */
  constants: {
    [k: string]: number;
  };
  /**
   * Runs in each arm. 6 can decide.
   */
  replicates: number;
  /**
   * The seed of the runs' random input.
   */
  seed: number;
  /**
   * Adds shuffled wiring as a control.
   */
  shuffled: boolean;
  /**
   * Which of the target's cells to perturb.
   */
  side: "left" | "right" | "both";
}
/**
 * This is the latest command that a page has started.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ErrandView".
 */
export interface ErrandView {
  id: string;
  action: "apply" | "branch" | "accept" | "refuse" | "say" | "pause" | "extend" | "resume" | "reconcile";
  state: "running" | "done" | "failed";
  message: string;
}
/**
 * This is the evidence of a flyorch lab. A bundle holds trials, and a report or a hand-in holds work.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Evidence".
 */
export interface Evidence {
  kind: "flyorch-lab-evidence";
  format: 3;
  lab: string;
  brain: LabBrain;
  trials: Trial[];
  work: BenchWork | null;
  /**
   * The hash of the text and of each chart that go with it.
   */
  files: {
    [k: string]: string;
  };
  /**
   * The hash of the canonical JSON (RFC 8785) of all the other fields.
   */
  sha256: string;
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
 * This is one experiment, from its design to its result. A screen has hits in place of runs.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Trial".
 */
export interface Trial {
  id: string;
  by: "person" | "agent";
  follows: string | null;
  claim: string;
  protocol: Protocol;
  protocol_sha256: string;
  released: {
    [k: string]: unknown;
  } | null;
  approval: Approval | null;
  refusal: Refusal | null;
  run_by: ("person" | "agent") | null;
  runs: Run[];
  hits: Hits | null;
  analysis: Analysis | null;
  robustness: Check[] | null;
}
/**
 * This holds all that decides the runs and their reading. It has a hypothesis, or else a screening.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Protocol".
 */
export interface Protocol {
  lab: string;
  brain: LabBrain;
  trial_version: number;
  hypothesis: Hypothesis | null;
  screening: Screening | null;
  design: Design;
  groups: CellGroup[];
  /**
   * @maxItems 6
   */
  arms:
    | []
    | [Arm]
    | [Arm, Arm]
    | [Arm, Arm, Arm]
    | [Arm, Arm, Arm, Arm]
    | [Arm, Arm, Arm, Arm, Arm]
    | [Arm, Arm, Arm, Arm, Arm, Arm];
  sham: string;
  metrics: Metric[];
  rule: string[];
  cautions: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Hypothesis".
 */
export interface Hypothesis {
  id: string;
  by: "person" | "agent";
  perturbation: "activate" | "silence";
  target: string;
  stimulus: string | null;
  readout: string;
  metric: Metric;
  direction: "increase" | "decrease";
  minimum_effect: number;
  design: Design;
  finding: Finding | null;
  note: string;
  cautions: string[];
  provenance: "agent_hypothesized";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Metric".
 */
export interface Metric {
  id: string;
  title: string;
  unit: string;
  formula: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "flyorch__lab__circuit__views__Screening".
 */
export interface Screening {
  stimulus: string;
  readout: string;
  top: number;
  by: "type" | "cell";
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Refusal".
 */
export interface Refusal {
  note: string;
  withdrawn: Approval | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Run".
 */
export interface Run {
  arm: "baseline" | "intact" | "sham" | "perturbed" | "shuffled_sham" | "shuffled";
  pair: number;
  values: {
    [k: string]: number | null;
  };
  censored: boolean;
  ran_away: boolean;
  course: string;
  spikes_sha256: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Hits".
 */
export interface Hits {
  control_hz: number;
  shuffled_hz: number | null;
  ran_away: boolean;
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
 * The first slider and the first measurement are the ones that the question is about.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Experiment".
 */
export interface Experiment {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup | null;
  lacking: string[];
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
 * via the `definition` "FileView".
 */
export interface FileView {
  path: string;
  kind: "added" | "changed" | "deleted" | "moved";
  added: number;
  removed: number;
  remark: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FiringRate".
 */
export interface FiringRate {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup | null;
  lacking: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FollowUp".
 */
export interface FollowUp {
  reason: string;
  runs: number;
  changes: {
    [k: string]: unknown;
  };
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
 * via the `definition` "HandIn".
 */
export interface HandIn {
  work: BenchWork;
  fingerprint: string;
  summary: string[];
  brain: string;
  sha256: string;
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
 * via the `definition` "Membrane".
 */
export interface Membrane {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup | null;
  lacking: string[];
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
  situation: string;
  input: string | null;
  command: string | null;
  before: ScoreView | null;
  decision: DecisionView | null;
  send: SendView | null;
  answer: AnswerView | null;
  diff: string | null;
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
  aliases: {
    [k: string]: string[];
  };
}
/**
 * This is one run of the lab's trial, with every protocol value and constant on a slider.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OnCells".
 */
export interface OnCells {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup;
  lacking: string[];
}
/**
 * This says how the patch stands to the user's project now.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchFit".
 */
export interface PatchFit {
  state: "applies" | "merges" | "applied" | "conflicts" | "refused" | "unknown";
  text: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchView".
 */
export interface PatchView {
  title: string;
  explanation: string;
  quote: string;
  address: string | null;
  files: FileView[];
  reasons: Reason[];
}
/**
 * A reason for review stands at a row of a file if it names one, and else at the top of its file.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Reason".
 */
export interface Reason {
  text: string;
  file: number | null;
  row: number | null;
}
/**
 * A large group is thinned to an even sample.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReplayGroup".
 */
export interface ReplayGroup {
  name: string;
  role: "stimulus" | "target" | "readout" | "sham" | "watched";
  neurons: number[];
  sides: string;
  spikes_ms: number[][];
}
/**
 * A run has a result, and a queue a board. A race has both, and so has an item.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ResultPageView".
 */
export interface ResultPageView {
  id: string;
  title: string;
  run: string | null;
  item: number | null;
  brain: string;
  synthetic: boolean;
  backend: string;
  status: StatusView;
  is_due: boolean;
  result: ResultView | null;
  board: BoardView | null;
  errand: ErrandView | null;
}
/**
 * All that is here is of one attempt, and of the one turn whose patch that attempt offers.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ResultView".
 */
export interface ResultView {
  attempt: string;
  is_outcome: boolean;
  attempts: {
    [k: string]: string;
  };
  goal: string;
  project: string | null;
  words: {
    [k: string]: string;
  };
  notes: string[];
  costs: ModelCost[];
  scores: ScoresView;
  patch: PatchView | null;
  is_partial: boolean;
  has_set_aside: boolean;
  fit: PatchFit | null;
  claim: ("dispute" | "blocked") | null;
  others: PatchView[];
  can: ("apply" | "branch" | "accept" | "refuse" | "say" | "pause" | "extend" | "resume" | "reconcile")[];
  mark: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScoresView".
 */
export interface ScoresView {
  before: string;
  after: string;
  tests: Comparison[];
  others: string;
  checks: Comparison[];
  remarks: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RowsView".
 */
export interface RowsView {
  files: Row[][];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RunReplay".
 */
export interface RunReplay {
  groups: ReplayGroup[];
  embodied: boolean;
  phases: BodyPhase[];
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
 * via the `definition` "SeriesBegan".
 */
export interface SeriesBegan {
  experiment: string;
  kind: "sweep" | "repeats" | "optimization";
  planned: number;
  x: string;
  y: string;
  goal: ("maximize" | "minimize" | "target") | null;
  target: number | null;
  type: "bench_series_began";
  format: number;
  seq: number;
  time: string;
  previous: string;
  actor: "person" | "agent";
  action: string;
  summary: string;
  operation: StoredOperation | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SeriesFacts".
 */
export interface SeriesFacts {
  experiment: string;
  kind: "sweep" | "repeats" | "optimization";
  planned: number;
  x: string;
  y: string;
  goal: ("maximize" | "minimize" | "target") | null;
  target: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerView".
 */
export interface ServerView {
  run: string | null;
  work: string | null;
  recordings: Listing[];
  results: Listing[];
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
  experiment: string;
  /**
   * The cells, if the experiment is no preset.
   */
  setup: Setup | null;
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
 * This is what one trial looked like: evenly spaced voltages above rest, and rows of spike times.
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
 * via the `definition` "TrialFacts".
 */
export interface TrialFacts {
  experiment: string;
  series: number | null;
  settings: {
    [k: string]: number;
  };
  seed: number;
  trial_version: number;
  readings: {
    [k: string]: number | null;
  };
  outcome: string | null;
  ran_away: boolean;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TrialView".
 */
export interface TrialView {
  trial: Trial;
  status: string;
  follow_up: FollowUp | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Tried".
 */
export interface Tried {
  experiment: string;
  series: number | null;
  settings: {
    [k: string]: number;
  };
  seed: number;
  trial_version: number;
  readings: {
    [k: string]: number | null;
  };
  outcome: string | null;
  ran_away: boolean;
  type: "bench_tried";
  format: number;
  seq: number;
  time: string;
  previous: string;
  actor: "person" | "agent";
  action: string;
  summary: string;
  operation: StoredOperation | null;
  trace: Trace;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Wording".
 */
export interface Wording {
  experiment: string | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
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
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WorkView".
 */
export interface WorkView {
  work: Work | null;
}
/**
 * Besides the experiments and the saved assignments, this shows only the work that is open.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WorkbenchView".
 */
export interface WorkbenchView {
  experiments: Experiment[];
  open: string | null;
  settings: {
    [k: string]: number;
  };
  trials: BenchTrial[];
  trial_count: number;
  trace: Trace | null;
  series: BenchSeries | null;
  charts: BenchChart[];
  trials_left: number;
  allowance: number;
  assignment_mode: boolean;
  assignment: Assignment | null;
  fingerprint: string | null;
  student: string;
  summary: string[];
  has_hypothesis: boolean;
  notebook: BenchEntry[];
  files: SavedFile[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Written".
 */
export interface Written {
  experiment: string | null;
  kind: "hypothesis" | "observation" | "conclusion" | "note" | "answer";
  text: string;
  chart: number | null;
  type: "bench_written";
  format: number;
  seq: number;
  time: string;
  previous: string;
  actor: "person" | "agent";
  action: string;
  summary: string;
  operation: StoredOperation | null;
  is_proposal: boolean;
  question: number | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "_Released".
 */
export interface _Released {
  name: string;
  title: string;
  question: string;
  method: string;
  sliders: Parameter[];
  measurements: Measurement[];
  setup: Setup;
  lacking: string[];
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "flyorch__lab__circuit__design_tools__Screening".
 */
export interface Screening1 {
  /**
   * The lab's, to be refused in another.
   */
  lab_id: string | null;
  /**
   * The latest you saw, to be refused if stale.
   */
  expected_revision: number | null;
  /**
   * Such as trial-1 or screen-1. Default: the latest.
   */
  trial: string | null;
  /**
   * The cells to drive. Default: a pilot's choice.
   */
  stimulus: string | null;
  /**
   * The cells to read. Default: both as in the experiment.
   */
  readout: string | null;
  /**
   * The most candidates to silence.
   */
  top: number;
  /**
   * Whether a candidate is a type or one cell.
   */
  by: "type" | "cell";
  /**
   * Poisson rate of each driven cell.
   */
  rate_hz: number;
  /**
   * The length of a run.
   */
  window_ms: number;
  /**
   * When the input begins. Metrics count from here.
   */
  onset_ms: number;
  /**
   * How long it lasts. Usually to the run's end.
   */
  duration_ms: number | null;
  /**
   * Gives it in so many pulses a second. 0 is steady.
   */
  pulse_hz: number;
  /**
   * The length of a pulse.
   */
  pulse_ms: number;
  /**
   * When silencing begins.
   */
  silence_onset_ms: number;
  /**
   * How long it lasts. Usually to the end.
   */
  silence_duration_ms: number | null;
  /**
   * Connections with fewer synapses are left out.
   */
  min_synapses: number;
  /**
   * Constants of the model, such as weight_scale.
   */
  constants: {
    [k: string]: number;
  };
  /**
   * Runs in each arm. 6 can decide.
   */
  replicates: number;
  /**
   * The seed of the runs' random input.
   */
  seed: number;
  /**
   * Adds shuffled wiring as a control.
   */
  shuffled: boolean;
}
