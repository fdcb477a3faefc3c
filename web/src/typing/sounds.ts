import { effect, signal } from "@preact/signals";
import { getBytes, getJson } from "../api/http";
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
const around = (spread: number) => 1 + (Math.random() * 2 - 1) * spread;

export class KeySounds {
  /** Off at first, as a browser plays nothing before the first click. */
  readonly on = signal(false);
  private switched = false;
  private context?: AudioContext;
  private mix?: GainNode;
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
      this.mix = this.context.createGain();
      const speaker = this.context.createGain();
      this.mix.connect(speaker).connect(this.context.destination);
      effect(() => {
        speaker.gain.value = this.on.value ? 1 : 0;
      });
    }
    void this.context.resume();
  }

  /** The taps as a track for a recorder, whether or not the speaker is on. */
  capture(): { track: MediaStreamTrack; release: () => void } {
    this.wake();
    const context = this.context as AudioContext;
    const destination = context.createMediaStreamDestination();
    // A recorder drops the time in which nothing is connected, so keep silence flowing between taps.
    const silence = new ConstantSourceNode(context, { offset: 0 });
    silence.connect(destination);
    silence.start();
    this.mix?.connect(destination);
    const release = () => {
      silence.stop();
      this.mix?.disconnect(destination);
    };
    return { track: destination.stream.getAudioTracks()[0] as MediaStreamTrack, release };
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
    const { context, mix, sprite } = this;
    const clips = sprite.clips.filter((clip) => clip.sound === kind);
    const clip = clips[Math.floor(Math.random() * clips.length)];
    if (!context || !mix || !clip) return;
    const playbackRate = around(sprite.pitch_spread);
    const source = new AudioBufferSourceNode(context, { buffer: this.samples, playbackRate });
    source.connect(new GainNode(context, { gain: around(sprite.volume_spread) })).connect(mix);
    source.onended = () => this.pending.delete(source);
    this.pending.add(source);
    const rate = sprite.sample_rate;
    source.start(context.currentTime + wait / 1000, clip.start / rate, clip.length / rate);
  }
}
