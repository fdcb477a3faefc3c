import { useSignal } from "@preact/signals";
import type { Candidate } from "../../api/types";
import { words } from "../../ui/parts";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../parts";
import { Cited } from "./candidates";
import { complete, DOING, draftOf, type Part } from "./draft";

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
