// What a circuit's inputs and outputs stand for, under each kind of selector.
import type { CandidateView, PathwayView, ReflexAnswer } from "../api/types";
import { CODE_BINS, WINDOW_SECONDS } from "../playback/timeline";
import { COLOURS } from "../scene/colours";
import { hertz, plural, words } from "../ui/format";

export interface Role {
  colour: string;
  title: string;
  /** `spikes` are the node's own by `time`, which is in bins. */
  note(spikes: number, time: number): string;
  /** How full its ring is. */
  share?(spikes: number): number;
  /** For the nodes that compete: the reason or the instruction of a decision that it has won. */
  wins?: string;
}

/** The senses, then the outputs. */
export function reflexRoles(senses: (PathwayView & { answer?: ReflexAnswer })[]): Role[] {
  const inputs = senses.map(({ name, instruction, sense, answer }) => ({
    colour: COLOURS[instruction],
    title: sense,
    note: () => `${name} · ${answer?.stimulus_hz ? hertz(answer.stimulus_hz) : "off"}`,
  }));
  const outputs = senses.map(({ name, instruction, output, output_cells, ceiling_hz }) => {
    // Over the whole window's length, so that the last value is the rate that decides.
    const rate = (spikes: number) => spikes / output_cells.length / WINDOW_SECONDS;
    return {
      colour: COLOURS[instruction],
      title: words(instruction),
      note: (spikes: number) => `${output} · ${hertz(Math.round(rate(spikes)))}`,
      share: (spikes: number) => rate(spikes) / ceiling_hz,
      wins: `${name}_reflex`,
    };
  });
  return [...inputs, ...outputs];
}

export const isWeighed = (place: number, time: number) => time >= (place + 1) * CODE_BINS;

/** Each instruction's code, then the output neurons of approach and of avoidance. */
export function mushroomRoles(candidates: CandidateView[]): Role[] {
  const codes = candidates.map(({ instruction, value }, place) => ({
    colour: COLOURS[instruction],
    title: words(instruction),
    note: (_: number, time: number) => (isWeighed(place, time) ? `value ${value.toFixed(2)}` : "Kenyon code"),
    wins: instruction,
  }));
  const note = (spikes: number) => plural(spikes, "spike");
  return [
    ...codes,
    { colour: COLOURS.good, title: "Approach", note },
    { colour: COLOURS.avoidance, title: "Avoidance", note },
  ];
}
