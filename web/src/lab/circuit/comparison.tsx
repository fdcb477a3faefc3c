import { Button, Panel, plural, Table, words } from "../../ui/parts";
import { type StepProps, shownIn } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { Origin, Provenance } from "../labels";
import { difference, OUTCOME_TONES } from "./analysis";

export function CompareStep({ lab, state }: StepProps) {
  const { comparison, trial, follow_up_budget } = state;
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
      <Button
        class={comparison ? "" : "primary"}
        disabled={busy.value || !trial?.analysis}
        onClick={() => run(() => lab.change("compare_fly_trials", shownIn(state)))}
      >
        Compare trials
      </Button>
      {comparison && (
        <p class="muted">
          {proposal ? "It proposed a follow-up, shown with the comparison." : comparison.note}
        </p>
      )}
      <Problem error={error.value} />
    </>
  );
}

export function ComparisonPanel({ lab, state }: StepProps) {
  const { busy, error, run } = useAction();
  const { comparison } = state;
  if (!comparison) return null;
  const { trials, follow_up: proposal } = comparison;
  return (
    <Panel
      name="comparison"
      title="Comparison"
      aside={<Origin synthetic={lab.about.value?.brain.synthetic} label={comparison.provenance} />}
    >
      <div class="scroller">
        <Table names={["Trial", "Primary metric", "Difference (95% interval)", "Outcome"]}>
          {trials.map(({ trial, label, metric, readout, unit, contrast, outcome }) => (
            <tr key={trial}>
              <td>
                <a href={`#${trial}`}>{trial}</a> {label}
              </td>
              <td title={unit}>
                {readout ? `${words(metric).replace("Readout r", "R")} of ${readout}` : words(metric)}
              </td>
              <td>
                {difference(contrast)} <span class="muted">against {contrast.against}</span>
              </td>
              <td>
                <span class={`chip ${OUTCOME_TONES[outcome]}`}>{words(outcome)}</span>
              </td>
            </tr>
          ))}
        </Table>
      </div>
      <p class="muted">{comparison.note}</p>
      {proposal && (
        <div class="proposal">
          <p>
            <strong>A follow-up of {plural(proposal.runs, "run")}, not run.</strong> {proposal.reason}{" "}
            <Provenance label={proposal.provenance} />
          </p>
          <Button
            disabled={busy.value}
            onClick={() =>
              run(() => lab.begin("design_stimulation_trial", { ...proposal.design, ...shownIn(state) }))
            }
          >
            Design the follow-up
          </Button>
        </div>
      )}
      <Problem error={error.value} />
    </Panel>
  );
}
