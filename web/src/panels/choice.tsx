import { useEffect, useRef } from "preact/hooks";
import { explain } from "../playback/captions";
import type { Show } from "../playback/show";
import { reasoningOf } from "../playback/story";
import { Absent, count, MeterRow, Panel, words } from "../ui/parts";

function FramePanel({ show, address }: { show: Show; address: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { value: image, problem } = show.player.library.frame(address);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { willReadFrequently: true });
    pen?.clearRect(0, 0, 320, 180);
    if (image) pen?.drawImage(image, 0, 0);
  }, [image]);
  const seen = show.basis.value === "none" ? "shown to no brain" : "all that the eye sees";
  const isBlind = show.attempt.value?.condition === "blind";
  return (
    <Panel name="frame" title="Input frame" aside={isBlind ? "the brain is shown plain grey instead" : seen}>
      {problem ? (
        <Absent>{problem}</Absent>
      ) : (
        <canvas
          ref={canvas}
          class="picture"
          width={320}
          height={180}
          role="img"
          aria-label="This turn's frame"
        />
      )}
    </Panel>
  );
}

/** Shows the turn's frame if it has one, and otherwise the counts that its selector was given. */
export function InputPanel({ show }: { show: Show }) {
  const { frame, given } = show.turn.value ?? {};
  if (frame) return <FramePanel show={show} address={frame} />;
  return (
    <Panel name="frame" title="Task state" aside="given to the selector">
      {given ? (
        given.map((meter) => <MeterRow key={meter.name} {...meter} />)
      ) : (
        <Absent>No turn has begun.</Absent>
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
