// Hand-ins side by side: a column for each student, and a row for each thing that a teacher compares.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { upload } from "../../api/access";
import { messageOf } from "../../api/http";
import type { BenchEntry, BenchExperiment, ReportFile } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { recoveries } from "../client";
import { Field } from "../controls";
import { Who } from "../labels";
import { Findings, Plot } from "../workbench/charts";
import { Entry } from "../workbench/notebook";

type Row = [heading: string, cell: (handIn: ReportFile) => ComponentChildren];

function rowsOf({ assignment }: ReportFile, experiments: BenchExperiment[]): Row[] {
  const entries = (wanted: (entry: BenchEntry) => boolean, none: string) => (handIn: ReportFile) => {
    const found = handIn.conduct.entries.filter(wanted);
    if (found.length === 0) return <span class="muted">{none}</span>;
    return (
      <ol class="stack bench-entries">
        {found.map((entry) => (
          <Entry key={entry.number} entry={entry} experiments={experiments} />
        ))}
      </ol>
    );
  };
  const questions = (assignment?.questions ?? []).map(
    (text, index): Row => [
      `${index + 1}. ${text}`,
      entries(({ question }) => question === index + 1, "Not answered."),
    ],
  );
  return [
    [
      "Agent and rules",
      ({ summary, conduct }) => (
        <ul class={conduct.lapses.length ? "bullets cautions" : "bullets"}>
          {summary.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      ),
    ],
    [
      "Trials",
      ({ conduct, brain }) => `${conduct.trials.length} of ${assignment?.most_trials}, on ${brain.label}`,
    ],
    ...questions,
    ["Notebook", entries(({ question }) => !question, "No entries.")],
    [
      "Charts",
      ({ charts }) =>
        charts.toReversed().map((chart, index) => (
          <details key={chart.number} open={index === 0}>
            <summary>
              Chart {chart.number}: {chart.title} {chart.actor === "agent" && <Who actor="agent" />}
            </summary>
            <Plot chart={chart} />
            <p class="muted">{chart.caption}</p>
            <Findings chart={chart} />
          </details>
        )),
    ],
  ];
}

export function HandIns({ experiments }: { experiments: BenchExperiment[] }) {
  const opened = useSignal<ReportFile[]>([]);
  const problems = useSignal<string[]>([]);
  useSignalEffect(() => {
    if (recoveries.value) problems.value = [];
  });
  const without = ({ sha256 }: ReportFile) => opened.value.filter((other) => other.sha256 !== sha256);
  const open = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    problems.value = [];
    for (const file of [...(input.files ?? [])]) {
      try {
        const handIn = await upload<ReportFile>("api/lab/hand-ins", file);
        opened.value = [...without(handIn), handIn];
      } catch (error) {
        problems.value = [...problems.value, `${file.name}: ${messageOf(error)}`];
      }
    }
    input.value = "";
  };
  const fingerprints = [...new Set(opened.value.map(({ fingerprint }) => fingerprint))];
  return (
    <Panel name="hand-ins" title="Hand-ins" aside="for a teacher">
      <Field label="Open hand-ins">
        <input type="file" multiple accept=".zip,.json" onChange={open} />
      </Field>
      <p class="muted">
        Each file is checked against its hash here, and is not stored.{" "}
        <code>flyorch verify --run-dir FILE</code> replays its trials. A hand-in is no proof against a
        determined student.
      </p>
      {problems.value.map((problem) => (
        <p key={problem} class="refusal" role="alert">
          {problem}
        </p>
      ))}
      {fingerprints.length > 1 && (
        <p class="refusal" role="status">
          These answer {fingerprints.length} different assignments, or edited copies of one. Each has its own
          table.
        </p>
      )}
      {fingerprints.map((fingerprint) => {
        const group = opened.value.filter((handIn) => handIn.fingerprint === fingerprint);
        const first = group[0] as ReportFile;
        return (
          <div key={fingerprint} class="scroller" tabIndex={0}>
            <table class="hand-ins">
              <thead>
                <tr>
                  <th>
                    {first.assignment?.title} <code>{fingerprint}</code>
                  </th>
                  {group.map((handIn) => (
                    <th key={handIn.sha256} scope="col">
                      <div class="row">
                        <h3 dir="auto">{handIn.conduct.names[0]}</h3>
                        <Button
                          onClick={() => {
                            opened.value = without(handIn);
                          }}
                        >
                          Close
                        </Button>
                      </div>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rowsOf(first, experiments).map(([heading, cell]) => (
                  <tr key={heading}>
                    <th scope="row">{heading}</th>
                    {group.map((handIn) => (
                      <td key={handIn.sha256}>{cell(handIn)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        );
      })}
    </Panel>
  );
}
