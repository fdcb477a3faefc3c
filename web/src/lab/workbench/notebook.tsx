import type { ComponentChildren } from "preact";
import type { BenchEntry, WorkbenchView } from "../../api/types";
import { Panel, plural, words } from "../../ui/parts";
import type { Input } from "../client";
import { Action, choice, Form, labelsOf, useDraft } from "../controls";
import { type FieldSpec, saveAllTyped } from "../drafts";
import { Files, timeOfDay, titleOf, Who } from "../labels";
import { bench } from "./bench";

const KINDS = {
  hypothesis: "Hypothesis",
  observation: "Observation",
  conclusion: "Conclusion",
  note: "Note",
};
const TONES = { written: "", proposed: "caution", accepted: "good", edited: "good", rejected: "bad" };

export const wording = (label: string, first = ""): FieldSpec => ({
  ...{ name: "text", label, first },
  ...{ kind: "text", required: true, maxLength: 800 },
});
const filing = (label: string, { experiments }: WorkbenchView, first: string | null) =>
  choice("experiment", label, { general: "General notes", ...labelsOf(experiments) }, { first });

export function Entry({ entry, children }: { entry: BenchEntry; children?: ComponentChildren }) {
  const { actor, author, kind, status, experiment, chart, text, proposed_text, history } = entry;
  return (
    <li class={`bench-entry ${TONES[status]}`} data-status={status}>
      <header class="row">
        <Who actor={actor} name={author === "the person" ? undefined : author} />
        <strong>{words(kind)}</strong>
        {status !== "written" && <span class="chip">{words(status)}</span>}
        <span class="muted push">
          {experiment && titleOf(experiment)}
          {chart && `, chart ${chart}`}
        </span>
      </header>
      <p dir="auto">{text}</p>
      {proposed_text && <p class="muted small">The agent had written: {proposed_text}</p>}
      {history.length > 0 && (
        <details class="more small">
          <summary>Changed {plural(history.length, "time")}</summary>
          {history.toReversed().map((was) => (
            <blockquote key={was.until} dir="auto">
              <span class="muted">Until {timeOfDay(was.until)}:</span> {was.text}
            </blockquote>
          ))}
        </details>
      )}
      {children}
    </li>
  );
}

function Changing({ view, entry }: { view: WorkbenchView; entry: BenchEntry }) {
  const [own, proposed] = [entry.actor === "person", entry.status === "proposed"];
  const review = (verdict: string, input: Input = {}) =>
    bench.call("review_conclusion", { ...input, entry: entry.number, verdict });
  const correct = (input: Input) => bench.call("notebook_correct_entry", { ...input, entry: entry.number });
  const words = own
    ? [wording("Corrected wording", entry.text), choice("kind", "New kind", KINDS, { first: entry.kind })]
    : [];
  return (
    <>
      {proposed && (
        <div class="row">
          <Action class="primary" call={() => review("accepted")}>
            Accept
          </Action>
          <Action call={() => review("rejected")}>Reject</Action>
        </div>
      )}
      <details class="more small">
        <summary>{proposed ? "Edit" : own ? "Correct or move" : "Move"}</summary>
        <Form
          name={`entry ${entry.number}`}
          saves="entry"
          verb="Save the change"
          fields={
            proposed
              ? [wording("Your wording", entry.text)]
              : [...words, filing("Move to", view, entry.experiment)]
          }
          send={proposed ? (input) => review("edited", input) : correct}
        />
      </details>
    </>
  );
}

export function NotebookPanel({ view }: { view: WorkbenchView }) {
  const { assignment_mode: on, assignment, open } = view;
  const name = `notebook ${view.fingerprint} ${view.student}`;
  const draft = useDraft(name);
  // The first keystroke fixes the filing, so that an agent that opens another experiment cannot take it along.
  const pin = () => {
    draft.value = { experiment: open ?? "general", ...draft.value };
  };
  const charts = Object.fromEntries(view.charts.map(({ number }) => [number, `Chart ${number}`]));
  const about: FieldSpec = {
    name: "chart",
    label: "About",
    kind: "number",
    options: [["", "No chart"], ...Object.entries(charts)],
  };
  const fields = [
    wording("New entry"),
    choice("kind", "Kind", KINDS),
    about,
    filing("Filed under", view, open),
  ];
  const entries = view.notebook.filter(({ question }) => !question).toReversed();
  return (
    <Panel name="bench-notebook" title="Notebook">
      <Action
        role="switch"
        class="bench-mode"
        aria-checked={on}
        call={() => bench.call("set_assignment_mode", { on: !on })}
      >
        Assignment mode
      </Action>
      <p class={assignment && !on ? "refusal" : "muted small"}>
        {on && assignment?.agent !== "none" && "The agent's conclusions are proposals for you to review. "}
        {on && !view.has_hypothesis && "It can run no series until you write a hypothesis. "}
        {assignment &&
          (on
            ? "If you turn it off, your hand-in says so."
            : "The rules are off, and your hand-in will say so.")}
      </p>
      <div onInput={pin}>
        <Form
          name={name}
          saves="entry"
          verb="Add"
          fields={fields}
          send={(input) => bench.call("notebook_add_entry", input)}
        />
      </div>
      <ol class="stack bench-entries" aria-label="Entries">
        {entries.map((entry) => (
          <Entry key={entry.number} entry={entry}>
            <Changing view={view} entry={entry} />
          </Entry>
        ))}
      </ol>
    </Panel>
  );
}

export function Export({ view }: { view: WorkbenchView }) {
  const [kind, tool] = view.assignment ? ["hand-in", "export_hand_in"] : ["report", "export_report"];
  const send = async () => {
    const saved = await saveAllTyped();
    return saved.ok ? bench.call(tool) : saved;
  };
  return (
    <>
      <Action icon="download" class="primary" call={send}>
        Export the {kind}
      </Action>
      <Files files={view.files.filter((file) => file.kind !== "assignment")} />
    </>
  );
}
