// A hypothesis on any cells. It starts from a suggestion for the question, and the server words its claim.
import { useSignal } from "@preact/signals";
import type { CircuitView, Suggestion } from "../../api/types";
import { Button, Switch, words } from "../../ui/parts";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { CellPicker } from "./cells";
import { Cited, Reading } from "./discovery";
import { ScreenForm } from "./screen";

const CELLS = ["target", "perturbation", "stimulus", "readout"] as const;
const PARTS = [...CELLS, "finding", "primary_metric", "direction", "minimum_effect", "note"] as const;
type Part = (typeof PARTS)[number];
/** As the form holds it. What is empty is left to the lab. */
type Draft = Record<Part, string>;

const DOING: Record<string, string> = { activate: "Activate", silence: "Silence" };
const ANY_METRICS = ["readout_rate", "response_probability", "latency", "left_right_bias"];
const UNITS: Record<string, string> = {
  readout_rate: "Hz",
  latency: "ms",
  backward_drive: "Hz",
  left_right_bias: "Hz",
};

const draftOf = (source: Partial<Record<Part, unknown>>) =>
  Object.fromEntries(PARTS.map((part) => [part, String(source[part] ?? "")])) as Draft;

export function firstDraft({ hypothesis, discovery, note }: CircuitView): Draft {
  if (hypothesis)
    return draftOf({ ...hypothesis, finding: hypothesis.readout ? "" : hypothesis.finding?.id, note });
  const reading = discovery?.reading;
  // The lab does not choose between activating and silencing a cell that the question names.
  const undecided = reading?.target && !reading.perturbation;
  return draftOf((!undecided && discovery?.suggestions?.[0]) || (reading ?? {}));
}

/** A direction and a size belong to their cells and their metric, and a finding to its cells. */
export function edited(draft: Draft, part: Part, value: string): Draft {
  const others = CELLS.some((name) => name === part);
  return {
    ...draft,
    ...(others && draft.finding && { finding: "", primary_metric: "" }),
    ...((others || part === "primary_metric") && { direction: "", minimum_effect: "" }),
    [part]: value,
  };
}

function HypothesisForm({ lab, state }: StepProps) {
  const draft = useSignal(firstDraft(state));
  const { busy, error, run } = useAction();
  const values = draft.value;
  const findings = state.discovery?.candidates.flatMap((candidate) => candidate.findings) ?? [];
  const finding = findings.find(({ id }) => id === values.finding);
  const metrics = finding ? Object.keys(finding.predicts) : ANY_METRICS;
  const metric = values.primary_metric || (metrics[0] ?? "");
  const set = (part: Part) => (value: string) => {
    draft.value = edited(draft.value, part, value);
  };
  const bound = (part: Part) => ({
    value: values[part],
    onInput: (event: { currentTarget: { value: string } }) => set(part)(event.currentTarget.value),
  });
  const cells = (part: Part) => ({ lab, value: values[part], onChange: set(part) });
  const isTaken = (suggestion: Suggestion) =>
    [...CELLS, "finding" as const].every((part) => values[part] === (suggestion[part] ?? ""));
  const save = () => {
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value.trim()));
    const size = values.minimum_effect && { minimum_effect: Number(values.minimum_effect) };
    return lab.begin("draft_fly_hypothesis", { ...given, ...size });
  };
  return (
    <form class="form" onSubmit={submitting(() => run(save))}>
      <ul class="suggestions" aria-label="Suggestions">
        {state.discovery?.suggestions?.map((suggestion) => (
          <li key={suggestion.finding ?? suggestion.perturbation}>
            <Button
              aria-pressed={isTaken(suggestion)}
              onClick={() => {
                draft.value = draftOf({ ...suggestion, note: values.note });
              }}
            >
              {DOING[suggestion.perturbation]} {suggestion.target}
              {suggestion.readout && `, and read ${suggestion.readout}`}
              <small>{suggestion.why}</small>
            </Button>
          </li>
        ))}
      </ul>
      <Field label="What to do">
        <select required {...bound("perturbation")}>
          <option value="">Choose</option>
          <option value="activate">Activate</option>
          <option value="silence">Silence</option>
        </select>
      </Field>
      <CellPicker label="Target" placeholder="A type, an alias or an id" required {...cells("target")} />
      <CellPicker
        label="Stimulus"
        placeholder={
          finding ? "The circuit's own" : values.perturbation === "silence" ? "Let a pilot choose" : "None"
        }
        {...cells("stimulus")}
      />
      <CellPicker
        label="Readout"
        placeholder={finding ? "The circuit's own" : "Let a pilot choose"}
        {...cells("readout")}
      />
      <div class="fields design">
        <Field label="Primary metric">
          <select {...bound("primary_metric")} value={metric}>
            {metrics.map((name) => (
              <option key={name} value={name}>
                {words(name)}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Direction">
          <select {...bound("direction")}>
            <option value="">{finding ? "As cited" : "As in a pilot"}</option>
            <option value="increase">Increase</option>
            <option value="decrease">Decrease</option>
          </select>
        </Field>
        <Field label={`Smallest effect, ${UNITS[metric] ?? "0 to 1"}`}>
          <input type="number" min={0} step="any" placeholder="Usual" {...bound("minimum_effect")} />
        </Field>
      </div>
      <Field label="Your note, which gets no verdict">
        <textarea maxLength={400} {...bound("note")} />
      </Field>
      {finding && <Cited finding={finding} />}
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Save hypothesis
        </button>
        {state.trial && <span class="muted">This starts a new experiment, and keeps {state.trial.id}.</span>}
      </div>
      <Problem error={error.value} />
    </form>
  );
}

export function HypothesisStep({ lab, state }: StepProps) {
  const tests = useSignal(!state.discovery?.screen || state.hypothesis !== null);
  return (
    <>
      {state.discovery && <Reading discovery={state.discovery} />}
      <Switch first={tests} names={["Test a claim", "Screen for cells"]} />
      {tests.value ? <HypothesisForm lab={lab} state={state} /> : <ScreenForm lab={lab} state={state} />}
    </>
  );
}
