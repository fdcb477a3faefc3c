import type { Bin } from "../api/bins";
import type { RasterGroup } from "../api/types";
import { INPUT, OUTPUT } from "../circuit/flow";
import type { Show } from "../playback/show";
import { BIN_MS, choicePace, FEEDBACK_MS, hasCircuits } from "../playback/timeline";
import { COLOURS } from "../scene/colours";
import { Absent, Panel } from "../ui/parts";
import { Raster } from "../ui/raster";
import { LESSONS, teachersOf } from "./mushroom";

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

/** A bin holds only a count, so its spikes are set side by side in it. */
function timesOf(neuron: number, bins: Bin[], start: number): number[] {
  return bins.flatMap((bin, place) => {
    const length = bin.countOf(neuron);
    return Array.from({ length }, (_, spike) => start + (place + (spike + 0.5) / length) * BIN_MS);
  });
}

/** Shows the choice window, and then the feedback window. */
export function TurnRaster({ show }: { show: Show }) {
  const choiceMs = choicePace(show.attempt.value).bins * BIN_MS;
  // A lesson may weigh the next turn's instructions first, and then takes as long again.
  const feedbackMs = { reflex: 0, mushroom: 2 * choiceMs }[show.basis.value as string] ?? FEEDBACK_MS;
  const [choice, feedback] = [show.choice.value.bins, show.feedback.value.bins];
  const bands = groupsOf(show).map(({ name, neurons, colour }, group, { length }) => ({
    name,
    colour: colour ?? hue(group, length),
    cells: neurons.map((neuron) => [...timesOf(neuron, choice, 0), ...timesOf(neuron, feedback, choiceMs)]),
    // A lone output cell gets a taller band, so that its name has room.
    weight: Math.max(neurons.length, hasCircuits(show.attempt.value) ? 10 : 0),
  }));
  const axis: [string, number][] = [[feedbackMs > choiceMs ? "choice" : `${choiceMs} ms choice`, choiceMs]];
  return <Raster bands={bands} axis={feedbackMs ? [...axis, ["feedback", feedbackMs]] : axis} />;
}

export function RasterPanel({ show }: { show: Show }) {
  const rows = groupsOf(show).flatMap((group) => group.neurons).length;
  const which = show.flow.value ? "of the circuit's cells" : "fixed neurons";
  const gap = show.gap.value;
  return (
    <Panel name="raster" title="Raster" aside={rows > 0 && !gap && `${rows} ${which}`}>
      {gap ? <Absent>{gap}</Absent> : <TurnRaster show={show} />}
    </Panel>
  );
}
