// Paints a circuit on a 2D canvas, for the pages and for clips.
import type { CircuitLink } from "../api/types";
import { COLOURS } from "../scene/colours";
import { ramp } from "../scene/gestures";
import { SANS } from "../scene/paint";
import { plural } from "../ui/format";
import { type Flow, type FlowNode, INPUT, OUTPUT, spikesBy } from "./flow";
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

  constructor(
    readonly flow: Flow,
    readonly width: number,
    readonly height: number,
  ) {
    this.upright = height > 1.15 * width || width < 400;
    const across = this.upright ? width : height;
    const slot = across / flow.nodes.filter(({ layer }) => layer === INPUT).length;
    const large = Math.min(40, slot * 0.3, Math.max(width, height) / 13);
    const small = Math.min(13, across / flow.layout.widest / 4.6);
    this.room = this.upright ? slot - 4 : Math.min(100, width / 5.4);
    const margin = large + (this.upright ? 40 : this.room + 12);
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
        this.write(pen, plural(synapses, "synapse"), middle, "center", "500 11px", COLOURS.text);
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
      for (const halo of [14, 7]) fill(pen, colour, 0.16, () => circle(pen, centre, radius + halo));
    fill(pen, COLOURS.well, 1, () => circle(pen, centre, radius));
    const hasRing = !!node.role?.share;
    stroke(pen, colour, hasSpiked && !hasRing ? 0.75 : 0.22, hasRing ? 4 : 1.2, () =>
      circle(pen, centre, radius),
    );
    if (hasSpiked && node.role?.share) {
      const share = Math.min(1, node.role.share(spikesBy(node, time)));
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
    const [[x, y], radius] = [this.centres[number] as Point, this.radii[number] as number];
    const spikes = spikesBy(node, time);
    const ink = spikes > 0 ? COLOURS.text : COLOURS.muted;
    const { role } = node;
    if (!role) {
      const text = focus === number ? `${node.name}: ${plural(spikes, "spike")}` : node.name;
      const room = this.upright && focus !== number ? this.width / this.flow.layout.widest - 2 : 170;
      this.write(pen, text, [x, y + radius + 9], "center", "500 11px", ink, room);
      return;
    }
    const isInput = node.layer === INPUT;
    const hasLost = winner !== null && winner !== number;
    const [titleFont, titleInk] = role.wins
      ? [`700 ${winner === number ? 18 : 14}px`, hasLost ? COLOURS.muted : node.colour]
      : ["650 13px", ink];
    const lines: [string, string, string][] = [
      [role.title, titleFont, titleInk],
      [focus === number ? plural(node.cells.length, "cell") : role.note(spikes, time), "11px", ink],
    ];
    const away = (isInput ? -1 : 1) * (radius + (this.upright ? 26 : 15));
    lines.forEach(([text, font, colour], line) => {
      const at: Point = this.upright ? [x, y + away + 17 * line - 8] : [x + away, y + 18 * line - 8];
      this.write(
        pen,
        text,
        at,
        this.upright ? "center" : isInput ? "right" : "left",
        font,
        colour,
        this.room,
      );
    });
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
