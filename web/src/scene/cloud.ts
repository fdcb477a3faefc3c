// A point for every soma that has a position, and a brighter one for each cell that fired in the bin on
// show. A cell that has only the place that we gave it shows when it fires, and in another colour.
import {
  AdditiveBlending,
  Box2,
  BufferAttribute,
  BufferGeometry,
  Color,
  MathUtils,
  Points,
  ShaderMaterial,
  Vector2,
  Vector3,
} from "three";
import type { Bin } from "../api/bins";
import { type Motion, Viewport } from "./viewport";

export const UNPLACED = 65535;
/** The server adds this to the X of a cell whose position is not known. */
const PLACED_BY_US = 32768;
const PICK_PIXELS = 12;

export const isOurs = (grid: Uint16Array | undefined, neuron: number) =>
  (grid?.[3 * neuron] ?? 0) >= PLACED_BY_US;

const vertexShader = `
  attribute float spikes;
  uniform vec2 look; // size in pixels, and brightness
  varying float heat;
  varying float depth;
  void main() {
    vec4 seen = modelViewMatrix * vec4(position, 1.0);
    heat = clamp((spikes - 1.0) / 2.0, 0.0, 1.0);
    depth = clamp(0.5 + 0.7 * (modelViewMatrix[3].z - seen.z), 0.0, 1.0);
    gl_PointSize = look.x * (1.0 + 0.5 * heat);
    gl_Position = projectionMatrix * seen;
  }`;

function dots(colour: string, capacity: number): Points<BufferGeometry, ShaderMaterial> {
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(3 * capacity), 3));
  geometry.setAttribute("spikes", new BufferAttribute(new Float32Array(capacity), 1));
  geometry.setDrawRange(0, 0);
  const material = new ShaderMaterial({
    vertexShader,
    fragmentShader: `
      uniform vec2 look;
      varying float heat;
      varying float depth;
      void main() {
        float r = 2.0 * length(gl_PointCoord - 0.5);
        gl_FragColor = vec4(look.y * (${colour}), 1.0);
      }`,
    uniforms: { look: { value: new Vector2() } },
    blending: AdditiveBlending,
    depthTest: false,
    transparent: true,
  });
  return Object.assign(new Points(geometry, material), { frustumCulled: false });
}

function paint({ material }: Points<BufferGeometry, ShaderMaterial>, size: number, gain: number): void {
  material.uniforms.look?.value.set(size, gain);
}

/** Centres the somas, scales them to a radius of 1, and turns the dataset's downward Y into an upward Z. */
function arrange(grid: Uint16Array): Float32Array {
  const [low, high, point] = [new Vector3().setScalar(UNPLACED), new Vector3(), new Vector3()];
  for (let at = 0; at < grid.length; at += 3) {
    if (isOurs(grid, at / 3)) continue;
    low.min(point.fromArray(grid, at));
    high.max(point);
  }
  const centre = low.clone().add(high).divideScalar(2);
  const radius = low.distanceTo(high) / 2 || 1;
  const places = new Float32Array(grid.length).fill(Number.NaN);
  for (let at = 0; at < grid.length; at += 3) {
    if (grid[at] === UNPLACED) continue;
    point.fromArray(grid, at).x %= PLACED_BY_US;
    point.sub(centre).divideScalar(radius);
    places.set([point.x, point.z, -point.y], at);
  }
  return places;
}

export class Cloud {
  readonly viewport: Viewport;
  protected readonly places: Float32Array;
  private readonly somas;
  private readonly sparks;
  private readonly ourSparks;
  private readonly marker = dots("vec3(1.0) * smoothstep(0.55, 0.7, r) * smoothstep(1.0, 0.85, r)", 1);
  private readonly reach: Vector2;
  private bin?: Bin;
  private drawn?: Bin;
  private somaCount = 0;

