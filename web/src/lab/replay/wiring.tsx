// The soma cloud, with the circuit's cells, paths and spikes over it.
import { type ReadonlySignal, signal, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Vector3 } from "three";
import { getBytes, messageOf } from "../../api/http";
import type { Candidate, ReplayGroup } from "../../api/types";
import { Cloud, UNPLACED } from "../../scene/cloud";
import { Absent, plural } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { recoveries } from "../client";
import { ROLE_COLOURS, roleOf } from "../labels";

const GLOW_MS = 5;
const [LABEL_HEIGHT, LETTER_WIDTH, MARGIN] = [15, 6.6, 14];
const SILENCED = "#ff7f73";

type Point = [x: number, y: number];

interface View {
  width: number;
  height: number;
  /** Null for a neuron whose soma has no position. */
  locate(neuron: number): Point | null;
}

interface Shown {
  candidate?: Candidate;
  groups: ReplayGroup[];
  silenced: number[];
  now: ReadonlySignal<number>;
}

const pointsOf = (view: View, neurons: number[]) =>
  neurons.map(view.locate).filter((point) => point !== null);
const dotsAt = (points: Point[]) => points.map((point) => `M${point}h0`).join("");

/** The run's cells, and any others along the traced paths. */
function typesOf({ candidate, groups }: Shown) {
  const types = groups.map(({ name, role, cells }) => ({
    name,
    role,
    neurons: cells.map(({ neuron }) => neuron),
  }));
  for (const { steps, neurons } of candidate?.paths ?? []) {
    neurons.forEach((neuron, index) => {
      if (types.some((type) => type.neurons.includes(neuron))) return;
      const name = steps[index]?.source ?? steps.at(-1)?.target ?? "";
      const known = types.find((type) => type.name === name);
      if (known) known.neurons.push(neuron);
      else types.push({ name, role: (candidate && roleOf(candidate, name)) ?? "sensory", neurons: [neuron] });
    });
  }
  return types;
}

function Sparks({ view, groups, now }: Shown & { view: View }) {
  const fired = (times: number[]) => times.some((time) => time <= now.value && time > now.value - GLOW_MS);
  const lit = groups.flatMap(({ cells }) => cells.filter(({ spikes_ms }) => fired(spikes_ms)));
  const dots = dotsAt(
    pointsOf(
      view,
      lit.map(({ neuron }) => neuron),
    ),
  );
  return (
    <g data-lit={lit.length}>
      <path class="halo" d={dots} />
      <path class="core" d={dots} />
    </g>
  );
}

/** Drawn apart from the cloud, so that a spike does not redraw every soma. */
function Overlay({ view, ...shown }: Shown & { view: View }) {
  const types = typesOf(shown).map((type) => ({ ...type, points: pointsOf(view, type.neurons) }));
  const unplaced = types.reduce((sum, { neurons, points }) => sum + neurons.length - points.length, 0);
  const links = (shown.candidate?.paths ?? [])
    .flatMap(({ neurons }) => neurons.map((_, index) => pointsOf(view, neurons.slice(index, index + 2))))
    .filter((ends) => ends.length === 2);
  let y = 0;
  const labels = types
    .flatMap(({ name, role, points }) =>
      points.length ? { name, role, point: points.reduce((a, b) => (a[0] > b[0] ? a : b)) } : [],
    )
    .sort((a, b) => a.point[1] - b.point[1])
    .map((label) => {
      // The brain is as wide as the view, so its labels go above it.
      y = Math.max(y + LABEL_HEIGHT, label.point[1] < view.height / 2 ? 0 : label.point[1]);
      return { ...label, y };
    });
  const edge = view.width - MARGIN;
  return (
    <svg class="wiring" aria-hidden="true">
      <path class="links" d={links.map((ends) => `M${ends.join("L")}`).join("")} />
      {types.map(({ name, role, points }) => (
        <path
          key={role + name}
          d={dotsAt(points)}
          stroke={ROLE_COLOURS[role]}
          stroke-width={points.length > 12 ? 2.5 : 6}
        />
      ))}
      <path
        d={pointsOf(view, shown.silenced)
          .map((at) => `M${at}m-4-4l8 8m-8 0l8-8`)
          .join("")}
        stroke={SILENCED}
        stroke-width={2}
      />
      {labels.map(({ name, role, point, y }) => (
        <g key={role + name} style={{ color: ROLE_COLOURS[role] }}>
          <path class="leader" d={`M${point}L${edge - LETTER_WIDTH * (name.length + 1)},${y}`} />
          <text x={edge} y={y + 4}>
            {name}
          </text>
        </g>
      ))}
      {unplaced > 0 && (
        <text class="muted" x={edge} y={view.height - 8}>
          {plural(unplaced, "cell")} unplaced
        </text>
      )}
      <Sparks view={view} {...shown} />
    </svg>
  );
}

class Backdrop extends Cloud {
  /** A new one for each frame that is drawn. */
  readonly view = signal<View | null>(null);

  override update(): void {
    super.update();
    const { camera, canvas } = this.viewport;
    const { clientWidth: width, clientHeight: height } = canvas;
    camera.updateMatrixWorld();
    const locate = (neuron: number): Point | null => {
      const { x, y } = new Vector3().fromArray(this.places, 3 * neuron).project(camera);
      return Number.isNaN(x) ? null : [((x + 1) / 2) * width, ((1 - y) / 2) * height];
    };
    this.view.value = { width, height, locate };
  }
}

/** The somas' places, or why they are not there yet. */
export function usePositions() {
  const grid = useSignal<Uint16Array | null>(null);
  const problem = useSignal("");
  useEffect(() => {
    if (grid.peek()) return;
    getBytes("api/runs/~lab/positions").then(
      (bytes) => {
        grid.value = new Uint16Array(bytes);
      },
      (error) => {
        problem.value = messageOf(error);
      },
    );
  }, [recoveries.value]);
  const placed = useMemo(() => grid.value?.some((place) => place !== UNPLACED), [grid.value]);
  return { positions: grid.value, placed, problem: problem.value };
}

export function Wiring({ positions, placed, problem, ...shown }: Shown & ReturnType<typeof usePositions>) {
  const cloud = useSignal<Backdrop | null>(null);
  const view = cloud.value?.view.value;
  if (!positions) return <Absent>{problem || "Loading the anatomy."}</Absent>;
  if (!placed) return <Absent>This brain has no soma positions.</Absent>;
  const create = (canvas: HTMLCanvasElement) => {
    cloud.value = new Backdrop(canvas, positions);
    return cloud.value;
  };
  return (
    <div class="backdrop">
      <Scene
        name="cloud"
        description="Every positioned soma, with the circuit's cells and paths"
        create={create}
      />
      {view && <Overlay view={view} {...shown} />}
    </div>
  );
}
