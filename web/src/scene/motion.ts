// Procedural motion: blends of the solved poses, with breathing and glances on top. No neuron drives these.
import type { Key, Rig } from "../typing/rig";
import type { Script } from "../typing/script";
import type { Pose } from "./fly";

export interface Typing {
  script: Script;
  elapsed: number;
}

const GROOM_EVERY = 11;
const GROOM_FROM = 5;
// Seconds into a bout of grooming, and the pose reached by then.
const GROOMING: [number, string][] = [
  [0, "stand"],
  ...[0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8].map((at, n): [number, string] => [
    at,
    n % 2 ? "rub left" : "rub right",
  ]),
  [2.2, "wipe high"],
  [2.5, "wipe low"],
  [2.8, "wipe high"],
  [3.1, "wipe low"],
  [3.35, "rub left"],
  [3.55, "rub right"],
  [4, "stand"],
];

const ease = (value: number) => {
  const t = Math.min(1, Math.max(0, value));
  return t * t * (3 - 2 * t);
};

export const blend = (from: number[], to: number[], amount: number) =>
  from.map((value, index) => value + ((to[index] ?? value) - value) * amount);

function along(rig: Rig, stops: [number, string][], time: number): number[] {
  const next = stops.findIndex(([at]) => at > time);
  const [from, to] = [stops[next - 1], stops[next]];
  if (!from || !to) return rig.poses.stand ?? [];
  return blend(rig.poses[from[1]] ?? [], rig.poses[to[1]] ?? [], ease((time - from[0]) / (to[0] - from[0])));
}

export function typingLegs(rig: Rig, { script, elapsed }: Typing): number[] {
  const tap = Math.floor(elapsed / script.interval);
  const [last, next] = [script.keys[tap - 1], script.keys[tap]];
  const at = (pose: string, key?: Key) => (key ? `${pose} ${key.name}` : "stand");
  const stops: [number, string][] = [
    [0, at("press", last)],
    [0.12, at("press", last)],
    [0.35, at("hover", last)],
    [0.78, at("hover", next)],
    [1, at("press", next)],
  ];
  return along(rig, stops, elapsed / script.interval - tap);
}

export function waitingLegs(rig: Rig, secondsIdle: number): number[] {
  return along(rig, GROOMING, (secondsIdle % GROOM_EVERY) - GROOM_FROM);
}

/** `gaze` runs from 0, the keys, to 1, the monitor. */
export function wholePose(rig: Rig, legs: number[], seconds: number, gaze: number): Pose {
  const angles = Object.fromEntries(rig.posed_joints.map((name, index) => [name, legs[6 + index] ?? 0]));
  const breath = Math.sin(seconds * 2.2);
  for (const segment of ["", "_2", "_3", "_4", "_5", "_6", "_7"])
    angles[`abdomen${segment}`] = 0.014 * breath;
  for (const [side, phase] of [
    ["left", 0],
    ["right", 2],
  ] as const) {
    angles[`wing_yaw_${side}`] = 1.42 + 0.012 * breath;
    angles[`wing_roll_${side}`] = 0.7 + phase * 0.015;
    angles[`wing_pitch_${side}`] = -1;
    angles[`antenna_${side}`] = 0.15 + 0.14 * Math.sin(seconds * 3.1 + phase) * Math.sin(seconds * 0.7);
  }
  const reading = Math.sin(seconds * 1.3) * 0.07;
  angles.head = -0.22 + 0.44 * gaze;
  angles.head_abduct = gaze * (0.12 + reading);
  angles.head_twist = gaze * 0.1 * Math.sin(seconds * 0.45);
  return { root: legs.slice(0, 6), angles };
}
