import { useSignal } from "@preact/signals";
import type { BenchChart } from "../../api/types";
import { Absent, Panel, Select, Stats, words } from "../../ui/parts";
import type { Input } from "../client";
import { choice, Form, labelsOf } from "../controls";
import { inPlainWords, number, Origin, Who } from "../labels";
import { Axes, pathThrough, rangeOf } from "./axes";
import { bench, type Props, sweepable, withUnit } from "./bench";

const MODELS = {
  "": "No fit",
  auto: "Best of all",
  linear: "Linear",
  quadratic: "Quadratic",
  power: "Power",
  exponential: "Exponential",
};

export function Plot({ chart }: { chart: BenchChart }) {
  const { points, fitted, closed_form } = chart;
  const reached = points.flatMap(({ mean, deviation, readings }) =>
    mean === null ? [] : [...readings, mean - (deviation ?? 0), mean + (deviation ?? 0)],
  );
  if (chart.y.is_count) reached.push(0);
  const up = rangeOf([...reached, ...[...fitted, ...closed_form].map(([, value = 0]) => value)], 0.08);
  const across = rangeOf(
    points.map(({ x }) => x),
    0.02,
  );
  return (
    <Axes
      title={chart.title}
      height={290}
      across={across}
      up={up}
      xLabel={withUnit(chart.x)}
      yLabel={withUnit(chart.y)}
    >
      {(x, y) => (
        <>
          <path class="fitted" d={pathThrough(fitted, x, y)} />
          <path class="closed-form" d={pathThrough(closed_form, x, y)} />
          {points.map(({ x: place, mean, deviation, readings }) => (
            <g key={place} transform={`translate(${x(place)})`}>
              <title>
                {`${number(place)}: ${mean === null ? "no reading" : number(mean)}`}
                {deviation ? ` ± ${number(deviation)} in ${readings.length} trials` : ""}
              </title>
              {mean === null && <path class="missing" d={`M-3 ${y(up[0]) - 8}l6 6m0-6l-6 6`} />}
              {mean !== null && !!deviation && (
                <>
                  {[...new Set(readings)].map((reading) => (
                    <circle key={reading} class="one-trial" cy={y(reading)} r={2.5} />
                  ))}
                  <path
                    class="error-bar"
                    d={`M-4 ${y(mean - deviation)}h8m-4 0V${y(mean + deviation)}m-4 0h8`}
                  />
                </>
              )}
              {mean !== null && <circle class="mean" cy={y(mean)} r={3.5} />}
            </g>
          ))}
        </>
      )}
    </Axes>
  );
}

export function Findings({ chart }: { chart: BenchChart }) {
  const { fit, points } = chart;
  const [only] = points;
  if (fit) {
    const values = { Model: words(fit.model), "R²": number(fit.r_squared), RMSE: number(fit.rmse) };
    return (
      <div class="bench-fit">
        <code>{fit.equation.replaceAll(" * ", " · ")}</code>
        <Stats values={{ ...values, Readings: String(fit.points) }} />
      </div>
    );
  }
  if (points.length > 1 || !only || chart.trials.length < 2) return null;
  const readings = `${only.readings.length} of ${chart.trials.length}`;
  return (
    <div class="bench-fit">
      <Stats
        values={{ Mean: number(only.mean), "Standard deviation": number(only.deviation), Readings: readings }}
      />
    </div>
  );
}

export function ChartPanel({ view, experiment }: Props) {
  const latest = view.charts.at(-1);
  // A new chart takes the place of the one that was picked before it.
  const picked = useSignal({ number: 0, among: 0 });
  const chart =
    view.charts.find(
      ({ number }) => picked.value.among === latest?.number && number === picked.value.number,
    ) ?? latest;

  const draw = ({ x, y, model }: Input) => {
    // The chart on show keeps its trials, unless they are too few or single trials have come since.
    const last = view.trials.at(-1);
    const added = chart === latest && last?.series === null && !chart?.trials.includes(last.number);
    const suffices = chart && (chart.points.length > 1 || (!model && chart.y.name !== y));
    const keeps = suffices && chart.x.name === x && !added;
    const input = keeps ? { x, y, chart: chart.number } : { x, y };
    return model ? bench.act("fit_model", { ...input, model }) : bench.act("plot_results", input);
  };
  const fields = [
    choice("y", "Plot", labelsOf(experiment.measurements), { first: chart?.y.name }),
    choice("x", "Against", labelsOf(sweepable(experiment)), { first: chart?.x.name }),
    choice("model", "Fit", MODELS, { first: chart?.fit?.model }),
  ];
  const picker = chart && (
    <>
      <Who actor={chart.actor} />
      <Select
        label="Chart"
        value={chart.number}
        options={view.charts.map(({ number, title, fit }) => [
          number,
          `${number}: ${title}${fit ? `, ${fit.model}` : ""}`,
        ])}
        onChange={(number) => {
          picked.value = { number, among: latest?.number ?? 0 };
        }}
      />
    </>
  );
  return (
    <Panel name="bench-chart" title="Chart" aside={picker}>
      {chart ? (
        <>
          <Plot chart={chart} />
          <ul class="row bench-legend">
            <li class="lively">
              {chart.points.some(({ deviation }) => deviation) ? "● mean" : "● simulated"}
            </li>
            {chart.fit && <li class="caution">━ {chart.fit.model} fit</li>}
            {chart.closed_form.length > 0 && <li>╍ closed form</li>}
            {chart.points.some(({ mean }) => mean === null) && <li>× no reading</li>}
            <li class="push">
              <Origin label="simulation_predicted" />
              {chart.fit && <span class="provenance">the fit is derived</span>}
            </li>
          </ul>
          <p class="muted small">{inPlainWords(chart.caption)}</p>
          <Findings chart={chart} />
        </>
      ) : (
        <Absent>A series draws a chart. Or run single trials, and plot them.</Absent>
      )}
      {view.trial_count > 0 && (
        <Form name={`chart ${experiment.name}`} saves="message" verb="Draw" fields={fields} send={draw} />
      )}
    </Panel>
  );
}
