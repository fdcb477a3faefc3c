// The tests and checks before and after a patch, and the cost by model.
import type { Comparison, ModelCost, ScoresView } from "../api/types";
import { count, Table } from "../ui/parts";

const TONES: Record<string, string> = { passed: "good", failed: "bad", flaky: "caution", excused: "caution" };
const WORDS: Record<string, string> = { excused: "failed, excused", "not run": "–" };

function Compared({ noun, rows }: { noun: string; rows: Comparison[] }) {
  if (rows.length === 0) return null;
  return (
    <Table class="compared" names={[noun, "Before", "After"]}>
      {rows.map(({ name, before, after, message, is_goal: isGoal }) => (
        <tr key={name}>
          <td>
            <code>{name}</code> {isGoal && <span class="chip test">goal test, by the agent</span>}
            {message && <small>{message}</small>}
          </td>
          {[before, after].map((outcome, side) => (
            <td key={side} class={TONES[outcome] ?? ""}>
              {WORDS[outcome] ?? outcome}
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function Scores({ scores }: { scores: ScoresView }) {
  const { before, after, tests, checks, others, remarks } = scores;
  return (
    <section class="card" aria-label="Tests and checks">
      <h2>Tests and checks</h2>
      <p>
        <strong>{before}</strong> pass without {after ? "the" : "a"} patch
        {after && (
          <>
            , and <strong>{after}</strong> with it
          </>
        )}
        .
      </p>
      <div class="bounded" tabIndex={tests.length > 4 ? 0 : undefined}>
        <Compared noun="Test" rows={tests} />
      </div>
      {others && <p class="muted">{others}</p>}
      <Compared noun="Check" rows={checks} />
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
    </section>
  );
}

export function Costs({ title, costs }: { title: string; costs: ModelCost[] }) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {costs.length === 0 ? (
        <p class="muted">No call has been made.</p>
      ) : (
        <Table class="costs" names={["Model", "Calls", "Tokens", "Cost"]}>
          {costs.map(({ model, calls, tokens, cost }) => (
            <tr key={model}>
              <td>{model}</td>
              <td>{count(calls)}</td>
              <td>{tokens}</td>
              <td>{cost}</td>
            </tr>
          ))}
        </Table>
      )}
    </section>
  );
}
