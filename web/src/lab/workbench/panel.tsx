import "../../styles/workbench.css";
import type { WorkbenchView } from "../../api/types";
import { Absent, Panel } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import { Action, Form } from "../controls";
import type { FieldSpec } from "../drafts";
import { AssignmentPanel } from "./assignment";
import { bench } from "./bench";
import { ChartPanel } from "./charts";
import { Export, NotebookPanel } from "./notebook";
import { SeriesPanel } from "./series";
import { SlidersPanel } from "./sliders";
import { LatestPanel, TrialsPanel } from "./trials";

const SETUP: FieldSpec[] = [
  { name: "stimulus", label: "Cells to drive", kind: "cells", required: true },
  { name: "silence", label: "Cells to silence", kind: "cells", placeholder: "None" },
  { name: "readout", label: "Cells to read", kind: "cells", required: true },
];

function Shelf({ view }: { view: WorkbenchView }) {
  return (
    <>
      <nav class="bench-shelf" aria-label="Experiments">
        {view.experiments.map(({ name, title, question, lacking }) => (
          <Action
            key={name}
            aria-label={title}
            aria-pressed={name === view.open}
            disabled={lacking.length > 0}
            call={() => bench.call("open_experiment", { experiment: name })}
          >
            <strong>{title}</strong>
            <span>{lacking.length ? `This brain has no ${lacking.join(", ")}.` : question}</span>
          </Action>
        ))}
      </nav>
      <details class="more bench-setup">
        <summary>Or try any cells</summary>
        <Form
          name="setup"
          verb="Open them"
          fields={SETUP}
          send={(setup) => bench.call("open_experiment", { setup })}
        />
      </details>
    </>
  );
}

export function Workbench({ view }: { view: WorkbenchView }) {
  const experiment = view.experiments.find(({ name }) => name === view.open);
  return (
    <div class="stack bench">
      {view.assignment ? <AssignmentPanel view={view} assignment={view.assignment} /> : <Shelf view={view} />}
      <div class="bench-columns">
        {experiment ? (
          <>
            <div class="stack" key={`controls of ${experiment.name}`}>
              <SlidersPanel view={view} experiment={experiment} />
              <SeriesPanel view={view} experiment={experiment} />
            </div>
            <div class="stack" key={`results of ${experiment.name}`}>
              <LatestPanel view={view} experiment={experiment} />
              <ChartPanel view={view} experiment={experiment} />
            </div>
            <TrialsPanel key={experiment.name} view={view} experiment={experiment} />
          </>
        ) : (
          <Panel name="bench-empty" title="Workbench">
            <Absent>
              Choose an experiment above. Its trials are exploratory: they need no approval, and give no
              verdict.
            </Absent>
          </Panel>
        )}
        <div class="stack bench-notes">
          <NotebookPanel view={view} />
          {!view.assignment && (
            <Panel name="bench-report" title="Report" aside="Markdown, with charts and who did what">
              <Export view={view} />
            </Panel>
          )}
          <ActivityPanel />
        </div>
      </div>
    </div>
  );
}
