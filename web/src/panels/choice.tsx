import { useEffect, useRef } from "preact/hooks";
import type { DecisionView } from "../api/types";
import type { Show } from "../playback/show";
import { Absent, count, Panel, words } from "../ui/parts";
import { hertz } from "./readout";

export function explain({ reason, readout, reflexes }: DecisionView): string {
  const winner = reflexes?.find(({ name }) => reason === `${name}_reflex`);
  if (winner) return `The ${winner.name} reflex was the strongest, at ${hertz(winner.output_hz)}.`;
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

export function Picture({ show, address, label }: { show: Show; address: string; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value: image, problem } = show.player.library.frame(address);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { willReadFrequently: true });
    pen?.clearRect(0, 0, 320, 180);
    if (image) pen?.drawImage(image, 0, 0);
  }, [image]);
  if (problem) return <Absent>{problem}</Absent>;
  return <canvas ref={canvas} class="picture" width={320} height={180} role="img" aria-label={label} />;
}

export function FramePanel({ show }: { show: Show }) {
  const turn = show.turn.value;
  const blind =
    show.player.run.value?.attempts.find(({ name }) => name === turn?.attempt)?.condition === "blind";
  return (
    <Panel
      name="frame"
      title="Input frame"
      aside={blind ? "the brain is shown plain grey instead" : "all that the eye sees"}
    >
      {turn ? (
        <Picture show={show} address={turn.frame} label="This turn's input frame" />
      ) : (
        <Absent>No frame yet.</Absent>
      )}
    </Panel>
  );
}

export function ChoicePanel({ show }: { show: Show }) {
  const turn = show.turn.value;
  const decision = turn?.decision;
  const sensing = show.byReflex.value
    ? "The senses are being stimulated."
    : "The brain is looking at the frame.";
  const undecided = show.moment.value?.phase === "observe" ? sensing : "No choice was made.";
  return (
    <Panel name="choice" title="Choice" aside={decision && <code>{decision.reason}</code>}>
      {decision ? (
        <div class={`verdict ${decision.instruction}`}>
          <strong>{words(decision.instruction)}</strong>
          <p>{explain(decision)}</p>
          <p class="muted">
            {decision.window && `${count(decision.window.total_spikes)} simulated spikes`}
            {decision.window && decision.seal && <br />}
            {decision.seal && <span title={decision.seal}>seal {decision.seal.slice(0, 12)}</span>}
          </p>
        </div>
      ) : (
        <Absent>{turn ? undecided : "No choice yet."}</Absent>
      )}
    </Panel>
  );
}
