// Axes that fill their box at one pixel a unit, so that text keeps its size on any screen.
import { useSignal } from "@preact/signals";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "../labels";

type Scale = ScaleLinear<number, number>;
type Range = [number, number];
const [TOP, RIGHT, BOTTOM] = [20, 16, 34];

/** The values' range with some room, even when all are one value. */
export function rangeOf(values: number[], room: number): Range {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const pad = high - low > 1e-4 * Math.abs(high) ? (high - low) * room : Math.abs(high) / 10 || 1;
  return [low - pad, high + pad];
}

/** d3 takes the nearest round step, which can be finer than the one asked for and crowd the labels. */
export function ticks(scale: Scale, most: number): number[] {
  const count = Math.max(most, 2);
  const [low = 0, high = 0] = scale.domain();
  const [first = low, second = Infinity] = scale.ticks(count);
  return scale.ticks(second - first < (high - low) / count ? count / 2 : count);
}

export const pathThrough = (points: number[][], x: Scale, y: Scale) =>
  line()(points.map(([across = 0, up = 0]) => [x(across), y(up)])) ?? "";

interface Props {
  title: string;
  height: number;
  across: Range;
  up: Range;
  xLabel: string;
  yLabel?: string;
  /** Names for y = 0, 1, 2 and so on, in place of numbers. */
  rows?: string[];
  children: (x: Scale, y: Scale) => ComponentChildren;
}

export function Axes({ title, height, across, up, xLabel, yLabel, rows, children }: Props) {
  const box = useRef<SVGSVGElement>(null);
  const width = useSignal(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = entry?.contentRect.width || width.peek();
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [width]);

  const [right, bottom] = [width.value - RIGHT, height - BOTTOM];
  const y = scaleLinear(up, [bottom, TOP]);
  const marks =
    rows?.map((name, row) => [row, name] as const) ??
    ticks(y, height / 42).map((value) => [value, number(value)] as const);
  const left = 14 + 6.4 * Math.max(3, ...marks.map(([, text]) => text.length));
  const x = scaleLinear(across, [left, right]);
  return (
    <svg ref={box} class="bench-axes" height={height} role="img" aria-label={title}>
      {width.value > 0 && (
        <>
          {marks.map(([value, text]) => (
            <g key={value}>
              <path class="rule" d={`M${left} ${y(value)}H${right}`} />
              <text x={left - 8} y={y(value) + 4} text-anchor="end">
                {text}
              </text>
            </g>
          ))}
          {ticks(x, (right - left) / 56).map((value) => (
            <g key={value}>
              <path class="rule" d={`M${x(value)} ${bottom}v4`} />
              <text x={x(value)} y={bottom + 16} text-anchor="middle">
                {number(value)}
              </text>
            </g>
          ))}
          <text y={10}>{yLabel}</text>
          <text x={width.value} y={height - 3} text-anchor="end">
            {xLabel}
          </text>
          {children(x, y)}
        </>
      )}
    </svg>
  );
}
