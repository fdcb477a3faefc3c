// What stays on show all through a turn: what happened in the task, and what the fly is given of it.
import { nameOf } from "../scene/sights";
import { listed } from "../ui/format";
import { type Caption, NO_CAPTION, reasoning } from "./captions";
import type { Show } from "./show";

function sensed(show: Show): string {
  const senses = show.senses.value.filter(({ answer }) => answer);
  if (senses.length === 0) return "";
  const felt = senses
    .filter(({ answer }) => answer?.strength)
    .sort((one, other) => (other.answer?.strength ?? 0) - (one.answer?.strength ?? 0))
    .map((sense) => `a ${nameOf(sense)}`);
  const what = listed([...new Set(felt)]) || "nothing";
  return show.attempt.value?.condition === "reflex-blind"
    ? `As a control, the fly senses ${what} in every turn.`
    : `By our mapping, the fly senses ${what}.`;
}

function given(show: Show): string {
  const condition = show.attempt.value?.condition;
  if (show.basis.value === "reflex") return sensed(show);
  if (show.basis.value === "mushroom") return "By our mapping, that is a pattern on the fly's memory cells.";
  if (show.basis.value === "none") return `The fly senses nothing, as the selector is ${condition}.`;
  return condition === "blind"
    ? "As a control, the fly is shown plain grey."
    : "The fly is shown that as a picture, which we designed.";
}

export function situationOf(show: Show): { event: string; sensed: string } {
  const event = show.turn.value?.situation ?? "";
  return { event, sensed: event && given(show) };
}

/** What must be said wherever the nervous system is drawn without its legend. */
export function placesOf(show: Show): string {
  const { is_schematic, positioned, neurons } = show.anatomy.value ?? {};
  if (is_schematic) return "The brain's layout is schematic";
  return positioned === neurons ? "" : "Pink cells have no known position, and are placed by us";
}

/** The story up to the choice, which is where it stays. */
export function reasoningOf(show: Show): Caption {
  const turn = show.turn.value;
  if (turn?.decision || show.step.value === "See")
    return reasoning({ turn, attempt: show.attempt.value ?? null });
  return turn ? { ...NO_CAPTION, detail: "No choice was made." } : NO_CAPTION;
}
