// One turn's circuit with its spikes: all that a picture of it needs, at any time of the window.
import type { Bin } from "../api/bins";
import type { ActiveCircuitView, CircuitLink, CircuitNode, Instruction } from "../api/types";
import { sum } from "../ui/format";
import { type Layout, layOut } from "./layout";

export const [INPUT, OUTPUT] = [0, 3];

/** An input and the output that stands for the same instruction. */
export interface Contender {
  instruction: Instruction;
  /** What the input is given. */
  stimulus: string;
  /** The output's rate that fills its ring. */
  ceiling_hz: number;
}

export interface FlowNode extends CircuitNode {
  /** For each bin, the places in `cells` of those that spiked. */
  firing: number[][];
  /** Spikes in each bin. */
  counts: number[];
  /** A relay has that of the input that drives it most. */
  contender?: Contender;
}

export class Flow {
  readonly nodes: FlowNode[];
  readonly links: CircuitLink[];
  readonly layout: Layout;

  constructor(circuit: ActiveCircuitView, bins: Bin[], contenders: Contender[]) {
    this.links = circuit.links;
    this.layout = layOut(circuit);
    const contenderOf = (number: number): Contender | undefined => {
      const { layer } = circuit.nodes[number] as CircuitNode;
      if (layer === INPUT || layer === OUTPUT)
        return contenders[number - circuit.nodes.findIndex((node) => node.layer === layer)];
      const [driver] = this.links.filter(({ target }) => target === number).sort((a, b) => b.share - a.share);
      return driver && contenderOf(driver.source);
    };
    this.nodes = circuit.nodes.map((node, number) => {
      const spikes = bins.map((bin) => node.cells.map((cell) => bin.countOf(cell)));
      const firing = spikes.map((ofBin) => ofBin.flatMap((count, place) => (count ? [place] : [])));
      return { ...node, firing, counts: spikes.map(sum), contender: contenderOf(number) };
    });
  }
}

/** Up to and including the bin that `time` falls in. */
export const spikesBy = ({ counts }: FlowNode, time: number) =>
  sum(counts.slice(0, Math.max(0, Math.floor(time) + 1)));
