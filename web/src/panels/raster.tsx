import { useEffect, useRef } from "preact/hooks";
import { countOf } from "../api/bins";
import type { Show } from "../playback/show";
import { CHOICE_BINS, FEEDBACK_BINS } from "../playback/timeline";
import { Absent, Panel } from "../ui/parts";

const [CELL_WIDTH, CELL_HEIGHT, GAP] = [8, 4, 1];
const COLUMNS = CHOICE_BINS + GAP + FEEDBACK_BINS;
const hue = (group: number, groups: number) =>
  `hsl(${190 + (group / Math.max(1, groups - 1)) * 205} 100% 73%)`;

/** A row for each of the fixed neurons and a column for each bin: the choice window, then feedback. */
export function Raster({ show }: { show: Show }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const groups = show.anatomy.value?.raster ?? [];
  const [choice, feedback] = [show.choice.value.bins, show.feedback.value.bins];
  const rows = groups.reduce((sum, group) => sum + group.neurons.length, 0);

  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    const columns = [
      ...choice.map((bin, index) => ({ firing: bin.firing, x: index })),
      ...feedback.map((bin, index) => ({ firing: bin.firing, x: CHOICE_BINS + GAP + index })),
    ];
    pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
    let row = 0;
    groups.forEach(({ neurons }, group) => {
      pen.fillStyle = hue(group, groups.length);
      pen.globalAlpha = group % 2 ? 0.04 : 0.08;
      pen.fillRect(0, row * CELL_HEIGHT, pen.canvas.width, neurons.length * CELL_HEIGHT);
      pen.globalAlpha = 1;
      for (const neuron of neurons) {
        for (const { firing, x } of columns) {
          const spikes = countOf(firing, neuron);
          if (spikes)
            pen.fillRect(x * CELL_WIDTH + 1, row * CELL_HEIGHT, Math.min(7, 3.5 + spikes), CELL_HEIGHT);
        }
        row++;
      }
    });
    pen.clearRect(CHOICE_BINS * CELL_WIDTH + 2, 0, CELL_WIDTH - 4, pen.canvas.height);
  }, [groups, choice, feedback]);

  return (
    <figure class="raster">
      <ol>
        {groups.map(({ name, neurons }, group) => (
          <li key={name} style={{ flex: neurons.length, color: hue(group, groups.length) }}>
            {name}
          </li>
        ))}
      </ol>
      <canvas
        ref={canvas}
        width={COLUMNS * CELL_WIDTH}
        height={rows * CELL_HEIGHT}
        role="img"
        aria-label={`Spikes of ${rows} fixed neurons, from input to output`}
      />
      <figcaption>
        <span style={{ flex: CHOICE_BINS + GAP }}>choice, 500 ms</span>
        <span style={{ flex: FEEDBACK_BINS }}>feedback</span>
      </figcaption>
    </figure>
  );
}

export function RasterPanel({ show }: { show: Show }) {
  const rows = show.anatomy.value?.raster.flatMap((group) => group.neurons).length;
  const gap = show.gap.value;
  return (
    <Panel name="raster" title="Raster" aside={rows && `${rows} fixed neurons`}>
      {gap ? <Absent>{gap}</Absent> : <Raster show={show} />}
    </Panel>
  );
}
