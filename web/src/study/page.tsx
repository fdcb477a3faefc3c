import "../styles/study.css";
import { signal } from "@preact/signals";
import { getJson, messageOf, Refusal } from "../api/http";
import { reachable } from "../api/launch";
import type { ServerView, StudyView } from "../api/types";
import { Outcome } from "../ui/outcome";
import { count, Labels, Notice, Panel, Stats } from "../ui/parts";
import { Lacking } from "../ui/server";
import { Shell } from "../ui/shell";
import { Attempts } from "./attempts";
import { Curves } from "./curves";
import { TONES } from "./format";
import { Learning } from "./learning";
import { Arms, Comparisons } from "./tables";

const POLL_MS = 2000;

function Verdict({ view: { results, notes } }: { view: StudyView }) {
  const [claim, basis] = results.verdict.split(/ \((.*)/);
  return (
    <Panel
      name="finding"
      title="Verdict"
      aside={<span title={results.plan_sha256}>plan {results.plan_sha256.slice(0, 12)}</span>}
    >
      <p class={`finding ${TONES[results.finding ?? ""] ?? ""}`}>
        {claim} {basis && <small>({basis}</small>}
      </p>
      {results.status !== "completed" && (
        <progress aria-label="Attempts ended" max={results.attempts_planned} value={results.attempts_ended} />
      )}
      {notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
      <Stats
        values={{
          Seeds: `${count(results.seeds_analysed.length)} of ${count(results.seeds.length)}`,
          "Scored tasks a seed": count(results.tasks),
          "Training tasks a seed": count(results.train_tasks),
          Attempts: `${count(results.attempts_ended)} of ${count(results.attempts_planned)}`,
          Calls: count(results.calls_used),
        }}
      />
    </Panel>
  );
}

function Answers({ view: { answers } }: { view: StudyView }) {
  if (answers.length === 0) return null;
  return (
    <Panel name="answers" title="Does the brain matter?">
      <dl class="answers">
        {answers.map(({ question, answer, finding }) => (
          <div key={question} class={TONES[finding] ?? ""}>
            <dt>{question}</dt>
            <dd class="muted">{answer}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

export async function study(server: ServerView) {
  if (!server.study) return () => <Lacking page="Study" />;
  const view = signal(await getJson<StudyView>("api/study"));
  const problem = signal<string | null>(null);
  const follow = async () => {
    while (view.value.results.status !== "completed") {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      try {
        view.value = await getJson<StudyView>("api/study");
        problem.value = null;
      } catch (error) {
        problem.value = error instanceof Refusal ? messageOf(error) : null;
      }
    }
  };
  follow();

  return function Study() {
    const { results, brain, status } = view.value;
    const labels = (
      <Labels of={{ brain, synthetic: results.brain?.synthetic, backend: results.backend.label }} />
    );
    return (
      <Shell page="Study" labels={labels} status={<Outcome status={status} lost={!reachable.value} />}>
        {problem.value && <Notice tone="bad" text={problem.value} />}
        <div class="study">
          {results.caveat && <Notice tone="caution" text={results.caveat} />}
          <Verdict view={view.value} />
          <Answers view={view.value} />
          <Arms results={results} />
          <Learning results={results} />
          <Curves results={results} />
          <Attempts results={results} />
          <Comparisons results={results} />
          <Panel name="limits" title="What this does not show">
            <ul class="muted">
              {results.limits.map((limit) => (
                <li key={limit}>{limit}</li>
              ))}
            </ul>
          </Panel>
        </div>
      </Shell>
    );
  };
}
