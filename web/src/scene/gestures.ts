// From the spikes of a few descending cells to how far the body has gone in each gesture. The spikes set
// when and how much. The shapes are made up.
import type { GestureCells } from "../api/types";
import { listed } from "../ui/format";

/** Spikes in each bin of the window. */
export type GestureSpikes = Record<keyof GestureCells, number[]>;

export interface Gestures {
  /** From 0 to 1. */
  startle: number;
  /** From -1 to 1, and positive to the left. */
  turn: number;
  /** From 0 to 1. */
  forward: number;
}

// Spikes that make most of a full gesture.
const [STARTLING, TURNING, WALKING] = [3, 45, 50];
// In bins after the window, so that the fly is back at the keys before it types.
const [RETURN_FROM, RETURN_BY] = [5, 19];

export function ramp(value: number, from: number, to: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

/** `time` counts bins from the start of a window of `length`. No spike acts before its own bin. */
export function gesturesAt(spikes: GestureSpikes, time: number, length: number): Gestures {
  const felt = (counts: number[], effect: (age: number) => number) =>
    counts.reduce((sum, count, bin) => (bin < time ? sum + count * effect(time - bin) : sum), 0);
  const lasting = (age: number) => ramp(age, 0, 4);
  const jolt = felt(spikes.startle, (age) => ramp(age, 0, 1.5) * Math.exp(-age / 5));
  const held = 1 - ramp(time - length, RETURN_FROM, RETURN_BY);
  return {
    startle: held * (1 - Math.exp(-jolt / STARTLING)),
    turn: held * Math.tanh((felt(spikes.left, lasting) - felt(spikes.right, lasting)) / TURNING),
    forward: held * Math.tanh(felt(spikes.forward, lasting) / WALKING),
  };
}

/** Names each gesture that the spikes up to `time` have set off, or gives "" if there is none. */
export function describeGesture(spikes: GestureSpikes, time: number): string {
  const { startle, turn, forward } = gesturesAt(spikes, time, Number.POSITIVE_INFINITY);
  const said: [number, string][] = [
    [startle, "a startle (DNp01)"],
    [Math.abs(turn), `a ${turn > 0 ? "left" : "right"} turn (DNa02)`],
    [forward, "steps (DNp09)"],
  ];
  const seen = said.filter(([amount]) => amount > 0.02).map(([, gesture]) => gesture);
  return seen.length > 0 ? `Spikes trigger ${listed(seen)}. The motion is procedural.` : "";
}
