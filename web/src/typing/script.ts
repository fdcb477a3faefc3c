import type { Key, Rig } from "./rig";

const segmenter = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/** As a reader counts them, so that an accented letter or an emoji is one. */
export const charactersOf = (text: string) => Array.from(segmenter.segment(text), (part) => part.segment);

/** A text as taps on keys. Tap `n`, counted from 0, lands `n + 1` intervals after typing starts. */
export class Script {
  readonly characters: string[];
  readonly keys: Key[];
  readonly interval: number;

  constructor(
    readonly text: string,
    rig: Rig,
  ) {
    const { keys, compose_key } = rig.keyboard;
    const compose = keys.find((key) => key.name === compose_key) as Key;
    this.interval = Math.round(rig.seconds_per_character * 1000);
    this.characters = charactersOf(text);
    this.keys = this.characters.map((character) => {
      const plain = character.replace("\r\n", "\n").normalize("NFD").charAt(0);
      return keys.find((key) => key.characters.includes(plain)) ?? compose;
    });
  }

  get duration(): number {
    return this.characters.length * this.interval;
  }

  tapsBy(elapsed: number): number {
    return Math.max(0, Math.min(this.characters.length, Math.floor(elapsed / this.interval)));
  }

  textBy(elapsed: number): string {
    return this.characters.slice(0, this.tapsBy(elapsed)).join("");
  }
}
