// The soma cloud, with the circuit over it.
import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Vector3 } from "three";
import { getBytes, messageOf } from "../../api/http";
import { Cloud, UNPLACED } from "../../scene/cloud";
import { Absent } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { Overlay, type Point, type Shown, type View } from "./overlay";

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

export function Wiring(shown: Shown) {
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
  const [positions, view] = [grid.value, cloud.value?.view.value];
  if (!positions) return <Absent>{problem.value || "Loading the anatomy."}</Absent>;
  if (positions.every((place) => place === UNPLACED))
    return <Absent>This brain has no soma positions.</Absent>;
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
