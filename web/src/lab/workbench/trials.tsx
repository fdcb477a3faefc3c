import type { Trace } from "../../api/types";
import { Absent, Panel, plural, Stats, Table, words } from "../../ui/parts";
import { Action } from "../controls";
import { number, Who } from "../labels";
import { Axes, pathThrough, rangeOf } from "./axes";
import { bench, type Props, withUnit } from "./bench";

function TracePlot({ trace: { milliseconds, millivolts, spikes } }: { trace: Trace }) {
  const axes = { height: 142, across: [0, milliseconds] as [number, number], xLabel: "Simulated time (ms)" };
  if (millivolts.length === 0) {
    const rows = spikes.map(({ name }) => name);
    return (
      <Axes title="Spike times" {...axes} up={[rows.length - 0.5, -0.5]} rows={rows} yLabel="Spikes">
        {(x, y) =>
          spikes.map(({ name, times }, row) => (
            <path key={name} class="spike" d={times.map((time) => `M${x(time)} ${y(row) - 8}v16`).join("")} />
          ))
        }
      </Axes>
    );
  }
  const points = millivolts.map((value, index) => [(index * milliseconds) / (millivolts.length - 1), value]);
  const times = spikes.flatMap((row) => row.times);
  const up = rangeOf(millivolts, 0.1);
  if (times.length) up[1] *= 1.2;
  return (
    <Axes title="Voltage over time" {...axes} up={up} yLabel="Voltage above rest (mV)">
      {(x, y) => (
        <>
          <path class="voltage" d={pathThrough(points, x, y)} />
          <path class="spike" d={times.map((time) => `M${x(time)} ${y(up[1])}v12`).join("")} />
        </>
      )}
    </Axes>
  );
}

export function LatestPanel({ view, experiment }: Props) {
  const trial = view.trials.at(-1);
  if (!trial || !view.trace) {
    return (
      <Panel name="bench-latest" title="Latest trial">
        <Absent>Run a trial to see what the cells do.</Absent>
      </Panel>
    );
  }
  const aside = (
    <>
      {Boolean(trial.settings.error_pct) && <span class="chip caution">Synthetic error added</span>}
      {trial.ran_away && <span class="chip caution">Activity ran away</span>}
      {trial.outcome && <span class={`chip ${trial.outcome}`}>Chose {words(trial.outcome)}</span>}
      {experiment.sliders
        .filter(({ name }) => name in trial.settings && name !== "error_pct")
        .map(({ name, label, unit }) => `${label} ${number(trial.settings[name])} ${unit}`)
        .join(" · ")}
    </>
  );
  const readings = experiment.measurements.map((one) => [withUnit(one), number(trial.readings[one.name])]);
  return (
    <Panel name="bench-latest" title="Latest trial" aside={aside}>
      <TracePlot trace={view.trace} />
      <Stats values={Object.fromEntries(readings)} />
    </Panel>
  );
}

export function TrialsPanel({ view, experiment }: Props) {
  const { trials, trial_count, series } = view;
  if (trials.length === 0) return null;
  // The sliders that differ between these trials come first.
  const differs = ({ name }: { name: string }) =>
    new Set(trials.map(({ settings }) => settings[name])).size > 1;
  const held = experiment.sliders.filter((one) => !differs(one) && one.name in (trials[0]?.settings ?? {}));
  const columns = [...experiment.sliders.filter(differs), ...experiment.measurements, ...held];
  const choice = trials.some(({ outcome }) => outcome) ? ["Choice"] : [];
  const kept = trials.filter((trial) => trial.series === series?.number).length;
  const aside = (
    <>
      {series && series.ending !== "completed" && (
        <span class="chip caution">
          {words(series.ending ?? "unfinished")}: {kept} of {series.planned} kept
        </span>
      )}
      {trials.length < trial_count && `the latest ${trials.length} of `}
      {plural(trial_count, "exploratory trial")}
    </>
  );
  return (
    <Panel name="bench-trials" title="Trials" aside={aside}>
      <div class="scroller" tabIndex={0}>
        <Table
          names={[
            "#",
            "By",
            ...choice,
            ...columns.map(({ label, unit }) => (unit ? `${label} (${unit})` : label)),
            "Seed",
          ]}
        >
          {[...trials].reverse().map((trial) => (
            <tr key={trial.number}>
              <td>{trial.number}</td>
              <td>
                <Who actor={trial.actor} />
              </td>
              {choice.length > 0 && <td>{words(trial.outcome ?? "")}</td>}
              {columns.map((one) => (
                <td key={one.name} class={"low" in one ? "muted" : ""}>
                  {number(
                    "low" in one ? (trial.settings[one.name] ?? one.default) : trial.readings[one.name],
                  )}
                </td>
              ))}
              <td class="muted">{trial.seed}</td>
            </tr>
          ))}
        </Table>
      </div>
      <details class="more small">
        <summary>Clear the results</summary>
        <Action call={() => bench.act("reset_experiment", { clear_results: true })}>
          Take them off the bench, and reset the sliders
        </Action>
      </details>
    </Panel>
  );
}
