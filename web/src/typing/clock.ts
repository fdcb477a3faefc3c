/** A position in milliseconds that follows the wall clock, so that nothing depends on the frame rate. */
export class Clock {
  private position = 0;
  private since: number | null = null;
  private rate = 1;

  get running(): boolean {
    return this.since !== null;
  }

  now(): number {
    return this.position + (this.since === null ? 0 : (performance.now() - this.since) * this.rate);
  }

  seek(position: number): void {
    this.position = position;
    if (this.running) this.since = performance.now();
  }

  run(rate = 1): void {
    this.position = this.now();
    this.since = performance.now();
    this.rate = rate;
  }

  stop(): void {
    this.position = this.now();
    this.since = null;
  }
}
