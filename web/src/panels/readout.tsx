import { scaleLinear } from "d3-scale";
import { curveStepBefore, line } from "d3-shape";
import type { Bin } from "../api/bins";
import type { Show } from "../playback/show";
import { CHOICE_BINS, WINDOW_SECONDS } from "../playback/timeline";
import { hertz } from "../ui/format";
import { Absent, Panel, Stats } from "../ui/parts";

const [WIDTH, HEIGHT, GATE_HEIGHT] = [100, 100, 9];

const spikesOf = (bin: Bin, neurons: number[]) =>
  neurons.reduce((sum, neuron) => sum + bin.countOf(neuron), 0);

/** Spikes so far over the whole window's length, so that the last value is the rate that decides. */
export function rates(bins: Bin[], neurons: number[]): number[] {
  let spikes = 0;
  return bins.map((bin) => {
    spikes += spikesOf(bin, neurons);
    return spikes / neurons.length / WINDOW_SECONDS;
  });
}

const x = scaleLinear([0, CHOICE_BINS], [0, WIDTH]);

/** From zero, with a step at the start of each bin. */
export const steps = (values: number[], y: (value: number) => number) =>
  line<number>((_, bin) => x(bin), y).curve(curveStepBefore)([0, ...values]) ?? "";

function Race({ difference, gate, threshold }: { difference: number[]; gate: number[]; threshold: number }) {
  const reach = Math.max(threshold * 3, ...difference.map((value) => Math.abs(value) * 1.15));
  const y = scaleLinear([-reach, reach], [HEIGHT, 0]);
  return (
    <div class="race">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT + GATE_HEIGHT + 3}`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Right minus left over the window, against the two thresholds, with the gate's spikes below"
      >
        <rect class="zone fix" width={WIDTH} height={y(threshold)} />
        <rect class="zone test" width={WIDTH} y={y(-threshold)} height={y(threshold)} />
        <path class="threshold fix" d={`M0 ${y(threshold)}H${WIDTH}`} />
        <path class="threshold test" d={`M0 ${y(-threshold)}H${WIDTH}`} />
        <path class="trace" d={steps(difference, y)} />
        <path
          class="gate"
          d={gate
            .map((spikes, bin) => (spikes ? `M${x(bin + 0.5)} ${HEIGHT + 3}v${GATE_HEIGHT}` : ""))
            .join("")}
        />
      </svg>
      <ol>
        <li class="fix">Fix ≥ +{threshold}</li>
        <li class="investigate">Investigate</li>
        <li class="test">Test ≤ −{threshold}</li>
        <li class="good">gate</li>
      </ol>
    </div>
  );
}

/** DNp20 takes no special part in it, so its race is not drawn. */
export function LearnedReadoutPanel() {
  return (
    <Panel name="readout" title="Readout" aside="learned">
      <Absent>
        A linear readout of every descending cell's spikes decides. It was learned from test results.
      </Absent>
    </Panel>
  );
}

export function ReadoutPanel({ show }: { show: Show }) {
  const anatomy = show.anatomy.value;
  const { bins } = show.choice.value;
  const [left, right] = anatomy ? [rates(bins, anatomy.left), rates(bins, anatomy.right)] : [[], []];
  const gate = anatomy ? bins.map((bin) => spikesOf(bin, anatomy.gate)) : [];
  const soFar = {
    left_hz: left.at(-1) ?? 0,
    right_hz: right.at(-1) ?? 0,
    gate_spikes: gate.reduce((a, b) => a + b, 0),
  };
  const readout = show.turn.value?.decision?.readout ?? (left.length ? soFar : null);
  return (
    <Panel name="readout" title="Readout" aside={!show.gap.value && "DNp20 right − left, Hz"}>
      {show.gap.value || !anatomy ? (
        <Absent>{show.gap.value}</Absent>
      ) : (
        <Race
          difference={right.map((rate, bin) => rate - (left[bin] ?? 0))}
          gate={gate}
          threshold={anatomy.threshold_hz}
        />
      )}
      {readout && (
        <Stats
          values={{
            Left: hertz(readout.left_hz),
            Right: hertz(readout.right_hz),
            "Gate spikes": String(readout.gate_spikes),
          }}
        />
      )}
    </Panel>
  );
}
