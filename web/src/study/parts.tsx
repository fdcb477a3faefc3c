import { scaleLinear } from "d3-scale";
import { ends, type Interval, range } from "./format";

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

export function Head({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name, index) =>
          name ? <th key={index}>{name}</th> : <td key={index} class="whisker" />,
        )}
      </tr>
    </thead>
  );
}
