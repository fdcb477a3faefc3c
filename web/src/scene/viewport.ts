// A WebGL canvas that draws only when asked, never queues a second frame, and eases off when frames are slow.
import { PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const SLOW_FRAME_MS = 70;
const LONGEST_FRAME_MS = 2000;
const LOWEST_SCALE = 0.5;

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

let software: boolean | undefined;

/** Whether WebGL has no graphics card to run on. The answer of a first, small context holds for all. */
export function drawsInSoftware(): boolean {
  if (software === undefined) {
    const gl = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("webgl2");
    const name = gl?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    software = !!name && /swiftshader|llvmpipe|software|basic render/i.test(gl?.getParameter(name));
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return software;
}

/** What the next frame is for. Fast motion may be drawn coarsely; the others are always sharp. */
export type Motion = "none" | "slow" | "fast";

export class Viewport {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(30, 1, 0.02, 40);
  readonly controls: OrbitControls;
  private readonly gl: WebGL2RenderingContext;
  private readonly observers: { disconnect(): void }[];
  private fence: WebGLSync | null = null;
  private stale = true;
  private visible = true;
  private dragging = false;
  private scale = 1;
  private coarse = false;
  private startedAt = 0;
  private finishedAt = 0;
  private frameMs = 0;
  private lastTook = 0;
  private frames = 0;
  private timer = 0;

  /** Throws where there is no WebGL. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly subject: { motion(): Motion; update(coarse: boolean): void; fit(aspect: number): void },
    { antialias = true } = {},
  ) {
    // A page waits for each frame of a WebGL canvas that is on it, so a slow one is drawn aside and copied.
    const buffer = drawsInSoftware() ? document.createElement("canvas") : canvas;
    const gl = buffer.getContext("webgl2", { antialias, preserveDrawingBuffer: true });
    if (!gl) throw new Error("WebGL is not available.");
    this.gl = gl;
    this.renderer = new WebGLRenderer({ canvas: buffer, context: gl });
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.enablePan = false;
    // The wheel scrolls the page. With Ctrl, which is also how a trackpad reports a pinch, it zooms.
    const allowZoom = (event: WheelEvent) => {
      this.controls.enableZoom = event.ctrlKey;
    };
    canvas.addEventListener("wheel", allowZoom, { capture: true, passive: true });
    canvas.style.touchAction = "pan-y";
    this.controls.addEventListener("change", () => this.invalidate());
    this.controls.addEventListener("start", () => {
      this.dragging = true;
    });
    this.controls.addEventListener("end", () => {
      this.dragging = false;
    });
    buffer.addEventListener("webglcontextrestored", () => this.invalidate());
    const resizes = new ResizeObserver(() => this.invalidate());
    const sightings = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1)?.isIntersecting ?? true;
    });
    resizes.observe(canvas);
    sightings.observe(canvas);
    this.observers = [resizes, sightings];
  }

  start(): void {
    this.timer = requestAnimationFrame(() => this.start());
    if (this.finished()) this.draw();
  }

  invalidate(): void {
    this.stale = true;
  }

  /** For a canvas that is on no page: draws it now, at this size, unless nothing has changed. */
  picture(width: number, height: number): HTMLCanvasElement {
    if (this.stale || this.subject.motion() !== "none") this.render(width, height, 1);
    return this.renderer.domElement;
  }

  dispose(): void {
    cancelAnimationFrame(this.timer);
    for (const observer of this.observers) observer.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // a browser allows only a few
  }

  private finished(): boolean {
    const { gl, fence } = this;
    if (!fence) return true;
    if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return false;
    gl.deleteSync(fence);
    this.fence = null;
    const { domElement: buffer } = this.renderer;
    if (buffer !== this.canvas) {
      Object.assign(this.canvas, { width: buffer.width, height: buffer.height });
      this.canvas.getContext("2d", { willReadFrequently: true })?.drawImage(buffer, 0, 0);
    }
    this.canvas.dataset.frames = String(++this.frames);
    // One long frame may be shaders compiling or a hidden tab, so it takes two in a row to count.
    const took = performance.now() - this.startedAt;
    [this.frameMs, this.lastTook] = [Math.min(took, this.lastTook, LONGEST_FRAME_MS), took];
    const slow = this.frameMs > SLOW_FRAME_MS;
    this.scale = Math.min(1, Math.max(LOWEST_SCALE, this.scale * (slow ? 0.75 : 1.01)));
    this.finishedAt = performance.now();
    return true;
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!this.visible || width === 0 || height === 0) return;
    const motion = this.dragging ? "fast" : this.subject.motion();
    const urgent = this.stale || this.coarse || motion === "fast";
    if (!urgent && motion === "none") return;
    // A slow frame leaves the page little of the machine, so the page gets a turn after each.
    const isSoftware = drawsInSoftware();
    const rest =
      this.frameMs * (this.frameMs > SLOW_FRAME_MS ? (urgent ? 0.3 : 4) : Number(isSoftware && !urgent));
    if (performance.now() < this.finishedAt + rest) return;

    // In software the time goes by the triangles, and a new size would need a new backdrop.
    this.coarse = motion === "fast" && this.scale < 1 && (this.dragging || !isSoftware);
    const share = this.coarse ? Math.ceil(this.scale * 4 - 0.5) / 4 : 1;
    this.startedAt = performance.now();
    this.render(width, height, share * Math.min(devicePixelRatio, isSoftware ? 1.5 : 2));
    this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.gl.flush();
  }

  private render(width: number, height: number, ratio: number): void {
    const { camera, renderer } = this;
    const canvas = renderer.domElement;
    this.stale = false;
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    camera.aspect = width / height;
    this.subject.fit(camera.aspect);
    camera.updateProjectionMatrix();
    this.subject.update(this.coarse);
    renderer.render(this.scene, camera);
  }
}
