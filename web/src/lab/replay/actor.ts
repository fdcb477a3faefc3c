// The fly of the replay: legs that follow the moves, and wings that beat with a blur behind them.
import { DoubleSide, MathUtils, Mesh, MeshBasicMaterial, type Object3D, Vector3 } from "three";
import type { Fly } from "../../scene/fly";
import { Leg } from "../../scene/legs";
import type { Rig } from "../../typing/rig";
import { type Move, moveAt, ramp } from "./moves";
import { type Phase, span } from "./timeline";

const SIDES = ["left", "right"] as const;
const BEATS_PER_SECOND = 3.2;
const GHOSTS = 5;
const GHOST_LAG = 0.34; // radians of the beat

/** `sweep` is how far forward a stroke goes. On the floor, a full one would go through it. */
function wingAngles(open: number, sweep: number, beat: number): Record<string, number> {
  const stroke = {
    yaw: MathUtils.lerp(1.42, 1.3 - sweep * (1 - Math.cos(beat)), open),
    roll: MathUtils.lerp(0.7, 0.18 * Math.cos(2 * beat), open),
    pitch: MathUtils.lerp(-1, 0.8 - Math.sin(beat), open),
  };
  return Object.fromEntries(
    SIDES.flatMap((side) => Object.entries(stroke).map(([axis, angle]) => [`wing_${axis}_${side}`, angle])),
  );
}

export class Actor {
  private readonly legs: Leg[];
  private readonly ghosts: { wing: Object3D; ghost: Mesh<Mesh["geometry"], MeshBasicMaterial> }[][];

  constructor(
    readonly fly: Fly,
    rig: Rig,
  ) {
    const { thorax } = fly;
    this.legs = [1, 2, 3].flatMap((pair) => SIDES.map((side) => new Leg(thorax, rig, pair, side)));
    this.ghosts = Array.from({ length: GHOSTS }, () =>
      SIDES.map((side) => {
        const wing = thorax.getObjectByName(`wing_${side}`) as Object3D;
        const { geometry } = thorax.getObjectByName(`wing_${side}_membrane_mesh`) as Mesh;
        const film = { color: "#9fdcff", transparent: true, side: DoubleSide, depthWrite: false };
        const ghost = new Mesh(geometry, new MeshBasicMaterial({ ...film, forceSinglePass: true }));
        ghost.position.copy(wing.position);
        thorax.add(ghost);
        return { wing, ghost };
      }),
    );
  }

  act(phases: Phase[], seconds: number): Move {
    const move = moveAt(phases, seconds);
    const [wings, recovery] = [span(phases, "wings"), span(phases, "recovery")];
    const since = seconds - (wings?.start ?? Number.POSITIVE_INFINITY);
    const open = ramp(since, 0, 0.4) * (1 - ramp(seconds - (recovery?.start ?? 0), 0.95, 1.6));
    const beat = 2 * Math.PI * BEATS_PER_SECOND * Math.max(0, since - 0.4);
    const sweep = 0.72 + 0.43 * Math.max(0, move.curl);
    this.ghosts.forEach((pair, index) => {
      this.fly.pose({
        root: [0, 0, 0, 0, 0, 0],
        angles: wingAngles(open, sweep, beat - (index + 1) * GHOST_LAG),
      });
      for (const { wing, ghost } of pair) {
        ghost.quaternion.copy(wing.quaternion);
        ghost.material.opacity = 0.1 * (1 - index / GHOSTS) * ramp(open, 0.8, 1) * ramp(beat, 0, 2);
        ghost.visible = ghost.material.opacity > 0;
      }
    });

    const angles = wingAngles(open, sweep, beat);
    const toBody = move.thorax.clone().invert();
    for (const leg of this.legs) Object.assign(angles, leg.reach(move.claw(leg).applyMatrix4(toBody)));
    for (const segment of ["", "_2", "_3", "_4", "_5", "_6", "_7"])
      angles[`abdomen${segment}`] = 0.012 * Math.sin(seconds * 2.2) - 0.05 * move.curl;
    SIDES.forEach((side, index) => {
      angles[`antenna_${side}`] = 0.15 + 0.14 * Math.sin(seconds * 3.1 + 2 * index);
      angles[`haltere_${side}`] = -0.2 * open * Math.cos(beat);
    });
    angles.head = -0.3 * Math.max(0, move.curl);
    this.fly.pose({ root: [0, 0, 0, 0, 0, 0], angles });
    move.thorax.decompose(this.fly.thorax.position, this.fly.thorax.quaternion, new Vector3());
    return move;
  }
}
