// The whole body in the gestures that spikes trigger. The motion is procedural.
import { Euler, MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Rig } from "../typing/rig";
import type { Pose } from "./fly";
import { type Gestures, ramp } from "./gestures";
import { Leg } from "./legs";
import type { Sighting } from "./sights";

export interface Reaction {
  gestures: Gestures;
  sightings: Sighting[];
  /** In bins from the start of the window, and negative while the stimulus is only being introduced. */
  time: number;
  /** How plainly the sightings show, from 0 to 1. */
  presence: number;
  moving: boolean;
}

const [WIDEST_TURN, LONGEST_WALK, HIGHEST_JUMP] = [0.8, 0.035, 0.085];
const [STRIDES_A_TURN, STRIDES_A_WALK, STEP_HEIGHT] = [3, 2, 0.022];
const UP = new Vector3(0, 0, 1);

export class Reactor {
  private readonly legs: Leg[];

  /** `thorax` must not have been posed yet. */
  constructor(thorax: Object3D, rig: Rig) {
    this.legs = [1, 2, 3].flatMap((pair) => [
      new Leg(thorax, rig, pair, "left"),
      new Leg(thorax, rig, pair, "right"),
    ]);
  }

  /** `resting`, moved by the gestures. */
  pose(resting: Pose, { gestures, time }: Reaction): Pose {
    const { startle, turn, forward } = gestures;
    const engaged = ramp(startle + Math.abs(turn) + forward, 0, 0.12);
    if (engaged === 0) return resting;
    const heading = WIDEST_TURN * turn;
    const ground = new Vector3(LONGEST_WALK * forward - 0.07 * startle ** 2, 0, 0).applyAxisAngle(
      UP,
      heading,
    );
    const place = ground.clone().setZ(startle ** 2 * (HIGHEST_JUMP + 0.005 * Math.sin(time * 0.6)));
    const attitude = new Quaternion().setFromEuler(new Euler(0, -0.42 * startle, heading, "ZYX"));
    const toBody = new Matrix4().compose(place, attitude, new Vector3(1, 1, 1)).invert();

    const angles = { ...resting.angles };
    const move = (name: string, to: number, by: number) => {
      angles[name] = MathUtils.lerp(angles[name] ?? 0, to, by);
    };
    for (const leg of this.legs) {
      const claw = this.step(leg, gestures).applyAxisAngle(UP, heading).add(ground).applyMatrix4(toBody);
      const reached = leg.reach(claw.lerp(leg.home, ramp(startle, 0.35, 0.9)));
      for (const [name, angle] of Object.entries(reached)) move(name, angle, engaged);
    }
    const beat = time * 1.7 * ramp(startle, 0.5, 0.6);
    for (const side of ["left", "right"]) {
      move(`wing_yaw_${side}`, 0.45 + 0.35 * Math.cos(beat), startle);
      move(`wing_roll_${side}`, -0.3, startle);
      move(`wing_pitch_${side}`, 0.6 - 0.6 * Math.sin(beat), startle);
    }
    move("head_abduct", 0.2 * Math.sign(turn), Math.abs(turn));

    const angle = 2 * Math.acos(Math.min(1, attitude.w));
    const rotation = new Vector3(attitude.x, attitude.y, attitude.z).setLength(angle);
    const root = [...place, ...rotation].map(
      (value, index) => value + (resting.root[index] ?? 0) * (1 - engaged),
    );
    return { root, angles };
  }

  /** Two tripods take turns. The phase goes by the way covered, so that any frame can be drawn alone. */
  private step(leg: Leg, { turn, forward }: Gestures): Vector3 {
    const tripod = Math.PI * (leg.pair + Number(leg.side === "left"));
    const turning = 2 * Math.PI * STRIDES_A_TURN * turn + tripod;
    const walking = 2 * Math.PI * STRIDES_A_WALK * forward + tripod;
    const claw = leg.home.clone().applyAxisAngle(UP, (WIDEST_TURN / STRIDES_A_TURN / 4) * Math.sin(turning));
    claw.x += (LONGEST_WALK / STRIDES_A_WALK / 2) * Math.sin(walking);
    claw.z += STEP_HEIGHT * Math.max(0, Math.cos(Math.abs(turn) > forward ? turning : walking));
    return claw;
  }
}
