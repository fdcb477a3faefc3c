// Where a circuit's nodes and links go: in layers from the inputs to the outputs, with few crossings.
import type { ActiveCircuitView } from "../api/types";
import { sum } from "../ui/format";

/** Along the flow and across it, each from 0 to 1. */
export type Spot = [along: number, across: number];

export interface Layout {
  nodes: Spot[];
  /** Each link's ends, and a lane between the nodes of every layer that it passes. */
  links: Spot[][];
  /** How many relays there is room for in one layer. */
  widest: number;
}

interface Slot {
  column: number;
  room: number;
  across: number;
  neighbours: Slot[];
}

const LANE_ROOM = 0.3;
const LEAST_ROOM = 5.5;
const SWEEPS = 4;

/** Keeps the slots in order, a `pitch` apart for each unit of room, and as near to their wishes as that allows. */
function settle(slots: Slot[], wish: (slot: Slot) => number, pitch: number): void {
  const blocks: { members: Slot[]; start: number; length: number }[] = [];
  for (const slot of slots) {
    const length = slot.room * pitch;
    let block = { members: [slot], start: wish(slot) - length / 2, length };
    for (;;) {
      block.start = Math.max(0, Math.min(block.start, 1 - block.length));
      const last = blocks.at(-1);
      if (!last || last.start + last.length <= block.start) break;
      blocks.pop();
      const both = last.length + block.length;
      const start = (last.start * last.length + (block.start - last.length) * block.length) / both;
      block = { members: [...last.members, ...block.members], start, length: both };
    }
    blocks.push(block);
  }
  for (let { members, start } of blocks) {
    for (const slot of members) {
      slot.across = start + (slot.room * pitch) / 2;
      start += slot.room * pitch;
    }
  }
}

const roomOf = (column: Slot[]) => sum(column.map(({ room }) => room));

export function layOut({ nodes, links }: ActiveCircuitView): Layout {
  const layers = [...new Set(nodes.map(({ layer }) => layer))].sort();
  const slots = nodes.map(
    ({ layer }): Slot => ({ column: layers.indexOf(layer), room: 1, across: 0.5, neighbours: [] }),
  );
  // Links from one layer to one target share a lane.
  const lanes = new Map<string, Slot>();
  const routes = links.map(({ source, target }) => {
    const [first, last] = [slots[source], slots[target]] as [Slot, Slot];
    const route = [first];
    for (let column = first.column + 1; column < last.column; column++) {
      const key = `${first.column} ${column} ${target}`;
      const lane = lanes.get(key) ?? {
        column,
        room: LANE_ROOM,
        across: 0.5,
        neighbours: [],
      };
      lanes.set(key, lane);
      route.push(lane);
    }
    route.push(last);
    for (const slot of route) slot.neighbours.push(...[first, last].filter((end) => end !== slot));
    return route;
  });
  const columns = layers.map((_, index) =>
    [...slots, ...lanes.values()].filter(({ column }) => column === index),
  );
  // Inputs and outputs keep their order, so that each reflex keeps its row from turn to turn.
  for (const ends of [columns[0], columns.at(-1)]) settle(ends ?? [], () => 0.5, 1 / roomOf(ends ?? []));
  const widest = Math.max(LEAST_ROOM, ...columns.map(roomOf));
  const pull = ({ neighbours }: Slot) =>
    sum(neighbours.map(({ across }) => across)) / (neighbours.length || 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (const column of columns.slice(1, -1))
      settle(
        column.sort((one, other) => pull(one) - pull(other)),
        pull,
        1 / widest,
      );

  const spot = ({ column, across }: Slot): Spot => [column / Math.max(1, layers.length - 1), across];
  return {
    nodes: slots.map(spot),
    links: routes.map((route) => route.map(spot)),
    widest,
  };
}
