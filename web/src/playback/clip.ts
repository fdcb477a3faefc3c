// Films the desk and the cloud, with the key sounds and the run's labels, as playback goes by.
import { signal } from "@preact/signals";
import { explain } from "../panels/choice";
import type { Cloud } from "../scene/cloud";
import type { Desk } from "../scene/desk";
import { SANS, surface } from "../scene/paint";
import type { KeySounds } from "../typing/sounds";
import { words } from "../ui/parts";
import type { Show } from "./show";

const [WIDTH, HEIGHT, CAPTION] = [1280, 720, 92];
const FRAME_MS = 1000 / 30;
const LONGEST_MS = 120_000;
const TYPES = [
  "video/mp4;codecs=avc1.42E01F,mp4a.40.2",
  "video/webm;codecs=vp9,opus",
  "video/webm",
  "video/mp4",
];
const TONES = { investigate: "#ffb454", fix: "#3fdcff", test: "#b79cff" };

export class Clip {
  readonly filming = signal(false);
  desk?: Desk;
  cloud?: Cloud;
  /** Ends the clip that is being filmed, and saves it. */
  stop = () => {};
  private readonly pen = surface(WIDTH, HEIGHT);

  constructor(
    private readonly show: Show,
    private readonly sounds: KeySounds,
  ) {}

  /** Films from the playhead to the end of its turn, or until `stop`, and saves the file. */
  start(): void {
    const mimeType = TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
    if (!this.desk)
      throw new Error("A clip films the 3D desk, which needs WebGL. Turn that on, or use `flyorch sound`.");
    if (!mimeType)
      throw new Error("This browser cannot record video. Use a current Chrome, Firefox or Safari.");
    const { player } = this.show;
    if (player.atEnd.value) player.skipTurn(-1);
    const { attempt = "run", number = 0 } = this.show.turn.value ?? {};
    const end =
      player.timeline.turns.find((turn) => turn.start > player.position.value)?.start ?? player.end.value;
    const giveUp = performance.now() + LONGEST_MS;

    const audio = this.sounds.capture();
    const stream = this.pen.canvas.captureStream();
    stream.addTrack(audio.track);
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 6_000_000 });
    let begun = false;
    const timer = setInterval(() => {
      if (player.position.value >= end || performance.now() > giveUp) return this.stop();
      this.paint();
      // The first frame is the clip's thumbnail, so wait until both views are in it.
      const ready = [this.desk, this.cloud].every((view) => !view || view.viewport.still);
      if (ready && !begun) {
        begun = true;
        recorder.start();
        player.play();
      }
    }, FRAME_MS);
    this.stop = () => {
      this.stop = () => {};
      clearInterval(timer);
      recorder.stop();
      audio.release();
      player.pause();
      this.setFilming(false);
    };
    recorder.ondataavailable = ({ data }) => {
      const download = `flyorch-${attempt}-turn-${number}.${mimeType.includes("mp4") ? "mp4" : "webm"}`;
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(data), download });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    };
    player.pause();
    this.setFilming(true);
  }

  private setFilming(filming: boolean): void {
    this.filming.value = filming;
    this.desk?.viewport.film(filming ? { width: WIDTH, height: HEIGHT - CAPTION } : null);
    this.cloud?.viewport.film(filming ? { width: 300, height: 220 } : null);
  }

  private paint(): void {
    const { pen, show } = this;
    pen.fillStyle = "#080b11";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    if (this.desk?.viewport.still) pen.drawImage(this.desk.viewport.still, 0, 0, WIDTH, HEIGHT - CAPTION);
    if (this.cloud?.viewport.still) {
      pen.drawImage(this.cloud.viewport.still, 24, 24, 300, 220);
      pen.strokeStyle = "#2e394b";
      pen.strokeRect(24, 24, 300, 220);
    }
    const write = (text: string, x: number, y: number, font: string, colour: string, room: number) => {
      pen.font = `${font} ${SANS}`;
      pen.fillStyle = colour;
      pen.fillText(text, x, HEIGHT - CAPTION + y, room);
      return pen.measureText(text).width;
    };
    const [run, decision] = [show.player.run.value, show.turn.value?.decision];
    const tone = decision ? TONES[decision.instruction] : "#e9eef5";
    const width = write(decision ? words(decision.instruction) : "Looking", 24, 42, "700 30px", tone, 300);
    write(
      decision ? explain(decision) : "The brain sees the test results as a picture.",
      42 + width,
      41,
      "20px",
      "#e9eef5",
      800,
    );
    write("flyorch", WIDTH - 124, 42, "700 28px", "#ffb454", 110);
    const labels = `Brain: ${run?.brain} · Agent: ${run?.backend} · Spikes are simulated, body motion is procedural`;
    write(labels, 24, 73, "16px", "#93a1b4", WIDTH - 48);
  }
}
