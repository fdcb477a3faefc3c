import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Parameter } from "../../api/types";
import { MeterRow, Panel } from "../../ui/parts";
import { Action, Problem } from "../controls";
import { bench, type Props } from "./bench";

function Slider({ parameter, stored }: { parameter: Parameter; stored: number }) {
  const { name, label, unit, low, high, step } = parameter;
  const id = useId();
  const value = bench.drafts.value[name] ?? stored;
  // Written only when the value changes, so that other news leaves a half-typed number alone.
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (box.current) box.current.value = String(value);
  }, [value]);
  const move = (done: boolean) => (event: { currentTarget: HTMLInputElement }) => {
    const typed = event.currentTarget.valueAsNumber;
    if (Number.isFinite(typed)) bench.move(name, typed, done);
    else event.currentTarget.value = String(value);
  };
  const range = { min: low, max: high, step };
  return (
    <div class="bench-slider">
      <label for={id}>{label}</label>
      <input ref={box} type="number" aria-label={`${label}, typed`} {...range} onChange={move(true)} />
      <span class="muted">{unit}</span>
      <input id={id} type="range" {...range} value={value} onInput={move(false)} onChange={move(true)} />
    </div>
  );
}

export function SlidersPanel({ view: { settings, trials_left, allowance, assignment }, experiment }: Props) {
  const [main, more] = [false, true].map((advanced) =>
    experiment.sliders
      .filter((one) => one.advanced === advanced)
      .map((one) => <Slider key={one.name} parameter={one} stored={settings[one.name] ?? one.default} />),
  );
  const moved = experiment.sliders.filter(({ name, advanced }) => advanced && name in settings);
  return (
    <Panel name="bench-sliders" title="Sliders" aside={<span class="chip caution">Exploratory</span>}>
      <p class="muted small">{experiment.method}</p>
      {main}
      {experiment.setup && (
        <details class="more">
          <summary>Protocol and constants{moved.map(({ name }) => `, ${name} ${settings[name]}`)}</summary>
          <div class="scroller">{more}</div>
        </details>
      )}
      <div class="row">
        <Action icon="play" class="primary" call={() => bench.act("run_trial")}>
          Run a trial
        </Action>
        <Action call={() => bench.act("reset_experiment")}>Reset</Action>
        {!assignment && trials_left < allowance / 5 && (
          <Action call={() => bench.call("renew_trials")}>Renew the allowance</Action>
        )}
      </div>
      <Problem error={bench.refused.value} />
      <MeterRow
        name="Exploratory trials left"
        text={`${trials_left} of ${allowance}`}
        share={trials_left / allowance}
      />
    </Panel>
  );
}
