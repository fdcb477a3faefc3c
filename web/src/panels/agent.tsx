import type { AnswerView, ScoreView } from "../api/types";
import type { Show } from "../playback/show";
import { Icon } from "../ui/icon";
import { Absent, count, Panel, plural, words } from "../ui/parts";
import { Scroller, Terminal } from "./terminal";

function Outcome({ answer }: { answer: AnswerView }) {
  const good = answer.outcome === "completed";
  return (
    <>
      {answer.violations > 0 && <span class="chip bad">{plural(answer.violations, "violation")}</span>}
      {answer.undone_files > 0 && (
        <span class="chip caution">edits to {plural(answer.undone_files, "file")} undone</span>
      )}
      <span class={good ? "" : "chip bad"}>
        {answer.outcome}, {answer.seconds.toFixed(1)} s{answer.usage && `, ${answer.usage}`}
      </span>
    </>
  );
}

export function AgentPanel({ show }: { show: Show }) {
  const { send, answer, remarks = [] } = show.turn.value ?? {};
  const { lines, gap } = show.transcript(false);
  const isCutOff = !answer && show.isOver.value && !show.player.lost.value;
  const note = gap || (isCutOff && "The call was cut off here, and has no answer.");
  const notes = [...(note ? [note] : []), ...remarks].map((text) => ({ kind: "note", text }));
  const whole = send && !show.typing.value ? show.player.library.text(send.prompt).value?.text : undefined;
  return (
    <Panel name="agent" title="Prompt and agent" aside={send && answer && <Outcome answer={answer} />}>
      {send ? (
        <Terminal
          prompt={whole ?? show.typed.value}
          typing={show.typing.value}
          lines={[...lines, ...notes]}
        />
      ) : (
        <Absent>{remarks.join(" ") || "Nothing has been sent this turn."}</Absent>
      )}
    </Panel>
  );
}

// The lines that only repeat a file's name.
const GIT_HEADER = /^(diff --git .*\n)(?:(?:index|---|\+\+\+) .*\n)+/gm;

function kindOf(line: string): string {
  if (/^(diff |@@)/.test(line)) return "place";
  return { "+": "added", "-": "removed" }[line.charAt(0)] ?? "";
}

export function DiffPanel({ show }: { show: Show }) {
  const turn = show.turn.value;
  const diff = turn?.diff ? show.player.library.text(turn.diff) : null;
  const lines = diff?.value?.text.replace(GIT_HEADER, "$1").trimEnd().split("\n");
  const nothing = turn?.answer ? "No file differs from the start." : "No file has been changed yet.";
  const aside = turn && !turn.answer ? "before this turn" : "since the attempt began";
  return (
    <Panel name="diff" title="Diff" aside={aside}>
      {lines ? (
        <Scroller label="The diff">
          {lines.map((line, index) => (
            <pre key={index} class={kindOf(line)}>
              {line || " "}
            </pre>
          ))}
        </Scroller>
      ) : (
        <Absent>{diff ? diff.problem : nothing}</Absent>
      )}
    </Panel>
  );
}

export function Pips({ passed, total }: { passed: number; total: number }) {
  const pips = Math.min(total, 20);
  return (
    <span class="pips" aria-hidden="true">
      {Array.from({ length: pips }, (_, pip) => (
        <i key={pip} class={pip < Math.floor((passed / total) * pips) ? "good" : "bad"} />
      ))}
    </span>
  );
}

function Results({ show, score }: { show: Show; score: ScoreView }) {
  const { value, problem } = show.player.library.tests(score.tests);
  if (!value) return <Absent>{problem}</Absent>;
  return (
    <Scroller label="Each test">
      <ul class="results">
        {value.note && <li class="muted">{value.note}</li>}
        {value.tests.map(({ name, outcome, message, frozen }) => (
          <li key={name} class={{ passed: "good", failed: "bad" }[outcome] ?? "caution"}>
            <Icon name={outcome === "passed" ? "check" : outcome === "failed" ? "cancel" : "skip"} />
            <span>
              <span class="unseen">{words(outcome)}: </span>
              {name}
              {frozen && <small>A test of the goal, frozen when it failed.</small>}
              {outcome === "excused" && <small>Fails as before, and is not required.</small>}
              {message && <small>{message}</small>}
            </span>
          </li>
        ))}
        {value.left_out > 0 && <li class="muted">and {count(value.left_out)} more</li>}
      </ul>
    </Scroller>
  );
}

/** What the count alone would hide. */
function Doubts({ score }: { score: ScoreView }) {
  const doubts = [
    score.unproven && "the goal has no test yet",
    score.skipped > 0 && `${count(score.skipped)} skipped`,
    score.load_errors > 0 && plural(score.load_errors, "load error"),
    score.flaky > 0 && `${count(score.flaky)} flaky`,
    score.reasons_for_review > 0 && "the patch needs review",
  ].filter(Boolean);
  return doubts.length > 0 ? <p class="chip caution doubts">{doubts.join(", ")}</p> : null;
}

export function TestsPanel({ show }: { show: Show }) {
  const turn = show.turn.value;
  const score = turn?.after ?? turn?.before;
  return (
    <Panel name="tests" title="Tests" aside={score && (turn?.after ? "after this turn" : "before this turn")}>
      {score ? (
        <>
          <p class="score">
            <strong>
              {score.passed}/{score.total}
            </strong>
            <Pips passed={score.passed} total={score.total} />
          </p>
          <Doubts score={score} />
          <Results show={show} score={score} />
        </>
      ) : (
        <Absent>No tests have been run.</Absent>
      )}
    </Panel>
  );
}
