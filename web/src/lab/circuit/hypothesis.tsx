// A hypothesis starts from a cited finding, which settles what may be perturbed and which way a metric should go.
import { useSignal } from "@preact/signals";
import type { Candidate, Hypothesis } from "../../api/types";
import { words } from "../../ui/parts";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { Cited } from "./discovery";

type Part =
  "finding" | "target" | "metric" | "direction" | "effect" | "claim" | "falsification" | "limitations";
/** What the person has set. The rest follows from it. */
type Draft = Partial<Record<Part, string>>;

const DOING = { activate: "Activating", silence: "Silencing" };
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

type Props = StepProps & { candidate: Candidate; pick(circuit: string): void };

const options = (names: string[], shown = words) =>
  names.map((name) => (
    <option key={name} value={name}>
      {shown(name)}
    </option>
  ));

export function HypothesisStep({ lab, state, candidate, pick }: Props) {
  const draft = useSignal(draftOf(state.hypothesis, candidate));
  const { busy, error, run } = useAction();
  const { values, finding, findings, targets, metrics, directions, unit } = complete(draft.value, candidate);
  const bound = (part: Part) => ({
    required: true,
    value: values[part],
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) => {
      // Another finding or metric may have another unit.
      const effect = part === "finding" || part === "metric" ? undefined : draft.value.effect;
      draft.value = { ...draft.value, effect, [part]: value };
    },
  });
  const save = () => {
    const { metric, effect, limitations, ...others } = values;
    return lab.change("draft_fly_hypothesis", {
      ...others,
      circuit: candidate.circuit,
      perturbation: finding?.perturbation,
      primary_metric: metric,
      minimum_effect: Number(effect),
      limitations: limitations.split("\n").filter((line) => line.trim()),
    });
  };
  return (
    <form class="form" onSubmit={submitting(() => run(save))}>
      <Field label="Circuit">
        <select value={candidate.circuit} onChange={(event) => pick(event.currentTarget.value)}>
          {state.discovery?.candidates.map(({ circuit, title, rejected }) => (
            <option key={circuit} value={circuit} disabled={rejected}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Finding to test">
        <select {...bound("finding")}>
          {findings.map(({ id, perturbation, targets, one_sided }) => (
            <option key={id} value={id}>
              {`${DOING[perturbation ?? "activate"]} ${targets.join(" or ")}${one_sided ? " on one side" : ""}`}
            </option>
          ))}
        </select>
      </Field>
      {finding && <Cited finding={finding} />}
      <div class="fields pairs">
        <Field label="Target">
          <select {...bound("target")}>{options(targets, String)}</select>
        </Field>
        <Field label="Primary metric">
          <select {...bound("metric")}>{options(metrics)}</select>
        </Field>
        <Field label="Direction">
          <select {...bound("direction")}>{options(directions)}</select>
        </Field>
        <Field label={`Smallest effect, ${unit ?? "0 to 1"}`}>
          <input type="number" min={0} step="any" {...bound("effect")} />
        </Field>
      </div>
      <Field label="Claim">
        <textarea {...bound("claim")} />
      </Field>
      <Field label="It is falsified if">
        <textarea {...bound("falsification")} />
      </Field>
      <Field label="Limitations, one on each line">
        <textarea {...bound("limitations")} />
      </Field>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Save hypothesis
        </button>
        {state.trial && <span class="muted">This clears the trial and its approval.</span>}
      </div>
      <Problem error={error.value} />
    </form>
  );
}
