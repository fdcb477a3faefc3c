// Paints a circuit on a 2D canvas, for the pages and for clips.
import type { CircuitLink } from "../api/types";
import { COLOURS } from "../scene/colours";
import { ramp } from "../scene/gestures";
import { SANS } from "../scene/paint";
import { plural, sum } from "../ui/format";
import { type Flow, type FlowNode, INPUT, OUTPUT, spikesBy } from "./flow";
import { around, type Box, Room } from "./labels";
import type { Spot } from "./layout";

type Pen = CanvasRenderingContext2D;
type Point = [x: number, y: number];

export interface Instant {
  /** In bins from the start of the window. */
  time: number;
  /** The node that won, once one has. */
  winner: number | null;
  /** Leaves out the travelling pulses and the flashes. */
  still?: boolean;
  /** A node whose links are picked out and given their figures. */
  focus?: number | null;
}

/** How long a pulse is drawn on its link. The model's own delay is far shorter than a bin. */
const TRAVEL_BINS = 5;
const POINTS_A_BEND = 14;
const MOST_DOTS = 320;
const SMALL = "500 11px";
/** The heights of the lines beside an input or an output. */
const LINES = { title: 17, figure: 22, note: 14 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function circle(pen: Pen, [x, y]: Point, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function fill(pen: Pen, colour: string, alpha: number, draw: () => void): void {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.beginPath();
  draw();
  pen.fill();
}

function stroke(pen: Pen, colour: string, alpha: number, lineWidth: number, draw: () => void): void {
  Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth });
  pen.beginPath();
  draw();
  pen.stroke();
}

export class Picture {
  private readonly upright: boolean;
  private readonly centres: Point[];
  private readonly radii: number[];
  private readonly paths: Point[][];
  /** The width that each input's and output's words may take. */
  private readonly room: number;
  /** Where each node's lines go. One that has no room is left out, and a relay's then shows on hover. */
  private readonly labels: Partial<Record<keyof typeof LINES, Box>>[];

  constructor(
    readonly flow: Flow,
    readonly width: number,
    readonly height: number,
    ruler: Pick<Pen, "font" | "measureText">,
  ) {
    this.upright = height > 1.15 * width || width < 400;
    const across = this.upright ? width : height;
    const slot = across / flow.nodes.filter(({ layer }) => layer === INPUT).length;
    const large = Math.min(40, slot * 0.3, Math.max(width, height) / 13);
    const small = Math.min(13, across / flow.layout.widest / 4.6);
    this.room = this.upright ? slot - 4 : Math.min(104, width / 5.4);
    const margin = large + (this.upright ? 64 : this.room + 10);
    const place = ([along, at]: Spot): Point =>
      this.upright
        ? [at * width, margin + along * (height - 2 * margin)]
        : [margin + along * (width - 2 * margin), at * (height - 12)];
    this.centres = flow.layout.nodes.map(place);
    this.radii = flow.nodes.map(({ layer }) =>
      layer === INPUT ? large : layer === OUTPUT ? large * 0.8 : small,
    );
    this.paths = flow.links.map(({ source, target }, index) => {
      const points = (flow.layout.links[index] ?? []).flatMap((to, stop, spots) => {
        const from = spots[stop - 1];
        if (!from) return [place(to)];
        return Array.from({ length: POINTS_A_BEND }, (_, step) => {
          const share = (step + 1) / POINTS_A_BEND;
          return place([
            from[0] + (to[0] - from[0]) * share,
            from[1] + (to[1] - from[1]) * ramp(share, 0, 1),
          ]);
        });
      });
      return points.filter((point) => this.clearance(point, source) > 0 && this.clearance(point, target) > 2);
    });
    ruler.font = `${SMALL} ${SANS}`;
    this.labels = this.placeLabels((text) => ruler.measureText(text).width);
  }

