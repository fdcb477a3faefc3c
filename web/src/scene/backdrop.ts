// A picture of what stands still, which takes its place until the view changes. In software, lighting the
// room takes over ten times as long as copying its picture.
import { FramebufferTexture, Mesh, PlaneGeometry, ShaderMaterial } from "three";
import type { Viewport } from "./viewport";

export class Backdrop {
  private readonly picture: { value: FramebufferTexture | null } = { value: null };
  private readonly mesh = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      uniforms: { picture: this.picture },
      vertexShader: "void main() { gl_Position = vec4(position, 1.0); }",
      fragmentShader: `
        uniform sampler2D picture;
        void main() { gl_FragColor = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); }`,
      depthTest: false,
      depthWrite: false,
    }),
  );
  private view = "";

  constructor(private readonly viewport: Viewport) {
    viewport.scene.add(Object.assign(this.mesh, { frustumCulled: false, renderOrder: -2 }));
    viewport.renderer.domElement.addEventListener("webglcontextrestored", () => {
      this.view = "";
    });
  }

  /** `stage(true)` must show only what stands still, and `stage(false)` only what moves. */
  refresh(stage: (still: boolean) => void): void {
    const { renderer, scene, camera } = this.viewport;
    const canvas = renderer.domElement;
    const view = [canvas.width, canvas.height, ...camera.position].join();
    if (view === this.view) return;
    this.view = view;
    this.mesh.visible = false;
    stage(true);
    renderer.render(scene, camera);
    this.picture.value?.dispose();
    this.picture.value = new FramebufferTexture(canvas.width, canvas.height);
    renderer.copyFramebufferToTexture(this.picture.value);
    this.mesh.visible = true;
    stage(false);
  }
}
