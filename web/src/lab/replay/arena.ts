// The replay in 3D: a ruled floor, lights, the fly, the path it has taken, and a camera that keeps up.
import {
  ACESFilmicToneMapping,
  BufferGeometry,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Points,
  PointsMaterial,
  RepeatWrapping,
  SpotLight,
  Vector3,
} from "three";
import { Fly } from "../../scene/fly";
import { surface, textureOf } from "../../scene/paint";
import { type Motion, Viewport } from "../../scene/viewport";
import { loadRig } from "../../typing/rig";
import { Actor } from "./actor";
import { FLOOR, moveAt, ramp } from "./moves";
import { gaitOf, type Phase } from "./timeline";

export interface Cue {
  phases: Phase[];
  seconds: number;
  playing: boolean;
  stimulated: boolean;
}

const NIGHT = "#05080d";
const FLOOR_WIDTH = 8;
const DOTS_PER_SECOND = 16;
const [TALLEST_VIEW, WIDEST_VIEW] = [25, 36]; // degrees that must stay in view, upright and across

/** Squares of one millimetre. */
function ruledFloor(): Mesh {
  const pen = surface(128, 128);
  pen.fillStyle = "#2b3b50";
  pen.fillRect(0, 0, 128, 128);
  pen.strokeStyle = "#4d7592";
  pen.lineWidth = 2;
  pen.strokeRect(0, 0, 128, 128);
  const map = Object.assign(textureOf(pen), { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 });
  map.repeat.setScalar(FLOOR_WIDTH / 0.1);
  const floor = new Mesh(new PlaneGeometry(FLOOR_WIDTH, FLOOR_WIDTH), new MeshLambertMaterial({ map }));
  floor.position.z = FLOOR - 0.001;
  floor.receiveShadow = true;
  return floor;
}

export class Arena {
  readonly viewport: Viewport;
  private readonly lights = new Group();
  private readonly rim = new DirectionalLight();
  private readonly path = new Points(
    new BufferGeometry(),
    new PointsMaterial({ color: "#ffb454", size: 0.014 }),
  );
  private readonly followed = new Vector3();
  private swung = 0;
  private actor?: Actor;
  private cue?: Cue;

  /** Throws where there is no WebGL. */
  constructor(canvas: HTMLCanvasElement) {
    this.viewport = new Viewport(canvas, this);
    const { renderer, camera, controls, scene } = this.viewport;
    renderer.toneMapping = ACESFilmicToneMapping;
    renderer.shadowMap.enabled = true;
    camera.position.set(0.56, -0.82, 0.27);
    controls.target.set(-0.04, 0, -0.048);
    Object.assign(controls, { minDistance: 0.5, maxDistance: 1.6, maxPolarAngle: 1.55 });
    controls.update();

    const lamp = new SpotLight("#ffe2bd", 3.4, 0, 0.5, 1, 0);
    lamp.position.set(0.3, -0.45, 1.3);
    lamp.castShadow = true;
    lamp.shadow.mapSize.set(1024, 1024);
    Object.assign(lamp.shadow.camera, { near: 0.6, far: 2.2 });
    Object.assign(lamp.shadow, { bias: -0.002, radius: 3 });
    this.rim.position.set(-0.6, 0.8, 0.16);
    this.lights.add(lamp, lamp.target);
    const fill = new HemisphereLight("#5f7899", "#b07a48", 0.8);
    fill.position.set(0, 0, 1);
    scene.background = new Color(NIGHT);
    scene.fog = new Fog(NIGHT, 1.2, 2.9);
    this.path.frustumCulled = false;
    scene.add(ruledFloor(), this.lights, this.rim, fill, this.path);
  }

  async load(): Promise<void> {
    const rig = await loadRig();
    this.actor = new Actor(await Fly.load(rig), rig);
    this.viewport.scene.add(this.actor.fly.thorax);
    this.viewport.start();
  }

  show(cue: Cue): void {
    if (cue.phases !== this.cue?.phases) {
      const dots = Array.from({ length: (cue.phases.at(-1)?.end ?? 0) * DOTS_PER_SECOND }, (_, dot) =>
        new Vector3().setFromMatrixPosition(moveAt(cue.phases, dot / DOTS_PER_SECOND).thorax),
      );
      // A walk leaves its track on the floor.
      if (gaitOf(cue.phases)) for (const dot of dots) dot.z = FLOOR + 0.003;
      this.path.geometry.dispose();
      this.path.geometry = new BufferGeometry().setFromPoints(dots);
    }
    this.cue = cue;
    this.viewport.invalidate();
  }

  motion(): Motion {
    return this.cue?.playing ? "fast" : "none";
  }

  fit(aspect: number): void {
    const upright = 2 * Math.atan(Math.tan(MathUtils.degToRad(WIDEST_VIEW / 2)) / aspect);
    this.viewport.camera.fov = Math.max(TALLEST_VIEW, MathUtils.radToDeg(upright));
  }

  update(coarse: boolean): void {
    if (!this.actor || !this.cue) return;
    const { phases, seconds, stimulated } = this.cue;
    const { camera, controls } = this.viewport;
    for (const bristles of this.actor.fly.bristles) bristles.visible = !coarse;
    this.actor.act(phases, seconds);
    this.path.geometry.setDrawRange(0, Math.floor(seconds * DOTS_PER_SECOND));
    this.rim.color.set(stimulated ? "#ff5a3c" : "#6fc4ff");
    this.rim.intensity = stimulated ? 2.6 : 1.6;

    // The camera trails the fly and backs away as it climbs, so that the floor and the shadow stay in view.
    const { position } = this.actor.fly.thorax;
    const aim = position.clone().multiply(new Vector3(0.93, 0.93, 0.86));
    for (const moved of [camera.position, controls.target]) moved.add(aim).sub(this.followed);
    this.followed.copy(aim);
    // It also swings to the front, where both wings show. Each change is relative, so that dragging still works.
    const swing = 0.4 * ramp(position.z, 0.03, 0.42);
    camera.position
      .sub(controls.target)
      .applyAxisAngle(camera.up, swing - this.swung)
      .add(controls.target);
    camera.lookAt(controls.target);
    this.swung = swing;
    this.lights.position.set(position.x, position.y, 0);
    camera.zoom = 1 / (1 + 0.6 * Math.max(0, position.z));
    camera.updateProjectionMatrix();
  }
}
