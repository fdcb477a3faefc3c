import assert from "node:assert/strict";
import { test } from "node:test";
import { Bin } from "../src/api/bins";
import type { ActiveCircuitView } from "../src/api/types";
import { Flow, type FlowNode, spikesBy } from "../src/circuit/flow";
import { type Box, overlap } from "../src/circuit/labels";
import { layOut } from "../src/circuit/layout";
import { Picture } from "../src/circuit/picture";
import { type Role, reflexRoles, type Sense } from "../src/circuit/roles";
import { describeGesture, type GestureSpikes, gesturesAt } from "../src/scene/gestures";
import { seeded } from "../src/scene/paint";
import { some } from "./support";

/** Two inputs and two outputs. The relays are listed so that their links would cross. */
const circuit = some<ActiveCircuitView>({
  nodes: [0, 0, 3, 3, 1, 1].map((layer, cell) => ({ layer, cells: [cell] })),
  links: [
    [1, 4],
    [4, 3],
    [0, 5],
    [5, 2],
    [0, 3],
  ].map(([source, target]) => ({ source, target, share: 0.5 })),
});

test("the layout uncrosses relays, drops an empty layer, and gives a long link a lane of its own", () => {
  const { nodes, links } = layOut(circuit);
  assert.deepEqual(
    nodes.map(([along]) => along),
    [0, 0, 1, 1, 0.5, 0.5],
  );
  const across = (node: number) => nodes[node]?.[1] as number;
  const lane = links[4]?.[1]?.[1] as number;
  assert.deepEqual([0, 1, 2, 3].map(across), [0.25, 0.75, 0.25, 0.75]);
  assert.ok(across(5) + 0.1 < lane && lane < across(4) - 0.1);
});

test("ten relays that all want one place stay apart and inside the picture", () => {
  const relays = Array.from({ length: 10 }, (_, index) => index + 4);
  const { nodes } = layOut(
    some<ActiveCircuitView>({
      nodes: [0, 0, 3, 3, ...relays.map(() => 1)].map((layer) => ({ layer })),
      links: relays.flatMap((relay) => [
        { source: 0, target: relay },
        { source: relay, target: 2 },
      ]),
    }),
  );
  const places = relays.map((relay) => Math.round(100 * (nodes[relay]?.[1] as number)));
  assert.deepEqual(
    places.sort((a, b) => a - b),
    [5, 15, 25, 35, 45, 55, 65, 75, 85, 95],
  );
});

test("a node's activity is its own cells' spikes, and a relay takes after its input", () => {
  const bins = [[0, 0, 5], [], [5]].map((gaps) => new Bin(Uint8Array.from(gaps)));
  const roles = ["red", "blue", "green", "grey"].map((colour) => some<Role>({ colour }));
  const { nodes } = new Flow(circuit, bins, roles);
  assert.deepEqual(
    [nodes[0]?.counts, nodes[5]?.counts, nodes[4]?.counts],
    [
      [2, 0, 0],
      [1, 0, 1],
      [0, 0, 0],
    ],
  );
  assert.deepEqual(
    [-5, 0, 1.9, 2].map((time) => spikesBy(nodes[5] as FlowNode, time)),
    [0, 1, 1, 2],
  );
  assert.deepEqual(
    nodes.map(({ colour }) => colour),
    ["red", "blue", "green", "grey", "blue", "red"],
  );
});

