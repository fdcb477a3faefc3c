import { signal } from "@preact/signals";

const LONGEST_STEP_SECONDS = 0.5;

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
