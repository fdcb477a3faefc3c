// The articulated flybody model. It takes any pose, and knows nothing about typing.
import { Color, DoubleSide, Mesh, MeshStandardMaterial, type Object3D, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Rig } from "../typing/rig";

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

export class Fly {
  readonly bristles: Object3D[] = [];
  private readonly bodies = new Map<string, { node: Object3D; rest: Quaternion }>();

  private constructor(
    readonly thorax: Object3D,
    private readonly rig: Rig,
  ) {
    const finishes = materials();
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
    });
  }

  static async load(rig: Rig): Promise<Fly> {
    const model = await new GLTFLoader().loadAsync("static/fly.glb");
    return new Fly(model.scene.getObjectByName("thorax") as Object3D, rig);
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
