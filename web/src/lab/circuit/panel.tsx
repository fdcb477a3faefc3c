// The Circuits tab: the steps on one side, and what they have produced on the other.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../../api/http";
import type { CircuitView, RunReplay } from "../../api/types";
import { Absent, Notice } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import { type Lab, recoveries, type StepProps } from "../client";
import { useChoice } from "../controls";
import { Stage } from "../replay/stage";
import { Metrics } from "./analysis";
import { ComparisonPanel } from "./comparison";
import { Candidates } from "./discovery";
import { Experiments } from "./experiments";
import { Picker, Runs } from "./runs";
import { Hits, ScreenForThis } from "./screen";
import { Steps } from "./steps";

/** What was last fetched stays until the next has come. `version` fetches the same address again. */
function useFetched<T>(address: string, version: unknown) {
  const loaded = useSignal<{ value?: T; problem?: string }>({});
  useEffect(() => {
    if (!address) return;
    let wanted = true;
    getJson<T>(address)
      .then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      )
      .then((result) => {
        if (wanted) loaded.value = result;
      });
    return () => {
      wanted = false;
    };
  }, [address, version, recoveries.value]);
  return address ? loaded.value : {};
}

function Workflow({ lab, state }: StepProps) {
  const { discovery, hypothesis, trial, screen, lab_id, missing } = state;
  const kept = discovery?.candidates.filter(({ rejected }) => !rejected) ?? [];
  const candidate = hypothesis ? kept.find(({ circuit }) => circuit === hypothesis.circuit) : kept[0];

  const [selected, select] = useChoice<number>(`${lab_id} ${trial?.id}`);
  const running = trial !== null && lab.work.value?.work?.note === trial.id;
  const first = Math.max(0, trial?.runs.findIndex(({ arm }) => arm === "perturbed") ?? 0);
  const index = selected ?? (running ? -1 : first);
  const address = trial?.runs[index] ? `api/lab/trials/${trial.id}/runs/${index}` : "";
  const { value, problem } = useFetched<RunReplay>(address, lab_id);
  const replay = value && value.trial === trial?.id ? value : null;
  const picker = trial && <Picker trial={trial} selected={index} select={select} />;
  const arm = trial?.protocol.arms.find(({ name }) => name === replay?.run.arm);
  const embodied = !(missing || screen || hypothesis?.readout);
  const stage = <Stage {...{ replay, arm, candidate, embodied, picker }} />;
  return (
    <div class="circuits">
      <div class="stack doing">
        <Steps lab={lab} state={state} />
        <ActivityPanel lab={lab} />
      </div>
      <div class="stack findings">
        <Experiments lab={lab} state={state} />
        {missing && <Notice text={missing} />}
        {problem && <Notice tone="bad" text={problem} />}
        {embodied && stage}
        {!(embodied || discovery || hypothesis || screen) && (
          <Absent>
            Ask what happens if you activate or silence any type of cell, or which cells matter for one.
          </Absent>
        )}
        {trial?.analysis && <Metrics state={state} trial={trial} analysis={trial.analysis} />}
        {trial?.analysis && hypothesis?.circuit !== "instruction_readout" && (
          <ScreenForThis lab={lab} state={state} />
        )}
        {screen?.analysis && <Hits lab={lab} state={state} screen={screen} analysis={screen.analysis} />}
        <ComparisonPanel lab={lab} state={state} />
        {!embodied && stage}
        {trial && trial.runs.length > 0 && <Runs trial={trial} selected={index} select={select} />}
        {discovery && <Candidates discovery={discovery} chosen={candidate} />}
      </div>
    </div>
  );
}

/** `named` is the experiment in the page's address. Without one, the page follows the current experiment. */
export function Circuits({ lab, named }: { lab: Lab; named?: string }) {
  const current = lab.circuit.value;
  const other = named && named !== (current?.trial ?? current?.screen)?.id ? named : "";
  const { value, problem } = useFetched<CircuitView>(other && `api/lab/trials/${other}`, current?.revision);
  const state = value ?? current;
  if (problem) {
    return (
      <div class="welcome">
        <Notice tone="bad" text={problem} />
        <a href="#circuits">Back to the experiments</a>
      </div>
    );
  }
  // Until the named one has come, no control of another may be on show under its address.
  const shown = (state?.trial ?? state?.screen)?.id;
  return (
    state && (
      <div inert={Boolean(named) && shown !== named}>
        <Workflow lab={lab} state={state} />
      </div>
    )
  );
}