  /** Throws where there is no WebGL. `grid` has three numbers for each neuron. A flat diagram is seen `faceOn`. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly grid: Uint16Array,
    faceOn = false,
  ) {
    this.viewport = new Viewport(canvas, this, { antialias: false });
    const neurons = grid.length / 3;
    this.places = arrange(grid);
    this.somas = dots("mix(vec3(0.16, 0.62, 0.95), vec3(0.36, 0.4, 1.0), depth)", neurons);
    this.sparks = dots(
      "mix(vec3(1.0, 0.52, 0.12), vec3(1.0, 0.85, 0.55), heat) * pow(max(0.0, 1.0 - r), 1.6)",
      neurons,
    );
    this.ourSparks = dots("vec3(1.0, 0.25, 0.7) * pow(max(0.0, 1.0 - r), 1.2)", neurons);
    const all = Uint32Array.from({ length: neurons }, (_, index) => index);
    this.somaCount = this.fill(this.somas, all, false);
    const { scene, camera, controls } = this.viewport;
    scene.background = new Color("#05080d");
    scene.add(this.somas, this.sparks, this.ourSparks, this.marker);
    camera.position.fromArray(faceOn ? [0, -3.87, 0] : [0, -3.15, -2.25]);
    Object.assign(controls, { minDistance: 0.8, maxDistance: 6 });
    controls.update();
    this.reach = this.centreView();
  }

  /** Aims at the middle of the cloud as the camera sees it, and says how far it reaches to each side. */
  private centreView(): Vector2 {
    const { camera, controls } = this.viewport;
    const [seen, point] = [new Box2(), new Vector3()];
    camera.updateMatrixWorld();
    for (let at = 0; at < this.places.length; at += 3) {
      point.fromArray(this.places, at).applyMatrix4(camera.matrixWorldInverse);
      if (point.z < 0) seen.expandByPoint(new Vector2(point.x, point.y).divideScalar(-point.z));
    }
    const middle = seen.getCenter(new Vector2()).multiplyScalar(controls.getDistance());
    controls.target.set(middle.x, middle.y, 0).applyQuaternion(camera.quaternion);
    controls.update();
    return seen.getSize(new Vector2()).multiplyScalar(0.56).clampScalar(0.05, 1);
  }

  async load(): Promise<void> {
    this.viewport.start();
  }

  light(bin: Bin | undefined): void {
    if (bin === this.bin) return;
    this.bin = bin;
    this.viewport.invalidate();
  }

  mark(neuron: number | null): void {
    this.fill(this.marker, Uint32Array.from(neuron === null ? [] : [neuron]), isOurs(this.grid, neuron ?? 0));
    this.viewport.invalidate();
  }

  /** The soma nearest to a point of the canvas. One that is lit wins over one that is not. */
  pick(x: number, y: number): number | null {
    const { camera, canvas } = this.viewport;
    const point = new Vector3();
    let [best, nearest]: [number | null, number] = [null, PICK_PIXELS];
    const firing = new Set(this.bin?.firing.neurons);
    for (let neuron = 0; neuron < this.places.length / 3; neuron++) {
      if (isOurs(this.grid, neuron) && !firing.has(neuron)) continue;
      point.fromArray(this.places, 3 * neuron).project(camera);
      const away = Math.hypot(
        ((point.x + 1) / 2) * canvas.clientWidth - x,
        ((1 - point.y) / 2) * canvas.clientHeight - y,
      );
      const distance = firing.has(neuron) ? away - 3 : away;
      if (distance < nearest) [best, nearest] = [neuron, distance];
    }
    return best;
  }

  motion(): Motion {
    return "none";
  }

  fit(aspect: number): void {
    this.viewport.camera.fov = MathUtils.radToDeg(
      2 * Math.atan(Math.max(this.reach.y, this.reach.x / aspect)),
    );
  }

  update(): void {
    const { renderer, camera, controls } = this.viewport;
    // Dots add up, so fewer somas or more pixels need brighter ones to look the same.
    const pixels =
      (0.72 * renderer.domElement.height) /
      (controls.getDistance() * Math.tan(MathUtils.degToRad(camera.fov / 2)));
    const size = Math.max(1, Math.round(pixels / 600), Math.round(pixels / Math.sqrt(this.somaCount) / 2.5));
    paint(this.somas, size, Math.min(0.8, (0.085 * pixels ** 2) / (this.somaCount * size ** 2)));
    // A reflex lights a hundred cells where a frame lights thousands, and each must still be seen.
    const boost = MathUtils.clamp(40 / Math.sqrt(this.bin?.firing.neurons.length || 1), 1, 2.4);
    for (const sparks of [this.sparks, this.ourSparks])
      paint(sparks, MathUtils.clamp((boost * pixels) / 100, 2.5, 14), 0.85);
    paint(this.marker, 20 * renderer.getPixelRatio(), 1);
    if (this.bin === this.drawn) return;
    this.drawn = this.bin;
    const { neurons = new Uint32Array(), counts } = this.bin?.firing ?? {};
    this.fill(this.sparks, neurons, false, counts);
    this.fill(this.ourSparks, neurons, true, counts);
  }

  /** Takes either those of the neurons that have positions, or those that we placed. */
  private fill({ geometry }: Points, neurons: Uint32Array, ours: boolean, counts?: Uint8Array): number {
    const [position, spikes] = [geometry.getAttribute("position"), geometry.getAttribute("spikes")];
    let filled = 0;
    neurons.forEach((neuron, index) => {
      const place = this.places.subarray(3 * neuron, 3 * neuron + 3);
      if (place.length < 3 || Number.isNaN(place[0]) || isOurs(this.grid, neuron) !== ours) return;
      position.array.set(place, 3 * filled);
      spikes.array[filled++] = counts?.[index] ?? 0;
    });
    position.needsUpdate = spikes.needsUpdate = true;
    geometry.setDrawRange(0, filled);
    return filled;
  }
}
