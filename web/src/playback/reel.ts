// Some turns of a run as frames and sound. It has a playhead of its own, which moves only from frame to
// frame, so a clip is as smooth from a slow machine as from a fast one.
import { EXPORTED, FolderSource, ServerSource } from "../api/source";
import { Cloud } from "../scene/cloud";
import { Desk } from "../scene/desk";
import { loadRig, type Rig } from "../typing/rig";
import { KeySounds } from "../typing/sounds";
import { Film, type Shape } from "./film";
import { Player } from "./player";
import { Show } from "./show";
import { type Shot, shotsOf } from "./timeline";

export interface Order {
  /** Each is the index of the moment that opens a turn. */
  turns: number[];
  shape: Shape;
  /** The pixels of the shorter side. */
  size: number;
  /** Seconds to leave out at the start. */
  start?: number;
  seconds?: number | null;
}

async function load({ player }: Show, openings: number[]): Promise<void> {
  const { library } = player;
  while (!player.status.value && !player.lost.value) await new Promise((wake) => setTimeout(wake, 20));
  if (openings.some((index) => player.timeline.beats[index]?.moment.phase !== "observe"))
    throw new Error("The run cannot be read any more. Start `flyorch serve` again, or reload the page.");
  if (player.run.value?.has_anatomy) library.anatomy();
  for (const { turn, attempt } of shotsOf(player.timeline, openings).map(({ beat }) => beat.moment)) {
    if (turn) library.prefetch(turn, true);
    if (turn?.send) library.lines(turn.send.lines, true);
    if (attempt?.basis !== "none" && turn?.decision && !turn.decision.circuit) library.places();
  }
  await library.loaded();
}

export class Reel {
  readonly rate = 30;
  readonly frames: number;
  readonly width: number;
  readonly height: number;
  private readonly shots: Shot[];
  private readonly desk: Desk;
  private readonly film: Film;
  private cloud?: Cloud;
  /** Milliseconds into the shots, of the first frame and of the one being painted. */
  private readonly first: number;
  private time = 0;

  private constructor(
    private readonly show: Show,
    rig: Rig,
    { turns, shape, size, start = 0, seconds }: Order,
  ) {
    this.shots = shotsOf(show.player.timeline, turns);
    const whole = this.shots.reduce((sum, { from, to }) => sum + to - from, 0) / 1000;
    this.first = 1000 * start;
    this.frames = Math.round(this.rate * Math.min(whole - start, seconds ?? whole));
    if (this.frames < 1)
      throw new Error(`The clip lasts only ${whole.toFixed(1)} s. Give a smaller --start.`);
    this.film = new Film(show, shape, size);
    ({ width: this.width, height: this.height } = this.film.canvas);
    try {
      const canvas = document.createElement("canvas");
      this.desk = new Desk(canvas, rig, show.typist, show.reaction, () => this.time / 1000);
    } catch {
      throw new Error("A clip shows the 3D desk, which needs WebGL. Turn that on, or use `flyorch clip`.");
    }
  }

  /** All its text is masked. An exported page has one run, whatever `run` says. */
  static async open(run: string, order: Order): Promise<Reel> {
    const rig = await loadRig();
    const source = EXPORTED ? new FolderSource() : new ServerSource(run, true);
    const show = new Show(new Player(source, { live: false, rig, masked: true }));
    try {
      await load(show, order.turns);
      const reel = new Reel(show, rig, order);
      await reel.desk.load();
      return reel;
    } catch (error) {
      show.player.dispose();
      throw error;
    }
  }

  /** Every frame is painted on the same canvas. */
  paint(frame: number): HTMLCanvasElement {
    const { show, desk } = this;
    this.time = this.first + (1000 * frame) / this.rate;
    let left = this.time;
    for (const { beat, from, to } of this.shots) {
      if (left < to - from) {
        show.player.seek(beat.start + from + left);
        break;
      }
      left -= to - from;
    }
    desk.show(show.screen.value);
    this.film.paint(desk.viewport, () => {
      const grid = show.places.value?.value;
      this.cloud ??= grid && new Cloud(document.createElement("canvas"), grid, show.isSchematic.value);
      this.cloud?.light(show.lit.value?.bin);
      return this.cloud?.viewport;
    });
    return this.film.canvas;
  }

  /** Each tap sounds as its claw lands. */
  async sound(frames = this.frames): Promise<AudioBuffer> {
    let start = -this.first;
    const taps = this.shots.flatMap(({ beat: { script }, from, to }) => {
      const shift = start - from;
      start += to - from;
      return (script?.keys ?? [])
        .map(({ sound }, tap) => ({ sound, at: (tap + 1) * (script?.interval ?? 0) }))
        .filter(({ at }) => from <= at && at < to && at + shift >= 0)
        .map(({ sound, at }) => ({ sound, seconds: (at + shift) / 1000 }));
    });
    return (await KeySounds.load()).render(taps, frames / this.rate);
  }

  /** For `flyorch clip`: the rate of the samples, and their 32-bit floats in base 64. */
  async encodedSound(): Promise<[number, string]> {
    const sound = await this.sound();
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([sound.getChannelData(0)]));
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return [sound.sampleRate, String(reader.result).split(",")[1] as string];
  }

  close(): void {
    this.show.player.dispose();
    for (const view of [this.desk, this.cloud]) view?.viewport.dispose();
  }
}
