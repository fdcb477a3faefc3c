// Many trials at once: a sweep, repeats, or a search for the best value.
import { useSignal } from "@preact/signals";
import type { BenchSeries } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { Choice, Field, options, Problem, submitting, useAction } from "../controls";
import { number } from "../labels";
import { numbersOf, type Props } from "./bench";

const KINDS = {
  sweep_parameter: { tab: "Sweep", verb: "Run the sweep" },
  run_repeats: { tab: "Repeats", verb: "Run the repeats" },
  optimize_parameter: { tab: "Optimise", verb: "Run the search" },
};
const GOALS = options({ maximize: "Maximum", minimize: "Minimum", target: "A target" });
const NUMBERS = ["low", "high", "steps", "repeats", "count", "trials", "target", "seed"];
type Kind = keyof typeof KINDS;

function Amount(props: {
  label: string;
  name: string;
  first?: number;
  whole?: boolean;
  placeholder?: string;
}) {
  const { label, name, first, whole, placeholder } = props;
  return (
    <Field label={label}>
      <input
        type="number"
        name={name}
        step={whole ? 1 : "any"}
        defaultValue={first}
        placeholder={placeholder}
      />
    </Field>
  );
}

/** Of the latest search, whoever ran it. */
function Best({
  bench,
  series: { x, y, goal, target, best },
}: Pick<Props, "bench"> & { series: BenchSeries }) {
  if (!best) return <p class="muted small">No trial gave that reading. Try another range.</p>;
  const aim =
    goal === "target" ? `a target of ${number(target)}` : goal === "maximize" ? "a maximum" : "a minimum";
  return (
    <div class="row bench-best" role="status">
      <span>
        Best tried for {aim}: <code>{x}</code> {number(best.x)} gives <code>{y}</code> {number(best.y)}
      </span>
      <Button onClick={() => bench.move(x, best.x, true)}>Move the slider there</Button>
    </div>
  );
}

export function SeriesPanel({ bench, view, experiment }: Props) {
  const action = useAction();
  const kind = useSignal<Kind>("sweep_parameter");
  const along = useSignal("");
  const goal = useSignal("maximize");
  const slider = experiment.sliders.find(({ name }) => name === along.value) ?? experiment.sliders[0];
  const repeating = kind.value === "run_repeats";

  const start = (form: FormData) => {
    const words = [...form].filter(([name]) => !NUMBERS.includes(name));
    action.run(() => bench.act(kind.value, { ...Object.fromEntries(words), ...numbersOf(form, ...NUMBERS) }));
  };

  return (
    <Panel name="bench-series" title="Series">
      <span class="switch">
        {(Object.keys(KINDS) as Kind[]).map((name) => (
          <Button
            key={name}
            aria-pressed={name === kind.value}
            onClick={() => {
              [kind.value, action.error.value] = [name, null];
              [along.value, goal.value] = ["", "maximize"];
            }}
          >
            {KINDS[name].tab}
          </Button>
        ))}
      </span>
      <form class="form" key={kind.value} onSubmit={submitting(start)}>
        <div class="fields">
          {!repeating && (
            <Choice
              label="Vary"
              name="parameter"
              among={experiment.sliders}
              onChange={(name) => {
                along.value = name;
              }}
            />
          )}
          <Choice label="Measure" name="measurement" among={experiment.measurements} />
          {!repeating && slider && (
            <>
              <Amount
                key={`${slider.name} low`}
                label={`From (${slider.unit})`}
                name="low"
                first={slider.low}
              />
              <Amount
                key={`${slider.name} high`}
                label={`To (${slider.unit})`}
                name="high"
                first={slider.high}
              />
            </>
          )}
          {kind.value === "sweep_parameter" && (
            <>
              <Amount label="Steps" name="steps" first={view.can_repeat ? 11 : 21} whole />
              {view.can_repeat && <Amount label="Trials at each" name="repeats" first={1} whole />}
            </>
          )}
          {repeating && <Amount label="Trials" name="count" first={10} whole />}
          {kind.value === "optimize_parameter" && (
            <>
              <Choice
                label="Goal"
                name="goal"
                among={GOALS}
                onChange={(name) => {
                  goal.value = name;
                }}
              />
              {goal.value === "target" && <Amount label="Target" name="target" />}
              <Amount label="Most trials" name="trials" first={20} whole />
            </>
          )}
          {view.can_repeat && <Amount label="Seed" name="seed" placeholder="a new one" whole />}
        </div>
        {repeating && !view.can_repeat && (
          <p class="muted small">
            Every trial here is the same. Add synthetic measurement error to repeat one.
          </p>
        )}
        <button type="submit" disabled={bench.busy || (repeating && !view.can_repeat)}>
          {KINDS[kind.value].verb}
        </button>
      </form>
      <Problem error={action.error.value} />
      {view.series?.goal && view.series.ending && <Best bench={bench} series={view.series} />}
    </Panel>
  );
}
