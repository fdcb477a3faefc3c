// Everything that never moves: the desk, the things on it, the night outside, and the light.
import {
  Color,
  CylinderGeometry,
  DirectionalLight,
  DoubleSide,
  Fog,
  Group,
  HemisphereLight,
  LatheGeometry,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  PointLight,
  type Scene,
  SpotLight,
  TorusGeometry,
  Vector2,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { seeded, surface, textureOf } from "./paint";

const NIGHT = "#080b11";
const MAT_THICKNESS = 0.003;

function wood() {
  const pen = surface(1024, 512);
  const chance = seeded(7);
  pen.fillStyle = "#6a4326";
  pen.fillRect(0, 0, 1024, 512);
  for (let stroke = 0; stroke < 700; stroke++) {
    const y = chance() * 512;
    pen.strokeStyle = chance() < 0.55 ? "#38200f24" : "#a874461c";
    pen.lineWidth = 0.5 + chance() * 2;
    pen.beginPath();
    pen.moveTo(0, y);
    pen.bezierCurveTo(300, y + chance() * 16 - 8, 700, y + chance() * 16 - 8, 1024, y + chance() * 8 - 4);
    pen.stroke();
  }
  return textureOf(pen);
}

function cityLights() {
  const pen = surface(1536, 512);
  const chance = seeded(41);
  const sky = pen.createLinearGradient(0, 0, 0, 512);
  sky.addColorStop(0, NIGHT);
  sky.addColorStop(0.6, "#0f1c2c");
  sky.addColorStop(1, "#0a111b");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, 1536, 512);
  pen.globalCompositeOperation = "lighter";
  for (let light = 0; light < 170; light++) {
    const [x, y, radius] = [chance() * 1536, 230 + chance() * 230, 5 + chance() ** 2 * 15];
    const colour = chance() < 0.6 ? "255 170 80" : "70 190 255";
    const disc = pen.createRadialGradient(x, y, radius * 0.7, x, y, radius);
    disc.addColorStop(0, `rgb(${colour} / ${0.03 + chance() ** 2 * 0.17})`);
    disc.addColorStop(1, `rgb(${colour} / 0)`);
    pen.fillStyle = disc;
    pen.fillRect(x - radius, y - radius, radius * 2, radius * 2);
  }
  return textureOf(pen);
}

function mug(): Group {
  const glaze = new MeshStandardMaterial({ color: "#2f7f8c", roughness: 0.25, side: DoubleSide });
  const outline = [0, 0, 0.03, 0, 0.036, 0.006, 0.038, 0.08, 0.036, 0.082, 0.034, 0.08, 0.033, 0.06];
  const points = Array.from({ length: outline.length / 2 }, (_, n) =>
    new Vector2().fromArray(outline, 2 * n),
  );
  const cup = new Mesh(new LatheGeometry(points, 36), glaze);
  const coffee = new Mesh(
    new CylinderGeometry(0.034, 0.034, 0.002, 24),
    new MeshStandardMaterial({ color: "#24120a", roughness: 0.15 }),
  );
  const handle = new Mesh(new TorusGeometry(0.021, 0.0055, 10, 20, Math.PI).rotateZ(-Math.PI / 2), glaze);
  coffee.position.y = 0.068;
  handle.position.set(0.036, 0.043, 0);
  cup.castShadow = handle.castShadow = true;
  return new Group().add(cup, coffee, handle).rotateX(Math.PI / 2);
}

function sugar(): Group {
  const cube = new RoundedBoxGeometry(0.026, 0.026, 0.026, 1, 0.002);
  const white = new MeshLambertMaterial({ color: "#f6f1e6" });
  const pile = new Group();
  for (const [x, y, z, turn] of [
    [0, 0, 0.013, 0.3],
    [0.032, 0.008, 0.013, 0.7],
    [0.015, 0.004, 0.039, 1.1],
  ] as const) {
    const lump = new Mesh(cube, white).rotateZ(turn);
    lump.position.set(x, y, z);
    lump.castShadow = true;
    pile.add(lump);
  }
  return pile;
}

/** Returns the things, without the lights. */
export function furnish(scene: Scene, floor: number): Group {
  scene.background = new Color(NIGHT);
  scene.fog = new Fog(NIGHT, 1.2, 2.6);

  const desk = new Mesh(new PlaneGeometry(3.4, 1.5), new MeshLambertMaterial({ map: wood() }));
  desk.position.set(0.1, -0.2, floor - MAT_THICKNESS);
  const mat = new Mesh(
    new RoundedBoxGeometry(0.56, 0.42, 0.04, 3, 0.02).scale(1, 1, MAT_THICKNESS / 0.04),
    new MeshLambertMaterial({ color: "#33434f" }),
  );
  mat.position.set(0.02, 0, floor - MAT_THICKNESS / 2);
  desk.receiveShadow = mat.receiveShadow = true;
  const night = new Mesh(
    new PlaneGeometry(4.2, 1.4).rotateX(Math.PI / 2),
    new MeshBasicMaterial({ map: cityLights(), fog: false, toneMapped: false }),
  );
  night.position.set(0.4, 1.1, floor + 0.25);
  const [cup, lumps] = [mug(), sugar()];
  cup.position.set(0.44, -0.03, floor - MAT_THICKNESS);
  lumps.position.set(0.335, -0.15, floor - MAT_THICKNESS);

  const lamp = new SpotLight("#ffe2bd", 3.3, 0, 0.62, 1, 2);
  lamp.position.set(-0.12, -0.42, 0.78);
  lamp.target.position.set(0.08, 0.02, floor);
  lamp.castShadow = true;
  lamp.shadow.mapSize.set(1024, 1024);
  lamp.shadow.camera.near = 0.4;
  lamp.shadow.camera.far = 1.6;
  lamp.shadow.bias = -0.002;
  lamp.shadow.radius = 3;
  const screenGlow = new PointLight("#3fd4ff", 0.11, 0, 2);
  screenGlow.position.set(0.28, 0.08, 0.07);
  const moon = new DirectionalLight("#86b4ff", 1.1);
  moon.position.set(-0.7, 0.7, 0.3);
  const fill = new HemisphereLight("#8fa9cc", "#6b4526", 0.75);
  fill.position.set(0, 0, 1);
  const things = new Group().add(desk, mat, night, cup, lumps);
  scene.add(things, lamp, lamp.target, screenGlow, moon, fill);
  return things;
}
