// Many trials at once: a sweep, repeats, or a search for the best value.
import type { BenchSeries } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import type { Input } from "../client";
import { amount, choice, Form, labelsOf, useDraft } from "../controls";
import type { FieldSpec } from "../drafts";
import { inPlainWords, number } from "../labels";
import { bench, type Props, sweepable } from "./bench";

const KINDS = { sweep_parameter: "Sweep", run_repeats: "Repeats", optimize_parameter: "Search for the best" };
const GOALS = { maximize: "Maximum", minimize: "Minimum", target: "A target" };

/** Of the latest search, whoever ran it. */
function Best({ series: { x, y, goal, best }, usual }: { series: BenchSeries; usual: number }) {
  if (!best) return <p class="muted small">No trial gave that reading. Try another range.</p>;
  const place = best.settings[x] ?? usual;
  return (
    <div class="row bench-best" role="status">
      <span>
        Best tried for the goal “{goal}”: {inPlainWords(x)} {number(place)} gives {inPlainWords(y)}{" "}
        {number(best.readings[y])}
      </span>
      <Button onClick={() => bench.move(x, place, true)}>Move the slider there</Button>
    </div>
  );
}

export function SeriesPanel({ view: { series, settings }, experiment }: Props) {
  const name = `series ${experiment.name}`;
  const { tool = "sweep_parameter", parameter, goal } = useDraft(name).value;
  const sliders = sweepable(experiment);
  const { low, high, unit } = sliders.find((one) => one.name === parameter) ?? sliders[0] ?? {};
  const varies = experiment.setup || settings.error_pct;
  const range = [
    choice("parameter", "Vary", labelsOf(sliders)),
    amount("low", "From", { placeholder: `${low} ${unit}` }),
    amount("high", "To", { placeholder: `${high} ${unit}` }),
  ];
  const own: Record<string, FieldSpec[]> = {
    sweep_parameter: [
      ...range,
      amount("steps", "Steps", { first: 11 }),
      ...(varies ? [amount("repeats", "Trials at each", { first: 1 })] : []),
    ],
    run_repeats: [amount("count", "Trials", { first: 10 })],
    optimize_parameter: [
      ...range,
      choice("goal", "Goal", GOALS),
      ...(goal === "target" ? [amount("target", "Target")] : []),
      amount("trials", "Most trials", { first: 20 }),
    ],
  };
  const fields = [
    choice("tool", "Series", KINDS),
    choice("measurement", "Measure", labelsOf(experiment.measurements)),
    ...(own[tool] ?? []),
    ...(varies ? [amount("seed", "Seed", { placeholder: "A new one" })] : []),
  ];
  const send = ({ tool, ...input }: Input) => bench.act(String(tool), input);
  return (
    <Panel name="bench-series" title="Series">
      <Form name={name} verb="Run the series" fields={fields} send={send} />
      {series?.goal && series.ending && (
        <Best series={series} usual={sliders.find(({ name }) => name === series.x)?.default ?? 0} />
      )}
    </Panel>
  );
}
