// The verdict, and each metric with its formula: a dot for every run, and a bar to the arm's mean.
import { scaleLinear } from "d3-scale";
import type { CircuitView, Contrast, MetricSummary, Trial, TrialAnalysis } from "../../api/types";
import { Button, Panel, plural, words } from "../../ui/parts";
import { type StepProps, shownIn } from "../client";
import { Problem, useAction } from "../controls";
import { figure, Origin } from "../labels";
import { Claim } from "./protocol";
import { valueIn } from "./runs";

export const OUTCOME_TONES: Record<string, string> = {
  supported: "good",
  falsified: "bad",
  inconclusive: "caution",
};

export function difference({ difference, low, high }: Contrast): string {
  if (difference === null) return "–";
  const interval = low === null || high === null ? "" : ` (${figure(low)} to ${figure(high)})`;
  return `${difference > 0 ? "+" : ""}${figure(difference)}${interval}`;
}

export function AnalysisStep({ lab, state, trial }: StepProps & { trial: Trial }) {
  const { busy, error, run } = useAction();
  if (trial.analysis) return <p>{trial.analysis.reason}</p>;
  return (
    <>
      <p class="muted">Sums up each arm, and tests the hypothesis seed by seed against the controls.</p>
      <Button
        class="primary"
        disabled={busy.value}
        onClick={() => run(() => lab.change("analyze_fly_behavior", shownIn(state)))}
      >
        Analyse the spikes
      </Button>
      <Problem error={error.value} />
    </>
  );
}

function Metric({ metric, trial }: { metric: MetricSummary; trial: Trial }) {
  const valuesOf = (arm?: string) =>
    trial.runs.flatMap((run) => (arm && run.arm !== arm ? [] : (valueIn(run, metric.id) ?? [])));
  const [low, high] = [Math.min(0, ...valuesOf()), Math.max(0, ...valuesOf())];
  const x = scaleLinear([low, high > low ? high : low + 1], [3, 97]);
  const primary = metric.id === trial.protocol.hypothesis.primary_metric;
  return (
    <li class={primary ? "metric primary" : "metric"} aria-label={metric.title}>
      <h3>
        {metric.title} {primary && <span class="chip caution">Primary</span>}
      </h3>
      {metric.arms.map(({ arm, mean, deviation, n, censored }) => (
        <div key={arm} class={`arm ${arm}`} title={`${plural(n, "run")} with a value, ${censored} censored`}>
          <span>{words(arm)}</span>
          <svg viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
            {mean !== null && <path class="mean" d={`M${x(0)} 5H${x(mean)}`} />}
            <path
              class="each"
              d={valuesOf(arm)
                .map((value, run) => `M${x(value)} ${3 + ((run * 2) % 5)}h0`)
                .join("")}
            />
          </svg>
          <span>
            {mean === null ? "null" : figure(mean)}
            {deviation ? <small> ± {figure(deviation)}</small> : ""}
          </span>
        </div>
      ))}
      <p>{metric.formula}</p>
      <p>
        Unit: {metric.unit}. Window: {metric.window_ms.join(" to ")} ms.
        {metric.arms.map(({ arm, censored }) => censored > 0 && ` ${censored} ${arm} censored.`)}
      </p>
    </li>
  );
}

export function Metrics({
  state,
  trial,
  analysis,
}: {
  state: CircuitView;
  trial: Trial;
  analysis: TrialAnalysis;
}) {
  const aside = <Origin synthetic={trial.protocol.brain.synthetic} label={analysis.provenance} />;
  return (
    <Panel name="metrics" title="Results" aside={aside}>
      <Claim state={state} />
      <div class={`outcome ${OUTCOME_TONES[analysis.outcome]}`}>
        <strong>{words(analysis.outcome)}</strong>
        <p>{analysis.reason}</p>
        <dl class="stats">
          {analysis.contrasts.map((contrast) => (
            <div key={contrast.against}>
              <dt>
                {contrast.against === "shuffled" ? "beyond shuffled wiring" : `against ${contrast.against}`},{" "}
                {plural(contrast.pairs, "pair")}, 95% interval
              </dt>
              <dd>{difference(contrast)}</dd>
            </div>
          ))}
        </dl>
      </div>
      <ul class="metrics">
        {analysis.metrics.map((metric) => (
          <Metric key={metric.id} metric={metric} trial={trial} />
        ))}
      </ul>
    </Panel>
  );
}
