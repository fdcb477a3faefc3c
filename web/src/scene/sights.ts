// The task's state as things in the room: a small target, and a shape that looms. They illustrate which
// senses are stimulated. The simulated brain is not shown them.
import { Group, Sprite, SpriteMaterial } from "three";
import type { PathwayView } from "../api/types";
import { COLOURS } from "./colours";
import { ramp } from "./gestures";
import { SANS, surface, textureOf } from "./paint";

export interface Sighting extends Pick<PathwayView, "sight" | "side" | "instruction"> {
  /** From 0 to 1. */
  strength: number;
}

// In bins, like the time of a reaction.
const [APPEARS_AT, GONE_AT] = [-21, 64];

function sprite(width: number, height: number, paint: (pen: CanvasRenderingContext2D) => void): Sprite {
  const pen = surface(width, height);
  paint(pen);
  const look = { map: textureOf(pen), fog: false, toneMapped: false, depthWrite: false };
  return new Sprite(new SpriteMaterial(look));
}

function disc(stops: [number, string][]): Sprite {
  return sprite(256, 256, (pen) => {
    const shade = pen.createRadialGradient(128, 128, 0, 128, 128, 128);
    for (const [at, colour] of stops) shade.addColorStop(at, colour);
    pen.fillStyle = shade;
    pen.fillRect(0, 0, 256, 256);
  });
}

function label(text: string): Sprite {
  const made = sprite(384, 64, (pen) => {
    Object.assign(pen, { font: `600 44px ${SANS}`, textAlign: "center", fillStyle: "#fff", lineWidth: 7 });
    pen.strokeText(text, 192, 46);
    pen.fillText(text, 192, 46);
  });
  made.scale.set(0.15, 0.025, 1);
  return made;
}

export class Sights {
  private readonly target = {
    shape: disc([
      [0.2, "#fff"],
      [0.26, "#fff7"],
      [0.6, "#fff1"],
      [0.64, "#fffc"],
      [0.68, "#fff1"],
      [1, "#fff0"],
    ]),
    name: label("target"),
  };
  private readonly looming = {
    shape: disc([
      [0.6, "#000"],
      [0.78, "#1c1c1c"],
      [0.8, "#fff"],
      [0.83, "#fff6"],
      [1, "#fff0"],
    ]),
    name: label("looming"),
  };
  readonly group = new Group().add(...Object.values(this.target), ...Object.values(this.looming));

  /** With a `time` of null, the shapes stand still at their full size. */
  update(sightings: Sighting[], time: number | null): void {
    for (const part of this.group.children) part.visible = false;
    const now = time ?? 40;
    for (const { sight, side, strength, instruction } of sightings) {
      if (!sight || strength === 0) continue;
      const { shape, name } = this[sight];
      if (sight === "target") {
        shape.position.set(
          0.06 + 0.02 * Math.sin(now * 0.21),
          0.2 * side,
          0.1 + 0.012 * Math.sin(now * 0.33),
        );
        shape.scale.setScalar(0.05 + 0.06 * strength);
        name.position.copy(shape.position).z += 0.055;
      } else {
        const near = ramp(now, APPEARS_AT, 12) ** 2;
        shape.position.set(0.3 - 0.07 * near, -0.06 + 0.12 * side, 0.14 - 0.03 * near);
        shape.scale.setScalar(0.03 + 0.21 * strength * near);
        name.position.copy(shape.position).y -= 0.01;
      }
      for (const part of [shape, name]) {
        part.visible = true;
        part.material.color.set(COLOURS[instruction]);
        part.material.opacity = ramp(now, APPEARS_AT, APPEARS_AT + 4) * (1 - ramp(now, GONE_AT - 8, GONE_AT));
      }
    }
  }
}
