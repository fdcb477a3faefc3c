import { Group, Mesh, MeshLambertMaterial, MeshStandardMaterial } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { Key, Rig } from "../typing/rig";
import type { Typing } from "./motion";
import { SANS, surface, textureOf } from "./paint";

const PIXELS_PER_UNIT = 5600;
const GLOW_TAPS = 4;

function legends({ keyboard }: Rig) {
  const pen = surface(keyboard.width * PIXELS_PER_UNIT, keyboard.depth * PIXELS_PER_UNIT);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const key of keyboard.keys) {
    const x = (keyboard.width / 2 - key.y) * PIXELS_PER_UNIT;
    const y = (keyboard.near_edge + keyboard.depth - key.x) * PIXELS_PER_UNIT;
    const [width, height] = [key.width * PIXELS_PER_UNIT + 12, keyboard.key_depth * PIXELS_PER_UNIT + 12];
    const plain = key.name.length === 1 || key.name === "Space";
    pen.fillStyle = key.name === "Enter" ? "#f08a2c" : plain ? "#e9e2d2" : "#5d6b78";
    pen.fillRect(x - width / 2, y - height / 2, width, height);
    pen.fillStyle = plain ? "#20262e" : "#f4f1ea";
    pen.font = `700 ${plain ? 52 : 28}px ${SANS}`;
    pen.fillText(key.name.replace(/^(Left|Right) |^Space$/, ""), x, y + 2);
  }
  return Object.assign(textureOf(pen), { anisotropy: 4 });
}

export class Keyboard {
  readonly group = new Group();
  private readonly caps = new Map<Key, Mesh<RoundedBoxGeometry, MeshLambertMaterial>>();
  private readonly shell: Mesh<RoundedBoxGeometry, MeshStandardMaterial>;
  private isWhole = true;

  constructor(private readonly rig: Rig) {
    const { keyboard } = rig;
    const [length, height] = [keyboard.depth + keyboard.palm_rest + 0.008, keyboard.case_top - keyboard.desk];
    const shell = new Mesh(
      new RoundedBoxGeometry(length, keyboard.width + 0.014, height, 2, 0.003),
      new MeshStandardMaterial({ color: "#2b323c", roughness: 0.45 }),
    );
    shell.position.set(
      keyboard.near_edge - keyboard.palm_rest - 0.002 + length / 2,
      0,
      keyboard.desk + height / 2,
    );
    shell.receiveShadow = shell.castShadow = true;
    shell.renderOrder = -1;
    this.group.add(shell);
    this.shell = shell;

    const map = legends(rig);
    for (const key of keyboard.keys) {
      const cap = new Mesh(this.capShape(key), new MeshLambertMaterial({ map, emissive: "#00b4ff" }));
      cap.position.set(key.x, key.y, 0);
      cap.receiveShadow = true;
      this.caps.set(key, cap);
      this.group.add(cap);
    }
    this.update(null);
  }

  /** Without the board, only the keys that glow are drawn. Its case still hides the legs behind it. */
  showBoard(isWhole: boolean): void {
    this.isWhole = this.shell.material.colorWrite = isWhole;
    this.update(null);
  }

  /** A key is down while the claw is on it, and glows for a few taps more. */
  update(typing: Typing | null): void {
    const time = typing ? typing.elapsed / typing.script.interval : 0;
    const struck = new Map<Key | undefined, number>();
    for (let tap = Math.floor(time) - GLOW_TAPS; typing && tap <= time; tap++) {
      const age = time - tap - 1;
      if (age > -0.06) struck.set(typing.script.keys[tap], age);
    }
    for (const [key, cap] of this.caps) {
      const age = struck.get(key) ?? GLOW_TAPS;
      const down = Math.min(1, Math.max(0, (0.5 - age) * 4));
      cap.position.z = this.rig.keyboard.key_top - down * this.rig.keyboard.key_travel;
      const glow = Math.min(1, Math.max(0, 1.2 - age / (GLOW_TAPS / 1.2)));
      cap.visible = this.isWhole || glow > 0;
      cap.material.emissiveIntensity = glow * 0.9;
      cap.material.color.setScalar((1 - glow) ** 3);
    }
  }

  /** A tapered cap with its top at zero, textured from above with the whole keyboard's legends. */
  private capShape(key: Key): RoundedBoxGeometry {
    const { keyboard } = this.rig;
    const height = keyboard.key_top - keyboard.case_top - 0.001;
    const shape = new RoundedBoxGeometry(keyboard.key_depth, key.width, height, 1, 0.0014);
    shape.translate(0, 0, -height / 2);
    const [position, uv] = [shape.getAttribute("position"), shape.getAttribute("uv")];
    for (let index = 0; index < position.count; index++) {
      const flare = (-position.getZ(index) / height) * 0.0009;
      const [x, y] = [position.getX(index), position.getY(index)];
      position.setXY(index, x + Math.sign(x) * flare, y + Math.sign(y) * flare);
      uv.setXY(index, 0.5 - (key.y + y) / keyboard.width, (key.x + x - keyboard.near_edge) / keyboard.depth);
    }
    return shape;
  }
}
