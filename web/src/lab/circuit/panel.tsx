// The Circuits tab: the form on one side, and the experiments on the other.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../../api/http";
import type { CircuitView, RunReplay, Trial, TrialView } from "../../api/types";
import { Absent, Button, Notice, Panel, Select, words } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import { freshId, lab, recoveries } from "../client";
import { Action, amount, Form } from "../controls";
import { Files } from "../labels";
import { Stage } from "../replay/stage";
import { Drafting } from "./draft";
import { Experiments } from "./experiments";
import { Metrics } from "./results";
import { TrialPanel } from "./trial";

/** What was last fetched stays until the next has come. `version` fetches the same address again. */
function useFetched<T>(address: string, version: unknown) {
  const loaded = useSignal<{ value?: T; problem?: string; address?: string }>({});
  useEffect(() => {
    let wanted = true;
    const keep = (result: object) => {
      if (wanted) loaded.value = { ...result, address };
    };
    if (address)
      getJson<T>(address).then(
        (value) => keep({ value }),
        (error) => keep({ problem: messageOf(error) }),
      );
    return () => {
      wanted = false;
    };
  }, [address, version, recoveries.value]);
  return address ? loaded.value : {};
}

/** Runs are paired, so another arm shows the same input without its treatment. */
function Replay({ trial }: { trial: Trial }) {
  const { id, runs, protocol } = trial;
  const chosen = useSignal({ arm: "perturbed", pair: runs[0]?.pair ?? 1 });
  const { arm, pair } = chosen.value;
  const index = runs.findIndex((run) => run.arm === arm && run.pair === pair);
  const { value, problem, address } = useFetched<RunReplay>(`api/lab/trials/${id}/runs/${index}`, id);
  const run = runs[Number(address?.split("/").at(-1))];
  const pairs = runs
    .filter((one) => one.arm === arm)
    .map((one, place): [number, string] => [one.pair, `Run ${place + 1}`]);
  const picker = (
    <span class="row picker">
      <span class="switch">
        {protocol.arms.map(({ name }) => (
          <Button key={name} aria-pressed={name === arm} onClick={() => (chosen.value = { arm: name, pair })}>
            {words(name)}
          </Button>
        ))}
      </span>
      <Select
        label="Run on show"
        value={pair}
        options={pairs}
        onChange={(pair) => (chosen.value = { arm, pair })}
      />
    </span>
  );
  if (problem) return <Notice tone="bad" text={problem} />;
  return value && run ? <Stage replay={value} run={run} protocol={protocol} picker={picker} /> : null;
}

function Agent({ view: { question, budget, drafted } }: { view: CircuitView }) {
  const ask = {
    name: "question",
    label: "A question for your agent",
    kind: "text",
    required: true,
    maxLength: 500,
  } as const;
  return (
    <Panel name="your-agent" title="Your agent">
      <Form
        name="question"
        saves="message"
        verb="Leave it"
        fields={[ask]}
        send={(input) => lab.call("ask_question", input)}
      />
      {question && (
        <p class="muted written">An agent will see this when it next inspects the lab: {question}</p>
      )}
      {drafted && <p class="muted">Drafted, and not yet designed: {drafted}</p>}
      <Form
        name="budget"
        saves="message"
        verb="Set the budget"
        fields={[amount("runs", "Most runs in a follow-up", { first: budget })]}
        send={(input) => lab.call("set_follow_up_budget", input)}
      />
    </Panel>
  );
}

/** `named` is the experiment in the page's address. Without one, the page follows the latest. */
export function Circuits({ view, named }: { view: CircuitView; named?: string }) {
  const { experiments, missing, files, changed_at } = view;
  const id = named ?? experiments.at(-1)?.id;
  const { value, problem } = useFetched<TrialView>(id ? `api/lab/trials/${id}` : "", changed_at);
  const shown = value?.trial.id === id ? value : undefined;
  const saveAll = () => lab.call("save_fly_evidence", { scope: "inquiry", operation_id: freshId() });
  return (
    <div class="circuits">
      <div class="stack doing">
        <Drafting view={view} />
        <Agent view={view} />
        <ActivityPanel />
      </div>
      <div class="stack findings">
        {id ? (
          <Experiments rows={experiments} shown={id} />
        ) : (
          <Absent>
            Fill in the form, or take a preset. The lab words the claim, and you approve its trial.
          </Absent>
        )}
        {!id && missing && <Notice text={missing} />}
        {problem && <Notice tone="bad" text={problem} />}
        {shown && <TrialPanel key={id} view={shown} rows={experiments} />}
        {id && (
          <Panel
            name="evidence"
            title="Evidence"
            aside={<Action call={saveAll}>Save every experiment</Action>}
          >
            <Files files={Object.values(files)} />
          </Panel>
        )}
        {shown?.trial.analysis && <Replay key={`replay of ${id}`} trial={shown.trial} />}
        {shown?.trial.analysis && <Metrics trial={shown.trial} />}
      </div>
    </div>
  );
}
