// Where the body and the claws are at each moment of a replay. The phases set the timing; the shapes are made up.
import { Euler, MathUtils, Matrix4, Vector3 } from "three";
import type { Leg } from "../../scene/legs";
import { gaitOf, type Phase, span } from "./timeline";

export const FLOOR = -0.142;
const STRIDE = 0.075;
const STEP_HEIGHT = 0.028;
// For the front, middle and hind legs: the claw's place in flight, and the height at which it leaves the floor.
const TUCKED = [
  [0.085, 0.04, -0.085],
  [-0.045, 0.085, -0.135],
  [-0.2, 0.07, -0.1],
] as const;
const LETS_GO = [0.012, 0.07, 0.04];

export interface Move {
  thorax: Matrix4;
  /** In the room's frame. */
  claw(leg: Leg): Vector3;
  /** How far the abdomen is curled under, from 0 to 1. */
  curl: number;
}

export const ramp = (value: number, from: number, to: number) => MathUtils.smoothstep(value, from, to);

const frame = (place: Vector3, heading: number, pitch = 0, bank = 0) =>
  new Matrix4().makeRotationFromEuler(new Euler(bank, -pitch, heading, "ZYX")).setPosition(place);
const planted = (leg: Leg, thorax: Matrix4) => leg.home.clone().applyMatrix4(thorax).setZ(FLOOR);

/** The place and heading after `distance` along an arc that starts at the origin. */
function along(distance: number, curvature: number): [Vector3, number] {
  const heading = distance * curvature;
  const chord = curvature ? (2 * Math.sin(heading / 2)) / curvature : distance;
  return [new Vector3(chord * Math.cos(heading / 2), chord * Math.sin(heading / 2), 0), heading];
}

function takeoff(phases: Phase[], jump: Phase, seconds: number): Move {
  const [wings, bias] = [span(phases, "wings"), jump.turn];
  const recovery = span(phases, "recovery") ?? (phases.at(-1) as Phase);
  const touchdown = recovery.start + (wings ? 1 : 0.35);
  const [since, flight] = [Math.max(0, seconds - jump.start), touchdown - jump.start];
  const share = Math.min(1, since / flight);
  const push = 0.45;
  const height = wings
    ? (0.3 * ramp(since, 0, 1.5) + 0.1 * Math.sin(Math.PI * share) ** 2) * ramp(touchdown - seconds, 0, 1.5)
    : 0.2 * Math.sin(Math.PI * share) * ramp(since, 0, push);
  const aloft = ramp(height, 0.03, wings ? 0.3 : 0.6);
  const crouch = ramp(seconds, jump.start - 0.9, jump.start - 0.1) * (1 - ramp(since, 0, 0.3));
  const cushion = Math.sin(Math.PI * ramp(seconds, touchdown - 0.25, touchdown + 0.7));
  // The stronger side pushes the fly towards the other.
  const [reach, curvature] = [wings ? 1.5 : 0.2, 0.6 * bias];
  const [place, heading] = along(reach * ramp(share, 0.03, 0.97), curvature);
  place.z = height - 0.026 * crouch - 0.018 * cushion;
  const pitch = 0.62 * aloft + 0.22 * Math.sin(Math.PI * ramp(since, 0, 1.2)) - 0.07 * crouch;
  const thorax = frame(place, heading, pitch, aloft * (0.07 * Math.sin(since * 2.1) - 0.4 * bias));
  const ground = frame(...along(share < 0.5 ? 0 : reach, curvature));
  return {
    thorax,
    curl: aloft - 0.6 * crouch,
    claw(leg) {
      const [x, y, z] = TUCKED[leg.pair - 1] ?? TUCKED[0];
      const tucked = new Vector3(x, leg.side === "left" ? y : -y, z).applyMatrix4(thorax);
      const from = LETS_GO[leg.pair - 1] ?? 0;
      // A claw that the body has left behind trails at the end of a straight leg.
      const hanging = leg.home.clone().applyMatrix4(thorax);
      const trailing = planted(leg, ground).sub(hanging).clampLength(0, 0.12).add(hanging);
      const claw = trailing.lerp(tucked, ramp(height, from, from + 0.22));
      return claw.setZ(Math.max(FLOOR, claw.z));
    },
  };
}

function stepping(walk: Phase, seconds: number): Move {
  const strides = Math.round(2 + 6 * walk.strength);
  const share = MathUtils.clamp((seconds - walk.start) / (walk.end - walk.start), 0, 1);
  // Half a cycle more than the strides, so that the second tripod catches up.
  const cycles = (strides + 0.5) * MathUtils.lerp(share, ramp(share, 0, 1), 0.5);
  const stride = walk.name === "walking" ? STRIDE : walk.name === "turning" ? STRIDE / 3 : -STRIDE;
  const curvature = (walk.name === "turning" ? -9 : -2) * walk.turn;
  const at = (cycle: number) => along(stride * MathUtils.clamp(cycle, 0, strides), curvature);
  const [place, heading] = at(cycles - 0.25);
  const lean = ramp(seconds, walk.start - 0.9, walk.start) * (1 - ramp(seconds, walk.end, walk.end + 0.8));
  const sway = Math.sin(2 * Math.PI * cycles) * lean;
  place.z = 0.004 * lean + 0.002 * sway ** 2;
  return {
    thorax: frame(place, heading + 0.012 * sway, 0.07 * lean, 0.018 * sway),
    curl: -0.5 * lean,
    claw(leg) {
      const late = (leg.pair + Number(leg.side === "left")) % 2 ? 0.5 : 0;
      const own = MathUtils.clamp(cycles - late, 0, strides);
      const [step, swing] = [Math.floor(own), Math.min(1, 2 * (own % 1))];
      const hold = (count: number) =>
        planted(leg, frame(...at(count === 0 || count === strides ? count : count + late - 0.5)));
      const claw = hold(step).lerp(hold(step + 1), ramp(swing, 0, 1));
      return claw.setZ(FLOOR + STEP_HEIGHT * Math.sin(Math.PI * swing));
    },
  };
}

export function moveAt(phases: Phase[], seconds: number): Move {
  const [jump, walk] = [span(phases, "jump") ?? span(phases, "airborne"), gaitOf(phases)];
  if (jump) return takeoff(phases, jump, seconds);
  if (walk) return stepping(walk, seconds);
  // With no leg spikes to follow a command, the fly braces and lets go.
  const { start = 0, end = 0 } = span(phases, "preparation") ?? {};
  const brace = end && ramp(seconds, start, end) * (1 - ramp(seconds, end, end + 1));
  const thorax = new Matrix4().setPosition(0, 0, -0.014 * brace);
  return { thorax, curl: 0, claw: (leg) => leg.home.clone().setZ(FLOOR) };
}
