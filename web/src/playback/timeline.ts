// Gives each moment a stretch of watching time. A run is much quicker in places, and much slower in others.
import type { AttemptView, Moment, RunView } from "../api/types";
import type { Script } from "../typing/script";
import { type Caption, captionOf, NO_CAPTION, readingMs } from "./captions";

export const BIN_MS = 10;
export const CHOICE_BINS = 50;
export const FEEDBACK_MS = 200;
/** The mushroom body weighs each instruction for this long. */
export const CODE_BINS = 10;
export const WINDOW_SECONDS = (CHOICE_BINS * BIN_MS) / 1000;
export const AGENT_SHOWN_MS = 1800;

const SHOWN_MS: Record<Moment["phase"], number> = {
  start: 0,
  observe: 600,
  decide: 1000,
  send: AGENT_SHOWN_MS,
  answer: 900,
  test: 1200,
  feedback: 600,
  end: 1200,
  stop: 0,
  note: 0,
};

export interface Pace {
  /** Before the first bin, for the stimulus to be introduced. */
  lead: number;
  /** How long one bin stays on screen. */
  bin: number;
  /** How many the window has. */
  bins: number;
  decide: number;
}

const USUAL_PACE: Pace = { lead: 0, bin: 50, bins: CHOICE_BINS, decide: SHOWN_MS.decide };
// A turn with a circuit has captions to read.
const PACES: Partial<Record<AttemptView["basis"], Pace>> = {
  reflex: { lead: 1540, bin: 70, bins: CHOICE_BINS, decide: 1800 },
  mushroom: { lead: 0, bin: 110, bins: 3 * CODE_BINS, decide: 2200 },
};

export const hasCircuits = (attempt?: AttemptView | null) => !!attempt && attempt.basis in PACES;
export const choicePace = (attempt?: AttemptView | null) => (attempt && PACES[attempt.basis]) ?? USUAL_PACE;

function paceOf({ attempt, phase, turn }: Moment): Pace {
  if (phase !== "feedback") return choicePace(attempt);
  return { ...USUAL_PACE, bins: (turn?.feedback?.window?.milliseconds ?? 0) / BIN_MS };
}

export interface Beat {
  moment: Moment;
  start: number;
  duration: number;
  pace: Pace;
  caption: Caption;
  /** What the fly types at the start of this beat. */
  script?: Script;
}

export class Timeline {
  readonly beats: Beat[] = [];
  /** The beat that opens each turn. */
  readonly turns: Beat[] = [];
  private readonly labelled: Moment[] = [];

  /** Without `scriptOf` there is no fly, and no time is set aside for its typing or its captions. */
  constructor(private readonly scriptOf?: (sentence: string) => Script) {}

  get end(): number {
    const last = this.beats.at(-1);
    return last ? last.start + last.duration : 0;
  }

  add(moment: Moment): void {
    const { phase, turn } = moment;
    const script = phase === "send" && turn?.send ? this.scriptOf?.(turn.send.sentence) : undefined;
    const [last, pace] = [this.beats.at(-1), { ...paceOf(moment) }];
    const caption = captionOf(moment, last?.moment);
    if (this.scriptOf && phase === "observe" && turn?.situation) pace.lead += readingMs(turn.situation);
    const paced: Partial<typeof SHOWN_MS> = {
      observe: pace.lead + (moment.attempt?.basis === "none" ? SHOWN_MS.observe : pace.bins * pace.bin),
      decide: pace.decide,
      feedback: pace.bins * pace.bin || undefined,
    };
    const shown = (paced[phase] ?? SHOWN_MS[phase]) + (script?.duration ?? 0);
    const duration = Math.max(
      shown,
      this.scriptOf && caption ? readingMs(caption.headline, caption.detail) : 0,
    );
    const beat = {
      moment,
      start: this.end,
      duration,
      pace,
      caption: caption ?? last?.caption ?? NO_CAPTION,
      script,
    };
    this.beats.push(beat);
    if (moment.run) this.labelled.push(moment);
    if (phase === "observe") this.turns.push(beat);
  }

  at(position: number): Beat | undefined {
    let [low, high] = [0, this.beats.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.beats[middle] as Beat).start <= position) low = middle;
      else high = middle - 1;
    }
    return this.beats[low];
  }

  /** The run's labels, which change when it is resumed with another model. */
  runAt(beat?: Beat): RunView | null {
    return this.labelled.findLast(({ index }) => index <= (beat?.moment.index ?? 0))?.run ?? null;
  }

  /** The latest row that the server had sent for each attempt by `beat`. */
  attemptsAt(beat: Beat): AttemptView[] {
    const rows = new Map(this.beats[0]?.moment.run?.attempts.map((row) => [row.name, row]));
    for (const { moment } of this.beats.slice(0, beat.moment.index + 1)) {
      if (moment.attempt) rows.set(moment.attempt.name, moment.attempt);
    }
    return [...rows.values()];
  }
}

/** A stretch of one beat, from and to its offsets. */
export interface Shot {
  beat: Beat;
  from: number;
  to: number;
}

// A long prompt is cut, and keeps this much of its typing at the start and at the end.
const [FIRST_TYPING_MS, LAST_TYPING_MS] = [5000, 1500];

/** What a clip shows of the turns that open at these moments. */
export function shotsOf({ beats, turns }: Timeline, openings: number[]): Shot[] {
  return openings
    .flatMap((opening) =>
      beats.slice(opening, turns.find(({ moment }) => moment.index > opening)?.moment.index),
    )
    .filter(({ duration }) => duration > 0)
    .flatMap((beat) => {
      const kept = Math.max(FIRST_TYPING_MS, readingMs(beat.caption.headline, beat.caption.detail));
      const resumed = (beat.script?.duration ?? 0) - LAST_TYPING_MS;
      if (resumed < kept + LAST_TYPING_MS) return [{ beat, from: 0, to: beat.duration }];
      return [
        { beat, from: 0, to: kept },
        { beat, from: resumed, to: beat.duration },
      ];
    });
}
