// Axes that fill their box at one pixel a unit, so that text keeps its size on any screen.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "./bench";

export type Scale = (value: number) => number;
type Range = [number, number];
const [TOP, RIGHT, BOTTOM] = [20, 16, 34];

/** The values' range with some room, even when all are one value. */
export function rangeOf(values: number[], room: number): Range {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const pad = high - low > 1e-4 * Math.abs(high) ? (high - low) * room : Math.abs(high) / 10 || 1;
  return [low - pad, high + pad];
}

function ticks([low, high]: Range, most: number): number[] {
  const rough = (high - low) / Math.max(most, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

export const line = (points: number[][], x: Scale, y: Scale) =>
  points.map(([across = 0, up = 0], index) => `${index ? "L" : "M"}${x(across)} ${y(up)}`).join("");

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

  const marks =
    rows?.map((name, row) => [row, name] as const) ??
    ticks(up, height / 42).map((value) => [value, number(value)] as const);
  const left = 14 + 6.4 * Math.max(3, ...marks.map(([, text]) => text.length));
  const [right, bottom] = [width.value - RIGHT, height - BOTTOM];
  const x: Scale = (value) => left + ((value - across[0]) / (across[1] - across[0])) * (right - left);
  const y: Scale = (value) => bottom - ((value - up[0]) / (up[1] - up[0])) * (bottom - TOP);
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
          {ticks(across, (right - left) / 56).map((value) => (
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
