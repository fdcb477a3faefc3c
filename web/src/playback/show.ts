// What is on show at the playhead. Every panel, the fly and the cloud read it, so all show the same turn.
import { computed } from "@preact/signals";
import type { Bin } from "../api/bins";
import type { Line } from "../api/types";
import type { Typist } from "../scene/desk";
import type { Screen } from "../scene/monitor";
import type { Player } from "./player";
import { AGENT_SHOWN_MS, BIN_MS, BIN_SHOWN_MS, CHOICE_BINS } from "./timeline";

export const STEPS = ["See", "Choose", "Type", "Agent", "Test", "Feedback"] as const;
type Step = (typeof STEPS)[number];

export interface Spikes {
  /** The bins played so far. */
  bins: Bin[];
  /** Why there are none to play, if so. */
  gap: string;
}

export interface Activity {
  bin: Bin;
  /** The window's bins up to and including `bin`. */
  window: Bin[];
  name: "choice" | "feedback";
  milliseconds: number;
  /** When the journal recorded the window. */
  time: string;
}

const NONE: Spikes = { bins: [], gap: "" };

export class Show {
  constructor(readonly player: Player) {}

  readonly moment = computed(() => this.player.beat.value?.moment);
  readonly turn = computed(() => this.moment.value?.turn ?? null);
  private readonly phase = computed(() => this.moment.value?.phase);
  private readonly binsDue = computed(() =>
    this.phase.value === "observe" || this.phase.value === "feedback"
      ? Math.min(CHOICE_BINS, Math.floor(this.player.offset.value / BIN_SHOWN_MS) + 1)
      : CHOICE_BINS,
  );
  private readonly typingTime = computed(() => this.player.beat.value?.script?.duration ?? 0);

  readonly typing = computed(() => this.player.offset.value < this.typingTime.value);
  readonly typed = computed(
    () =>
      this.player.beat.value?.script?.textBy(this.player.offset.value) ??
      this.turn.value?.send?.sentence ??
      "",
  );

  readonly step = computed<Step | null>(() => {
    const steps: Record<string, Step> = {
      observe: "See",
      decide: "Choose",
      send: this.typing.value ? "Type" : "Agent",
      answer: "Agent",
      test: "Test",
      feedback: "Feedback",
    };
    return steps[this.phase.value ?? ""] ?? null;
  });

  readonly anatomy = computed(() =>
    this.player.run.value?.has_anatomy ? this.player.library.anatomy().value : undefined,
  );

  readonly byReflex = computed(() => this.moment.value?.attempt?.by_reflex ?? false);

  /** The journal has it with the decision, so a window that is being replayed looks ahead for it. */
  readonly stimulus = computed(() => {
    const { turn, index } = this.moment.value ?? {};
    const next = this.player.current().beats[(index ?? 0) + 1]?.moment.turn;
    return (turn?.decision ?? (next?.bins === turn?.bins ? next?.decision : null))?.reflexes ?? null;
  });

  readonly choice = computed(() => {
    const turn = this.turn.value;
    if (turn?.decision && !turn.decision.window)
      return { bins: [], gap: "No brain made this choice, so it has no spikes." };
    return turn ? this.spikes(turn.bins, this.phase.value === "observe") : NONE;
  });

  /** Why this turn's spikes cannot be drawn, if they cannot. */
  readonly gap = computed(() => {
    const run = this.player.run.value;
    if (!run) return "No spikes yet.";
    return (
      this.choice.value.gap ||
      (run.has_anatomy ? this.player.library.anatomy().problem : "This run has no brain.")
    );
  });

  readonly feedback = computed(() => {
    const feedback = this.turn.value?.feedback;
    return feedback?.window ? this.spikes(feedback.bins, this.phase.value === "feedback") : NONE;
  });

  /** The last bin played, which is held while neural time stands still. */
  readonly latest = computed<Activity | null>(() => {
    const name = this.turn.value?.feedback ? "feedback" : "choice";
    const window = this[name].value.bins;
    const bin = window.at(-1);
    const phase = name === "choice" ? "observe" : "feedback";
    const { beats } = this.player.current();
    let index = this.moment.value?.index ?? 0;
    while (index > 0 && beats[index]?.moment.phase !== phase) index--;
    return bin
      ? { bin, window, name, milliseconds: window.length * BIN_MS, time: beats[index]?.moment.time ?? "" }
      : null;
  });

  /** As `latest`, but cleared once the job has ended or the connection has dropped. */
  readonly lit = computed(() => {
    const { lost, atEnd, running } = this.player;
    return lost.value || (atEnd.value && !running.value) ? null : this.latest.value;
  });

  readonly neuralTime = computed(() => {
    const { playing, lost, atEnd } = this.player;
    if (!playing.value) return "Paused";
    const inWindow = this.phase.value === "observe" || this.phase.value === "feedback";
    return inWindow && this.latest.value && !lost.value && !atEnd.value ? "Simulating" : "Waiting";
  });

  private readonly agentShare = computed(() => {
    if (this.phase.value !== "send") return 1;
    const share = (this.player.offset.value - this.typingTime.value) / AGENT_SHOWN_MS;
    return Math.min(1, Math.max(0, Math.ceil(share * 20) / 20));
  });

  transcript(masked: boolean): { lines: Line[]; gap: string } {
    const send = this.turn.value?.send;
    if (!send) return { lines: [], gap: "" };
    const { items, problem } = this.player.library.lines(send.lines, masked);
    return {
      lines: items.value.slice(0, Math.ceil(items.value.length * this.agentShare.value)),
      gap: problem.value,
    };
  }

  readonly screen = computed<Screen>(() => {
    const turn = this.turn.value;
    const score = turn?.after ?? turn?.before;
    const { lines, gap } = this.transcript(this.player.options.masked ?? false);
    const waiting = turn ? "(the brain is looking at the tests)" : "(waiting for a turn)";
    const before = turn?.decision ? `(chose ${turn.decision.instruction})` : waiting;
    return {
      title: turn ? `${turn.attempt} · turn ${turn.number}` : "flyorch",
      status: score ? `${score.passed}/${score.total} pass` : "",
      prompt: this.typed.value,
      typing: this.typing.value,
      lines: turn?.send
        ? gap
          ? [{ kind: "note", text: "(no transcript)" }]
          : lines
        : [{ kind: "note", text: before }],
    };
  });

  readonly typist: Typist = () => {
    const beat = this.player.beat.peek();
    if (!beat?.script) return null;
    const elapsed = this.player.now() - beat.start;
    const moving = this.player.playing.peek() && !this.player.lost.peek();
    return elapsed < beat.script.duration + beat.script.interval
      ? { script: beat.script, elapsed, moving }
      : null;
  };

  private spikes(address: string, playing: boolean): Spikes {
    const { items, problem } = this.player.library.bins(address);
    return { bins: playing ? items.value.slice(0, this.binsDue.value) : items.value, gap: problem.value };
  }
}
