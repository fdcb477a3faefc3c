// The workflow as a list that opens at the one next action, whoever took the step before.
import type { ComponentChildren } from "preact";
import type { Candidate } from "../../api/types";
import { Icon } from "../../ui/icon";
import { Panel, plural, words } from "../../ui/parts";
import type { StepProps } from "../client";
import { useChoice } from "../controls";
import { Who } from "../labels";
import { AnalysisStep } from "./analysis";
import { CompareStep } from "./comparison";
import { QuestionStep } from "./discovery";
import { EvidenceStep } from "./evidence";
import { HypothesisStep } from "./hypothesis";
import { ApprovalStep, DesignStep } from "./protocol";
import { RunStep } from "./runs";

interface Step {
  title: string;
  action: string;
  /** What came of it, once it is done. */
  done?: string | false | null;
  by?: string | null;
  body: ComponentChildren;
}

type Props = StepProps & { chosen?: Candidate; pick(circuit: string): void };

function stepsOf({ lab, state, chosen, pick }: Props): Step[] {
  const { discovery, hypothesis, trial, comparison, bundles } = state;
  const common = { lab, state };
  const saved = bundles.findLast(({ trials }) => trial && trials.includes(trial.id));
  return [
    {
      title: "Question",
      action: "find_fly_circuits",
      done: chosen && discovery?.query,
      by: discovery?.query === state.question ? "person" : discovery?.by,
      body: <QuestionStep key={`${state.question} ${discovery?.id}`} {...common} />,
    },
    {
      title: "Hypothesis",
      action: "draft_fly_hypothesis",
      done: hypothesis?.claim,
      by: hypothesis?.by,
      body: chosen && (
        <HypothesisStep
          key={`${chosen.circuit} ${hypothesis?.id}`}
          {...common}
          candidate={chosen}
          pick={pick}
        />
      ),
    },
    {
      title: "Trial design",
      action: "design_stimulation_trial",
      done:
        trial &&
        `${plural(trial.protocol.arms.length, "arm")} × ${plural(trial.protocol.seeds.length, "paired seed")}`,
      by: trial?.by,
      body: hypothesis && <DesignStep key={`${hypothesis.id} ${trial?.id}`} {...common} />,
    },
    {
      title: "Your approval",
      action: "approve_trial",
      done: trial?.approval && `Frozen as ${trial.approval.protocol_sha256.slice(0, 12)}`,
      by: trial?.approval && "person",
      body: trial && <ApprovalStep key={trial.id} {...common} trial={trial} />,
    },
    {
      title: "Run",
      action: "run_fly_simulation",
      done: trial?.complete && plural(trial.runs.length, "run"),
      by: trial?.run_by,
      body: trial?.approval && <RunStep {...common} trial={trial} />,
    },
    {
      title: "Analysis",
      action: "analyze_fly_behavior",
      done: trial?.analysis && words(trial.analysis.outcome),
      body: trial?.complete && <AnalysisStep {...common} trial={trial} />,
    },
    {
      title: "Comparison",
      action: "compare_fly_trials",
      done:
        comparison &&
        `${plural(comparison.trials.length, "trial")}${comparison.follow_up ? ", and a follow-up" : ""}`,
      by: comparison?.by,
      body: <CompareStep {...common} />,
    },
    {
      title: "Evidence",
      action: "save_fly_evidence",
      done: saved?.file,
      by: saved?.by,
      body: (trial?.analysis || state.earlier.length > 0) && <EvidenceStep {...common} />,
    },
  ];
}

export function Steps(props: Props) {
  const { revision, next_action, discovery, hypothesis, trial } = props.state;
  const steps = stepsOf(props);
  // Once the evidence is saved the next action is a new question, but the download should stay in sight.
  const finished = steps.at(-1)?.done && next_action.name !== "save_fly_evidence";
  const current = finished ? "save_fly_evidence" : next_action.name;
  const [opened = current, open] = useChoice<string>(
    [current, discovery?.id, hypothesis?.id, trial?.id].join(),
  );
  return (
    <Panel name="steps" title="Experiment" aside={`revision ${revision}`}>
      <ol class="workflow">
        {steps.map(({ title, action, done, by, body }, index) => {
          const next = action === next_action.name;
          return (
            <li key={title} aria-current={next ? "step" : undefined} class={done ? "done" : ""}>
              <details open={action === opened} aria-label={title}>
                {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is interactive */}
                <summary
                  onClick={(event) => {
                    event.preventDefault();
                    open(action === opened ? "" : action);
                  }}
                >
                  <i>{done ? <Icon name="check" /> : index + 1}</i>
                  <strong>{title}</strong>
                  <span>{done || (next && next_action.by === "person" && "Only you can give it")}</span>
                  {by && <Who actor={by} />}
                </summary>
                <div class="stack">{body || <p class="muted">This follows from the steps above.</p>}</div>
              </details>
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}
