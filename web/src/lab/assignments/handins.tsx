// Hand-ins side by side: a column for each student, and a row for each thing that a teacher compares.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { upload } from "../../api/access";
import { messageOf } from "../../api/http";
import type { BenchEntry, HandIn } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { Bullets } from "../controls";
import { inPlainWords, Who } from "../labels";
import { Findings, Plot } from "../workbench/charts";
import { Entry } from "../workbench/notebook";

type Row = [heading: string, cell: (handIn: HandIn) => ComponentChildren];

function rowsOf({ work: { assignment } }: HandIn): Row[] {
  const entries = (wanted: (entry: BenchEntry) => boolean, none: string) => (handIn: HandIn) => {
    const found = handIn.work.entries.filter(wanted);
    if (found.length === 0) return <span class="muted">{none}</span>;
    return (
      <ol class="stack bench-entries">
        {found.map((entry) => (
          <Entry key={entry.number} entry={entry} />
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
      ({ summary, work }) => <Bullets lines={summary} look={work.lapses.length ? "cautions" : ""} />,
    ],
    ["Trials", ({ work, brain }) => `${work.trials.length} of ${assignment?.most_trials}, on ${brain}`],
    ...questions,
    ["Notebook", entries(({ question }) => !question, "No entries.")],
    [
      "Charts",
      ({ work }) =>
        work.charts.toReversed().map((chart, index) => (
          <details key={chart.number} open={index === 0}>
            <summary>
              Chart {chart.number}: {chart.title} {chart.actor === "agent" && <Who actor="agent" />}
            </summary>
            <Plot chart={chart} />
            <p class="muted">{inPlainWords(chart.caption)}</p>
            <Findings chart={chart} />
          </details>
        )),
    ],
  ];
}

export function HandIns() {
  const opened = useSignal<HandIn[]>([]);
  const problems = useSignal<string[]>([]);
  const without = ({ sha256 }: HandIn) => opened.value.filter((other) => other.sha256 !== sha256);
  const open = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    problems.value = [];
    for (const file of [...(input.files ?? [])]) {
      try {
        const handIn = await upload<HandIn>("api/lab/hand-ins", file);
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
      <input type="file" aria-label="Open hand-ins" multiple accept=".zip,.json" onChange={open} />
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
        const first = group[0] as HandIn;
        return (
          <div key={fingerprint} class="scroller" tabIndex={0}>
            <table class="hand-ins">
              <thead>
                <tr>
                  <th>
                    {first.work.assignment?.title} <code>{fingerprint}</code>
                  </th>
                  {group.map((handIn) => (
                    <th key={handIn.sha256} scope="col">
                      <div class="row">
                        <h3 dir="auto">{handIn.work.names[0]}</h3>
                        <Button onClick={() => (opened.value = without(handIn))}>Close</Button>
                      </div>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rowsOf(first).map(([heading, cell]) => (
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
