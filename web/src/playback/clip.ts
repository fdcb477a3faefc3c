// Saves the turn on show as a video file.
import { signal } from "@preact/signals";
import type * as Filming from "../film";
import type { Shape } from "./film";
import type { Player } from "./player";

function download(data: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(data),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Clip {
  /** The share of its frames that is done, while one is being made. */
  readonly progress = signal<number | null>(null);
  readonly shape = signal<Shape>(innerHeight > innerWidth ? "upright" : "wide");
  private isStopped = false;

  constructor(
    private readonly player: Player,
    private readonly run: string,
  ) {}

  /** Ends the clip at the frame that it has reached, and saves it. */
  stop(): void {
    this.isStopped = true;
  }

  async save(): Promise<void> {
    const { player } = this;
    const opening = player.timeline.turns.findLast(({ start }) => start <= player.position.value)?.moment;
    if (!opening) throw new Error("There is no turn to film yet. Wait for one, or choose another recording.");
    if (player.running.value && player.turnsBehind.value === 0)
      throw new Error("This turn is still going on. Wait for its end, or go back to an earlier one.");
    player.pause();
    this.isStopped = false;
    this.progress.value = 0;
    try {
      const { Reel, encode }: typeof Filming = await import(
        new URL("static/film.js", location.href).href
      ).catch(() =>
        Promise.reject(new Error("The server cannot be reached. Start it again, and reload the page.")),
      );
      const reel = await Reel.open(this.run, { turns: [opening.index], shape: this.shape.value, size: 720 });
      const file = await encode(reel, (share) => {
        this.progress.value = Math.floor(100 * share) / 100;
        return !this.isStopped;
      }).finally(() => reel.close());
      download(file, `flyorch-${opening.turn?.attempt}-turn-${opening.turn?.number}.mp4`);
    } finally {
      this.progress.value = null;
    }
  }
}
