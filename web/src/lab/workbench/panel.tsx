import "../../styles/workbench.css";
import { useMemo } from "preact/hooks";
import type { WorkbenchView } from "../../api/types";
import { Absent, Button, Panel } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import type { Lab } from "../client";
import { Problem, useAction } from "../controls";
import { AssignmentPanel } from "./assignment";
import { Bench } from "./bench";
import { ChartPanel } from "./charts";
import { Export, NotebookPanel } from "./notebook";
import { SeriesPanel } from "./series";
import { SlidersPanel } from "./sliders";
import { LatestPanel, TrialsPanel } from "./trials";

function Shelf({ bench, view }: { bench: Bench; view: WorkbenchView }) {
  const open = useAction();
  return (
    <>
      <nav class="bench-shelf" aria-label="Experiments">
        {view.experiments.map(({ name, title, question, lacking }) => (
          <Button
            key={name}
            aria-label={title}
            aria-pressed={name === view.open}
            disabled={lacking.length > 0}
            onClick={() => open.run(() => bench.call("open_experiment", { experiment: name }))}
          >
            <strong>{title}</strong>
            <span>{lacking.length ? `This brain has no ${lacking.join(", ")}.` : question}</span>
          </Button>
        ))}
      </nav>
      <Problem error={open.error.value} />
    </>
  );
}

export function Workbench({ lab }: { lab: Lab }) {
  const bench = useMemo(() => new Bench(lab), [lab]);
  const view = bench.view.value;
  if (!view) return <Absent>Opening the workbench.</Absent>;
  const experiment = view.experiments.find(({ name }) => name === view.open);
  return (
    <div class="stack bench">
      {view.assignment ? (
        <AssignmentPanel bench={bench} view={view} open={view.assignment} />
      ) : (
        <Shelf bench={bench} view={view} />
      )}
      <div class="bench-columns">
        {experiment ? (
          <>
            <div class="stack" key={`controls of ${experiment.name}`}>
              <SlidersPanel {...{ bench, view, experiment }} />
              <SeriesPanel {...{ bench, view, experiment }} />
            </div>
            <div class="stack" key={`results of ${experiment.name}`}>
              <LatestPanel {...{ bench, view, experiment }} />
              <ChartPanel {...{ bench, view, experiment }} />
            </div>
            <TrialsPanel key={experiment.name} {...{ bench, view, experiment }} />
          </>
        ) : (
          <Panel name="bench-empty" title="Workbench">
            <Absent>
              Choose an experiment above. Move its sliders, sweep one, fit a curve and write down what you
              find.
              <br />
              These trials are exploratory: they need no approval, and never count as evidence.
            </Absent>
          </Panel>
        )}
        <div class="stack bench-notes">
          <NotebookPanel bench={bench} view={view} />
          <Panel name="bench-report" title="Report" aside="Markdown, with charts and who did what">
            <Export bench={bench} view={view} handIn={false} />
          </Panel>
          <ActivityPanel lab={lab} />
        </div>
      </div>
    </div>
  );
}
