// One frame of a clip: the situation, the desk, the brain, a caption and the run's labels.
import type { Flow } from "../circuit/flow";
import type { Box } from "../circuit/labels";
import { Picture } from "../circuit/picture";
import { COLOURS } from "../scene/colours";
import { SANS, surface } from "../scene/paint";
import type { Viewport } from "../scene/viewport";
import { count } from "../ui/format";
import type { Show } from "./show";
import { placesOf, situationOf } from "./story";

const box = (x: number, y: number, width: number, height: number): Box => ({ x, y, width, height });

// These are for a shorter side of 720.
const SHAPES = {
  wide: {
    whole: box(0, 0, 1280, 720),
    name: box(28, 12, 100, 28),
    premise: box(126, 16, 740, 24),
    score: box(880, 16, 372, 24),
    event: box(28, 52, 1224, 34),
    sensed: box(28, 86, 1224, 34),
    desk: box(0, 130, 620, 440),
    brain: box(632, 130, 636, 440),
    headline: box(28, 586, 1224, 42),
    detail: box(28, 630, 1224, 48),
    labels: box(28, 680, 1224, 36),
  },
  upright: {
    whole: box(0, 0, 720, 1280),
    name: box(28, 22, 100, 28),
    premise: box(28, 56, 664, 26),
    score: box(320, 26, 372, 24),
    event: box(28, 98, 664, 70),
    sensed: box(28, 168, 664, 70),
    desk: box(0, 244, 720, 390),
    brain: box(12, 640, 696, 410),
    headline: box(28, 1056, 664, 44),
    detail: box(28, 1102, 664, 96),
    labels: box(28, 1204, 664, 70),
  },
};
export type Shape = keyof typeof SHAPES;

const [LEADING, CIRCUIT_ZOOM, HEADING, MOST_PIPS] = [1.25, 1.1, 26, 20];

export class Film {
  readonly canvas: HTMLCanvasElement;
  private readonly pen: CanvasRenderingContext2D;
  private readonly plan: (typeof SHAPES)[Shape];
  private readonly scale: number;
  private picture?: Picture;
  /** The circuit stands still in most frames, and takes as long to paint as all the rest. */
  private readonly circuit: { pen: CanvasRenderingContext2D; instant?: string };

  /** `size` is the pixels of the shorter side. */
  constructor(
    private readonly show: Show,
    shape: Shape,
    size: number,
  ) {
    this.plan = SHAPES[shape];
    this.scale = size / 720;
    const even = (length: number) => 2 * Math.round((length * this.scale) / 2); // as H.264 needs
    this.pen = surface(even(this.plan.whole.width), even(this.plan.whole.height));
    this.canvas = this.pen.canvas;
    this.circuit = { pen: surface(even(this.plan.brain.width), even(this.plan.brain.height - HEADING)) };
  }

  /** `cloud` is asked for where a brain's turn has no circuit. */
  paint(desk: Viewport, cloud: () => Viewport | undefined): void {
    const { pen, plan, show } = this;
    pen.resetTransform();
    Object.assign(pen, { fillStyle: COLOURS.well, textBaseline: "top" });
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.scale(this.scale, this.scale);
    this.view(desk, plan.desk);
    const foot = box(plan.desk.x + 28, plan.desk.y + plan.desk.height - 26, plan.desk.width - 56, 22);
    this.write(show.gesture.value, foot, 15, COLOURS.text);
    const notes = this.paintBrain(cloud);

    const run = show.player.run.value;
    const brain = run?.synthetic ? "A synthetic stand-in for a fly's brain" : "A simulated fruit-fly brain";
    const picker = show.basis.value === "none" ? "A selector with no brain" : brain;
    this.write("flyorch", plan.name, 24, COLOURS.investigate, { weight: 700 });
    this.write(`${picker} picks a coding agent's next instruction.`, plan.premise, 19, COLOURS.muted);
    this.paintScore();
    const { event, sensed } = situationOf(show);
    this.write(event, plan.event, 27, COLOURS.text, { weight: 700 });
    this.write(sensed, plan.sensed, 27, COLOURS.text);
    const { headline, detail, tone } = show.caption.value;
    const colour = COLOURS[tone as keyof typeof COLOURS] ?? COLOURS.text;
    this.write(headline, plan.headline, 33, colour, { weight: 700 });
    this.write(detail, plan.detail, 25, COLOURS.text);
    const sources = `Brain: ${run?.brain} · Agent: ${run?.backend} · Selector: ${show.attempt.value?.condition}`;
    this.write(
      [sources, ...notes, "Body motion is procedural."].filter(Boolean).join(". "),
      plan.labels,
      14,
      COLOURS.muted,
    );
  }

