// The Assignments tab: a student opens one, and a teacher sets one and reads what is handed in.
import { useRef } from "preact/hooks";
import type { WorkbenchView } from "../../api/types";
import { Panel } from "../../ui/parts";
import { type Input, lab, refusal } from "../client";
import { amount, choice, Form, labelsOf, useDraft } from "../controls";
import type { FieldSpec } from "../drafts";
import { Files } from "../labels";
import { AGENT_RULES } from "../workbench/assignment";
import { withUnit } from "../workbench/bench";
import { HandIns } from "./handins";

const MOST_FILE_BYTES = 44_000;
const line = (name: string, label: string): FieldSpec => ({ name, label, required: true, maxLength: 80 });

function Opening() {
  const chooser = useRef<HTMLInputElement>(null);
  const open = async ({ student }: Input) => {
    const file = chooser.current?.files?.[0];
    if (!file || file.size > MOST_FILE_BYTES) return refusal("That file is too large to be an assignment.");
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return refusal("That file cannot be read. Choose it again.");
    const outcome = await lab.call("open_assignment", {
      file: btoa(String.fromCharCode(...new Uint8Array(bytes))),
      student,
    });
    if (outcome.ok) location.hash = "workbench";
    return outcome;
  };
  return (
    <Panel name="opening" title="Work on an assignment" aside="for a student">
      <Form
        name="student"
        verb="Open the assignment"
        primary
        fields={[line("student", "Your name")]}
        send={open}
      >
        <input ref={chooser} type="file" aria-label="The assignment's file" accept=".json" required />
        <p class="muted">
          Each assignment has its own trials, charts and notebook. Opening the same file again goes on where
          you were.
        </p>
      </Form>
    </Panel>
  );
}

function Setting({ view }: { view: WorkbenchView }) {
  const usable = view.experiments.filter(({ lacking }) => lacking.length === 0);
  const chosen = useDraft("assignment").value.experiment ?? view.open;
  const { name: experiment, sliders = [] } = usable.find(({ name }) => name === chosen) ?? usable[0] ?? {};
  // The sliders start where the teacher has them on the workbench.
  const now = experiment === view.open ? view.settings : {};
  const starts = sliders.map((one) =>
    amount(`${experiment} ${one.name}`, withUnit(one), {
      first: now[one.name] ?? (one.advanced ? "" : one.default),
      more: true,
      placeholder: `${one.default}`,
    }),
  );
  const fields: FieldSpec[] = [
    line("title", "Title"),
    line("teacher", "Teacher"),
    { name: "task", label: "Task", kind: "text", required: true, maxLength: 2000 },
    { name: "questions", label: "Questions, one on each line", kind: "lines" },
    choice("experiment", "Experiment", labelsOf(usable), {
      first: experiment,
      hint: "For other cells, open them on the workbench first.",
    }),
    choice("agent", "An agent", AGENT_RULES),
    amount("most_trials", "Most trials", { first: 60, required: true }),
    ...starts,
  ];
  const save = (input: Input) => {
    const { title, teacher, task, agent, most_trials, questions = [] } = input;
    const settings = Object.fromEntries(sliders.map(({ name }) => [name, input[`${experiment} ${name}`]]));
    return lab.call("save_assignment", {
      assignment: { title, teacher, task, agent, most_trials, questions, experiment, settings },
    });
  };
  return (
    <Panel name="setting" title="Set an assignment" aside="for a teacher">
      <Form name="assignment" verb="Save the assignment" primary fields={fields} send={save} />
      <Files files={view.files.filter(({ kind }) => kind === "assignment")} />
    </Panel>
  );
}

export function Assignments({ view }: { view: WorkbenchView }) {
  return (
    <div class="assignments">
      <Opening />
      <Setting view={view} />
      <HandIns />
    </div>
  );
}
