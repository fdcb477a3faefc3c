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
 * A neuron is given by its index, here and in the bins.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnatomyView".
 */
export interface AnatomyView {
  neurons: number;
  positioned: number;
  raster: RasterGroup[];
  left: number[];
  right: number[];
  gate: number[];
  threshold_hz: number;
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
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnswerView".
 */
export interface AnswerView {
  outcome: string;
  seconds: number;
  violations: number;
  undone_files: number;
  diff: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AttemptView".
 */
export interface AttemptView {
  name: string;
  condition: string;
  status: "pending" | "running" | "success" | "budget_exhausted" | "disqualified" | "failed" | "abandoned";
  calls: number;
  passed: number;
  total: number;
  instructions: Instruction[];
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
  last_send: DeskSendView | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FeedbackView".
 */
export interface FeedbackView {
  reward: number;
  window: WindowView | null;
  bins: string;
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
 * The run as it stood after one record.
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
  brain: string;
  synthetic: boolean;
  backend: string;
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
  frame: string;
  bins: string;
  before: ScoreView | null;
  decision: DecisionView | null;
  send: SendView | null;
  answer: AnswerView | null;
  after: ScoreView | null;
  feedback: FeedbackView | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScoreView".
 */
export interface ScoreView {
  passed: number;
  total: number;
  tests: string;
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
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerView".
 */
export interface ServerView {
  run: string | null;
  recordings: Listing[];
  lab: boolean;
  agent: string | null;
}
/**
 * A whole run, for a player that has no server.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SiteView".
 */
export interface SiteView {
  moments: Moment[];
  status: StatusView;
}
/**
 * Sent when a watcher has every moment so far, and again whenever it changes.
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
  message: string | null;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestView".
 */
export interface TestView {
  name: string;
  outcome: string;
  message: string;
}
/**
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestsView".
 */
export interface TestsView {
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
 * via the `definition` "TokenView".
 */
export interface TokenView {
  token: string;
}
