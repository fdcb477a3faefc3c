// The caption of each moment, and how long it takes to read. The pages and clips all take them from here.
import type { AttemptView, DecisionView, Moment, ScoreView, TurnView } from "../api/types";
import { count, hertz, percent, plural, words } from "../ui/format";

export interface Caption {
  headline: string;
  detail: string;
  /** An instruction's name, `good` or `bad`. */
  tone: string;
}

export const NO_CAPTION: Caption = { headline: "", detail: "No turn has begun.", tone: "" };
const MOST_CHARACTERS = 220;

/** At under 17 characters a second, which is the pace of subtitles. */
export const readingMs = (...texts: string[]) => Math.max(1500, 60 * texts.join(" ").length);

function explainRace({ reason, reflexes }: DecisionView): string | undefined {
  const winner = reflexes?.find(({ name }) => reason === `${name}_reflex`);
  if (!winner) return;
  const [next] = (reflexes ?? []).filter((one) => one !== winner).sort((a, b) => b.share - a.share);
  const won = `The ${winner.name} reflex won, at ${percent(winner.share)} of its top rate`;
  if (!next?.share) return `${won}. No other answered.`;
  if (next.share === winner.share) return `${won}. It tied with ${next.name}, and is listed first.`;
  const isClose = percent(next.share) === percent(winner.share);
  return `${won}, ${isClose ? "just ahead of" : `against ${percent(next.share)} for`} ${next.name}.`;
}

export function explain(decision: DecisionView): string {
  const { instruction, reason, readout, candidates } = decision;
  const value = candidates?.find((one) => one.instruction === instruction)?.value;
  if (value !== undefined && reason === "highest_learned_value")
    return `It has the highest learned value in this situation: ${value.toFixed(2)}.`;
  const lead = hertz(readout ? Math.abs(readout.right_hz - readout.left_hz) : 0);
  const reasons: Record<string, string> = {
    gate_inactive: "The gate cells, DNpe017, stayed silent, which stands for Investigate.",
    right_threshold: `The right output cell, DNp20, led the left by ${lead}.`,
    left_threshold: `The left output cell, DNp20, led the right by ${lead}.`,
    difference_below_threshold: "Neither output cell, DNp20, led by enough to reach a threshold.",
    centered_right_threshold: "The right DNp20 led, less the brain's own bias.",
    centered_left_threshold: "The left DNp20 led, less the brain's own bias.",
    centered_difference_below_threshold: "Less the brain's own bias, neither DNp20 led by enough.",
    no_reflex: "No reflex answered, so nothing is edited.",
    random: "Drawn at random, as a control.",
    always_fix: "It fixes in every turn, as a control.",
    rule_default: "The rule fixes unless it is stuck.",
    rule_stuck: "The last Fix mended nothing.",
    exploring: "The values did not decide: the learner drew at random, to explore.",
    highest_learned_value: "Its learned readout values this instruction most.",
    tied_values: "Its learned values were tied, so it drew lots.",
  };
  return explainRace(decision) ?? reasons[reason] ?? `${words(reason)}.`;
}

const CHOOSING: Record<AttemptView["basis"], [headline: string, detail: string]> = {
  reflex: ["The reflexes race", "The strongest picks the agent's next instruction."],
  mushroom: ["Weighing the instructions", "Each has a value, which the fly has learned."],
  frame: ["Looking", "A few output cells will pick the instruction."],
  descending: ["Looking", "A learned readout will pick the instruction."],
  none: ["Choosing", "No brain takes part, so there are no spikes."],
};

/** The story up to the choice. */
export function reasoning({ turn, attempt }: Pick<Moment, "turn" | "attempt">): Caption {
  const [decision, basis] = [turn?.decision, attempt?.basis ?? "none"];
  if (!decision) return { headline: CHOOSING[basis][0], detail: CHOOSING[basis][1], tone: "" };
  const byLot = ["exploring", "tied_values", "random"].includes(decision.reason);
  const who = byLot ? "Chance" : basis === "none" ? "The selector" : "The fly";
  const tone = decision.instruction;
  return { headline: `${who} picks ${words(tone)}`, detail: explain(decision), tone };
}

