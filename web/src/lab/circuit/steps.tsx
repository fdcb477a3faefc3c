// The workflow as a list that opens at the one next action, whoever took the step before.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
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
import { ApprovalStep, Claim, DesignStep } from "./protocol";
import { RunStep } from "./runs";
import { ScreenForm } from "./screen";

interface Step {
  title: string;
  actions: string[];
  /** What came of it, once it is done. */
  done?: string | false | null;
  by?: string | null;
  body: ComponentChildren;
}

const Settled = ({ text }: { text?: string | null }) => (
  <p class="written">{text ?? "It answers no question that was asked."}</p>
);

function stepsOf({ lab, state }: StepProps): Step[] {
  const { discovery, hypothesis, trial, screen, comparison, saved, answers, is_current } = state;
  const common = { lab, state };
  const plan = trial ?? screen;
  const asked = hypothesis || plan ? answers : discovery && { text: discovery.query, by: discovery.by };
  const question: Step = {
    title: "Question",
    actions: ["find_fly_circuits"],
    done: asked?.text,
    by: asked?.text === state.question ? "person" : asked?.by,
    body: is_current ? <QuestionStep key={discovery?.id} {...common} /> : <Settled text={asked?.text} />,
  };
  const approving: Step[] = [
    {
      title: "Your approval",
      actions: ["approve_trial"],
      done: plan?.approval && `Frozen as ${plan.approval.protocol_sha256.slice(0, 12)}`,
      by: plan?.approval && "person",
      body: plan && <ApprovalStep key={plan.id} {...common} plan={plan} />,
    },
    {
      title: "Run",
      actions: ["run_fly_simulation"],
      done: plan?.complete && (trial ? plural(trial.runs.length, "run") : "Finished"),
      by: plan?.run_by,
      body: plan?.approval && <RunStep {...common} plan={plan} />,
    },
  ];
  const evidence: Step = {
    title: "Evidence",
    actions: ["save_fly_evidence"],
    done: saved?.file,
    by: saved?.by,
    body: (plan?.analysis || state.earlier.length > 0) && <EvidenceStep {...common} />,
  };
  if (screen) {
    const body = <ScreenForm key={screen.id} {...common} />;
    const design = {
      title: "Screen",
      actions: ["design_cell_screen"],
      done: state.claim,
      by: screen.by,
      body,
    };
    return [question, design, ...approving, evidence];
  }
  return [
    question,
    {
      title: "Hypothesis",
      actions: ["draft_fly_hypothesis", "design_cell_screen"],
      done: state.claim,
      by: hypothesis?.by,
      body: is_current ? (
        <HypothesisStep key={`${discovery?.id} ${hypothesis?.id}`} {...common} />
      ) : (
        <Claim state={state} />
      ),
    },
    {
      title: "Trial design",
      actions: ["design_stimulation_trial"],
      done:
        trial &&
        `${plural(trial.protocol.arms.length, "arm")} × ${plural(trial.protocol.seeds.length, "paired seed")}`,
      by: trial?.by,
      body: hypothesis && <DesignStep key={`${hypothesis.id} ${trial?.id}`} {...common} />,
    },
    ...approving,
    {
      title: "Analysis",
      actions: ["analyze_fly_behavior"],
      done: trial?.analysis && words(trial.analysis.outcome),
      body: trial?.complete && <AnalysisStep {...common} trial={trial} />,
    },
    {
      title: "Comparison",
      actions: ["compare_fly_trials"],
      done:
        comparison &&
        `${plural(comparison.trials.length, "trial")}${comparison.follow_up ? ", and a follow-up" : ""}`,
      by: comparison?.by,
      body: <CompareStep {...common} />,
    },
    evidence,
  ];
}

/** The control that takes a step goes away with it, so the keyboard moves on to the step that opens. */
function useKeptFocus(place: string) {
  const list = useRef<HTMLOListElement>(null);
  const inUse = useRef(false);
  useEffect(() => {
    const note = ({ target }: FocusEvent) => {
      inUse.current = (target as Element).closest(".circuits") !== null;
    };
    addEventListener("focusin", note);
    return () => removeEventListener("focusin", note);
  }, []);
  useEffect(() => {
    const focused = document.activeElement;
    const gone =
      focused === document.body || focused?.matches('.workflow > li > details:not([open]) *, a[href^="#"]');
    if (inUse.current && gone)
      list.current?.querySelector<HTMLElement>(":scope > li > [open] > summary")?.focus();
  }, [place]);
  return list;
}

export function Steps(props: StepProps) {
  const { next_action, discovery, hypothesis, trial, screen, saved } = props.state;
  const steps = stepsOf(props);
  const coming = steps.find(({ actions }) => actions.includes(next_action.name));
  // Once the evidence is saved the next action is a new question, but the download should stay in sight.
  const current = (saved ? steps.at(-1) : coming)?.title;
  const name = (trial ?? screen)?.id;
  const [opened = current, open] = useChoice<string>([current, discovery?.id, hypothesis?.id, name].join());
  const list = useKeptFocus([current, discovery?.id, hypothesis?.id, name].join());
  return (
    <Panel name="steps" title="Experiment" aside={name && <a href={`#${name}`}>{name}</a>}>
      <ol class="workflow" ref={list}>
        {steps.map(({ title, done, by, body }, index) => {
          const next = title === coming?.title;
          return (
            <li key={title} aria-current={next ? "step" : undefined} class={done ? "done" : ""}>
              <details open={title === opened} aria-label={title}>
                {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is interactive */}
                <summary
                  onClick={(event) => {
                    event.preventDefault();
                    open(title === opened ? "" : title);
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
