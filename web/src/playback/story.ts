// What is happening at the playhead, in words. The pages, the monitor and clips all take it from here.
import type { DecisionView, ScoreView } from "../api/types";
import { count, hertz, words } from "../ui/format";
import type { Show } from "./show";
import { CODE_BINS } from "./timeline";

export interface Caption {
  headline: string;
  detail: string;
  /** An instruction's name, `good` or `bad`. */
  tone: string;
}

export function explain({ instruction, reason, readout, reflexes, candidates }: DecisionView): string {
  const value = candidates?.find((one) => one.instruction === instruction)?.value;
  if (value !== undefined && reason === "highest_learned_value")
    return `It has the highest learned value in this situation: ${value.toFixed(2)}.`;
  const winner = reflexes?.find(({ name }) => reason === `${name}_reflex`);
  if (winner) {
    const share = `${Math.round(100 * winner.share)}% of its ceiling`;
    return `The ${winner.name} reflex was the strongest: ${hertz(winner.output_hz)}, or ${share}.`;
  }
  const lead = hertz(readout ? Math.abs(readout.right_hz - readout.left_hz) : 0);
  const reasons: Record<string, string> = {
    gate_inactive: "No DNpe017 cell spiked, so the gate stayed shut.",
    right_threshold: `The right DNp20 led the left by ${lead}.`,
    left_threshold: `The left DNp20 led the right by ${lead}.`,
    difference_below_threshold: "Neither DNp20 led by enough to reach a threshold.",
    centered_right_threshold: "The right DNp20 led, less the brain's own bias.",
    centered_left_threshold: "The left DNp20 led, less the brain's own bias.",
    centered_difference_below_threshold: "Less the brain's own bias, neither DNp20 led by enough.",
    no_reflex: "No reflex answered, so nothing is edited.",
    random: "Drawn at random, as a control.",
    always_fix: "It fixes in every turn, as a control.",
    rule_default: "The rule fixes unless it is stuck.",
    rule_stuck: "The last Fix mended nothing.",
    exploring: "The learner drew at random, to explore.",
    highest_learned_value: "Its learned readout values this instruction most.",
    tied_values: "Its learned values were tied, so it drew lots.",
  };
  return reasons[reason] ?? `${words(reason)}.`;
}

const passing = ({ passed, total, unproven }: ScoreView) =>
  `${count(passed)} of ${count(total)} tests pass${unproven ? ", but the goal has none" : ""}`;

function sensing(show: Show): Caption {
  const before = show.turn.value?.before;
  const [strongest] = show.senses.value
    .filter(({ answer }) => answer?.strength)
    .sort((one, other) => (other.answer?.strength ?? 0) - (one.answer?.strength ?? 0));
  if (show.choice.value.bins.length > 0) {
    const detail =
      show.gesture.value || "Simulated spikes pass along the wiring, from the senses to the outputs.";
    return { headline: "The reflexes race", detail, tone: "" };
  }
  const isBlind = show.attempt.value?.condition === "reflex-blind";
  const why = isBlind ? "As a control, it senses the same in every turn." : strongest?.meaning;
  const detail = strongest ? `${why} Our mapping stimulates ${strongest.sense}.` : "";
  return { headline: before ? passing(before) : "Sensing", detail, tone: strongest?.instruction ?? "" };
}

function weighing(show: Show): Caption {
  const { instruction = "" } =
    show.candidates.value?.[Math.floor((show.choice.value.bins.length - 1) / CODE_BINS)] ?? {};
  const detail = "Each instruction is a code on the Kenyon cells. The outputs' balance gives its value.";
  return { headline: `Weighing ${words(instruction)}`, detail, tone: instruction };
}

const CONTROLS: Record<string, string> = {
  "mushroom-no-dopamine": " As a control, the dopamine cells are silenced.",
  "mushroom-shuffled-reward": " As a control, it is judged by an earlier turn's result.",
};

export function describeLesson(show: Show): Caption {
  const lesson = show.turn.value?.feedback?.window?.lesson ?? null;
  if (lesson === null) return { headline: "No lesson", detail: "Learning is off in this run.", tone: "" };
  if (lesson === 0) return { headline: "No lesson", detail: "The value was already right.", tone: "" };
  const [after, before, error] =
    lesson > 0 ? ["reward", "punishment", "low"] : ["punishment", "reward", "high"];
  const order = `dopamine of ${after} follows the code, and that of ${before} comes before it`;
  const control = CONTROLS[show.attempt.value?.condition ?? ""] ?? "";
  const detail = `The value was ${Math.abs(lesson).toFixed(2)} too ${error}, so ${order}.${control}`;
  return { headline: words(after), detail, tone: lesson > 0 ? "good" : "bad" };
}

function choosing(show: Show): Caption {
  const condition = show.attempt.value?.condition;
  if (show.basis.value === "reflex") return sensing(show);
  if (show.basis.value === "mushroom") return weighing(show);
  if (show.basis.value === "none")
    return {
      headline: "Choosing",
      detail: `The selector is ${condition}, with no spikes to show.`,
      tone: "",
    };
  const seen = condition === "blind" ? "plain grey, as a control" : "the task's state as a picture";
  return { headline: "Looking", detail: `The simulated brain is shown ${seen}.`, tone: "" };
}

/** The story up to the choice, which is where it stays. */
export function reasoningOf(show: Show): Caption {
  const decision = show.turn.value?.decision;
  if (decision)
    return { headline: words(decision.instruction), detail: explain(decision), tone: decision.instruction };
  if (show.step.value === "See") return choosing(show);
  return { headline: "", detail: show.turn.value ? "No choice was made." : "No turn has begun.", tone: "" };
}

export function captionOf(show: Show): Caption {
  const { decision, send, answer, before, after, feedback, remarks } = show.turn.value ?? {};
  const remark = remarks?.at(-1);
  if (show.step.value === "Feedback" && feedback?.window?.lesson) return describeLesson(show);
  if (after && before) {
    const tone = ["bad", "", "good"][1 + Math.sign(after.passed - before.passed)] ?? "";
    const detail = `${count(before.passed)} passed before this turn's ${words(decision?.instruction ?? "")}.`;
    return { headline: passing(after), detail: remark ?? detail, tone };
  }
  if (!answer && show.step.value !== "Agent") return reasoningOf(show);
  const call = answer && send ? `The agent's call: ${answer.outcome}.` : "";
  const detail = `${call} ${remark ?? ""}`.trim() || "The instruction goes to the coding agent.";
  return { ...reasoningOf(show), detail };
}
