// A replay's time. Each phase of a run gets its own time on screen, since a takeoff is over in milliseconds.
import { signal } from "@preact/signals";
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
  walking: 5,
  turning: 5,
};
const STILL_SECONDS = 4;
const LONGEST_STEP_SECONDS = 0.5;

export function paced(phases: BodyPhase[]): Phase[] {
  let end = 0;
  return phases.map((phase) => {
    const start = end;
    end += phases.length === 1 ? STILL_SECONDS : SECONDS[phase.name];
    return { ...phase, start, end };
  });
}

export const span = (phases: Phase[], name: PhaseName) => phases.find((phase) => phase.name === name);

export const gaitOf = (phases: Phase[]) => phases.find(({ name }) => /walking|turning/.test(name));

export const phaseAt = (phases: Phase[], seconds: number) =>
  phases.findLast(({ start }) => start <= seconds) ?? (phases[0] as Phase);

export function neuralTime(phases: Phase[], seconds: number): number {
  const { start_ms, end_ms, start, end } = phaseAt(phases, seconds);
  return start_ms + (end_ms - start_ms) * Math.min(1, (seconds - start) / (end - start));
}

/** The playhead of one replay, in seconds. It stops at the end, so that a page left open draws nothing. */
export class Clock {
  readonly seconds = signal(0);
  readonly playing = signal(false);
  private timer = 0;

  constructor(readonly end: number) {}

  play(): void {
    this.pause();
    if (this.seconds.peek() >= this.end) this.seconds.value = 0;
    this.playing.value = true;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      const step = Math.min(LONGEST_STEP_SECONDS, (now - before) / 1000);
      before = now;
      this.seconds.value = Math.min(this.end, this.seconds.peek() + step);
      if (this.seconds.peek() < this.end) this.timer = requestAnimationFrame(tick);
      else this.pause();
    };
    this.timer = requestAnimationFrame(tick);
  }

  pause(): void {
    cancelAnimationFrame(this.timer);
    this.playing.value = false;
  }

  seek(seconds: number): void {
    this.pause();
    this.seconds.value = seconds;
  }
}
