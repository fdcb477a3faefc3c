// One turn's circuit with its spikes: all that a picture of it needs, at any time of the window.
import type { Bin } from "../api/bins";
import type { ActiveCircuitView, CircuitLink, CircuitNode } from "../api/types";
import { COLOURS } from "../scene/colours";
import { sum } from "../ui/format";
import { type Layout, layOut } from "./layout";
import type { Role } from "./roles";

export const [INPUT, OUTPUT] = [0, 3];

export interface FlowNode extends CircuitNode {
  /** For each bin, the places in `cells` of those that spiked. */
  firing: number[][];
  /** Spikes in each bin. */
  counts: number[];
  /** Of an input or an output. */
  role?: Role;
  /** A relay has that of the input that drives it most. */
  colour: string;
}

export class Flow {
  readonly nodes: FlowNode[];
  readonly links: CircuitLink[];
  readonly layout: Layout;

  /** `roles` are those of the inputs and then the outputs. */
  constructor(circuit: ActiveCircuitView, bins: Bin[], roles: Role[]) {
    this.links = circuit.links;
    this.layout = layOut(circuit);
    const colourOf = (number: number): string => {
      const [driver] = this.links.filter(({ target }) => target === number).sort((a, b) => b.share - a.share);
      return roles[number]?.colour ?? (driver ? colourOf(driver.source) : COLOURS.muted);
    };
    this.nodes = circuit.nodes.map((node, number) => {
      const spikes = bins.map((bin) => node.cells.map((cell) => bin.countOf(cell)));
      const firing = spikes.map((ofBin) => ofBin.flatMap((count, place) => (count ? [place] : [])));
      return { ...node, firing, counts: spikes.map(sum), role: roles[number], colour: colourOf(number) };
    });
  }
}

/** Up to and including the bin that `time` falls in. */
export const spikesBy = ({ counts }: FlowNode, time: number) =>
  sum(counts.slice(0, Math.max(0, Math.floor(time) + 1)));
