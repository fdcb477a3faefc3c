// The input and readout panels of a turn that is decided by reflex.
import { scaleLinear } from "d3-scale";
import { shareBy } from "../circuit/roles";
import type { Show } from "../playback/show";
import { WINDOW_SECONDS } from "../playback/timeline";
import { hertz, percent } from "../ui/format";
import { Absent, Panel, Stats, words } from "../ui/parts";
import { rates, steps } from "./readout";
import { Scroller } from "./terminal";

const [WIDTH, HEIGHT] = [100, 100];

export function SensesPanel({ show }: { show: Show }) {
  const senses = show.senses.value;
  return (
    <Panel name="frame" title="Senses" aside="our mapping from the task">
      {senses.length === 0 && <Absent>{show.gap.value}</Absent>}
      <Scroller label="Each sense">
        {senses.map(({ name, meaning, instruction, sense, answer }) => (
          <div key={name} class={`meter sense ${instruction} ${answer?.strength ? "" : "idle"}`}>
            <span>{sense}</span>
            <span>{answer ? hertz(answer.stimulus_hz) : "–"}</span>
            <progress value={answer?.strength ?? 0} aria-label={`Strength of ${name}`} />
            <small>{meaning}</small>
          </div>
        ))}
      </Scroller>
    </Panel>
  );
}

export function ReflexesPanel({ show }: { show: Show }) {
  const { bins } = show.choice.value;
  const racers = show.senses.value.map((pathway) => ({
    ...pathway,
    soFar: rates(bins, pathway.output_cells),
  }));
  const top = Math.max(1, ...racers.map(({ soFar, ceiling_hz }) => (soFar.at(-1) ?? 0) / ceiling_hz)) * 1.03;
  const shares = racers.map((racer) => {
    const rate = racer.soFar.at(-1) ?? 0;
    const share = shareBy(racer, rate * racer.output_cells.length * WINDOW_SECONDS, bins.length - 1);
    return [racer.output, percent(share)];
  });
  const y = scaleLinear([0, top], [HEIGHT - 1, 0]);
  return (
    <Panel name="readout" title="Reflexes" aside="share of each one's top rate">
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
      <Stats values={Object.fromEntries(shares)} />
    </Panel>
  );
}
