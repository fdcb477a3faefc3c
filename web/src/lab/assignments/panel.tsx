// The Assignments tab: a student opens one, and a teacher sets one and reads what is handed in.
import { useSignal } from "@preact/signals";
import type { WorkbenchView } from "../../api/types";
import { Absent, Panel } from "../../ui/parts";
import { fileAddress, type Lab, refusal } from "../client";
import { Choice, Field, options, Problem, submitting, useAction } from "../controls";
import { AGENT_RULES } from "../workbench/assignment";
import { HandIns } from "./handins";

const MOST_FILE_BYTES = 44_000;

interface Props {
  lab: Lab;
  view: WorkbenchView;
}

function Opening({ lab, view }: Props) {
  const action = useAction();
  const send = async (form: FormData) => {
    const file = form.get("file") as File;
    if (file.size > MOST_FILE_BYTES) return refusal("That file is too large to be an assignment.");
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return refusal("That file cannot be read. Choose it again.");
    const encoded = btoa(String.fromCharCode(...new Uint8Array(bytes)));
    return lab.call("open_assignment", { file: encoded, student: form.get("student") });
  };
  const open = async (form: FormData) => {
    if (await action.run(() => send(form))) location.hash = "workbench";
  };
  return (
    <Panel name="opening" title="Work on an assignment" aside="for a student">
      <form class="form" onSubmit={submitting(open)}>
        <Field label="The assignment's file">
          <input type="file" name="file" accept=".json" required />
        </Field>
        <Field label="Your name">
          <input name="student" required maxLength={80} defaultValue={view.assignment?.student} />
        </Field>
        <p class="muted">
          This turns assignment mode on, and takes your earlier trials of its experiment off the bench. They
          stay in the journal, and the hand-in counts them. Opening the same file again goes on where you
          were.
        </p>
        <button type="submit" class="primary">
          Open the assignment
        </button>
        <Problem error={action.error.value} />
      </form>
    </Panel>
  );
}

function Setting({ lab, view }: Props) {
  const action = useAction();
  const saved = useSignal("");
  const usable = view.experiments.filter(({ lacking }) => lacking.length === 0);
  const chosen = useSignal<string>(view.open ?? usable[0]?.name ?? "");
  const experiment = usable.find(({ name }) => name === chosen.value);
  const sliders = experiment ? [...experiment.sliders, experiment.error] : [];
  const save = (form: FormData) =>
    action.run(async () => {
      const [title, teacher, task, agent] = ["title", "teacher", "task", "agent"].map((name) =>
        form.get(name),
      );
      const assignment = {
        ...{ title, teacher, task, agent },
        experiment: chosen.value,
        settings: Object.fromEntries(sliders.map(({ name }) => [name, Number(form.get(name))])),
        most_trials: Number(form.get("most_trials")),
        questions: String(form.get("questions"))
          .split("\n")
          .filter((line) => line.trim()),
      };
      const outcome = await lab.call("save_assignment", { assignment });
      saved.value = outcome.ok ? String(outcome.file) : "";
      return outcome;
    });
  const edited = () => {
    saved.value = "";
  };
  return (
    <Panel name="setting" title="Set an assignment" aside="for a teacher">
      <form class="form" onSubmit={submitting(save)} onInput={edited}>
        <div class="fields">
          <Field label="Title">
            <input name="title" required maxLength={80} />
          </Field>
          <Field label="Teacher">
            <input name="teacher" required maxLength={80} />
          </Field>
        </div>
        <Field label="Task">
          <textarea name="task" required maxLength={2000} />
        </Field>
        <Field label="Questions, one on each line">
          <textarea name="questions" />
        </Field>
        <div class="fields">
          <Choice
            label="Experiment"
            name="experiment"
            among={usable.map(({ name, title }) => ({ name, label: title }))}
            first={chosen.value}
            onChange={(name) => {
              chosen.value = name;
            }}
          />
          <Choice label="An agent" name="agent" among={options(AGENT_RULES)} />
        </div>
        <div class="fields pairs" key={chosen.value}>
          <Field label="Most trials">
            <input name="most_trials" type="number" required min={1} max={500} defaultValue={60} />
          </Field>
          {sliders.map(({ name, label, unit, low, high, step, default: first }) => (
            <Field key={name} label={`${label} at first (${unit})`}>
              <input
                name={name}
                type="number"
                required
                min={low}
                max={high}
                step={step}
                defaultValue={first}
              />
            </Field>
          ))}
        </div>
        <div class="row">
          <button type="submit" class="primary">
            Save the assignment
          </button>
          {saved.value && (
            <span role="status">
              <a href={fileAddress(saved.value)} download>
                {saved.value}
              </a>
            </span>
          )}
        </div>
        <Problem error={action.error.value} />
      </form>
    </Panel>
  );
}

export function Assignments({ lab }: { lab: Lab }) {
  const view = lab.view<WorkbenchView>("workbench").value;
  if (!view) return <Absent>Opening the workbench.</Absent>;
  return (
    <div class="assignments">
      <Opening lab={lab} view={view} />
      <Setting lab={lab} view={view} />
      <HandIns experiments={view.experiments} />
    </div>
  );
}
