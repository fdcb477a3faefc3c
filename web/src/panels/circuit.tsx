import { effect, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Flow } from "../circuit/flow";
import { Picture } from "../circuit/picture";
import type { Show } from "../playback/show";
import { reasoningOf } from "../playback/story";
import { SANS } from "../scene/paint";
import { reducedMotion } from "../scene/viewport";
import { plural } from "../ui/format";
import { Absent, Panel } from "../ui/parts";
import { Situation } from "./said";

/** A narrower canvas shrinks the whole picture, instead of crowding it. */
const LEAST_LENGTH = 440;

function Links({ flow: { nodes, links } }: { flow: Flow }) {
  return (
    <ul class="unseen" aria-label="The circuit's links">
      {links.map(({ source, target, sign, synapses }) => (
        <li key={`${source} ${target}`}>
          {`${nodes[source]?.name} ${sign < 0 ? "inhibits" : "excites"} ${nodes[target]?.name}`}, by{" "}
          {plural(synapses, "synapse")}
        </li>
      ))}
    </ul>
  );
}

export function Circuit({ show }: { show: Show }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSignal({ width: 0, height: 0 });
  const focus = useSignal<number | null>(null);
  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    // Painted on the processor, so that it never waits behind a slow 3D frame.
    const pen = element.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    const measure = () => {
      size.value = { width: element.clientWidth, height: element.clientHeight };
    };
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    void document.fonts.load(`16px ${SANS}`).then(measure);
    let [picture, zoom]: [Picture | undefined, number] = [undefined, 1];
    element.onpointermove = element.onpointerdown = ({ offsetX, offsetY }) => {
      focus.value = picture?.nodeAt([offsetX / zoom, offsetY / zoom]) ?? null;
    };
    const stop = effect(() => {
      const [{ width, height }, flow] = [size.value, show.flow.value];
      const ratio = Math.min(devicePixelRatio, 2);
      const [wide, high] = [Math.round(width * ratio), Math.round(height * ratio)];
      if (element.width !== wide || element.height !== high)
        Object.assign(element, { width: wide, height: high });
      pen.resetTransform();
      pen.clearRect(0, 0, wide, high);
      if (!flow || width === 0) return;
      const length = Math.max(width, height);
      zoom = Math.min(length / LEAST_LENGTH, Math.max(1, Math.min(width / 700, height / 400)));
      if (picture?.flow !== flow || picture.width !== width / zoom || picture.height !== height / zoom)
        picture = new Picture(flow, width / zoom, height / zoom, pen);
      pen.scale(ratio * zoom, ratio * zoom);
      const instant = { time: show.windowTime.value, winner: show.winner.value, focus: focus.value };
      picture.paint(pen, { ...instant, still: reducedMotion.matches });
    });
    return () => {
      stop();
      resizes.disconnect();
    };
  }, [show]);
  const flow = show.flow.value;
  return (
    <div class="circuit">
      <canvas
        ref={canvas}
        role="img"
        aria-label="The circuit of this turn's choice, from inputs to outputs"
      />
      {flow ? <Links flow={flow} /> : <Absent>{show.noCircuit.value}</Absent>}
    </div>
  );
}

function Caption({ show }: { show: Show }) {
  const { headline, detail, tone } = reasoningOf(show);
  return (
    <p class={`caption ${tone}`}>
      <strong>{headline}</strong> {detail}
    </p>
  );
}

export function CircuitPanel({ show }: { show: Show }) {
  const legend = (
    <>
      <span>→ excites</span>
      <span class="problem">⊣ inhibits</span>
      <span>a dot for each cell</span>
      {show.basis.value === "reflex" && <span>% of a reflex's top rate</span>}
    </>
  );
  return (
    <Panel name="circuit" title="Circuit" aside={show.flow.value && legend}>
      {!show.player.options.rig && <Situation show={show} />}
      <Circuit show={show} />
      <Caption show={show} />
    </Panel>
  );
}