  /** The inputs and outputs come first, and then the relays, of which the strongest are listed first. */
  private placeLabels(widthOf: (text: string) => number): typeof this.labels {
    const discs = this.centres.map(([x, y], node) => {
      const radius = this.radii[node] as number;
      return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
    });
    const free = new Room(this.width, this.height, discs);
    const across =
      (this.upright ? this.width : this.height) /
      this.flow.nodes.filter(({ layer }) => layer === INPUT).length;
    return this.flow.nodes.map(({ role, layer, name }, node) => {
      const [[x, y], radius, width] = [this.centres[node] as Point, this.radii[node] as number, this.room];
      if (!role) return { note: free.take(around([x, y], radius, widthOf(name) + 4, 13)) };
      const wanted = ["title", ...(role.figure ? ["figure"] : []), "note"] as (keyof typeof LINES)[];
      const heightOf = (lines: typeof wanted) => sum(lines.map((line) => LINES[line]));
      const lines = this.upright || heightOf(wanted) <= across ? wanted : wanted.slice(0, -1);
      const beside = layer === INPUT ? x - radius - 9 - width : x + radius + 13;
      const stacked = layer === INPUT ? y - radius - 7 - heightOf(lines) : y + radius + 11;
      const [left, top] = this.upright ? [x - width / 2, stacked] : [beside, y - heightOf(lines) / 2];
      const boxes = lines.map((line, row) => {
        const box = { x: left, y: top + heightOf(lines.slice(0, row)), width, height: LINES[line] - 0.5 };
        return [line, free.take([box])];
      });
      return Object.fromEntries(boxes);
    });
  }

  nodeAt(point: Point): number | null {
    const gaps = this.centres.map((_, node) => this.clearance(point, node));
    const least = Math.min(...gaps);
    return least < 16 ? gaps.indexOf(least) : null;
  }

  paint(pen: Pen, instant: Instant): void {
    pen.save();
    Object.assign(pen, { lineCap: "round", lineJoin: "round", textBaseline: "middle" });
    for (const [index, link] of this.flow.links.entries())
      this.link(pen, link, this.paths[index] ?? [], instant);
    for (const number of this.flow.nodes.keys()) this.node(pen, number, instant);
    for (const number of this.flow.nodes.keys()) this.words(pen, number, instant);
    this.flow.links.forEach(({ source, target, synapses }, index) => {
      const path = this.paths[index] ?? [];
      const middle = path[Math.floor(path.length * (source === instant.focus ? 0.65 : 0.35))];
      if (middle && (source === instant.focus || target === instant.focus))
        this.write(pen, plural(synapses, "synapse"), middle, "center", SMALL, COLOURS.text);
    });
    pen.restore();
  }

  private clearance([x, y]: Point, node: number): number {
    const [centreX, centreY] = this.centres[node] as Point;
    return Math.hypot(x - centreX, y - centreY) - (this.radii[node] as number);
  }

  private link(pen: Pen, link: CircuitLink, path: Point[], { time, still, focus }: Instant): void {
    const [before, end] = path.slice(-2);
    if (!before || !end) return;
    const source = this.flow.nodes[link.source] as FlowNode;
    const colour = link.sign < 0 ? COLOURS.bad : source.colour;
    const shown = focus == null || focus === link.source || focus === link.target ? 1 : 0.25;
    const width = 0.8 + 4.5 * Math.sqrt(link.share);
    const alpha = shown * (spikesBy(source, time) > 0 ? 0.42 : 0.12);
    stroke(pen, colour, alpha, width, () => {
      for (const point of path) pen.lineTo(...point);
    });
    // An arrowhead excites, and a bar inhibits.
    const heading = Math.atan2(end[1] - before[1], end[0] - before[0]);
    stroke(pen, colour, Math.min(1, 2 * alpha), 1.8, () => {
      for (const turn of link.sign < 0 ? [1.57, -1.57] : [2.6, -2.6]) {
        pen.moveTo(...end);
        pen.lineTo(end[0] + 6 * Math.cos(heading + turn), end[1] + 6 * Math.sin(heading + turn));
      }
    });
    if (still) return;
    const most = Math.max(1, ...source.counts);
    const pulses = source.counts.flatMap((spikes, bin): [Point, number][] => {
      const at = ((time - bin) / TRAVEL_BINS) * (path.length - 1);
      const [from, to] = [path[Math.floor(at)], path[Math.floor(at) + 1]];
      if (!spikes || !from || !to) return [];
      const point: Point = [from[0] + (to[0] - from[0]) * (at % 1), from[1] + (to[1] - from[1]) * (at % 1)];
      return [[point, (1 + width / 2.4) * Math.sqrt(0.3 + (0.7 * spikes) / most)]];
    });
    const dots = (scale: number) => () => {
      for (const [point, radius] of pulses) circle(pen, point, radius * scale);
    };
    fill(pen, colour, 0.22 * shown, dots(2.3));
    fill(pen, colour, shown, dots(1));
    fill(pen, "#fff", 0.8 * shown, dots(0.5));
  }