const CONTROLS: Record<string, string> = {
  "mushroom-no-dopamine": "As a control, the dopamine cells are silenced.",
  "mushroom-shuffled-reward": "As a control, it is judged by an earlier turn's result.",
};

export function describeLesson(turn?: TurnView | null, attempt?: AttemptView | null): Caption {
  const lesson = turn?.feedback?.window?.lesson ?? null;
  if (lesson === null) return { headline: "No lesson", detail: "Learning is off in this run.", tone: "" };
  if (lesson === 0) return { headline: "No lesson", detail: "The value was already right.", tone: "" };
  const [headline, error, change, tone] =
    lesson > 0 ? ["Reward", "low", "raises", "good"] : ["Punishment", "high", "lowers", "bad"];
  const effect = CONTROLS[attempt?.condition ?? ""] ?? `Dopamine ${change} it.`;
  const value = `The value of ${words(turn?.decision?.instruction ?? "")}`;
  return { headline, detail: `${value} was ${Math.abs(lesson).toFixed(2)} too ${error}. ${effect}`, tone };
}

const JOBS = {
  investigate: "look for the cause, and change nothing",
  fix: "change the code",
  test: "try the code with tests",
};

function scored(before: ScoreView, { passed, total, unproven }: ScoreView): Caption {
  const gain = passed - before.passed;
  const change = `That is ${count(Math.abs(gain))} ${gain > 0 ? "more" : "fewer"} than before.`;
  return {
    headline: `${count(passed)} of ${count(total)} tests pass${unproven ? ", but the goal has none" : ""}`,
    detail: gain ? change : "That is as many as before.",
    tone: gain > 0 ? "good" : gain < 0 ? "bad" : "",
  };
}

function ended({ status, calls, needs_review: isInDoubt }: AttemptView): Caption {
  const after = `after ${plural(calls, "call")} to the agent.`;
  if (status === "success")
    return {
      headline: isInDoubt ? "Success, but it needs review" : "Success",
      detail: `The code passes its tests, ${after}`,
      tone: "good",
    };
  const why = status === "budget_exhausted" ? "The budget ran out" : `The attempt ended as ${status}`;
  return { headline: "No success", detail: `${why}, ${after}`, tone: "bad" };
}

function news(moment: Moment): Caption | undefined {
  const { phase, turn, attempt } = moment;
  if (phase === "end" && attempt) return ended(attempt);
  if (phase === "observe" || phase === "decide") return reasoning(moment);
  if (phase === "feedback" && turn?.feedback?.window?.lesson) return describeLesson(turn, attempt);
  if (!turn?.decision) return;
  const { send, answer, before, after, decision } = turn;
  const tone = decision.instruction;
  if (phase === "send")
    return { headline: "The fly types the prompt", detail: `The coding agent is to ${JOBS[tone]}.`, tone };
  if (phase === "test" && before && after) return scored(before, after);
  if (phase !== "answer" && phase !== "test") return;
  if (send && answer?.outcome === "completed") return { headline: "The agent is done", detail: "", tone };
  return {
    headline: send ? "The agent's call" : "No call",
    detail: `${words(answer?.outcome ?? "")}.`,
    tone,
  };
}

/** Returns nothing if the caption of `last`, the moment before, is to stay. */
export function captionOf(moment: Moment, last?: Moment): Caption | undefined {
  const caption = news(moment);
  if (!caption) return;
  // A choice keeps its reason on show, so its remarks wait for the next caption.
  const told = last?.phase === "decide" ? [] : (last?.turn?.remarks ?? []);
  const remarks = moment.phase === "decide" ? [] : moment.turn?.remarks?.filter((one) => !told.includes(one));
  const detail = remarks?.join(" ") || caption.detail;
  const isLong = detail.length > MOST_CHARACTERS;
  return { ...caption, detail: isLong ? `${detail.slice(0, MOST_CHARACTERS - 1)}…` : detail };
}
