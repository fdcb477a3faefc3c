// The task's state as things in the room, one for each sense that is stimulated. They only illustrate it,
// and the simulated brain is not shown them.
import { Group, Sprite, SpriteMaterial } from "three";
import type { PathwayView } from "../api/types";
import { COLOURS } from "./colours";
import { ramp } from "./gestures";
import { SANS, surface, textureOf } from "./paint";

type Sense = Pick<PathwayView, "name" | "sight">;
type Pen = CanvasRenderingContext2D;

export interface Sighting extends Sense, Pick<PathwayView, "side" | "instruction"> {
  /** From 0 to 1. */
  strength: number;
}

export const nameOf = ({ sight, name }: Sense) =>
  ({ target: "target", looming: "looming threat", path: "path ahead", other: `cue for ${name}` })[sight];

function sprite(width: number, height: number, paint: (pen: Pen) => void): Sprite {
  const pen = surface(width, height);
  paint(pen);
  const look = { map: textureOf(pen), fog: false, toneMapped: false, depthWrite: false };
  return new Sprite(new SpriteMaterial(look));
}

const disc = (stops: Record<number, string>) => (pen: Pen) => {
  const shade = pen.createRadialGradient(128, 128, 0, 128, 128, 128);
  for (const [at, colour] of Object.entries(stops)) shade.addColorStop(Number(at), colour);
  pen.fillStyle = shade;
  pen.fillRect(0, 0, 256, 256);
};

function arrows(pen: Pen): void {
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 22, lineJoin: "round", lineCap: "round" });
  for (const step of [0, 1, 2, 3]) {
    pen.globalAlpha = 0.4 + 0.2 * step;
    pen.stroke(new Path2D(`M${18 + 60 * step} 24l38 104l-38 104`));
  }
}

function label(text: string): Sprite {
  const made = sprite(512, 64, (pen) => {
    Object.assign(pen, { font: `650 44px ${SANS}`, textAlign: "center", fillStyle: "#fff", lineWidth: 9 });
    pen.lineJoin = "round";
    pen.strokeText(text, 256, 46, 500);
    pen.fillText(text, 256, 46, 500);
  });
  made.scale.set(0.24, 0.03, 1);
  made.material.depthTest = false;
  return made;
}

interface Kind {
  paint(pen: Pen): void;
  /** Places the shape at `time`, in bins, and returns how far above its centre its name goes. */
  place(shape: Sprite, sighting: Sighting, time: number): number;
}

const KINDS: Record<Sighting["sight"], Kind> = {
  target: {
    paint: disc({ 0.2: "#fff", 0.26: "#fff7", 0.6: "#fff1", 0.64: "#fffc", 0.68: "#fff1", 1: "#fff0" }),
    place(shape, { side, strength }, time) {
      shape.position.set(
        0.06 + 0.02 * Math.sin(time * 0.21),
        0.2 * side,
        0.1 + 0.012 * Math.sin(time * 0.33),
      );
      shape.scale.setScalar(0.05 + 0.06 * strength);
      return 0.055;
    },
  },
  looming: {
    paint: disc({ 0.6: "#000", 0.78: "#1c1c1c", 0.8: "#fff", 0.83: "#fff6", 1: "#fff0" }),
    place(shape, { side, strength }, time) {
      const near = 0.35 + 0.65 * ramp(time, -40, 12) ** 2;
      shape.position.set(0.3 - 0.07 * near, -0.06 + 0.12 * side, 0.14 - 0.03 * near);
      shape.scale.setScalar(0.06 + 0.2 * strength * near);
      return 0;
    },
  },
  path: {
    paint: arrows,
    place(shape, { strength }, time) {
      shape.position.set(0.24 + 0.008 * Math.sin(time * 0.3), -0.12, 0.06);
      shape.scale.set(0.09 + 0.1 * strength, 0.03 + 0.02 * strength, 1);
      return 0.042;
    },
  },
  other: {
    paint: disc({ 0.1: "#fff", 0.2: "#fff0", 0.4: "#fffc", 0.5: "#fff0", 0.7: "#fff8", 0.8: "#fff0" }),
    place(shape, { strength }, time) {
      shape.position.set(-0.16, 0, 0.12);
      shape.scale.setScalar((0.04 + 0.04 * strength) * (1 + 0.1 * Math.sin(time * 0.4)));
      return 0.04;
    },
  },
};

export class Sights {
  readonly group = new Group();
  private readonly made = new Map<string, [shape: Sprite, name: Sprite]>();

  /** `time` is in bins from the start of the window. */
  update(sightings: Sighting[], time: number, opacity: number): void {
    for (const part of this.group.children) part.visible = false;
    const shown = sightings.filter(({ strength }) => strength > 0 && opacity > 0);
    for (const sighting of shown) {
      const [shape, name] = this.partsOf(sighting);
      const above = KINDS[sighting.sight].place(shape, sighting, time);
      // A profile may have several senses of one kind, which then stand in rows.
      const rank = shown.filter(({ sight }) => sight === sighting.sight).indexOf(sighting);
      shape.position.x += 0.19 * (rank % 4);
      shape.position.z -= 0.09 * Math.floor(rank / 4);
      name.position.copy(shape.position).z += above;
      name.renderOrder = 1;
      for (const part of [shape, name]) {
        part.visible = true;
        part.material.color.set(COLOURS[sighting.instruction]);
        part.material.opacity = opacity;
      }
    }
  }

  private partsOf(sense: Sense): [Sprite, Sprite] {
    const key = `${sense.sight} ${sense.name}`;
    const parts = this.made.get(key) ?? [sprite(256, 256, KINDS[sense.sight].paint), label(nameOf(sense))];
    if (!this.made.has(key)) this.group.add(...parts);
    this.made.set(key, parts);
    return parts;
  }
}