/** Paints a circuit of as many senses and relays, with names as long as FlyWire's, and returns its words. */
function wordsOf(senses: number, relays: number, width: number, height: number, chance: () => number) {
  const pick = (from: number, among: number) => from + Math.floor(chance() * among);
  const layers = [0, 3].flatMap((layer) => Array(senses).fill(layer));
  layers.push(...Array.from({ length: relays }, (_, relay) => (relay < 5 ? 1 : 2)));
  const nodes = layers.map((layer, cell) => ({
    layer,
    cells: [cell],
    name: "AOTUv3B_P01 L".slice(pick(0, 8)),
  }));
  const links = layers.flatMap((layer, node) =>
    layer % 3
      ? [
          { source: pick(0, senses), target: node, share: 0.5 },
          { source: node, target: pick(senses, senses), share: 0.5 },
        ]
      : [],
  );
  const sense = some<Sense>({
    name: "escape",
    sight: "looming",
    instruction: "investigate",
    output: "DNp01",
    output_cells: [0],
  });
  const flow = new Flow(
    some<ActiveCircuitView>({ nodes, links }),
    [],
    reflexRoles(Array(senses).fill(sense)),
  );
  const boxes: Box[] = [];
  const sizeOf = () => Number(pen.font.match(/(\d+)px/)?.[1]);
  const parts = {
    measureText: (text: string) => ({ width: 0.6 * sizeOf() * text.length }),
    fillText(text: string, x: number, y: number, most: number) {
      const width = Math.min(most, pen.measureText(text).width);
      const shift = { center: width / 2, right: width }[pen.textAlign as string] ?? 0;
      boxes.push({ x: x - shift, y: y - sizeOf() / 2, width, height: sizeOf() });
    },
  };
  const pen = new Proxy(parts, {
    get: (own, name) => Reflect.get(own, name) ?? (() => {}),
  }) as unknown as CanvasRenderingContext2D;
  new Picture(flow, width, height, pen).paint(pen, { time: 60, winner: senses });
  return boxes;
}

test("no two labels touch and none leaves the picture, whatever the circuit and the canvas", () => {
  const chance = seeded(5);
  const sizes = [
    [578, 376],
    [360, 440],
    [490, 470],
    [440, 330],
    [730, 700],
  ] as const;
  for (let round = 0; round < 200; round++) {
    const [senses, relays] = [round % 4 ? 3 : 1 + (round % 12), round % 11];
    const [width, height] = sizes[round % sizes.length] as [number, number];
    const boxes = wordsOf(senses, relays, width, height, chance);
    for (const [index, box] of boxes.entries()) {
      assert.ok(box.x >= 0 && box.x + box.width <= width && box.y >= 0 && box.y + box.height <= height);
      assert.ok(!boxes.slice(0, index).some((other) => overlap(box, other)), `round ${round}`);
    }
    if (senses === 3) assert.ok(boxes.length >= 15 + relays - 2, `round ${round} has ${boxes.length} labels`);
  }
});

const from = (first: number, spikes: number) =>
  Array.from({ length: 50 }, (_, bin) => (bin < first ? 0 : spikes));
const only = (given: Partial<GestureSpikes>) => ({ startle: [], left: [], right: [], forward: [], ...given });

test("a startle begins with the first giant-fibre spike, grows with more, and is over before the typing", () => {
  const startle = (spikes: number[], time: number) => gesturesAt(only({ startle: spikes }), time, 50).startle;
  assert.equal(startle(from(20, 3), 20), 0);
  const [one, many] = [startle([...Array(20).fill(0), 1], 22), startle(from(20, 3), 22)];
  assert.ok(0.1 < one && one < many / 2);
  assert.equal(startle(from(20, 3), 69), 0);
});

test("the fly turns to the side whose steering cell spikes more, and not at all without spikes", () => {
  const turn = (left: number, right: number) =>
    gesturesAt(only({ left: from(0, left), right: from(0, right) }), 40, 50).turn;
  assert.ok(turn(2, 0) > turn(1, 0) && turn(1, 0) > 0);
  assert.deepEqual([turn(1, 2), turn(1, 1)], [-turn(2, 1), 0]);
  assert.deepEqual(gesturesAt(only({}), 40, 50), { startle: 0, turn: 0, forward: 0 });
  assert.equal(describeGesture(only({}), 50), "");
  assert.match(
    describeGesture(only({ right: from(0, 1) }), 50),
    /trigger a right turn \(DNa02\)\. .* procedural/,
  );
});
