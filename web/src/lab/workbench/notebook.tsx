import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { BenchEntry, WorkbenchView } from "../../api/types";
import { Button, Panel, plural, words } from "../../ui/parts";
import { timeOfDay } from "../activity";
import { fileAddress } from "../client";
import { Choice, Field, options, Problem, submitting, useAction } from "../controls";
import { Who } from "../labels";
import { numbersOf, type Props } from "./bench";

export type Shared = Omit<Props, "experiment">;
export const LONGEST = 800;
const KINDS = options({
  hypothesis: "Hypothesis",
  observation: "Observation",
  conclusion: "Conclusion",
  note: "Note",
});
const TONES = { written: "", proposed: "caution", accepted: "good", edited: "good", rejected: "bad" };

function Review({ bench, entry }: Pick<Props, "bench"> & { entry: BenchEntry }) {
  const action = useAction();
  const editing = useSignal(false);
  const review = (verdict: string, more = {}) =>
    action.run(() => bench.call("review_conclusion", { entry: entry.number, verdict, ...more }));
  const toggle = () => {
    editing.value = !editing.value;
  };
  return (
    <form class="form" onSubmit={submitting((form) => review("edited", { text: form.get("text") }))}>
      {editing.value && (
        <Field label="Your wording">
          <textarea name="text" required maxLength={LONGEST} defaultValue={entry.text} />
        </Field>
      )}
      {editing.value ? (
        <div class="row" key="editing">
          <button type="submit" class="primary">
            Save the edit
          </button>
          <Button onClick={toggle}>Back</Button>
        </div>
      ) : (
        <div class="row" key="deciding">
          <Button class="primary" onClick={() => review("accepted")}>
            Accept
          </Button>
          <Button onClick={toggle}>Edit</Button>
          <Button onClick={() => review("rejected")}>Reject</Button>
        </div>
      )}
      <Problem error={action.error.value} />
    </form>
  );
}

const GENERAL = "general";
const filings = ({ experiments }: WorkbenchView) => [
  ...experiments.map(({ name, title }) => ({ name, label: title })),
  { name: GENERAL, label: "General notes" },
];
const titleOf = (experiments: WorkbenchView["experiments"], filed: string | null) =>
  experiments.find(({ name }) => name === filed)?.title ?? "General notes";

function Correction({ bench, view, entry }: Shared & { entry: BenchEntry }) {
  const action = useAction();
  const open = useSignal(false);
  const own = entry.actor === "person";
  const save = async (form: FormData) => {
    const given = { entry: entry.number, ...Object.fromEntries(form) };
    if (await action.run(() => bench.call("notebook_correct_entry", given))) open.value = false;
  };
  return (
    <details
      class="more small"
      open={open.value}
      onToggle={(event) => {
        open.value = event.currentTarget.open;
      }}
    >
      <summary>{entry.question ? "Change the answer" : own ? "Correct or move" : "Move"}</summary>
      {open.value && (
        <form class="form" onSubmit={submitting(save)}>
          {own && (
            <Field label="Corrected wording">
              <textarea name="text" required maxLength={LONGEST} defaultValue={entry.text} />
            </Field>
          )}
          {!entry.question && (
            <div class="fields">
              {own && <Choice label="New kind" name="kind" among={KINDS} first={entry.kind} />}
              <Choice
                label="Move to"
                name="experiment"
                among={filings(view)}
                first={entry.experiment ?? GENERAL}
              />
            </div>
          )}
          <button type="submit">Save the change</button>
          <Problem error={action.error.value} />
        </form>
      )}
    </details>
  );
}

interface EntryProps {
  entry: BenchEntry;
  experiments: WorkbenchView["experiments"];
  children?: ComponentChildren;
}

export function Entry({ entry, experiments, children }: EntryProps) {
  const about = [titleOf(experiments, entry.experiment), entry.chart && `chart ${entry.chart}`];
  return (
    <li class={`bench-entry ${TONES[entry.status]}`} data-status={entry.status}>
      <header class="row">
        <Who actor={entry.actor} name={entry.assignment ? entry.author : undefined} />
        <strong>{words(entry.kind)}</strong>
        {entry.status !== "written" && <span class="chip">{words(entry.status)}</span>}
        {!entry.question && <span class="muted push">{about.filter(Boolean).join(", ")}</span>}
      </header>
      <p dir="auto">{entry.text}</p>
      {entry.proposed_text && <p class="muted small">The agent had written: {entry.proposed_text}</p>}
      {entry.history.length > 0 && (
        <details class="more small">
          <summary>Changed {plural(entry.history.length, "time")}</summary>
          {entry.history.toReversed().map(({ until, changed_by, kind, experiment, text }) => (
            <blockquote key={until}>
              <span class="muted">
                {words(kind)} under {titleOf(experiments, experiment)}, until {changed_by} changed it at{" "}
                {timeOfDay(until)}
              </span>
              <p dir="auto">{text}</p>
            </blockquote>
          ))}
        </details>
      )}
      {children}
    </li>
  );
}

