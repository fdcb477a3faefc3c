// The soma cloud, with the circuit's cells and spikes over it.
import { type ReadonlySignal, signal, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Vector3 } from "three";
import { getBytes } from "../../api/http";
import type { ReplayGroup } from "../../api/types";
import { Cloud, UNPLACED } from "../../scene/cloud";
import { plural } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { recoveries } from "../client";
import { ROLE_COLOURS } from "../labels";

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
  groups: ReplayGroup[];
  silenced: number[];
  now: ReadonlySignal<number>;
}

const pointsOf = (view: View, neurons: number[]) =>
  neurons.map(view.locate).filter((point) => point !== null);
const dotsAt = (points: Point[]) => points.map((point) => `M${point}h0`).join("");

function Sparks({ view, groups, now }: Shown & { view: View }) {
  const fired = (times: number[]) => times.some((time) => time <= now.value && time > now.value - GLOW_MS);
  const lit = groups.flatMap(({ neurons, spikes_ms }) =>
    neurons.filter((_, cell) => fired(spikes_ms[cell] ?? [])),
  );
  const dots = dotsAt(pointsOf(view, lit));
  return (
    <g data-lit={lit.length}>
      <path class="halo" d={dots} />
      <path class="core" d={dots} />
    </g>
  );
}

/** Drawn apart from the cloud, so that a spike does not redraw every soma. */
function Overlay({ view, ...shown }: Shown & { view: View }) {
  const types = shown.groups.map((type) => ({ ...type, points: pointsOf(view, type.neurons) }));
  const unplaced = types.reduce((sum, { neurons, points }) => sum + neurons.length - points.length, 0);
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

/** The somas' places, once they have come, if this brain has any. */
export function usePositions() {
  const grid = useSignal<Uint16Array | null>(null);
  useEffect(() => {
    if (grid.peek()) return;
    getBytes("api/runs/~lab/positions").then(
      (bytes) => (grid.value = new Uint16Array(bytes)),
      () => {},
    );
  }, [recoveries.value]);
  return useMemo(() => (grid.value?.some((place) => place !== UNPLACED) ? grid.value : null), [grid.value]);
}

export function Wiring({ positions, ...shown }: Shown & { positions: Uint16Array }) {
  const cloud = useSignal<Backdrop | null>(null);
  const view = cloud.value?.view.value;
  const create = (canvas: HTMLCanvasElement) => {
    cloud.value = new Backdrop(canvas, positions);
    return cloud.value;
  };
  return (
    <div class="backdrop">
      <Scene name="cloud" description="Every positioned soma, with the circuit's cells" create={create} />
      {view && <Overlay view={view} {...shown} />}
    </div>
  );
}
