// The open assignment as the student works on it: the task, the questions, and what the hand-in will say.
import type { Assignment, WorkbenchView } from "../../api/types";
import { Panel } from "../../ui/parts";
import type { Input } from "../client";
import { Action, Bullets, Form } from "../controls";
import { Who } from "../labels";
import { bench } from "./bench";
import { Export, wording } from "./notebook";

export const AGENT_RULES = {
  after_hypothesis: "May run series after the student's hypothesis",
  none: "May not work on the bench",
};

function Question({ view, number, text }: { view: WorkbenchView; number: number; text: string }) {
  const answer = view.notebook.findLast(({ question }) => question === number);
  const save = (input: Input) =>
    answer
      ? bench.call("notebook_correct_entry", { ...input, entry: answer.number })
      : bench.call("notebook_add_entry", { ...input, kind: "answer", question: number });
  return (
    <li class="stack">
      <p class="written" dir="auto">
        <strong>{number}.</strong> {text} {answer && <span class="chip good">Answered</span>}
      </p>
      <Form
        name={`answer ${view.fingerprint} ${view.student} ${number}`}
        saves="entry"
        verb={`Save answer ${number}`}
        fields={[wording(`Your answer to question ${number}`, answer?.text)]}
        send={save}
      />
    </li>
  );
}

export function AssignmentPanel({ view, assignment }: { view: WorkbenchView; assignment: Assignment }) {
  return (
    <Panel name="assignment" title="Assignment" aside={<Who actor="person" name={view.student} />}>
      <div class="assignment">
        <div class="stack">
          <h3 dir="auto">{assignment.title}</h3>
          <p class="written" dir="auto">
            {assignment.task}
          </p>
          <p class="muted small">
            Set by {assignment.teacher}, as <code>{view.fingerprint}</code>. Trials: {assignment.most_trials}{" "}
            at most. An agent: {AGENT_RULES[assignment.agent].toLowerCase()}.
          </p>
        </div>
        <ol class="stack" aria-label="Questions">
          {assignment.questions.map((text, index) => (
            <Question key={text + index} view={view} number={index + 1} text={text} />
          ))}
        </ol>
        <div class="stack">
          <p class="muted small">Your hand-in will begin:</p>
          <Bullets look="small" lines={view.summary} />
          <Export view={view} />
          <Action call={() => bench.call("close_assignment")}>Close the assignment</Action>
        </div>
      </div>
    </Panel>
  );
}
