// The circuit in the soma cloud. It is drawn over the canvas, so that a spike does not redraw every soma.
import { type ReadonlySignal, signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Vector3 } from "three";
import { getBytes, messageOf } from "../../api/http";
import type { Candidate, ReplayGroup } from "../../api/types";
import { Cloud } from "../../scene/cloud";
import { Absent } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { ROLE_COLOURS } from "./roles";

const GLOW_MS = 5;
const LABEL_HEIGHT = 15;

type Point = [x: number, y: number];

class Backdrop extends Cloud {
  /** Changes whenever the camera may have. */
  readonly framed = signal(0);

  override update(): void {
    super.update();
    this.viewport.camera.updateMatrixWorld();
    this.framed.value++;
  }

  /** In pixels of the canvas, or null for a neuron whose soma has no position. */
  locate(neuron: number): Point | null {
    const { camera, canvas } = this.viewport;
    const { x, y } = new Vector3().fromArray(this.places, 3 * neuron).project(camera);
    return Number.isNaN(x) ? null : [((x + 1) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight];
  }
}

interface Props {
  candidate?: Candidate;
  groups: ReplayGroup[];
  now: ReadonlySignal<number>;
}

const dotsAt = (points: (Point | null)[]) => points.map((point) => (point ? `M${point}h0` : "")).join("");

/** Without a run, the cells to show are those along the traced paths. */
function cellsOnPaths({ paths, types }: Candidate): ReplayGroup[] {
  const groups = new Map<string, ReplayGroup>();
  for (const { steps, neurons } of paths) {
    neurons.forEach((neuron, index) => {
      const name = steps[index]?.source ?? steps.at(-1)?.target ?? "";
      const role = types.find((type) => type.name === name)?.role ?? "relay";
      const group = groups.get(name) ?? { name, role, stimulated: false, silenced: false, cells: [] };
      group.cells.push({ neuron, side: "?", spikes_ms: [] });
      groups.set(name, group);
    });
  }
  return [...groups.values()];
}

function Sparks({ cloud, groups, now }: Props & { cloud: Backdrop }) {
  const fired = (times: number[]) => times.some((time) => time <= now.value && time > now.value - GLOW_MS);
  const lit = groups.flatMap(({ cells }) => cells.filter(({ spikes_ms }) => fired(spikes_ms)));
  const dots = dotsAt(lit.map(({ neuron }) => cloud.locate(neuron)));
  return (
    <g data-lit={lit.length}>
      <path class="halo" d={dots} />
      <path class="core" d={dots} />
    </g>
  );
}

function Overlay({ cloud, candidate, groups, now }: Props & { cloud: Backdrop }) {
  if (!cloud.framed.value) return null;
  const shown = groups.length || !candidate ? groups : cellsOnPaths(candidate);
  const placed = shown.map((group) => ({
    group,
    points: group.cells.flatMap(({ neuron }) => [cloud.locate(neuron)].filter((point) => point !== null)),
  }));
  const edge = cloud.viewport.canvas.clientWidth - 14;
  let below = 0;
  const labels = placed
    .flatMap(({ group, points }) =>
      points
        .toSorted((a, b) => b[0] - a[0])
        .slice(0, 1)
        .map((point) => ({ group, point })),
    )
    .sort((a, b) => a.point[1] - b.point[1])
    .map((label) => {
      below = Math.max(below + LABEL_HEIGHT, label.point[1]);
      return { ...label, y: below };
    });
  return (
    <svg class="wiring" aria-hidden="true">
      {candidate?.paths.map(({ neurons }) => (
        <polyline
          key={neurons.join()}
          points={neurons.flatMap((neuron) => cloud.locate(neuron) ?? []).join(" ")}
        />
      ))}
      {placed.map(({ group, points }) => (
        <path
          key={group.name}
          d={dotsAt(points)}
          stroke={group.silenced ? "#ff7f73" : ROLE_COLOURS[group.role]}
          stroke-width={points.length > 12 ? 2.5 : 6}
        />
      ))}
      {labels.map(({ group, point, y }) => (
        <g key={group.name} style={{ color: ROLE_COLOURS[group.role] }}>
          <polyline class="leader" points={`${point} ${edge - 6.6 * group.name.length - 6},${y}`} />
          <text x={edge} y={y + 4}>
            {group.name}
          </text>
        </g>
      ))}
      <Sparks cloud={cloud} groups={[...groups]} now={now} />
    </svg>
  );
}

export function Wiring(props: Props) {
  const grid = useSignal<Uint16Array | null>(null);
  const problem = useSignal("");
  const cloud = useSignal<Backdrop | null>(null);
  useEffect(() => {
    getBytes("api/runs/~lab/positions").then(
      (bytes) => {
        grid.value = new Uint16Array(bytes);
      },
      (error) => {
        problem.value = messageOf(error);
      },
    );
  }, []);
  const positions = grid.value;
  if (!positions) return <Absent>{problem.value || "Loading the anatomy."}</Absent>;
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
      {cloud.value && <Overlay cloud={cloud.value} {...props} />}
    </div>
  );
}
