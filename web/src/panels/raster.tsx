import { useEffect, useMemo, useRef } from "preact/hooks";
import { countOf } from "../api/bins";
import type { RasterGroup } from "../api/types";
import { INPUT, OUTPUT } from "../circuit/flow";
import type { Show } from "../playback/show";
import { BIN_MS, choicePace, FEEDBACK_BINS, hasCircuits } from "../playback/timeline";
import { COLOURS } from "../scene/colours";
import { Absent, Panel } from "../ui/parts";
import { LESSONS, teachersOf } from "./mushroom";

const [CELL_WIDTH, CELL_HEIGHT, GAP] = [8, 4, 1];
const ROWS_A_GROUP = 12;
const hue = (group: number, groups: number) =>
  `hsl(${190 + (group / Math.max(1, groups - 1)) * 205} 100% 73%)`;

/** The cells of the turn's circuit if it has one, and otherwise cells that were picked with no regard to spikes. */
function groupsOf(show: Show): (RasterGroup & { colour?: string })[] {
  const nodes = show.flow.value?.nodes;
  if (!nodes) return show.anatomy.value?.[show.basis.value === "reflex" ? "reflex_raster" : "raster"] ?? [];
  const some = (cells: number[], rows: number) =>
    cells.length <= rows
      ? cells
      : Array.from({ length: rows }, (_, row) => cells[Math.floor((row * cells.length) / rows)] as number);
  const ends = (layer: number) =>
    nodes
      .filter((node) => node.layer === layer)
      .map(({ name, cells, colour }) => ({ name, neurons: some(cells, ROWS_A_GROUP), colour }));
  const relays = nodes
    .filter(({ layer }) => layer !== INPUT && layer !== OUTPUT)
    .flatMap(({ cells }) => some(cells, 2));
  const compartments = show.basis.value === "mushroom" ? (show.anatomy.value?.compartments ?? []) : [];
  const dopamine = LESSONS.map((name) => ({
    name,
    neurons: some(teachersOf(compartments, name), ROWS_A_GROUP),
    colour: name === "reward" ? COLOURS.good : COLOURS.bad,
  }));
  const between = { name: "relays", neurons: relays, colour: COLOURS.muted };
  return [...ends(INPUT), between, ...ends(OUTPUT), ...dopamine].filter(({ neurons }) => neurons.length);
}

/** A row for each neuron and a column for each bin: the choice window, then feedback. */
export function Raster({ show }: { show: Show }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [basis, choiceBins] = [show.basis.value, choicePace(show.attempt.value).bins];
  // A lesson may weigh the next turn's instructions first, and then takes as long again.
  const feedbackBins = { reflex: 0, mushroom: 2 * choiceBins }[basis as string] ?? FEEDBACK_BINS;
  const groups = useMemo(() => groupsOf(show), [show.flow.value, show.anatomy.value, basis]);
  // A lone output cell gets a taller row, so that its name has room.
  const tall = (cells: number) => CELL_HEIGHT * (hasCircuits(show.attempt.value) ? Math.ceil(10 / cells) : 1);
  const height = groups.reduce((sum, { neurons }) => sum + neurons.length * tall(neurons.length), 0);
  const [choice, feedback] = [show.choice.value.bins, show.feedback.value.bins];
  const rows = groups.reduce((sum, group) => sum + group.neurons.length, 0);

  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    const columns = [
      ...choice.map((bin, index) => ({ firing: bin.firing, x: index })),
      ...feedback.map((bin, index) => ({ firing: bin.firing, x: choiceBins + GAP + index })),
    ];
    pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
    let top = 0;
    groups.forEach(({ neurons, colour }, group) => {
      pen.fillStyle = colour ?? hue(group, groups.length);
      pen.globalAlpha = group % 2 ? 0.04 : 0.08;
      const each = tall(neurons.length);
      pen.fillRect(0, top, pen.canvas.width, neurons.length * each);
      pen.globalAlpha = 1;
      for (const neuron of neurons) {
        for (const { firing, x } of columns) {
          const spikes = countOf(firing, neuron);
          if (spikes) pen.fillRect(x * CELL_WIDTH + 1, top, Math.min(7, 3.5 + spikes), each);
        }
        top += each;
      }
    });
    pen.clearRect(choiceBins * CELL_WIDTH + 2, 0, CELL_WIDTH - 4, pen.canvas.height);
  }, [groups, choice, feedback]);

  return (
    <figure class="raster">
      <ol>
        {groups.map(({ name, neurons, colour }, group) => (
          <li
            key={name}
            style={{
              flex: neurons.length * tall(neurons.length),
              color: colour ?? hue(group, groups.length),
            }}
          >
            {name}
          </li>
        ))}
      </ol>
      <canvas
        ref={canvas}
        width={(choiceBins + (feedbackBins && GAP + feedbackBins)) * CELL_WIDTH}
        height={height}
        role="img"
        aria-label={`Spikes of ${rows} neurons, from input to output`}
      />
      <figcaption>
        <span style={{ flex: choiceBins + GAP }}>{choiceBins * BIN_MS} ms choice</span>
        {feedbackBins > 0 && <span style={{ flex: feedbackBins }}>feedback</span>}
      </figcaption>
    </figure>
  );
}

export function RasterPanel({ show }: { show: Show }) {
  const rows = groupsOf(show).flatMap((group) => group.neurons).length;
  const which = show.flow.value ? "of the circuit's cells" : "fixed neurons";
  const gap = show.gap.value;
  return (
    <Panel name="raster" title="Raster" aside={rows > 0 && !gap && `${rows} ${which}`}>
      {gap ? <Absent>{gap}</Absent> : <Raster show={show} />}
    </Panel>
  );
}