  private paintScore(): void {
    const { pen, plan, show } = this;
    const turn = show.turn.value;
    const { passed = 0, total = 0 } = turn?.after ?? turn?.before ?? {};
    const pips = Math.min(total, MOST_PIPS);
    const pitch = Math.min(14, 130 / pips);
    for (let pip = 0; pip < pips; pip++) {
      pen.fillStyle = pip < Math.floor((passed / total) * pips) ? COLOURS.good : COLOURS.bad;
      pen.fillRect(plan.score.x + plan.score.width - (pips - pip) * pitch, plan.score.y, pitch - 2, 17);
    }
    const text = `Turn ${turn?.number} · ${count(passed)} of ${count(total)} tests pass`;
    const beside = { ...plan.score, width: plan.score.width - pips * pitch - 10 };
    this.write(text, beside, 18, COLOURS.text, { align: "right" });
  }

  /** Returns what must be said of it. */
  private paintBrain(cloud: () => Viewport | undefined): string[] {
    const { pen, show } = this;
    const { x, y, width, height } = this.plan.brain;
    const [heading, below] = [
      box(x + 16, y + 4, width - 32, 22),
      box(x, y + HEADING, width, height - HEADING),
    ];
    const head = (left: string, right = "") => {
      this.write(left, heading, 16, COLOURS.muted);
      this.write(right, heading, 16, COLOURS.muted, { align: "right" });
    };
    const flow = show.flow.value;
    if (show.basis.value === "none") {
      head("What the selector is given");
      for (const [row, { name, text }] of (show.turn.value?.given ?? []).entries()) {
        const place = box(x + 16, below.y + 40 + 80 * row, width - 32, 40);
        this.write(name, place, 26, COLOURS.muted);
        this.write(text, place, 26, COLOURS.text, { weight: 650, align: "right" });
      }
      return [];
    }
    if (flow) {
      if (show.basis.value === "reflex") head("Senses", "Reflexes, in % of their top rate");
      else head("Memory cells, for each instruction", "Output cells");
      pen.drawImage(this.paintCircuit(flow), below.x, below.y, below.width, below.height);
      return ["Spikes are simulated, and a dot is a cell"];
    }
    const address = show.turn.value?.frame;
    const seen =
      address && show.attempt.value?.condition !== "blind" && show.player.library.frame(address).value;
    const [view, drop] = [cloud(), seen ? 112 : 0];
    head(seen ? "What the fly is shown" : "", show.gap.value || "Its neurons, lit as they spike");
    if (view) this.view(view, { ...below, y: below.y + drop, height: below.height - drop });
    if (seen) pen.drawImage(seen, x + 16, below.y + 4, 192, 108);
    return ["Spikes are simulated", placesOf(show)];
  }

  private paintCircuit(flow: Flow): HTMLCanvasElement {
    const { circuit, show } = this;
    const { pen } = circuit;
    const zoom = CIRCUIT_ZOOM * this.scale;
    const instant = { time: show.windowTime.value, winner: show.winner.value };
    if (this.picture?.flow !== flow)
      this.picture = new Picture(flow, pen.canvas.width / zoom, pen.canvas.height / zoom, pen);
    else if (circuit.instant === JSON.stringify(instant)) return pen.canvas;
    circuit.instant = JSON.stringify(instant);
    pen.reset();
    pen.scale(zoom, zoom);
    this.picture.paint(pen, instant);
    return pen.canvas;
  }

  private view(viewport: Viewport, { x, y, width, height }: Box): void {
    const picture = viewport.picture(Math.round(width * this.scale), Math.round(height * this.scale));
    this.pen.drawImage(picture, x, y, width, height);
  }

  /** The words wrap, and shrink until they fit in the box. */
  private write(text: string, place: Box, size: number, colour: string, look: Look = {}): void {
    const { pen } = this;
    const { weight = 450, align = "left" } = look;
    Object.assign(pen, { font: `${weight} ${size}px ${SANS}`, fillStyle: colour, textAlign: align });
    const rows: string[] = [];
    for (const word of text.split(/\s+/)) {
      const longer = `${rows.at(-1)} ${word}`;
      if (rows.length > 0 && pen.measureText(longer).width <= place.width) rows[rows.length - 1] = longer;
      else rows.push(word);
    }
    if (rows.length * size * LEADING > place.height && size > 8) {
      this.write(text, place, size - 1, colour, look);
      return;
    }
    const x = place.x + (align === "right" ? place.width : 0);
    for (const [index, row] of rows.entries())
      pen.fillText(row, x, place.y + index * size * LEADING, place.width);
  }
}

interface Look {
  weight?: number;
  align?: "left" | "right";
}
