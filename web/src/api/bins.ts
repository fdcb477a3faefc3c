// flyneural's spike bins: a version byte, a 32-bit length, then one unsigned LEB128 for each spike, which
// is the gap from the neuron of the spike before.
import { Refusal } from "./http";

const VERSION = 1;
const PREFIX_BYTES = 5;

export interface Firing {
  /** Ascending. */
  neurons: Uint32Array;
  counts: Uint8Array;
  spikes: number;
}

export class Bin {
  // Decoded, a bin is five times the size, so the collector may take it back.
  private decoded?: WeakRef<Firing>;

  constructor(private readonly payload: Uint8Array) {}

  get firing(): Firing {
    const firing = this.decoded?.deref() ?? decode(this.payload);
    this.decoded = new WeakRef(firing);
    return firing;
  }

  countOf(neuron: number): number {
    const { neurons, counts } = this.firing;
    let [low, high] = [0, neurons.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((neurons[middle] as number) < neuron) low = middle + 1;
      else high = middle;
    }
    return neurons[low] === neuron ? (counts[low] as number) : 0;
  }
}

function decode(payload: Uint8Array): Firing {
  const [neurons, counts] = [new Uint32Array(payload.length), new Uint8Array(payload.length)];
  let [active, spikes, neuron, gap, shift] = [0, 0, 0, 0, 0];
  for (const byte of payload) {
    gap |= (byte & 127) << shift;
    shift += 7;
    if (byte > 127) continue;
    neuron += gap;
    if (gap > 0 || active === 0) neurons[active++] = neuron;
    counts[active - 1] = (counts[active - 1] as number) + 1;
    spikes++;
    gap = shift = 0;
  }
  return { neurons: neurons.subarray(0, active), counts: counts.subarray(0, active), spikes };
}

export function splitBins(buffer: ArrayBuffer): Bin[] {
  const view = new DataView(buffer);
  const bins: Bin[] = [];
  for (let at = 0; at < buffer.byteLength; ) {
    if (view.getUint8(at) !== VERSION)
      throw new Refusal("These spikes are in a newer format. Upgrade flyorch.");
    const start = at + PREFIX_BYTES;
    const length = start > buffer.byteLength ? 0 : view.getUint32(at + 1, true);
    at = start + length;
    if (at > buffer.byteLength) throw new Refusal("These spikes are cut off. Use an intact copy.");
    bins.push(new Bin(new Uint8Array(buffer, start, length)));
  }
  return bins;
}
