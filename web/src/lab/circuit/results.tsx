// What an experiment gave: each metric run by run, a screen's effects, and the table of robustness.
import { scaleLinear } from "d3-scale";
import type { ComponentChildren } from "preact";
import type { Check, Hits as Found, Metric, Trial, TrialRow } from "../../api/types";
import { sum } from "../../ui/format";
import { Panel, words } from "../../ui/parts";
import { lab } from "../client";
import { Action } from "../controls";
import { difference, figure, Origin, Status } from "../labels";

function MetricCard({ metric, trial: { runs, protocol } }: { metric: Metric; trial: Trial }) {
  const valuesOf = (arm?: string) =>
    runs.flatMap((run) => (arm && run.arm !== arm ? [] : (run.values[metric.id] ?? [])));
  const [low, high] = [Math.min(0, ...valuesOf()), Math.max(0, ...valuesOf())];
  const x = scaleLinear([low, high > low ? high : low + 1], [3, 97]);
  return (
    <li class="metric" aria-label={metric.title}>
      <h3>
        {metric.title} ({metric.unit})
        {metric.id === protocol.hypothesis?.metric.id && <span class="chip caution">Decides</span>}
      </h3>
      {protocol.arms.map(({ name }) => {
        const values = valuesOf(name);
        const mean = values.length ? sum(values) / values.length : null;
        return (
          <div key={name} class={`arm ${name}`}>
            <span>{words(name)}</span>
            <svg viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
              {mean !== null && <path class="mean" d={`M${x(0)} 5H${x(mean)}`} />}
              <path
                class="each"
                d={values.map((value, run) => `M${x(value)} ${3 + ((run * 2) % 5)}h0`).join("")}
              />
            </svg>
            <span>{figure(mean)}</span>
          </div>
        );
      })}
      <p>{metric.formula}</p>
    </li>
  );
}

export function Metrics({ trial }: { trial: Trial }) {
  const measured = trial.protocol.metrics.filter(({ id }) => id in (trial.runs[0]?.values ?? {}));
  return (
    <Panel
      name="metrics"
      title="Means, with a dot for each run"
      aside={<Origin label="simulation_predicted" />}
    >
      <ul class="metrics">
        {measured.map((metric) => (
          <MetricCard key={metric.id} metric={metric} trial={trial} />
        ))}
      </ul>
    </Panel>
  );
}

interface Change {
  name: string;
  change_hz: number;
  low: number;
  high: number;
  marked: boolean;
  remark: ComponentChildren;
}

function Changes({ label, changes }: { label: string; changes: Change[] }) {
  const ends = [0, ...changes.flatMap(({ low, high }) => [low, high])];
  const x = scaleLinear([Math.min(...ends), Math.max(...ends)], [0, 100]);
  return (
    <ul class="effects" aria-label={label}>
      {changes.map(({ name, change_hz, low, high, marked, remark }) => (
        <li key={name} class={marked ? "caution" : "muted"}>
          <span>{name}</span>
          <svg class="effect" viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
            <path class="zero" d={`M${x(0)} -4v18`} />
            <path d={`M${x(low)} 5H${x(high)}`} />
            <path class="point" d={`M${x(change_hz)} 5h0`} />
          </svg>
          <span>{difference({ difference: change_hz, low, high })} Hz</span>
          <span class="row">{remark}</span>
        </li>
      ))}
    </ul>
  );
}

export function Robustness({ table }: { table: Check[] }) {
  const held = table.filter(({ verdict }) => verdict === "holds").length;
  const changes = table.map(({ variant, verdict, ...change }) => ({
    ...{ ...change, name: words(variant), remark: words(verdict) },
    marked: !["holds", "as run"].includes(verdict),
  }));
  return (
    <>
      <p role="status">
        The change in the readout's rate against the sham holds in {held} of {table.length - 1} variants of
        the model.
      </p>
      <Changes label="Robustness" changes={changes} />
    </>
  );
}

export function Hits({
  screen: { id, protocol },
  hits,
  rows,
}: {
  screen: Trial;
  hits: Found;
  rows: TrialRow[];
}) {
  const { replicates, shuffled } = protocol.design;
  const changes = hits.effects.map(({ hit, cells, ...change }) => {
    const tried = rows.findLast(({ follows, target }) => follows === id && target === cells);
    const confirm = () => lab.begin("confirm_screen_hit", { trial: id, hit: change.name, shuffled });
    const remark = tried ? (
      <a href={`#${tried.id}`}>
        {tried.id} <Status status={tried.status} />
      </a>
    ) : (
      hit && (
        <Action aria-label={`Confirm ${change.name}`} call={confirm}>
          Confirm
        </Action>
      )
    );
    return { ...change, marked: hit, remark };
  });
  return (
    <>
      <p>
        It took {(changes.length + 1) * replicates} simulations. With nothing silenced, the readout fired at{" "}
        {figure(hits.control_hz)} Hz
        {hits.shuffled_hz !== null && `, and at ${figure(hits.shuffled_hz)} Hz in shuffled wiring`}. A hit is
        no verdict: confirm it on fresh input.
      </p>
      <Changes label="Effects of silencing" changes={changes} />
    </>
  );
}
