// What is on show at the playhead. Every panel, the fly and the cloud read it, so all show the same turn.
import { computed } from "@preact/signals";
import type { Bin } from "../api/bins";
import type { Line } from "../api/types";
import { Flow } from "../circuit/flow";
import { mushroomRoles, reflexRoles } from "../circuit/roles";
import type { Typist } from "../scene/desk";
import { describeGesture, type GestureSpikes, gesturesAt, ramp } from "../scene/gestures";
import type { Screen } from "../scene/monitor";
import type { Reaction } from "../scene/reaction";
import { sum } from "../ui/format";
import { NO_CAPTION } from "./captions";
import type { Player } from "./player";
import { AGENT_SHOWN_MS, type Beat, BIN_MS, CHOICE_BINS, choicePace, hasCircuits } from "./timeline";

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

/** In bins. By then the last pulse has arrived and the body is at rest. */
const LONG_AFTER = CHOICE_BINS + 20;
const FADE_MS = 300;

/** Bins since the choice window began, which run on through the decision. */
function windowTimeAt(beat: Beat | undefined, position: number): number {
  if (!beat) return LONG_AFTER;
  const { lead, bin, bins } = beat.pace;
  const offset = position - beat.start;
  if (beat.moment.phase === "observe") return (offset - lead) / bin;
  return beat.moment.phase === "decide" ? bins + offset / bin : LONG_AFTER;
}

/** The senses' shapes come with the turn, and go as the choice's caption does. */
function presenceAt(beat: Beat | undefined, position: number): number {
  const offset = position - (beat?.start ?? 0);
  if (beat?.moment.phase === "decide") return ramp(beat.duration - offset, 0, FADE_MS);
  return Number(beat?.moment.phase === "observe");
}

export class Show {
  constructor(readonly player: Player) {}

  readonly moment = computed(() => this.player.beat.value?.moment);
  readonly turn = computed(() => this.moment.value?.turn ?? null);
  private readonly phase = computed(() => this.moment.value?.phase);
  readonly caption = computed(() => this.player.beat.value?.caption ?? NO_CAPTION);
  private readonly binsDue = computed(() => {
    const beat = this.player.beat.value;
    if (beat?.moment.phase !== "observe" && beat?.moment.phase !== "feedback") return CHOICE_BINS;
    return Math.max(0, Math.floor((this.player.offset.value - beat.pace.lead) / beat.pace.bin) + 1);
  });
  /** It stands still before the first spike and after the last pulse, so nothing is painted again then. */
  readonly windowTime = computed(() =>
    Math.max(-1, Math.min(LONG_AFTER, windowTimeAt(this.player.beat.value, this.player.position.value))),
  );
  private readonly typingTime = computed(() => this.player.beat.value?.script?.duration ?? 0);

  readonly typing = computed(() => this.player.offset.value < this.typingTime.value);
  readonly typed = computed(
    () =>
      this.player.beat.value?.script?.textBy(this.player.offset.value) ??
      this.turn.value?.send?.sentence ??
      "",
  );

  /** The playhead is at the end, and nothing more is coming. */
  readonly isOver = computed(() => {
    const { atEnd, running, lost } = this.player;
    return atEnd.value && (lost.value || !running.value);
  });

  readonly step = computed<Step | null>(() => {
    const steps: Record<string, Step> = {
      observe: "See",
      decide: "Choose",
      send: this.typing.value ? "Type" : "Agent",
      answer: this.turn.value?.send ? "Agent" : "Test",
      test: "Test",
      feedback: "Feedback",
    };
    return this.isOver.value ? null : (steps[this.phase.value ?? ""] ?? null);
  });

  readonly anatomy = computed(() =>
    this.player.run.value?.has_anatomy ? this.player.library.anatomy().value : undefined,
  );

  readonly isSchematic = computed(() => this.anatomy.value?.is_schematic ?? false);
  readonly places = computed(() => this.anatomy.value && this.player.library.places());

  /** An attempt begins before its first turn does, and until then the last one's turn is on show. */
  readonly attempt = computed(() => {
    const index = this.moment.value?.index ?? 0;
    const opening = this.player.current().turns.findLast(({ moment }) => moment.index <= index);
    return opening?.moment.attempt ?? this.player.run.value?.attempts[0];
  });
  readonly basis = computed(() => this.attempt.value?.basis ?? "reflex");
  readonly hasCircuits = computed(() => this.player.run.value?.attempts.some(hasCircuits) ?? false);

  /** The stimulus and the circuit are journaled with the decision, so a window in play looks ahead for it. */
  private readonly coming = computed(() => {
    const { turn, index } = this.moment.value ?? {};
    const next = this.player.current().beats[(index ?? 0) + 1]?.moment.turn;
    return turn?.decision ?? (next?.bins === turn?.bins ? next?.decision : null);
  });
  private readonly answers = computed(() => this.coming.value?.reflexes);
  readonly candidates = computed(() => this.coming.value?.candidates);
  readonly circuitAddress = computed(() => this.coming.value?.circuit);
  private readonly binsAddress = computed(() => (this.basis.value === "none" ? null : this.turn.value?.bins));
  private readonly allBins = computed(() =>
    this.binsAddress.value ? this.player.library.bins(this.binsAddress.value).items.value : NONE.bins,
  );

  /** Each reflex, with this turn's stimulus once that is known. */
  readonly senses = computed(() =>
    (this.anatomy.value?.pathways ?? []).map((pathway) => ({
      ...pathway,
      answer: this.answers.value?.find(({ name }) => name === pathway.name),
    })),
  );

