// Which cells matter: designing a screen, and its ranked effects, each of which can become a trial.
import { useSignal } from "@preact/signals";
import { scaleLinear } from "d3-scale";
import type { CellScreen, ScreenAnalysis } from "../../api/types";
import { Button, Panel, words } from "../../ui/parts";
import { type StepProps, shownIn } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { figure, Origin } from "../labels";
import { Control, inputOf, type Schema } from "../tools/form";
import { OUTCOME_TONES } from "./analysis";
import { CellPicker } from "./cells";
import { Claim, Shuffled } from "./protocol";

const TOOL = "design_cell_screen";
const LABELS = {
  top: "Candidates",
  by: "Each is a",
  rate_hz: "Stimulus, Hz",
  replicates: "Runs for each",
  window_ms: "Window, ms",
  seed: "Seed",
};

export function ScreenForm({ lab, state }: StepProps) {
  const { busy, error, run } = useAction();
  const schema: Schema = lab.tools.value?.tools.find(({ name }) => name === TOOL)?.input_schema ?? {};
  const known: Record<string, unknown> = { ...state.discovery?.screen, ...state.screen?.protocol.design };
  const cells = useSignal({ stimulus: String(known.stimulus ?? ""), readout: String(known.readout ?? "") });
  const bound = (part: "stimulus" | "readout") => ({
    lab,
    value: cells.value[part],
    onChange: (value: string) => {
      cells.value = { ...cells.value, [part]: value };
    },
  });
  const design = (form: FormData) => {
    const named = Object.fromEntries(Object.entries(cells.value).filter(([, text]) => text.trim()));
    run(() => lab.begin(TOOL, { ...inputOf(form, schema), ...named, ...(state.screen && shownIn(state)) }));
  };
  return (
    <form class="form" onSubmit={submitting(design)}>
      <p class="muted">
        Drives a stimulus, silences each of the most active cells in turn, and ranks the change in a readout.
      </p>
      <CellPicker label="Stimulus" placeholder="Let a pilot choose" {...bound("stimulus")} />
      <CellPicker label="Readout" placeholder="A type, an alias or an id" required {...bound("readout")} />
      <div class="fields design">
        {Object.entries(LABELS).map(([name, label]) => {
          const field = schema.properties?.[name] ?? {};
          return (
            <Field key={name} label={label}>
              <Control name={name} schema={field} value={known[name] ?? field.default} />
            </Field>
          );
        })}
      </div>
      <Shuffled on={Boolean(known.shuffled)} />
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Design screen
        </button>
      </div>
      <Problem error={error.value} />
    </form>
  );
}

export function ScreenForThis({ lab, state }: StepProps) {
  const { busy, error, run } = useAction();
  return (
    <div class="proposal">
      <p class="muted">
        A screen silences each of the most active types in turn. It needs your approval too.
      </p>
      <Button disabled={busy.value} onClick={() => run(() => lab.begin(TOOL, shownIn(state)))}>
        Which cells matter for this?
      </Button>
      <Problem error={error.value} />
    </div>
  );
}

export function Hits({
  lab,
  state,
  screen,
  analysis,
}: StepProps & { screen: CellScreen; analysis: ScreenAnalysis }) {
  const { busy, error, run } = useAction();
  const { effects, control_hz, shuffled_hz, provenance } = analysis;
  const x = scaleLinear(
    [Math.min(0, ...effects.map(({ low }) => low)), Math.max(0, ...effects.map(({ high }) => high))],
    [0, 100],
  );
  const confirm = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement, event.submitter);
    run(() =>
      lab.begin("confirm_screen_hit", {
        hit: form.get("hit"),
        shuffled: form.has("shuffled"),
        ...shownIn(state),
      }),
    );
  };
  const trialsOf = (cells: string) =>
    state.experiments.filter(({ follows, target }) => follows === screen.id && target === cells);
  return (
    <Panel
      name="hits"
      title="Hits"
      aside={<Origin synthetic={screen.protocol.brain.synthetic} label={provenance} />}
    >
      <Claim state={state} />
      <p class="muted">
        With nothing silenced, the readout fired at {figure(control_hz)} Hz
        {shuffled_hz !== null && `, and at ${figure(shuffled_hz)} Hz in shuffled wiring`}. A hit is no
        verdict: confirm it on fresh seeds.
      </p>
      <form class="form" onSubmit={confirm}>
        <Shuffled on={screen.protocol.design.shuffled} />
        <Problem error={error.value} />
        <div class="scroller">
          <table>
            <thead>
              <tr>
                <th>Silenced</th>
                <th>Cells</th>
                <th colSpan={2}>Change in Hz (corrected 95% interval)</th>
                <th>Trial</th>
              </tr>
            </thead>
            <tbody>
              {effects.map(({ name, cells, count, change_hz, low, high, hit }) => (
                <tr key={name} class={hit ? "caution" : "muted"}>
                  <td>
                    {name} {hit && <span class="chip">Hit</span>}
                  </td>
                  <td>{count}</td>
                  <td>
                    <svg class="effect" viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
                      <path class="zero" d={`M${x(0)} -4v18`} />
                      <path d={`M${x(low)} 5H${x(high)}`} />
                      <path class="point" d={`M${x(change_hz)} 5h0`} />
                    </svg>
                  </td>
                  <td>
                    {figure(change_hz)} ({figure(low)} to {figure(high)})
                  </td>
                  <td>
                    {trialsOf(cells).map(({ id, status }) => (
                      <a key={id} href={`#${id}`} class={`chip ${OUTCOME_TONES[status] ?? ""}`}>
                        {id}: {words(status)}
                      </a>
                    ))}{" "}
                    {hit && (
                      <button
                        type="submit"
                        name="hit"
                        value={name}
                        aria-label={`Confirm ${name}`}
                        disabled={busy.value}
                      >
                        Confirm
                      </button>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </form>
    </Panel>
  );
}
