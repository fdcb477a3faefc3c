// A trial's runs: the step that makes them, their table, and the choice of one to replay.
import type { CellScreen, Trial, TrialRun } from "../../api/types";
import { Button, Panel, plural, words } from "../../ui/parts";
import { freshId, type StepProps, shownIn } from "../client";
import { Problem, useAction } from "../controls";
import { figure, Origin } from "../labels";

/** For a screen, the most: it may find fewer active candidates. */
export const runsOf = (plan: Trial | CellScreen) =>
  plan.protocol.design.replicates *
  ("runs" in plan ? plan.protocol.arms.length : plan.protocol.design.top + 1);

export function RunStep({ lab, state, plan }: StepProps & { plan: Trial | CellScreen }) {
  const { busy, error, run } = useAction();
  const { protocol, protocol_sha256, complete } = plan;
  const total = runsOf(plan);
  const kept = "runs" in plan ? plan.runs.length : complete ? total : 0;
  const work = lab.work.value?.work;
  const done = work?.note === plan.id ? Math.max(work.done, kept) : kept;
  const start = () =>
    lab.change("run_fly_simulation", { operation_id: freshId(), protocol_sha256, ...shownIn(state) });
  return (
    <>
      <div class="meter">
        <span class="muted">Each from rest, on {protocol.brain.label}</span>
        <span>
          {done} of {plural(total, "run")}
        </span>
        <progress aria-label="Runs done" max={total} value={done} />
      </div>
      {!complete && (
        <Button icon="play" class="primary" disabled={busy.value || Boolean(work)} onClick={() => run(start)}>
          {kept ? "Run the rest" : "runs" in plan ? "Run the trial" : "Run the screen"}
        </Button>
      )}
      <Problem error={error.value} />
    </>
  );
}

export const valueIn = (run: TrialRun, metric: string) =>
  (run.values as Record<string, number | null>)[metric] ?? null;

interface Props {
  trial: Trial;
  selected: number;
  select(index: number): void;
}

export function Runs({ trial, selected, select }: Props) {
  const rank = (metric: string) =>
    [trial.protocol.hypothesis.primary_metric as string, "latency", metric].indexOf(metric);
  const metrics = Object.keys(trial.runs[0]?.values ?? {}).toSorted((a, b) => rank(a) - rank(b));
  const chooses = trial.runs.some(({ choice }) => choice);
  const unit = (metric: string) => trial.analysis?.metrics.find(({ id }) => id === metric)?.unit;
  return (
    <Panel
      name="runs"
      title="Runs"
      aside={<Origin synthetic={trial.protocol.brain.synthetic} label="simulation_predicted" />}
    >
      <div class="scroller" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>Replay</th>
              <th>Seed</th>
              <th>Response</th>
              {metrics.map((metric) => (
                <th key={metric} title={unit(metric)}>
                  {words(metric)}
                </th>
              ))}
              {chooses && <th>Choice</th>}
              <th>First spikes</th>
            </tr>
          </thead>
          <tbody>
            {trial.runs.map((run, index) => (
              <tr key={`${run.arm} ${run.seed}`} aria-current={index === selected}>
                <td>
                  <Button
                    icon="play"
                    class={`arm ${run.arm}`}
                    aria-label={`Replay ${run.arm}, seed ${run.seed}`}
                    onClick={() => {
                      select(index);
                      document.querySelector(".stage")?.scrollIntoView();
                    }}
                  >
                    {words(run.arm)}
                  </Button>
                </td>
                <td>{run.seed}</td>
                <td>{words(run.response)}</td>
                {metrics.map((metric) => (
                  <td key={metric}>{figure(valueIn(run, metric))}</td>
                ))}
                {chooses && (
                  <td>
                    {words(run.choice ?? "")} <span class="muted">{run.scene}</span>
                  </td>
                )}
                <td class="muted">{run.order.join(" → ") || "–"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <small class="muted">A dash is a null. A censored response was cut off by the window.</small>
    </Panel>
  );
}

/** Chooses a run by arm and seed. Seeds are paired, so another arm shows the same run without its treatment. */
export function Picker({ trial: { runs, protocol }, selected, select }: Props) {
  const shown = runs[selected];
  const find = (arm?: string, seed?: number) => runs.findIndex((run) => run.arm === arm && run.seed === seed);
  return (
    <span class="row picker">
      <span class="switch">
        {protocol.arms.map(({ name, description }) => (
          <Button
            key={name}
            title={description}
            aria-pressed={name === shown?.arm}
            disabled={find(name, shown?.seed) < 0}
            onClick={() => select(find(name, shown?.seed))}
          >
            {words(name)}
          </Button>
        ))}
      </span>
      <select
        aria-label="Seed on show"
        value={shown?.seed}
        onChange={(event) => select(find(shown?.arm, Number(event.currentTarget.value)))}
      >
        {protocol.seeds.map((seed) => (
          <option key={seed} value={seed} disabled={find(shown?.arm, seed) < 0}>
            Seed {seed}
          </option>
        ))}
      </select>
    </span>
  );
}