  readonly flow = computed(() => {
    const circuit = this.circuitAddress.value && this.player.library.circuit(this.circuitAddress.value).value;
    const candidates = this.candidates.value;
    const roles = candidates ? mushroomRoles(candidates) : reflexRoles(this.senses.value);
    return circuit && roles.length > 0 && !this.choiceGap.value
      ? new Flow(circuit, this.allBins.value, roles)
      : null;
  });

  /** The node that has won. One that was drawn to explore has not, and may have the lowest value. */
  readonly winner = computed(() => {
    const { reason, instruction } = this.turn.value?.decision ?? {};
    const place = this.flow.value?.nodes.findIndex(
      ({ role }) => role?.wins && [reason, instruction].includes(role.wins),
    );
    return place === undefined || place < 0 || reason === "exploring" ? null : place;
  });

  /** Why there is no `flow`. */
  readonly noCircuit = computed(() => {
    const address = this.circuitAddress.value;
    if (!this.turn.value) return "The circuit appears with the first turn.";
    if (address) return this.gap.value || this.player.library.circuit(address).problem;
    if (!hasCircuits(this.attempt.value))
      return `The selector ${this.attempt.value?.condition} stimulates no cells, so it has no circuit.`;
    return this.coming.value
      ? "This turn was recorded without its circuit."
      : "The circuit comes with the decision.";
  });

  private readonly gestureSpikes = computed<GestureSpikes | null>(() => {
    const cells = this.anatomy.value?.gestures;
    const of = (group: number[]) =>
      this.allBins.value.map((bin) => sum(group.map((cell) => bin.countOf(cell))));
    return cells
      ? {
          startle: of(cells.startle),
          left: of(cells.left),
          right: of(cells.right),
          forward: of(cells.forward),
        }
      : null;
  });

  /** What the spikes so far make the body do, in words, where there is a body. */
  readonly gesture = computed(() => {
    const spikes = this.player.options.rig && this.gestureSpikes.value;
    // Judged on the whole window, or the words would change too fast to read.
    return spikes && this.binsDue.value > 0 && ["observe", "decide"].includes(this.phase.value ?? "")
      ? describeGesture(spikes, CHOICE_BINS)
      : "";
  });

  /** For a frame that is being drawn. An effect that calls it runs again when a still picture would change. */
  readonly reaction = (): Reaction | null => {
    const [spikes, senses, moving] = [this.gestureSpikes.value, this.senses.value, this.player.playing.value];
    const [beat, position] = [
      this.player.beat.value,
      moving ? this.player.now() : this.player.position.value,
    ];
    const [time, presence] = [windowTimeAt(beat, position), presenceAt(beat, position)];
    if (!spikes || presence === 0 || this.isOver.value) return null;
    const sightings = senses.map((sense) => ({ ...sense, strength: sense.answer?.strength ?? 0 }));
    return {
      time,
      presence,
      gestures: gesturesAt(spikes, time, choicePace(this.attempt.value).bins),
      sightings,
      moving,
    };
  };

  readonly choice = computed(() => {
    const turn = this.turn.value;
    if (turn && this.basis.value === "none")
      return { bins: [], gap: "No brain made this choice, so it has no spikes." };
    return turn ? this.spikes(turn.bins, this.phase.value === "observe") : NONE;
  });
  private readonly choiceGap = computed(() => this.choice.value.gap);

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
    const name = this.turn.value?.feedback?.window ? "feedback" : "choice";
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

  /** As `latest`, but cleared once nothing more is coming. */
  readonly lit = computed(() => (this.isOver.value ? null : this.latest.value));

  readonly neuralTime = computed(() => {
    const { playing, atEnd } = this.player;
    if (!playing.value) return "Paused";
    const inWindow = this.phase.value === "observe" || this.phase.value === "feedback";
    return inWindow && this.latest.value && !atEnd.value ? "Simulating" : "Waiting";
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
    const choosing = {
      none: "(choosing)",
      reflex: "(the senses are stimulated)",
      mushroom: "(weighing the instructions)",
    }[this.basis.value as string];
    const waiting =
      this.step.value === "See" ? (choosing ?? "(the brain is shown a picture)") : "(waiting for a turn)";
    const before = turn?.decision ? `(chose ${turn.decision.instruction})` : waiting;
    return {
      title: turn ? `${turn.attempt} · turn ${turn.number}` : "flyorch",
      status: score ? `${score.passed}/${score.total} pass` : "",
      prompt: this.typed.value,
      typing: this.typing.value,
      lines: turn?.send
        ? [
            ...lines,
            ...(gap ? [{ kind: "note", text: `(no ${lines.length ? "more of the " : ""}transcript)` }] : []),
          ]
        : [before, ...(turn?.remarks ?? [])].map((text) => ({ kind: "note", text })),
    };
  });

  readonly typist: Typist = () => {
    const beat = this.player.beat.peek();
    if (!beat?.script) return null;
    const elapsed = this.player.now() - beat.start;
    const moving = this.player.playing.peek();
    return elapsed < beat.script.duration + beat.script.interval
      ? { script: beat.script, elapsed, moving }
      : null;
  };

  private spikes(address: string, playing: boolean): Spikes {
    const { items, problem } = this.player.library.bins(address);
    return { bins: playing ? items.value.slice(0, this.binsDue.value) : items.value, gap: problem.value };
  }
}
