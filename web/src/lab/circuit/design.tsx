import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../parts";
import { Control, inputOf, type Schema } from "../tools/form";

const TOOL = "design_stimulation_trial";
const LABELS = {
  side: "Side",
  rate_hz: "Stimulus, Hz",
  replicates: "Runs per arm",
  onset_ms: "Onset, ms",
  duration_ms: "Duration, ms",
  window_ms: "Window, ms",
  seed: "Seed",
};

export function DesignStep({ lab, state: { trial, next_action, rejection } }: StepProps) {
  const { busy, error, run } = useAction();
  const schema: Schema = lab.tools.value?.tools.find(({ name }) => name === TOOL)?.input_schema ?? {};
  const known: Record<string, unknown> = {
    ...(next_action.name === TOOL && next_action.input),
    ...trial?.protocol.design,
  };
  return (
    <form class="form" onSubmit={submitting((form) => run(() => lab.change(TOOL, inputOf(form, schema))))}>
      {rejection !== null && (
        <p class="refusal">You rejected this design.{rejection && ` Your note: ${rejection}`}</p>
      )}
      <div class="fields design">
        {Object.entries(LABELS).map(([name, label]) => (
          <Field key={name} label={label}>
            <Control name={name} schema={schema.properties?.[name] ?? {}} value={known[name]} />
          </Field>
        ))}
      </div>
      <p class="muted">The lab adds a baseline and a sham arm, and gives every arm the same seeds.</p>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Design trial
        </button>
        {trial?.approval && <span class="muted">This clears your approval and the runs.</span>}
      </div>
      <Problem error={error.value} />
    </form>
  );
}
