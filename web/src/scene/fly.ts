// The articulated flybody model. It takes any pose, and knows nothing about typing.
import {
  Color,
  DoubleSide,
  LinearFilter,
  Mesh,
  MeshMatcapMaterial,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Rig } from "../typing/rig";
import { surface, textureOf } from "./paint";
import { drawsInSoftware } from "./viewport";

export interface Pose {
  /** The thorax's position and rotation vector. */
  root: number[];
  /** By joint name. A joint left out is at zero. */
  angles: Record<string, number>;
}

const finish = (color: string, roughness: number) => new MeshStandardMaterial({ color, roughness });

function materials(): Record<string, MeshStandardMaterial> {
  return {
    body: finish("#b9772f", 0.42),
    lower: finish("#dcb070", 0.55),
    red: new MeshStandardMaterial({ color: "#c8180c", roughness: 0.3, emissive: "#2c0200" }),
    ocelli: finish("#3a1a0a", 0.2),
    black: finish("#1a100a", 0.5),
    "bristle-brown": finish("#24140a", 0.5),
    brown: finish("#5c3314", 0.45),
    membrane: new MeshStandardMaterial({
      color: "#bcd6e6",
      roughness: 0.22,
      transparent: true,
      opacity: 0.3,
      side: DoubleSide,
      depthWrite: false,
    }),
  };
}

/** Darkens the rear edge of an abdominal plate, as on the animal. flybody's plates are one colour. */
function band(mesh: Mesh<Mesh["geometry"], MeshStandardMaterial>): void {
  const position = mesh.geometry.getAttribute("position");
  const colours = position.clone();
  const box = mesh.geometry.boundingBox;
  if (!box) return;
  const [light, dark] = [mesh.material.color, new Color("#2a160a")];
  for (let index = 0; index < position.count; index++) {
    const along = (position.getY(index) - box.min.y) / (box.max.y - box.min.y);
    const { r, g, b } = light.clone().lerp(dark, Math.min(1, Math.max(0, (along - 0.45) * 4)));
    colours.setXYZ(index, r, g, b);
  }
  mesh.geometry.setAttribute("color", colours);
  mesh.material = new MeshStandardMaterial({ vertexColors: true, roughness: 0.38 });
}

/** The room's lights as they fall on a white ball. Looking a shade up in it is quicker than computing it. */
function shading() {
  const pen = surface(128, 128);
  const light = (x: number, y: number, radius: number, colour: string) => {
    const glow = pen.createRadialGradient(x, y, 0, x, y, radius);
    glow.addColorStop(0, colour);
    glow.addColorStop(1, "#000");
    Object.assign(pen, { fillStyle: glow, globalCompositeOperation: "screen" });
    pen.fillRect(0, 0, 128, 128);
  };
  light(64, 64, 1000, "#4a4441");
  light(54, 28, 92, "#fff6e6");
  light(2, 30, 44, "#6f9be0");
  light(130, 56, 40, "#3f9cb8");
  return Object.assign(textureOf(pen), { generateMipmaps: false, minFilter: LinearFilter });
}

export class Fly {
  readonly bristles: Object3D[] = [];
  private readonly bodies = new Map<string, { node: Object3D; rest: Quaternion }>();

  private constructor(
    readonly thorax: Object3D,
    private readonly rig: Rig,
  ) {
    const finishes = materials();
    const matcap = drawsInSoftware() && shading();
    thorax.traverse((node) => {
      if (!(node instanceof Mesh)) {
        this.bodies.set(node.name, { node, rest: node.quaternion.clone() });
        return;
      }
      const name: string = node.material.name;
      node.geometry.computeVertexNormals();
      node.material = finishes[name];
      if (name === "black" || name === "bristle-brown") this.bristles.push(node);
      node.castShadow = name === "body" || name === "brown";
      if (name === "body" && /^abdomen_\d/.test(node.name)) band(node);
      if (!matcap) return;
      const { color, vertexColors, transparent, opacity, side, depthWrite } =
        node.material as MeshStandardMaterial;
      const look = { color, vertexColors, transparent, opacity, side, depthWrite, forceSinglePass: true };
      node.material = new MeshMatcapMaterial({ ...look, matcap, toneMapped: false, fog: false });
      node.material.color.multiplyScalar(1.5);
    });
  }

  static async load(rig: Rig): Promise<Fly> {
    const model = await new GLTFLoader().loadAsync(
      drawsInSoftware() ? "static/fly-light.glb" : "static/fly.glb",
    );
    return new Fly(model.scene.getObjectByName("thorax") as Object3D, rig);
  }

  showOnlyShadow(only: boolean): void {
    this.thorax.traverse((node) => {
      if (!(node instanceof Mesh)) return;
      Object.assign(node.material, { colorWrite: !only, depthWrite: !only && !node.material.transparent });
    });
  }

  pose({ root, angles }: Pose): void {
    const turn = new Quaternion();
    const axis = new Vector3();
    for (const { node, rest } of this.bodies.values()) node.quaternion.copy(rest);
    for (const joint of this.rig.joints) {
      const angle = Math.min(joint.range[1], Math.max(joint.range[0], angles[joint.name] ?? 0));
      this.bodies
        .get(joint.body)
        ?.node.quaternion.multiply(turn.setFromAxisAngle(axis.fromArray(joint.axis), angle));
    }
    this.thorax.position.fromArray(root);
    const angle = axis.fromArray(root, 3).length();
    this.thorax.quaternion.setFromAxisAngle(axis.normalize(), angle);
  }
}
