// The workstation in 3D. It shows what it is told, and keeps no time of its own but for idling.
import { ACESFilmicToneMapping, type Group, MathUtils } from "three";
import type { Rig } from "../typing/rig";
import { Backdrop } from "./backdrop";
import { Fly } from "./fly";
import { Keyboard } from "./keyboard";
import { Monitor, type Screen } from "./monitor";
import { blend, type Typing, typingLegs, waitingLegs, wholePose } from "./motion";
import { MONO, SANS } from "./paint";
import { type Reaction, Reactor } from "./reaction";
import { furnish } from "./room";
import { Sights } from "./sights";
import { drawsInSoftware, type Motion, reducedMotion, Viewport } from "./viewport";

/** Asked at each frame: what is being typed, and whether its clock is running. */
export type Typist = () => (Typing & { moving: boolean }) | null;

const SETTLE_SECONDS = 0.25;
const [TALLEST_VIEW, WIDEST_VIEW] = [25, 42]; // degrees that must stay in view, upright and across

export class Desk {
  readonly viewport: Viewport;
  private readonly monitor = new Monitor();
  private fly?: Fly;
  private reactor?: Reactor;
  private readonly sights = new Sights();
  private keyboard?: Keyboard;
  private room?: Group;
  private backdrop?: Backdrop;
  private screen?: Screen;
  private painted?: Screen;
  private lastTyping = { at: 0, legs: [] as number[] };

  /** Throws where there is no WebGL. A clip gives its own clock, in seconds. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly rig: Rig,
    private readonly typist: Typist,
    private readonly reaction: () => Reaction | null,
    private readonly filmTime?: () => number,
  ) {
    this.viewport = new Viewport(canvas, this);
    const { renderer, camera, controls } = this.viewport;
    renderer.toneMapping = ACESFilmicToneMapping;
    renderer.shadowMap.enabled = true;
    camera.position.set(0.0, -1.06, 0.33);
    controls.target.set(0.115, 0.03, 0.005);
    Object.assign(controls, {
      minDistance: 0.45,
      maxDistance: 1.3,
      minAzimuthAngle: -0.9,
      maxAzimuthAngle: 0.6,
      minPolarAngle: 0.7,
      maxPolarAngle: 1.5,
    });
    controls.update();
  }

  async load(): Promise<void> {
    const fonts = [MONO, SANS].map((family) => document.fonts.load(`16px ${family}`));
    [this.fly] = await Promise.all([Fly.load(this.rig), ...fonts]);
    this.keyboard = new Keyboard(this.rig);
    this.reactor = new Reactor(this.fly.thorax, this.rig);
    const { scene } = this.viewport;
    this.room = furnish(scene, this.rig.keyboard.desk);
    this.monitor.group.position.set(0.36, 0.19, this.rig.keyboard.desk - 0.003);
    this.monitor.group.rotation.z = -0.68;
    scene.add(this.fly.thorax, this.keyboard.group, this.monitor.group, this.sights.group);
    this.lastTyping = { at: this.now() - 1, legs: waitingLegs(this.rig, 0) };
    if (drawsInSoftware()) this.backdrop = new Backdrop(this.viewport);
    if (!this.filmTime) this.viewport.start();
  }

  private now(): number {
    return this.filmTime?.() ?? performance.now() / 1000;
  }

  /** Whoever makes a clip is not its viewer, so it moves whatever their setting. */
  private get isStill(): boolean {
    return reducedMotion.matches && !this.filmTime;
  }

  show(screen: Screen): void {
    if (JSON.stringify(screen) === JSON.stringify(this.screen)) return;
    this.screen = screen;
    this.viewport.invalidate();
  }

  motion(): Motion {
    if (this.isStill) return "none";
    return this.typist()?.moving || this.isReacting() ? "fast" : "slow";
  }

  private isReacting(): boolean {
    const { moving, sightings = [], gestures = {} } = this.reaction() ?? {};
    return (
      !!moving && (sightings.some(({ strength }) => strength > 0) || Object.values(gestures).some(Boolean))
    );
  }

  fit(aspect: number): void {
    const upright = 2 * Math.atan(Math.tan(MathUtils.degToRad(WIDEST_VIEW / 2)) / aspect);
    this.viewport.camera.fov = Math.max(TALLEST_VIEW, MathUtils.radToDeg(upright));
  }

  update(coarse: boolean): void {
    this.backdrop?.refresh((still) => this.stage(still));
    // Shadows and bristles are over half of the triangles.
    this.viewport.renderer.shadowMap.autoUpdate = !coarse && !this.backdrop;
    for (const bristles of this.fly?.bristles ?? []) bristles.visible = !coarse;
    const [still, now] = [this.isStill, this.now()];
    const typing = still ? null : this.typist();
    if (typing) this.lastTyping = { at: now, legs: typingLegs(this.rig, typing) };
    const idle = still ? 1 : now - this.lastTyping.at;
    const legs = blend(this.lastTyping.legs, waitingLegs(this.rig, idle), Math.min(1, idle / SETTLE_SECONDS));
    const gaze = typing ? 1 - Math.min(1, typing.elapsed / 300) : MathUtils.smoothstep(idle, 0, 0.6);
    const resting = wholePose(this.rig, legs, still ? 0 : now, gaze);
    const reaction = this.reaction();
    this.fly?.pose(reaction && !still && this.reactor ? this.reactor.pose(resting, reaction) : resting);
    // A shape that stands still has its full size.
    this.sights.update(
      reaction?.sightings ?? [],
      reaction && !still ? reaction.time : 40,
      reaction?.presence ?? 0,
    );
    this.keyboard?.update(typing);
    if (this.screen && this.screen !== this.painted) this.monitor.show(this.screen);
    this.painted = this.screen;
  }

  /** The backdrop has the shadow of the fly at rest. */
  private stage(still: boolean): void {
    this.viewport.renderer.shadowMap.needsUpdate = still;
    this.fly?.pose(wholePose(this.rig, waitingLegs(this.rig, 0), 0, 1));
    this.fly?.showOnlyShadow(still);
    this.keyboard?.showBoard(still);
    for (const part of [this.room, this.monitor.housing]) if (part) part.visible = still;
    this.sights.group.visible = !still;
  }
}
