// The input and readout panels of a turn that is decided by reflex.
import { scaleLinear } from "d3-scale";
import type { Show } from "../playback/show";
import { Absent, Panel, Stats, words } from "../ui/parts";
import { hertz, rates, steps } from "./readout";

const [WIDTH, HEIGHT] = [100, 100];

export function SensesPanel({ show }: { show: Show }) {
  const pathways = show.anatomy.value?.pathways ?? [];
  const answers = show.stimulus.value;
  return (
    <Panel name="frame" title="Senses" aside="our mapping from the task">
      {pathways.length === 0 && <Absent>{show.gap.value}</Absent>}
      {pathways.map(({ name, meaning, instruction, sense }) => {
        const answer = answers?.find((one) => one.name === name);
        return (
          <div key={name} class={`meter sense ${instruction}`} title={meaning}>
            <span class="muted">{sense}</span>
            <span>{answer ? hertz(answer.stimulus_hz) : "–"}</span>
            <progress value={answer?.strength ?? 0} aria-label={meaning} />
          </div>
        );
      })}
    </Panel>
  );
}

export function ReflexesPanel({ show }: { show: Show }) {
  const { bins } = show.choice.value;
  const racers = (show.anatomy.value?.pathways ?? []).map((pathway) => ({
    ...pathway,
    soFar: rates(bins, pathway.output_cells),
  }));
  const top = Math.max(1, ...racers.map(({ soFar, ceiling_hz }) => (soFar.at(-1) ?? 0) / ceiling_hz)) * 1.03;
  const y = scaleLinear([0, top], [HEIGHT - 1, 0]);
  return (
    <Panel name="readout" title="Reflexes" aside="share of each one's ceiling">
      {show.gap.value ? (
        <Absent>{show.gap.value}</Absent>
      ) : (
        <div class="race reflexes">
          <svg
            viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
            preserveAspectRatio="none"
            role="img"
            aria-label="Each reflex's output over the window. The highest at the end is the instruction"
          >
            <path class="threshold" d={`M0 ${y(1)}H${WIDTH}`} />
            {racers.map(({ name, instruction, soFar, ceiling_hz }) => (
              <path
                key={name}
                class={`trace ${instruction}`}
                d={steps(soFar, (rate) => y(rate / ceiling_hz))}
              />
            ))}
          </svg>
          <ol>
            {racers.map(({ name, instruction }) => (
              <li key={name} class={instruction}>
                {name}: {words(instruction)}
              </li>
            ))}
          </ol>
        </div>
      )}
      <Stats
        values={Object.fromEntries(racers.map(({ output, soFar }) => [output, hertz(soFar.at(-1) ?? 0)]))}
      />
    </Panel>
  );
}
