// Gives each phase of a run its own time on screen, since a takeoff is over in milliseconds.
import type { BodyPhase } from "../../api/types";

export type PhaseName = BodyPhase["name"];

export interface Phase extends BodyPhase {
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
  walking_backward: 5,
};
const STILL_SECONDS = 4;

export function paced(phases: BodyPhase[]): Phase[] {
  let end = 0;
  return phases.map((phase) => {
    const start = end;
    end += phases.length === 1 ? STILL_SECONDS : SECONDS[phase.name];
    return { ...phase, start, end };
  });
}

export const span = (phases: Phase[], name: PhaseName) => phases.find((phase) => phase.name === name);

export const phaseAt = (phases: Phase[], seconds: number) =>
  phases.findLast(({ start }) => start <= seconds) ?? (phases[0] as Phase);

export function neuralTime(phases: Phase[], seconds: number): number {
  const { start_ms, end_ms, start, end } = phaseAt(phases, seconds);
  return start_ms + (end_ms - start_ms) * Math.min(1, (seconds - start) / (end - start));
}