  private node(pen: Pen, number: number, { time, still, winner }: Instant): void {
    const node = this.flow.nodes[number] as FlowNode;
    const [centre, radius, colour] = [
      this.centres[number] as Point,
      this.radii[number] as number,
      node.colour,
    ];
    const hasSpiked = spikesBy(node, time) > 0;
    if (winner === number)
      for (const halo of [10, 5]) fill(pen, colour, 0.16, () => circle(pen, centre, radius + halo));
    fill(pen, COLOURS.well, 1, () => circle(pen, centre, radius));
    const hasRing = !!node.role?.share;
    stroke(pen, colour, hasSpiked && !hasRing ? 0.75 : 0.22, hasRing ? 4 : 1.2, () =>
      circle(pen, centre, radius),
    );
    if (hasSpiked && node.role?.share) {
      const share = Math.min(1, node.role.share(spikesBy(node, time), time));
      stroke(pen, colour, 1, 4, () => pen.arc(...centre, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI));
    }

    // A dot for each cell, packed like a sunflower's seeds.
    const cells = Math.min(node.cells.length, MOST_DOTS);
    const reach = radius * (hasRing ? 0.72 : 0.9);
    const size = (0.68 * reach) / Math.sqrt(cells + (cells > 1 ? 1 : 0));
    const dots = (places: Iterable<number>, scale: number) => () => {
      for (const place of places) {
        const away = cells > 1 ? (reach - size) * Math.sqrt((place + 0.9) / cells) : 0;
        const angle = place * GOLDEN_ANGLE;
        if (place < cells)
          circle(pen, [centre[0] + away * Math.cos(angle), centre[1] + away * Math.sin(angle)], size * scale);
      }
    };
    const spiked = new Set(node.firing.slice(0, Math.max(0, Math.floor(time) + 1)).flat());
    fill(pen, colour, 0.14, dots(node.cells.keys(), 1));
    fill(pen, colour, still || time >= node.counts.length ? 0.7 : 0.25, dots(spiked, 1));
    if (still) return;
    const bin = Math.floor(time);
    fill(pen, colour, 0.8, dots(node.firing[bin - 1] ?? [], 1));
    fill(pen, "#fff", 0.95, dots(node.firing[bin] ?? [], 1.1));
  }

  private words(pen: Pen, number: number, { time, winner, focus }: Instant): void {
    const node = this.flow.nodes[number] as FlowNode;
    const spikes = spikesBy(node, time);
    const ink = spikes > 0 ? COLOURS.text : COLOURS.muted;
    const { role } = node;
    const align = this.upright || !role ? "center" : node.layer === INPUT ? "right" : "left";
    const line = (name: keyof typeof LINES, text: string, font: string, colour: string) => {
      const box = this.labels[number]?.[name];
      const x = box && box.x + box.width * { left: 0, center: 0.5, right: 1 }[align];
      if (box) this.write(pen, text, [x as number, box.y + box.height / 2], align, font, colour, box.width);
    };
    if (!role && focus === number) {
      const [x, y] = this.centres[number] as Point;
      const at: Point = [x, y + (this.radii[number] as number) + 9];
      this.write(pen, `${node.name}: ${plural(spikes, "spike")}`, at, align, SMALL, ink);
    } else if (!role) line("note", node.name, SMALL, ink);
    else {
      const colour = !role.wins ? ink : winner === null || winner === number ? node.colour : COLOURS.muted;
      line("title", role.title, `700 ${role.wins ? 15 : 13}px`, colour);
      line("figure", role.figure?.(spikes, time) ?? "", `700 ${winner === number ? 21 : 17}px`, colour);
      line("note", focus === number ? plural(node.cells.length, "cell") : role.note(spikes), SMALL, ink);
    }
  }

  private write(
    pen: Pen,
    text: string,
    at: Point,
    textAlign: CanvasTextAlign,
    font: string,
    colour: string,
    room = 170,
  ) {
    const look = { font: `${font} ${SANS}`, fillStyle: colour, strokeStyle: COLOURS.well, lineWidth: 3.5 };
    Object.assign(pen, { ...look, textAlign, globalAlpha: 1 });
    pen.strokeText(text, ...at, room);
    pen.fillText(text, ...at, room);
  }
}
