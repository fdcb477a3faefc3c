import { useEffect, useRef } from "preact/hooks";
import type { Show } from "../playback/show";
import { explain, reasoningOf } from "../playback/story";
import { Absent, count, Panel, words } from "../ui/parts";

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
  const seen = show.basis.value === "none" ? "shown to no brain" : "all that the eye sees";
  const isBlind = show.attempt.value?.condition === "blind";
  return (
    <Panel name="frame" title="Input frame" aside={isBlind ? "the brain is shown plain grey instead" : seen}>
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
  const isRacing = show.basis.value === "reflex" && show.step.value === "See";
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
        <Absent>{isRacing ? "The reflexes are racing." : reasoningOf(show).detail}</Absent>
      )}
    </Panel>
  );
}
