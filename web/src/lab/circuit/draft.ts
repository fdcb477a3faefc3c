// A hypothesis starts from a cited finding, which settles what may be perturbed and which way a metric should go.
import type { Candidate, Hypothesis } from "../../api/types";
import { words } from "../../ui/parts";

export type Part =
  "finding" | "target" | "metric" | "direction" | "effect" | "claim" | "falsification" | "limitations";
/** What the person has set. The rest follows from it. */
export type Draft = Partial<Record<Part, string>>;

export const DOING = { activate: "Activating", silence: "Silencing" };
const LIMITATION = "The spikes are simulated with point neurons and no gap junctions.";
const UNITS: Record<string, string> = { latency: "ms", backward_drive: "Hz", left_right_bias: "Hz" };

const among = (options: string[], wanted?: string) =>
  options.find((option) => option === wanted) ?? options[0] ?? "";

export function complete(draft: Draft, candidate: Candidate) {
  const findings = candidate.findings.filter(
    ({ perturbation, predicts }) => perturbation && Object.keys(predicts).length,
  );
  const finding = findings.find(({ id }) => id === draft.finding) ?? findings[0];
  const predicts: Record<string, string | undefined> = finding?.predicts ?? {};
  const [targets, metrics] = [finding?.targets ?? [], candidate.metrics.filter((id) => predicts[id])];
  const [target, metric] = [among(targets, draft.target), among(metrics, draft.metric)];
  const directions = predicts[metric] === "either" ? ["increase", "decrease"] : [predicts[metric] ?? ""];
  const [direction, unit] = [among(directions, draft.direction), UNITS[metric]];
  const effect = draft.effect ?? (unit ? "2" : "0.3");
  const change = `${direction} ${words(metric).toLowerCase()}`;
  const values: Record<Part, string> = {
    claim: `${DOING[finding?.perturbation ?? "activate"]} ${target} will ${change}.`,
    falsification: `It does not ${change} by at least ${effect}${unit ? ` ${unit}` : ""} against the sham.`,
    limitations: LIMITATION,
    ...draft,
    ...{ finding: finding?.id ?? "", target, metric, direction, effect },
  };
  return { values, finding, findings, targets, metrics, directions, unit };
}

/** Sentences that nobody reworded are left out, so that they go on following the choices. */
export function draftOf(hypothesis: Hypothesis | null, candidate: Candidate): Draft {
  if (hypothesis?.circuit !== candidate.circuit) return {};
  const { finding, target, primary_metric, direction, minimum_effect, claim, falsification } = hypothesis;
  const draft = {
    finding: finding.id,
    target,
    metric: primary_metric,
    direction,
    effect: String(minimum_effect),
  };
  const { values } = complete(draft, candidate);
  return {
    ...draft,
    ...(claim !== values.claim && { claim }),
    ...(falsification !== values.falsification && { falsification }),
    limitations: hypothesis.limitations.join("\n"),
  };
}