export function Entries({ bench, view, entries }: Shared & { entries: BenchEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <ol class="stack bench-entries" aria-label="Entries">
      {entries.map((entry) => (
        <Entry key={entry.number} entry={entry} experiments={view.experiments}>
          {entry.status === "proposed" && <Review bench={bench} entry={entry} />}
          <Correction bench={bench} view={view} entry={entry} />
        </Entry>
      ))}
    </ol>
  );
}

function Mode({ bench, view }: Shared) {
  const action = useAction();
  const on = view.assignment_mode;
  const waiting = view.has_hypothesis
    ? ""
    : " It cannot sweep, repeat or optimise until you write a hypothesis for the open experiment.";
  return (
    <>
      <Button
        role="switch"
        class="bench-mode"
        aria-checked={on}
        onClick={() => action.run(() => bench.call("set_assignment_mode", { on: !on }))}
      >
        Assignment mode
      </Button>
      {on && view.assignment?.assignment.agent !== "none" && (
        <p class="muted small">The agent's conclusions are proposals for you to review.{waiting}</p>
      )}
      {view.assignment && (
        <p class={on ? "muted small" : "refusal"}>
          {on
            ? "If you turn it off, your hand-in says so."
            : "The rules are off, and your hand-in will say so."}
        </p>
      )}
      <Problem error={action.error.value} />
    </>
  );
}

export function NotebookPanel({ bench, view }: Shared) {
  const action = useAction();
  const text = useSignal("");
  // Fixed at the first keystroke, so that an agent that opens another experiment cannot take the entry along.
  const pinned = useSignal<string | null>(null);
  const open = view.open ?? GENERAL;
  const filed = pinned.value ?? open;
  const write = async (form: FormData) => {
    const entry = {
      kind: form.get("kind"),
      text: text.value,
      experiment: filed,
      ...numbersOf(form, "chart"),
    };
    if (await action.run(() => bench.call("notebook_add_entry", entry)))
      [text.value, pinned.value] = ["", null];
  };
  const known = useRef<Record<string, number[]>>({});
  known.current[open] = view.charts.map(({ number }) => number);
  const charts = (known.current[filed] ?? []).map((number) => ({
    name: `${number}`,
    label: `Chart ${number}`,
  }));
  const listed = ({ question, assignment }: BenchEntry) =>
    !question || assignment !== view.assignment?.fingerprint;
  return (
    <Panel name="bench-notebook" title="Notebook">
      <Mode bench={bench} view={view} />
      <form class="form" onSubmit={submitting(write)}>
        <Field label="New entry">
          <textarea
            required
            maxLength={LONGEST}
            placeholder="What do you expect, and why?"
            value={text}
            onInput={({ currentTarget: { value } }) => {
              [text.value, pinned.value] = [value, value ? filed : null];
            }}
          />
        </Field>
        <Field label="Filed under">
          <select
            value={filed}
            onChange={(event) => {
              pinned.value = event.currentTarget.value;
            }}
          >
            {filings(view).map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        <div class="fields bench-write">
          <Choice label="Kind" name="kind" among={KINDS} />
          <Choice label="About" name="chart" among={[{ name: "", label: "No chart" }, ...charts]} />
          <button type="submit">Add</button>
        </div>
      </form>
      <Problem error={action.error.value} />
      <Entries bench={bench} view={view} entries={view.notebook.filter(listed).toReversed()} />
    </Panel>
  );
}

export function Export({ bench, view: { report }, handIn }: Shared & { handIn: boolean }) {
  const action = useAction();
  return (
    <>
      <div class="row">
        <Button
          icon="download"
          class={handIn ? "primary" : ""}
          disabled={bench.busy}
          onClick={() => action.run(() => bench.call(handIn ? "export_hand_in" : "export_report"))}
        >
          Export the {handIn ? "hand-in" : "report"}
        </Button>
        {report?.is_hand_in === handIn && (
          <>
            <a href={fileAddress(report.archive)} download>
              {report.archive}
            </a>
            {report.outdated && <span class="chip caution">Out of date: export it again</span>}
          </>
        )}
      </div>
      <Problem error={action.error.value} />
    </>
  );
}
