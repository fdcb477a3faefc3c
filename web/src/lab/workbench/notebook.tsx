import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { BenchEntry } from "../../api/types";
import { Icon } from "../../ui/icon";
import { Panel, words } from "../../ui/parts";
import { fileAddress } from "../client";
import { Choice, Field, options, Problem, submitting, useAction } from "../controls";
import { Who } from "../labels";
import { numbersOf, type Props } from "./bench";

type Shared = Omit<Props, "experiment">;
const LONGEST = 800;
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
          <button type="button" onClick={toggle}>
            Back
          </button>
        </div>
      ) : (
        <div class="row" key="deciding">
          <button type="button" class="primary" onClick={() => review("accepted")}>
            Accept
          </button>
          <button type="button" onClick={toggle}>
            Edit
          </button>
          <button type="button" onClick={() => review("rejected")}>
            Reject
          </button>
        </div>
      )}
      <Problem error={action.error.value} />
    </form>
  );
}

function Entry({ bench, view, entry }: Shared & { entry: BenchEntry }) {
  const about = view.experiments.find(({ name }) => name === entry.experiment && name !== view.open)?.title;
  return (
    <li class={`bench-entry ${TONES[entry.status]}`} data-status={entry.status}>
      <header class="row">
        <Who actor={entry.actor} />
        <strong>{words(entry.kind)}</strong>
        {entry.status !== "written" && <span class="chip">{words(entry.status)}</span>}
        <span class="muted push">
          {[about, entry.chart && `chart ${entry.chart}`].filter(Boolean).join(", ")}
        </span>
      </header>
      <p dir="auto">{entry.text}</p>
      {entry.proposed_text && <p class="muted small">The agent had written: {entry.proposed_text}</p>}
      {entry.status === "proposed" && <Review bench={bench} entry={entry} />}
    </li>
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
      <button
        type="button"
        role="switch"
        class="bench-mode"
        aria-checked={on}
        onClick={() => action.run(() => bench.call("set_assignment_mode", { on: !on }))}
      >
        Assignment mode
      </button>
      {on && <p class="muted small">The agent's conclusions are proposals for you to review.{waiting}</p>}
      <Problem error={action.error.value} />
    </>
  );
}

export function NotebookPanel({ bench, view }: Shared) {
  const action = useAction();
  const text = useRef<HTMLTextAreaElement>(null);
  const write = async (form: FormData) => {
    const entry = { kind: form.get("kind"), text: form.get("text"), ...numbersOf(form, "chart") };
    const written = await action.run(() => bench.call("notebook_add_entry", entry));
    if (written && text.current) text.current.value = "";
  };
  const charts = view.charts.map(({ number }) => ({ name: String(number), label: `Chart ${number}` }));
  return (
    <Panel name="bench-notebook" title="Notebook">
      <Mode bench={bench} view={view} />
      <form class="form" onSubmit={submitting(write)}>
        <Field label="New entry">
          <textarea
            ref={text}
            name="text"
            required
            maxLength={LONGEST}
            placeholder="What do you expect, and why?"
          />
        </Field>
        <div class="fields bench-write">
          <Choice label="Kind" name="kind" among={KINDS} />
          <Choice label="About" name="chart" among={[{ name: "", label: "No chart" }, ...charts]} />
          <button type="submit">Add</button>
        </div>
      </form>
      <Problem error={action.error.value} />
      {view.notebook.length > 0 && (
        <ol class="stack bench-entries" aria-label="Entries">
          {[...view.notebook].reverse().map((entry) => (
            <Entry key={entry.number} bench={bench} view={view} entry={entry} />
          ))}
        </ol>
      )}
    </Panel>
  );
}

export function ReportPanel({ bench, view: { report } }: Shared) {
  const action = useAction();
  return (
    <Panel name="bench-report" title="Report" aside="Markdown, with charts and who did what">
      <div class="row">
        <button
          type="button"
          disabled={bench.busy}
          onClick={() => action.run(() => bench.call("export_report"))}
        >
          <Icon name="download" />
          Export the report
        </button>
        {report && (
          <a href={fileAddress(report.archive)} download>
            {report.archive}
          </a>
        )}
      </div>
      <Problem error={action.error.value} />
    </Panel>
  );
}
