// What a circuit's inputs and outputs stand for, under each kind of selector.
import type { CandidateView, PathwayView, ReflexAnswer } from "../api/types";
import { CHOICE_BINS, CODE_BINS, WINDOW_SECONDS } from "../playback/timeline";
import { COLOURS } from "../scene/colours";
import { nameOf } from "../scene/sights";
import { percent, plural, words } from "../ui/format";

export interface Role {
  colour: string;
  title: string;
  /** The number that decides, for the nodes that compete. `spikes` are the node's own by `time`, in bins. */
  figure?(spikes: number, time: number): string;
  note(spikes: number): string;
  /** How full its ring is. */
  share?(spikes: number, time: number): number;
  /** For the nodes that compete: the reason or the instruction of a decision that it has won. */
  wins?: string;
}

export type Sense = PathwayView & { answer?: ReflexAnswer };

/** It grows with the output's spikes, and ends on the share that decided. */
export function shareBy({ answer, output_cells, ceiling_hz }: Sense, spikes: number, time: number): number {
  const share = spikes / output_cells.length / WINDOW_SECONDS / ceiling_hz;
  return answer && time >= CHOICE_BINS - 1 ? answer.share : Math.min(share, answer?.share ?? share);
}

/** The senses, then the outputs. */
export function reflexRoles(senses: Sense[]): Role[] {
  const inputs = senses.map((one) => ({
    colour: COLOURS[one.instruction],
    title: words(nameOf(one)),
    note: () => (one.answer?.strength ? one.sense : "not sensed"),
  }));
  const outputs = senses.map((one) => ({
    colour: COLOURS[one.instruction],
    title: words(one.instruction),
    figure: (spikes: number, time: number) => percent(shareBy(one, spikes, time)),
    note: () => `${one.name} · ${one.output}`,
    share: (spikes: number, time: number) => shareBy(one, spikes, time),
    wins: `${one.name}_reflex`,
  }));
  return [...inputs, ...outputs];
}

export const isWeighed = (place: number, time: number) => time >= (place + 1) * CODE_BINS;

/** Each instruction's code, then the output neurons of approach and of avoidance. */
export function mushroomRoles(candidates: CandidateView[]): Role[] {
  const codes = candidates.map(({ instruction, value }, place) => ({
    colour: COLOURS[instruction],
    title: words(instruction),
    figure: (_: number, time: number) =>
      isWeighed(place, time) ? value.toFixed(2).replace("-0.00", "0.00") : "–",
    note: () => "learned value",
    wins: instruction,
  }));
  const note = (spikes: number) => plural(spikes, "spike");
  return [
    ...codes,
    { colour: COLOURS.good, title: "Approach", note },
    { colour: COLOURS.avoidance, title: "Avoidance", note },
  ];
}
