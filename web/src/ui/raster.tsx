// A spike raster, with a band for each group of cells and a row in it for each cell.
import type { ComponentChildren } from "preact";
import { plural, sum } from "./format";

export interface Band {
  name: string;
  colour: string;
  /** Each cell has its spikes' times, in milliseconds. */
  cells: number[][];
  /** The bands share the height by their weights. */
  weight?: number;
  note?: string;
  title?: string;
}

interface Props {
  bands: Band[];
  /** The time axis is made of these stretches. */
  axis: [label: string, milliseconds: number][];
  /** These are laid over the spikes. */
  children?: ComponentChildren;
}

export function Raster({ bands, axis, children }: Props) {
  const window = sum(axis.map(([, milliseconds]) => milliseconds));
  const styleOf = ({ colour, weight = 1 }: Band) => ({ color: colour, flexGrow: weight });
  return (
    <figure class="raster" aria-label={`Spikes of ${sum(bands.map(({ cells }) => cells.length))} neurons`}>
      <ol>
        {bands.map((band, place) => (
          <li key={place} style={styleOf(band)} title={band.title}>
            {band.name}
            {band.note && <small> {band.note}</small>}
          </li>
        ))}
      </ol>
      <div>
        {bands.map((band, place) => {
          const ticks = band.cells.flatMap((times, row) => times.map((time) => `M${time} ${row + 0.1}v0.8`));
          return (
            <svg
              key={place}
              style={styleOf(band)}
              viewBox={`0 0 ${window} ${band.cells.length || 1}`}
              preserveAspectRatio="none"
              role="img"
              aria-label={`${band.name}: ${plural(ticks.length, "spike")} in ${plural(band.cells.length, "cell")}`}
            >
              <path d={ticks.join("")} />
            </svg>
          );
        })}
        {children}
      </div>
      <figcaption>
        {axis.map(([label, milliseconds]) => (
          <span key={label} style={{ flexGrow: milliseconds }}>
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
