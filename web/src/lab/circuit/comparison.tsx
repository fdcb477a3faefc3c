import { Panel, plural, words } from "../../ui/parts";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { Origin, Provenance } from "../labels";
import { difference, OUTCOME_TONES } from "./analysis";

export function CompareStep({ lab, state: { comparison, trial, follow_up_budget } }: StepProps) {
  const { busy, error, run } = useAction();
  const proposal = comparison?.follow_up;
  const setBudget = (form: FormData) =>
    run(() => lab.change("set_follow_up_budget", { runs: Number(form.get("runs")) }));
  return (
    <>
      <form class="row inline" onSubmit={submitting(setBudget)}>
        <Field label={`Budget for a follow-up, now ${plural(follow_up_budget, "run")}`}>
          <input
            key={follow_up_budget}
            name="runs"
            type="number"
            required
            min={0}
            defaultValue={follow_up_budget}
          />
        </Field>
        <button type="submit" disabled={busy.value}>
          Set budget
        </button>
      </form>
      <button
        type="button"
        class={comparison ? "" : "primary"}
        disabled={busy.value || !trial?.analysis}
        onClick={() => run(() => lab.change("compare_fly_trials"))}
      >
        Compare trials
      </button>
      {comparison && (
        <p class="muted">
          {proposal ? "It proposed a follow-up, shown with the comparison." : comparison.note}
        </p>
      )}
      <Problem error={error.value} />
    </>
  );
}

export function ComparisonPanel({ lab, state: { comparison, earlier } }: StepProps) {
  const { busy, error, run } = useAction();
  const trials = comparison?.trials ?? earlier;
  const proposal = comparison?.follow_up;
  if (!trials.length) return null;
  return (
    <Panel
      name="comparison"
      title={comparison ? "Comparison" : "Earlier trials"}
      aside={
        <Origin
          synthetic={lab.about.value?.brain.synthetic}
          label={comparison?.provenance ?? "simulation_predicted"}
        />
      }
    >
      <div class="scroller">
        <table>
          <thead>
            <tr>
              <th>Trial</th>
              <th>Primary metric</th>
              <th>Difference (95% interval)</th>
              <th>Outcome</th>
            </tr>
          </thead>
          <tbody>
            {trials.map(({ trial, label, metric, unit, contrast, outcome }) => (
              <tr key={trial}>
                <td>
                  <span class="muted">{trial}</span> {label}
                </td>
                <td title={unit}>{words(metric)}</td>
                <td>
                  {difference(contrast)} <span class="muted">against {contrast.against}</span>
                </td>
                <td>
                  <span class={`chip ${OUTCOME_TONES[outcome]}`}>{words(outcome)}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {comparison && <p class="muted">{comparison.note}</p>}
      {proposal && (
        <div class="proposal">
          <p>
            <strong>A follow-up of {plural(proposal.runs, "run")}, not run.</strong> {proposal.reason}{" "}
            <Provenance label={proposal.provenance} />
          </p>
          <button
            type="button"
            disabled={busy.value}
            onClick={() => run(() => lab.change("design_stimulation_trial", { ...proposal.design }))}
          >
            Design the follow-up
          </button>
        </div>
      )}
      <Problem error={error.value} />
    </Panel>
  );
}
