import { effect, type Signal, useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Activity, Show } from "../playback/show";
import { Cloud, isOurs } from "../scene/cloud";
import { Absent, count } from "../ui/parts";
import { Scene } from "../ui/scene";
import { NeuronFinder } from "./neurons";

const DRAG_PIXELS = 4;

interface Props {
  show: Show;
  selected?: Signal<number | null>;
}

export function SomaCloud({ show, selected, grid }: Props & { grid: Uint16Array }) {
  const cloud = useSignal<Cloud | null>(null);
  const pressed = useRef({ x: 0, y: 0 });
  useEffect(() => effect(() => cloud.value?.light(show.lit.value?.bin)), [show]);
  useSignalEffect(() => cloud.value?.mark(selected?.value ?? null));
  const create = (canvas: HTMLCanvasElement) => {
    const made = new Cloud(canvas, grid, show.isSchematic.value);
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
      pressed.current = { x: offsetX, y: offsetY };
    });
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      const dragged = Math.hypot(x - pressed.current.x, y - pressed.current.y) > DRAG_PIXELS;
      if (selected && !dragged) selected.value = made.pick(x, y);
    });
    cloud.value = made;
    return made;
  };
  return (
    <Scene name="cloud" description="The neurons, with those that fired in this bin lit" create={create} />
  );
}

function Age({ time }: { time: string }) {
  const now = useSignal(Date.now());
  useEffect(() => {
    const timer = setInterval(() => {
      now.value = Date.now();
    }, 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, (now.value - Date.parse(time)) / 1000);
  const [unit, length] = (
    [
      ["d", 86400],
      ["h", 3600],
      ["min", 60],
    ] as const
  ).find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return <>{`${Math.floor(seconds / length)} ${unit} old`}</>;
}

function Lit({ activity, grid }: { activity: Activity; grid: Uint16Array }) {
  const { neurons } = activity.bin.firing;
  const ours = neurons.filter((neuron) => isOurs(grid, neuron)).length;
  return (
    <>
      <strong>{activity.milliseconds} ms</strong> into the {activity.name} window ·{" "}
      <Age time={activity.time} />
      <br />
      <i class="spark" /> {count(neurons.length - ours)} lit in this bin
      {ours > 0 && (
        <>
          , and <i class="spark ours" /> {count(ours)} placed by us
        </>
      )}
    </>
  );
}

export function BrainPanel({ show }: Props) {
  const selected = useSignal<number | null>(null);
  const { run, library, lost } = show.player;
  const anatomy = show.anatomy.value;
  const positions = run.value?.has_anatomy ? (show.places.value ?? library.anatomy()) : undefined;
  const grid = show.places.value?.value;
  const activity = show.lit.value;
  const over = lost.value
    ? "Cleared: the connection dropped."
    : "Nothing more is simulated, so no cell is lit.";
  const unlit = show.isOver.value ? over : show.gap.value || "No spikes yet.";
  const by = anatomy?.has_layout ? "side, class and connection" : "side, class and type";
  const ours = anatomy ? anatomy.neurons - anatomy.positioned : 0;
  const others = ours ? `, and ${count(ours)} placed by us` : "";
  const nothing = run.value ? "This run has no brain." : "The brain appears when a run starts.";
  return (
    <section
      class={`panel panel-brain ${show.isSchematic.value ? "schematic" : ""}`}
      aria-label="Nervous system"
    >
      {grid ? (
        <SomaCloud key={run.value?.id} show={show} selected={selected} grid={grid} />
      ) : (
        <Absent>{positions ? positions.problem || "Loading the anatomy." : nothing}</Absent>
      )}
      <header>
        <h2 class="eyebrow">Nervous system</h2>
        {anatomy && (
          <p class="muted">
            {show.isSchematic.value
              ? `Schematic: ${count(anatomy.neurons)} neurons by ${by}, not by position`
              : `${count(anatomy.positioned)} neurons with a position${others}`}
          </p>
        )}
      </header>
      {anatomy && <NeuronFinder show={show} selected={selected} />}
      {grid && <p class="activity">{activity ? <Lit activity={activity} grid={grid} /> : unlit}</p>}
    </section>
  );
}
