import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Parameter } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { Problem, useAction } from "../controls";
import type { Bench, Props } from "./bench";

function Slider({ bench, parameter, stored }: { bench: Bench; parameter: Parameter; stored?: number }) {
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

export function SlidersPanel({ bench, view, experiment }: Props) {
  const action = useAction();
  const button = (name: string) => ({
    disabled: bench.busy,
    onClick: () => action.run(() => bench.act(name)),
  });
  return (
    <Panel name="bench-sliders" title="Sliders" aside={<span class="chip caution">Exploratory</span>}>
      <p class="muted small">{experiment.method}</p>
      {[...experiment.sliders, experiment.error].map((parameter) => (
        <Slider
          key={parameter.name}
          bench={bench}
          parameter={parameter}
          stored={view.settings[parameter.name]}
        />
      ))}
      <div class="row">
        <Button icon="play" class="primary" {...button("run_trial")}>
          Run a trial
        </Button>
        <Button {...button("reset_experiment")}>Reset</Button>
      </div>
      <Problem error={bench.refused.value ?? action.error.value} />
      <div class="meter">
        <span class="muted">Exploratory trials left</span>
        <span class="clock">
          {view.trials_left} of {view.trial_allowance}
        </span>
        <progress aria-label="Exploratory trials left" max={view.trial_allowance} value={view.trials_left} />
      </div>
      {!view.assignment && view.trials_left < view.trial_allowance / 5 && (
        <Button disabled={bench.busy} onClick={() => action.run(() => bench.call("renew_trials"))}>
          Renew the allowance
        </Button>
      )}
    </Panel>
  );
}
