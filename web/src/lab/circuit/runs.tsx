// A trial's runs: the step that makes them, their table, and the choice of one to replay.
import type { Trial, TrialRun } from "../../api/types";
import { Icon } from "../../ui/icon";
import { Panel, plural, words } from "../../ui/parts";
import { freshId, type StepProps } from "../client";
import { Problem, useAction } from "../controls";
import { figure, Origin } from "../labels";

export function RunStep({ lab, trial }: StepProps & { trial: Trial }) {
  const { busy, error, run } = useAction();
  const { protocol, protocol_sha256, runs, complete } = trial;
  const total = protocol.arms.length * protocol.seeds.length;
  const work = lab.work.value?.work;
  const done = work?.tool === "run_fly_simulation" ? Math.max(work.done, runs.length) : runs.length;
  const start = () => lab.change("run_fly_simulation", { operation_id: freshId(), protocol_sha256 });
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
        <button
          type="button"
          class="primary"
          disabled={busy.value || Boolean(work)}
          onClick={() => run(start)}
        >
          <Icon name="play" />
          {runs.length ? "Run the rest" : "Run the trial"}
        </button>
      )}
      <Problem error={error.value} />
    </>
  );
}

export const valueIn = (run: TrialRun, metric: string) =>
  (run.values as Record<string, number | null>)[metric] ?? null;

interface Props {
  trial: Trial;
  /** Of the metrics' columns. */
  order: string[];
  selected: number;
  select(index: number): void;
}

export function Runs({ trial, order, selected, select }: Props) {
  const metrics = order.filter((metric) => metric in (trial.runs[0]?.values ?? {}));
  const chooses = trial.runs.some(({ choice }) => choice);
  const unit = (metric: string) => trial.analysis?.metrics.find(({ id }) => id === metric)?.unit;
  return (
    <Panel
      name="runs"
      title="Runs"
      aside={<Origin synthetic={trial.protocol.brain.synthetic} label="simulation_predicted" />}
    >
      <div class="scroller">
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
                  <button
                    type="button"
                    class={`arm ${run.arm}`}
                    aria-label={`Replay ${run.arm}, seed ${run.seed}`}
                    onClick={() => {
                      select(index);
                      document.querySelector(".stage")?.scrollIntoView();
                    }}
                  >
                    <Icon name="play" />
                    {words(run.arm)}
                  </button>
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
export function Picker({ trial: { runs, protocol }, selected, select }: Omit<Props, "order">) {
  const shown = runs[selected];
  const find = (arm?: string, seed?: number) => runs.findIndex((run) => run.arm === arm && run.seed === seed);
  return (
    <span class="row picker">
      <span class="switch">
        {protocol.arms.map(({ name, description }) => (
          <button
            key={name}
            type="button"
            title={description}
            aria-pressed={name === shown?.arm}
            disabled={find(name, shown?.seed) < 0}
            onClick={() => select(find(name, shown?.seed))}
          >
            {words(name)}
          </button>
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
