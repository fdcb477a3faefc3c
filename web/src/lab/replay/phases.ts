// Reads a run's spikes as phases. Each phase gets its own time on screen, since a takeoff is over in milliseconds.

export type PhaseName =
  "stance" | "preparation" | "jump" | "wings" | "airborne" | "recovery" | "walking backward";

/** The first and last spike of a kind of cell, in milliseconds. */
export interface Burst {
  first: number;
  last: number;
}

export interface Reading {
  durationMs: number;
  command: Burst | null;
  jump: Burst | null;
  wings: Burst | null;
  walk: Burst | null;
  /** How hard the walking motor neurons fire, from 0 to 1. */
  drive: number;
  /** From -1, when only the left side fires, to 1. */
  bias: number;
}

export interface Phase {
  name: PhaseName;
  /** Which spikes it stands for. */
  because: string;
  fromMs: number;
  toMs: number;
  /** Seconds into the replay. */
  start: number;
  end: number;
}

const SECONDS: Record<PhaseName, number> = {
  stance: 1.1,
  preparation: 1.1,
  jump: 0.9,
  wings: 1,
  airborne: 2.4,
  recovery: 1.9,
  "walking backward": 5,
};
const STILL_SECONDS = 4;
const HOP_SECONDS = 0.5;
const TAKEOFF_MS = 5;

type Mark = [name: PhaseName, fromMs: number, because: string];

function marks({ command, jump, wings, walk }: Reading): Mark[] {
  const motor: Mark[] = [];
  if (jump) motor.push(["jump", jump.first, "first spike of a jump motor neuron"]);
  if (wings) motor.push(["wings", wings.first, "first spike of a wing motor neuron"]);
  motor.sort((a, b) => a[1] - b[1]);
  const takeoff = (motor.at(-1)?.[1] ?? 0) + TAKEOFF_MS;
  if (jump)
    motor.push([
      "airborne",
      takeoff,
      wings ? "while the motor neurons fire" : "no wing spikes, so only a hop",
    ]);
  const bursts = motor.length ? [jump, wings] : [walk];
  if (walk && !motor.length) motor.push(["walking backward", walk.first, "while the leg motor neurons fire"]);

  const [first, final] = [motor[0], motor.at(-1)];
  if (!first || !final) return [["stance", 0, "no motor neuron responded"]];
  const last = Math.max(final[1], ...bursts.map((burst) => burst?.last ?? 0));
  const commanded = command && command.first < first[1];
  return [
    ["stance", 0, "before the circuit fires"],
    ...(commanded ? [["preparation", command.first, "first spike of a descending neuron"] as Mark] : []),
    ...motor,
    ["recovery", last, "after the last motor spike"],
  ];
}

export function phasesOf(reading: Reading): Phase[] {
  const all = marks(reading);
  let end = 0;
  return all.map(([name, fromMs, because], index) => {
    const start = end;
    const hop = name === "airborne" && !reading.wings;
    end += all.length === 1 ? STILL_SECONDS : hop ? HOP_SECONDS : SECONDS[name];
    const [from, to] = [fromMs, all[index + 1]?.[1] ?? reading.durationMs];
    return {
      name,
      because,
      fromMs: Math.min(from, reading.durationMs),
      toMs: Math.min(to, reading.durationMs),
      start,
      end,
    };
  });
}

export const phaseAt = (phases: Phase[], seconds: number) =>
  phases.findLast(({ start }) => start <= seconds) ?? (phases[0] as Phase);

export function neuralTime(phases: Phase[], seconds: number): number {
  const { fromMs, toMs, start, end } = phaseAt(phases, seconds);
  return fromMs + (toMs - fromMs) * Math.min(1, (seconds - start) / (end - start));
}
