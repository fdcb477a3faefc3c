// One frame of a clip: the desk, the brain, a caption and the run's labels.
import { Picture } from "../circuit/picture";
import { COLOURS } from "../scene/colours";
import { SANS, surface } from "../scene/paint";
import { reducedMotion } from "../scene/viewport";
import type { Show } from "./show";
import { captionOf } from "./story";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const box = (x: number, y: number, width: number, height: number): Box => ({ x, y, width, height });

export const SHAPES = {
  wide: {
    whole: box(0, 0, 1280, 720),
    desk: box(0, 0, 680, 560),
    brain: box(680, 44, 600, 516),
    title: box(700, 30, 560, 0),
    caption: box(28, 606, 1224, 0),
    labels: box(28, 698, 1224, 0),
    zoom: 1.1,
    lines: 1,
  },
  upright: {
    whole: box(0, 0, 720, 1280),
    desk: box(0, 64, 720, 500),
    brain: box(0, 740, 720, 440),
    title: box(28, 42, 664, 0),
    caption: box(28, 618, 664, 0),
    labels: box(28, 1206, 664, 0),
    zoom: 1.25,
    lines: 3,
  },
};
export type Shape = keyof typeof SHAPES;

export class Film {
  readonly pen: CanvasRenderingContext2D;
  readonly plan: (typeof SHAPES)[Shape];
  private picture?: Picture;

  constructor(
    private readonly show: Show,
    shape: Shape,
  ) {
    this.plan = SHAPES[shape];
    this.pen = surface(this.plan.whole.width, this.plan.whole.height);
  }

  /** `cloud` stands in where the turn has no circuit. */
  paint(desk?: HTMLCanvasElement, cloud?: HTMLCanvasElement): void {
    const { pen, plan, show } = this;
    pen.fillStyle = COLOURS.well;
    pen.fillRect(0, 0, plan.whole.width, plan.whole.height);
    if (desk) pen.drawImage(desk, plan.desk.x, plan.desk.y);
    const notes = this.paintBrain(cloud);

    const [run, turn, caption] = [show.player.run.value, show.turn.value, captionOf(show)];
    const width = this.write("flyorch", plan.title, "700 24px", COLOURS.investigate);
    const beside = { ...plan.title, x: plan.title.x + width + 16, width: plan.title.width - width - 16 };
    this.write(`${turn?.attempt} · turn ${turn?.number}`, beside, "18px", COLOURS.muted);
    const picker = show.basis.value === "none" ? "A selector" : "A simulated fly brain";
    const sky = { ...plan.desk, x: plan.desk.x + 28, y: plan.desk.y + 32 };
    this.write(`${picker} picks a coding agent's next instruction.`, sky, "500 19px", COLOURS.text);
    const tone = COLOURS[caption.tone as keyof typeof COLOURS] ?? COLOURS.text;
    this.write(caption.headline, plan.caption, "700 36px", tone);
    this.write(caption.detail, { ...plan.caption, y: plan.caption.y + 36 }, "23px", COLOURS.text, plan.lines);
    const sources = `Brain: ${run?.brain} · Agent: ${run?.backend}`;
    const honesty = ["Spikes are simulated", "body motion is procedural", ...notes].join(", ");
    const isWide = plan.lines === 1;
    this.write(
      sources,
      { ...plan.labels, y: plan.labels.y - (isWide ? 18 : 0) },
      "15px",
      COLOURS.muted,
      isWide ? 1 : 2,
    );
    this.write(
      `${honesty}.`,
      { ...plan.labels, y: plan.labels.y + (isWide ? 4 : 44) },
      "15px",
      COLOURS.muted,
    );
  }

  /** Returns what must be said of it. */
  private paintBrain(cloud?: HTMLCanvasElement): string[] {
    const { pen, show } = this;
    const { brain, zoom } = this.plan;
    const flow = show.flow.value;
    if (flow) {
      if (this.picture?.flow !== flow)
        this.picture = new Picture(flow, brain.width / zoom, brain.height / zoom);
      pen.setTransform(zoom, 0, 0, zoom, brain.x, brain.y);
      this.picture.paint(pen, {
        time: show.windowTime.value,
        winner: show.winner.value,
        still: reducedMotion.matches,
      });
      pen.resetTransform();
      return ["and the mapping to the task is ours"];
    }
    if (show.basis.value === "none") {
      const middle = { ...brain, x: brain.x + 28, y: brain.y + brain.height / 2, width: brain.width - 56 };
      this.write("This turn's selector has no spikes to show.", middle, "22px", COLOURS.muted);
    } else if (cloud) {
      pen.drawImage(cloud, brain.x, brain.y);
      if (show.isSchematic.value) return ["and the brain's layout is schematic"];
    }
    return [];
  }

  /** What is left after the last line's words is squeezed into it. Returns that line's width. */
  private write(text: string, { x, y, width }: Box, font: string, colour: string, lines = 1): number {
    const { pen } = this;
    Object.assign(pen, { font: `${font} ${SANS}`, fillStyle: colour });
    const rows: string[] = [];
    for (const word of text.split(" ")) {
      const longer = `${rows.at(-1)} ${word}`;
      const fits = rows.length === lines || pen.measureText(longer).width <= width;
      if (rows.length > 0 && fits) rows[rows.length - 1] = longer;
      else rows.push(word);
    }
    const { fontBoundingBoxAscent, fontBoundingBoxDescent } = pen.measureText(text);
    for (const [index, row] of rows.entries())
      pen.fillText(row, x, y + index * 1.1 * (fontBoundingBoxAscent + fontBoundingBoxDescent), width);
    return pen.measureText(rows.at(-1) ?? "").width;
  }
}
