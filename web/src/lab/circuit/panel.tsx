// The Circuits tab: the steps on one side, and what they have produced on the other.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../../api/http";
import type { CircuitView, RunReplay, Trial } from "../../api/types";
import { Notice } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import type { Lab } from "../client";
import { useChoice } from "../controls";
import { Stage } from "../replay/stage";
import { Metrics } from "./analysis";
import { ComparisonPanel } from "./comparison";
import { Candidates } from "./discovery";
import { Picker, Runs } from "./runs";
import { Steps } from "./steps";

function useReplay(trial: Trial | null, index: number, connected: boolean) {
  const address = trial?.runs[index] ? `api/lab/trials/${trial.id}/runs/${index}` : "";
  const loaded = useSignal<{ address: string; replay?: RunReplay; problem?: string }>({ address: "" });
  useEffect(() => {
    if (!address || (loaded.value.address === address && loaded.value.replay)) return;
    let wanted = true;
    getJson<RunReplay>(address)
      .then(
        (replay) => ({ replay }),
        (error) => ({ problem: messageOf(error) }),
      )
      .then((result) => {
        if (wanted) loaded.value = { address, ...result };
      });
    return () => {
      wanted = false;
    };
  }, [address, connected]);
  // The run before stays on show while the next one loads, but never one of another trial.
  const { replay, problem } = loaded.value;
  return {
    replay: address && replay?.trial === trial?.id ? (replay ?? null) : null,
    problem: address && problem,
  };
}

function Workflow({ lab, state }: { lab: Lab; state: CircuitView }) {
  const { discovery, hypothesis, trial, lab_id } = state;
  const [picked, pick] = useChoice<string>(`${lab_id} ${discovery?.id} ${hypothesis?.id}`);
  const named = (circuit?: string) => discovery?.candidates.find((each) => each.circuit === circuit);
  const chosen =
    named(picked ?? hypothesis?.circuit) ?? discovery?.candidates.find(({ rejected }) => !rejected);

  const [selected, select] = useChoice<number>(`${lab_id} ${trial?.id}`);
  const running = lab.work.value?.work?.tool === "run_fly_simulation";
  const first = Math.max(0, trial?.runs.findIndex(({ arm }) => arm === "perturbed") ?? 0);
  const index = selected ?? (running ? -1 : first);
  const { replay, problem } = useReplay(trial, index, !lab.lost.value);
  const picker = trial && <Picker trial={trial} selected={index} select={select} />;
  const arm = trial?.protocol.arms.find(({ name }) => name === replay?.run.arm);
  return (
    <div class="circuits">
      <div class="stack doing">
        <Steps lab={lab} state={state} chosen={chosen} pick={pick} />
        <ActivityPanel lab={lab} />
      </div>
      <div class="stack findings">
        {problem && <Notice tone="bad" text={problem} />}
        <Stage
          replay={replay}
          arm={arm}
          candidate={replay ? named(hypothesis?.circuit) : chosen}
          picker={picker}
        />
        {trial?.analysis && <Metrics trial={trial} analysis={trial.analysis} />}
        <ComparisonPanel lab={lab} state={state} />
        {trial && trial.runs.length > 0 && (
          <Runs
            trial={trial}
            order={named(hypothesis?.circuit)?.metrics ?? []}
            selected={index}
            select={select}
          />
        )}
        {discovery && <Candidates discovery={discovery} chosen={chosen} pick={pick} />}
      </div>
    </div>
  );
}

export function Circuits({ lab }: { lab: Lab }) {
  const state = lab.circuit.value;
  return state && <Workflow lab={lab} state={state} />;
}
