// Films one turn, with the key sounds, as playback goes by.
import { signal } from "@preact/signals";
import type { Cloud } from "../scene/cloud";
import type { Desk } from "../scene/desk";
import type { KeySounds } from "../typing/sounds";
import { Film, type Shape } from "./film";
import { FASTEST_AUDIBLE } from "./player";
import type { Show } from "./show";

const FRAME_MS = 1000 / 30;
const LONGEST_MS = 120_000;
const TYPES = [
  "video/mp4;codecs=avc1.42E01F,mp4a.40.2",
  "video/webm;codecs=vp9,opus",
  "video/webm",
  "video/mp4",
];

function download(data: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(data),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Clip {
  readonly filming = signal(false);
  readonly shape = signal<Shape>(innerHeight > innerWidth ? "upright" : "wide");
  desk?: Desk;
  cloud?: Cloud;
  /** Ends the clip that is being filmed, and saves it. */
  stop = () => {};

  constructor(
    private readonly show: Show,
    private readonly sounds: KeySounds,
  ) {}

  /** Films the turn on show from its start, to its end or until `stop`. `say` is for news of it. */
  start(say: (text: string) => void): void {
    const mimeType = TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
    const { show, desk } = this;
    const { player } = show;
    const { turns } = player.timeline;
    const index = turns.findLastIndex(({ start }) => start <= player.position.value);
    const turn = turns[index];
    if (!desk)
      throw new Error("A clip films the 3D desk, which needs WebGL. Turn that on, or use `flyorch sound`.");
    if (!mimeType)
      throw new Error("This browser cannot record video. Use a current Chrome, Firefox or Safari.");
    if (!turn) throw new Error("There is no turn to film yet. Wait for one, or choose another recording.");
    player.pause();
    player.seek(turn.start);
    if (player.speed.value > FASTEST_AUDIBLE) {
      player.setSpeed(FASTEST_AUDIBLE);
      say(`Filming at ${FASTEST_AUDIBLE}×, the fastest speed that has key sounds.`);
    }
    const end = turns[index + 1]?.start ?? player.end.value;
    const giveUp = performance.now() + LONGEST_MS;

    const film = new Film(show, this.shape.value);
    const cloud = show.basis.value === "none" || show.circuitAddress.value ? undefined : this.cloud;
    const audio = this.sounds.capture();
    const stream = film.pen.canvas.captureStream();
    stream.addTrack(audio.track);
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 6_000_000 });
    const timer = setInterval(() => {
      if (player.position.value >= end || performance.now() > giveUp) return this.stop();
      film.paint(desk.viewport.still, cloud?.viewport.still);
      // The first frame is the clip's thumbnail, so wait until every view is in it.
      if (recorder.state === "inactive" && [desk, cloud].every((view) => !view || view.viewport.still)) {
        recorder.start();
        player.play();
      }
    }, FRAME_MS);
    const nothing = () => say("Stopped before the first frame, so there is no clip. Press Save clip again.");
    this.stop = () => {
      this.stop = () => {};
      clearInterval(timer);
      if (recorder.state === "inactive") nothing();
      else recorder.stop();
      audio.release();
      player.pause();
      this.filming.value = false;
      for (const view of [desk, cloud]) view?.viewport.film(null);
    };
    recorder.ondataavailable = ({ data }) => {
      const { attempt, number } = turn.moment.turn ?? {};
      if (data.size === 0) nothing();
      else download(data, `flyorch-${attempt}-turn-${number}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
    };
    this.filming.value = true;
    desk.viewport.film(film.plan.desk);
    cloud?.viewport.film(film.plan.brain);
  }
}
