// The selectors and their comparisons, with each estimate drawn beside its figures.
import { scaleLinear } from "d3-scale";
import type { ComponentProps } from "preact";
import type { ArmResult, StudyResults } from "../api/types";
import { percent } from "../ui/format";
import { Absent, count, Panel, Table, words } from "../ui/parts";
import { calls, change, ends, type Interval, points, pValue, range, share, size, TONES } from "./format";

interface FigureProps {
  value: number | null;
  interval: Interval;
  form: (value: number) => string;
}

export function Figure({ value, interval, form }: FigureProps) {
  if (value === null) return <td>–</td>;
  return (
    <td>
      {form(value)} <span class="muted">{range(interval, form)}</span>
    </td>
  );
}

interface WhiskerProps {
  value: number;
  interval: Interval;
  from: number;
  to: number;
  dots?: number[];
  tone?: string | undefined;
}

/** An estimate and its interval on a line from `from` to `to`. The figures stand beside it as text. */
export function Whisker({ value, interval, from, to, dots = [], tone = "" }: WhiskerProps) {
  const x = scaleLinear([from, to > from ? to : from + 1], ["2%", "98%"]).clamp(true);
  const [low = value, high = value] = ends(interval);
  return (
    <td class="whisker">
      <svg class={tone} aria-hidden="true">
        {from < 0 && <line class="zero" x1={x(0)} x2={x(0)} y1="0" y2="100%" />}
        {dots.map((dot, index) => (
          <circle
            key={index}
            class="seed"
            cx={x(dot)}
            cy={`${20 + (60 * (index + 0.5)) / dots.length}%`}
            r="1.6"
          />
        ))}
        <line class="reach" x1={x(low)} x2={x(high)} y1="50%" y2="50%" />
        <circle class="estimate" cx={x(value)} cy="50%" r="4" />
      </svg>
    </td>
  );
}

export function Sheet(props: ComponentProps<typeof Table>) {
  return (
    <div class="sheet" tabIndex={0}>
      <Table {...props} />
    </div>
  );
}

function Mix({ arm }: { arm: ArmResult }) {
  const made = ["investigate", "fix", "test"].map((name) => [name, arm.choices[name] ?? 0] as const);
  const turns = made.reduce((sum, [, times]) => sum + times, 0);
  const said = made.map(([name, times]) => `${words(name)} ${percent(times / turns)}`).join(", ");
  return (
    <span class="mix" role="img" aria-label={said} title={said}>
      {made.map(([name, times]) => times > 0 && <i key={name} class={name} style={{ flexGrow: times }} />)}
    </span>
  );
}

export function Arms({ results }: { results: StudyResults }) {
  const arms = [...results.arms].sort((one, other) => (one.mean_calls ?? 0) - (other.mean_calls ?? 0));
  const allowed = results.share.calls;
  return (
    <Panel
      name="arms"
      title="Selectors"
      aside={`scored tasks, 95% intervals; unsolved counts as ${allowed} calls`}
    >
      {results.seeds_analysed.length === 0 ? (
        <Absent>No seed has ended in every selector yet.</Absent>
      ) : (
        <Sheet
          names={["Selector", "Calls to success", "", "Solved", "Attempts", "Choices", "Depends on input"]}
        >
          {arms.map((arm) => (
            <tr key={arm.name}>
              <th scope="row">{arm.name}</th>
              <Figure value={arm.mean_calls} interval={arm.calls_interval} form={calls} />
              <Whisker
                value={arm.mean_calls ?? 0}
                interval={arm.calls_interval}
                dots={arm.calls_by_seed}
                from={1}
                to={allowed}
                tone="lively"
              />
              <Figure value={arm.success_rate} interval={arm.success_interval} form={share} />
              <td>{count(arm.attempts)}</td>
              <td>
                <Mix arm={arm} />
              </td>
              <Figure value={arm.input_dependence} interval={null} form={percent} />
            </tr>
          ))}
        </Sheet>
      )}
    </Panel>
  );
}

export function Comparisons({ results: { comparisons } }: { results: StudyResults }) {
  if (comparisons.length === 0) return null;
  const figures = comparisons.flatMap((one) => [one.calls_saved, ...ends(one.calls_saved_interval)]);
  const reach = Math.max(0.05, ...figures.map(Math.abs));
  return (
    <Panel name="comparisons" title="Comparisons" aside="paired by seed; p is corrected over all tests">
      <Sheet names={["Pair", "Calls saved", "", "d", "p", "Calls", "Success rate, first minus second", "p"]}>
        {comparisons.map((one) => (
          <tr key={`${one.first} ${one.second}`}>
            <th scope="row">
              {one.first} <span class="muted">against</span> {one.second}{" "}
              {one.primary && <span class="chip caution">primary</span>}
            </th>
            <Figure value={one.calls_saved} interval={one.calls_saved_interval} form={change} />
            <Whisker
              value={one.calls_saved}
              interval={one.calls_saved_interval}
              from={-reach}
              to={reach}
              tone={TONES[one.calls.finding]}
            />
            <Figure value={one.calls.effect_size} interval={null} form={size} />
            <td>{pValue(one.calls)}</td>
            <td>
              <span class={`chip ${TONES[one.calls.finding] ?? ""}`}>{words(one.calls.finding)}</span>
            </td>
            <Figure value={one.success_rate.difference} interval={one.success_rate.interval} form={points} />
            <td>{pValue(one.success_rate)}</td>
          </tr>
        ))}
      </Sheet>
    </Panel>
  );
}
