// The open assignment as the student works on it: the task, the questions, and what the hand-in will say.
import type { BenchAssignment } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { Field, Problem, submitting, useAction } from "../controls";
import { Who } from "../labels";
import { Entries, Export, LONGEST, type Shared } from "./notebook";

export const AGENT_RULES = {
  after_hypothesis: "May run series after the student's hypothesis",
  none: "May not work on the bench",
};

function Question({ bench, view, number, text }: Shared & { number: number; text: string }) {
  const action = useAction();
  const answers = view.notebook.filter(
    ({ question, assignment }) => question === number && assignment === view.assignment?.fingerprint,
  );
  const answer = (form: FormData) =>
    action.run(() =>
      bench.call("notebook_add_entry", { kind: "answer", question: number, text: form.get("text") }),
    );
  return (
    <li class="stack">
      <p class="written" dir="auto">
        <strong>{number}.</strong> {text}
      </p>
      <Entries bench={bench} view={view} entries={answers} />
      {answers.length === 0 && (
        <form class="row inline" onSubmit={submitting(answer)}>
          <Field label={`Your answer to question ${number}`}>
            <textarea name="text" required maxLength={LONGEST} />
          </Field>
          <button type="submit">Save answer {number}</button>
        </form>
      )}
      <Problem error={action.error.value} />
    </li>
  );
}

export function AssignmentPanel({ bench, view, open }: Shared & { open: BenchAssignment }) {
  const action = useAction();
  const { assignment, fingerprint, student, conduct } = open;
  return (
    <Panel name="assignment" title="Assignment" aside={<Who actor="person" name={student} />}>
      <div class="assignment">
        <div class="stack">
          <h3 dir="auto">{assignment.title}</h3>
          <p class="written" dir="auto">
            {assignment.task}
          </p>
          <p class="muted small">
            Set by {assignment.teacher}, as <code>{fingerprint}</code>. Trials: {assignment.most_trials} at
            most. An agent: {AGENT_RULES[assignment.agent].toLowerCase()}.
          </p>
        </div>
        <ol class="stack" key={fingerprint} aria-label="Questions">
          {assignment.questions.map((text, index) => (
            <Question key={text + index} bench={bench} view={view} number={index + 1} text={text} />
          ))}
        </ol>
        <div class="stack">
          <p class="muted small">Your hand-in will begin:</p>
          <ul class="bullets small">
            {conduct.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
          <Export bench={bench} view={view} handIn />
          <div class="row">
            <Button onClick={() => action.run(() => bench.call("close_assignment"))}>
              Close the assignment
            </Button>
            <span class="muted small">Until you open its file again, its rules count as off.</span>
          </div>
          <Problem error={action.error.value} />
        </div>
      </div>
    </Panel>
  );
}
