import { effect, signal } from "@preact/signals";
import { getBytes, getJson } from "../api/http";
import { seeded } from "../scene/paint";
import type { SoundKind } from "./rig";
import type { Script } from "./script";

interface Sprite {
  sample_rate: number;
  pitch_spread: number;
  volume_spread: number;
  clips: { sound: SoundKind; start: number; length: number }[];
}

// Taps are handed to the audio clock this far ahead, which outlasts a slow frame or a background tab's timer.
const AHEAD_MS = 1500;
const RENDERED_RATE = 48_000; // which both AAC and Opus take

export class KeySounds {
  /** Off at first, as a browser plays nothing before the first click. */
  readonly on = signal(false);
  private switched = false;
  private context?: AudioContext;
  private speaker?: GainNode;
  private script?: Script;
  private next = 0;
  private readonly pending = new Set<AudioBufferSourceNode>();

  private constructor(
    private readonly sprite: Sprite,
    private readonly samples: AudioBuffer,
  ) {}

  static async load(): Promise<KeySounds> {
    const [sprite, wav] = await Promise.all([
      getJson<Sprite>("static/keys.json"),
      getBytes("static/keys.wav"),
    ]);
    // An offline context may decode before the first click, which a live one may not.
    const samples = await new OfflineAudioContext(1, 1, sprite.sample_rate).decodeAudioData(wav);
    return new KeySounds(sprite, samples);
  }

  /** For a Play button: turns the sound on, unless the listener has used its switch. */
  invite(): void {
    this.wake();
    this.on.value ||= !this.switched;
  }

  toggle(): void {
    this.wake();
    this.switched = true;
    this.on.value = !this.on.value;
  }

  /** Browsers start audio only from a click or a key press, so call this from one. */
  wake(): void {
    if (!this.context) {
      this.context = new AudioContext();
      const speaker = this.context.createGain();
      speaker.connect(this.context.destination);
      this.speaker = speaker;
      effect(() => {
        speaker.gain.value = this.on.value ? 1 : 0;
      });
    }
    void this.context.resume();
  }

  /** For a clip. The same taps always give the same sound. */
  render(taps: { sound: SoundKind; seconds: number }[], seconds: number): Promise<AudioBuffer> {
    const context = new OfflineAudioContext(1, Math.round(seconds * RENDERED_RATE), RENDERED_RATE);
    const chance = seeded(97);
    for (const tap of taps) this.play(tap.sound, context.destination, tap.seconds, chance);
    return context.startRendering();
  }

  /** Call this often while typing. It schedules each coming tap once. */
  follow(script: Script, elapsed: number, speed = 1): void {
    if (script !== this.script) {
      this.script = script;
      this.next = script.tapsBy(elapsed);
    }
    for (const key of script.keys.slice(this.next, script.tapsBy(elapsed + AHEAD_MS * speed))) {
      this.next += 1;
      const wait = (this.next * script.interval - elapsed) / speed;
      if (wait > -script.interval) this.tap(key.sound, Math.max(0, wait));
    }
  }

  /** Drops the taps that are scheduled and have not sounded. */
  stop(): void {
    for (const source of this.pending) source.stop();
    this.pending.clear();
    this.script = undefined;
  }

  private tap(kind: SoundKind, wait: number): void {
    if (!this.speaker) return;
    const source = this.play(kind, this.speaker, this.speaker.context.currentTime + wait / 1000, Math.random);
    source.onended = () => this.pending.delete(source);
    this.pending.add(source);
  }

  private play(
    kind: SoundKind,
    into: AudioNode,
    seconds: number,
    chance: () => number,
  ): AudioBufferSourceNode {
    const { clips, pitch_spread, volume_spread, sample_rate } = this.sprite;
    const around = (spread: number) => 1 + (chance() * 2 - 1) * spread;
    const choices = clips.filter((clip) => clip.sound === kind);
    const { start = 0, length = 0 } = choices[Math.floor(chance() * choices.length)] ?? {};
    const playbackRate = around(pitch_spread);
    const source = new AudioBufferSourceNode(into.context, { buffer: this.samples, playbackRate });
    source.connect(new GainNode(into.context, { gain: around(volume_spread) })).connect(into);
    source.start(seconds, start / sample_rate, length / sample_rate);
    return source;
  }
}
