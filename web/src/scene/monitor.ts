import { Group, LinearFilter, Mesh, MeshBasicMaterial, MeshStandardMaterial, PlaneGeometry } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { MONO, surface, textureOf } from "./paint";
import { drawsInSoftware } from "./viewport";

export interface Screen {
  title: string;
  status: string;
  prompt: string;
  typing: boolean;
  lines: { kind: string; text: string }[];
}

const [WIDTH, HEIGHT] = [0.44, 0.275];
const [PIXELS_WIDE, PIXELS_HIGH, MARGIN, LINE] = [1024, 640, 44, 46];
const COLUMNS = 44;
const ROWS = 11;
const COLOURS: Record<string, string> = { prompt: "#c9f8ff", message: "#3fdcff", error: "#ff8f80" };
const DIM = "#2a9db8";
const segmenter = new Intl.Segmenter();

function wrap(text: string): string[] {
  return text.split("\n").flatMap((paragraph) => {
    const rows: string[] = [];
    let rest = Array.from(segmenter.segment(paragraph), (part) => part.segment);
    while (rest.length > COLUMNS) {
      const cut = rest.lastIndexOf(" ", COLUMNS) + 1 || COLUMNS;
      rows.push(rest.slice(0, cut).join(""));
      rest = rest.slice(cut);
    }
    return [...rows, rest.join("")];
  });
}

export class Monitor {
  readonly group = new Group();
  readonly housing = new Group();
  private readonly scale = drawsInSoftware() ? 0.5 : 1;
  private readonly pen = surface(PIXELS_WIDE * this.scale, PIXELS_HIGH * this.scale);
  private readonly texture = textureOf(this.pen);

  /** The group's origin is on the desk, and the screen faces its -Y. */
  constructor() {
    this.pen.scale(this.scale, this.scale);
    // In software, making mipmaps for each typed letter would take as long as the frame.
    if (this.scale < 1) Object.assign(this.texture, { generateMipmaps: false, minFilter: LinearFilter });
    const plastic = new MeshStandardMaterial({ color: "#1b2027", roughness: 0.4 });
    const centre = 0.06 + HEIGHT / 2;
    const block = (width: number, depth: number, height: number, y: number, z: number) => {
      const mesh = new Mesh(new RoundedBoxGeometry(width, depth, height, 2, 0.004), plastic);
      mesh.position.set(0, y, z);
      mesh.castShadow = true;
      return mesh;
    };
    const screen = new Mesh(
      new PlaneGeometry(WIDTH, HEIGHT).rotateX(Math.PI / 2),
      new MeshBasicMaterial({ map: this.texture, toneMapped: false, fog: false }),
    );
    screen.position.set(0, -0.0075, centre);
    this.group.add(screen, this.housing);
    this.housing.add(
      block(WIDTH + 0.016, 0.014, HEIGHT + 0.016, 0, centre),
      block(0.04, 0.012, 0.16, 0.013, 0.08),
      block(0.15, 0.085, 0.008, 0.008, 0.004),
    );
  }

  show(screen: Screen): void {
    const { pen } = this;
    pen.letterSpacing = "0.1px"; // which turns off ligatures, so that != stays two characters
    const glow = pen.createRadialGradient(400, 240, 0, 400, 240, 800);
    glow.addColorStop(0, "#0a2a38");
    glow.addColorStop(1, "#04121a");
    pen.fillStyle = glow;
    pen.fillRect(0, 0, PIXELS_WIDE, PIXELS_HIGH);
    pen.fillStyle = "#0f3a4a";
    pen.fillRect(0, 0, PIXELS_WIDE, 64);
    pen.font = `600 27px ${MONO}`;
    pen.fillStyle = "#7fdff5";
    pen.textAlign = "right";
    pen.fillText(screen.status, PIXELS_WIDE - MARGIN, 42);
    pen.textAlign = "left";
    pen.fillText(screen.title, MARGIN, 42, 620);

    const tail = (text: string) => wrap(text.slice(-ROWS * COLUMNS * 2));
    const prompt = tail(`> ${screen.prompt}`).map((text) => ({ kind: "prompt", text }));
    // A tool's long output would push out what the agent said. The terminal on the page has it.
    const answer = screen.lines
      .filter(({ kind, text }) => kind !== "output" || text.length <= 3 * COLUMNS)
      .slice(-ROWS)
      .flatMap(({ kind, text }) => tail(text).map((text) => ({ kind, text })));
    // The start of the prompt stays on screen while a long answer scrolls under it.
    const kept = answer.length ? prompt.slice(0, 3) : prompt.slice(-ROWS);
    const rows = [...kept, ...answer.slice(-(ROWS - kept.length))];
    pen.font = `500 35px ${MONO}`;
    rows.forEach(({ kind, text }, row) => {
      const y = 122 + row * LINE + (row >= kept.length ? 18 : 0);
      pen.fillStyle = COLOURS[kind] ?? DIM;
      pen.fillText(text, MARGIN, y, PIXELS_WIDE - 2 * MARGIN);
      if (screen.typing && row === rows.length - 1)
        pen.fillRect(MARGIN + pen.measureText(text).width + 4, y - 31, 19, 39);
    });
    this.texture.needsUpdate = true;
  }
}
