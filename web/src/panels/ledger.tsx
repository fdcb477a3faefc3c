// What carries over from turn to turn: feedback, memory, the budget and the attempts.
import type { Show } from "../playback/show";
import { Absent, count, MeterRow, Panel, Stats, Table, words } from "../ui/parts";
import { Pips } from "./agent";
import { Scroller } from "./terminal";

const REWARDS: Record<number, [tone: string, name: string, reason: string, effect: string]> = {
  1: ["good", "Reward", "More tests pass", "PAM11 was driven"],
  0: ["", "Neutral", "The same number of tests pass", "neither teacher was driven"],
  [-1]: ["bad", "Punishment", "Fewer tests pass", "PPL101 was driven"],
};
// Where the reward does not reach the teachers as it is.
const OTHERWISE: Record<string, string> = {
  blind: "As a control, no teacher is driven.",
  "shuffled-reward": "As a control, the teachers get an earlier turn's result.",
  reflex: "The senses get that in the next turn.",
  descending: "It goes to the readout, and no teacher is driven.",
  none: "There is no brain to teach.",
};
const TONES: Record<string, string> = {
  success: "good",
  running: "lively",
  pending: "",
  open: "caution",
  budget_exhausted: "caution",
};

export function FeedbackPanel({ show }: { show: Show }) {
  const turn = show.turn.value;
  const feedback = turn?.feedback;
  const [tone, name, reason, effect] = REWARDS[feedback?.reward ?? 0] ?? [];
  const memory = show.basis.value !== "reflex" && (feedback?.window ?? turn?.decision?.window);
  const otherwise = OTHERWISE[show.basis.value] ?? OTHERWISE[show.attempt.value?.condition ?? ""];
  return (
    <Panel name="feedback" title="Feedback and memory">
      {feedback ? (
        <div class={`verdict ${tone}`}>
          <strong>{name}</strong>
          <p>
            {reason}
            {otherwise ? `. ${otherwise}` : `, so ${effect}.`}
          </p>
          {feedback.window && (
            <p class="muted">
              {count(feedback.window.total_spikes)} simulated spikes in {feedback.window.milliseconds} ms
            </p>
          )}
        </div>
      ) : (
        <Absent>Feedback follows each valid test run.</Absent>
      )}
      {show.feedback.value.gap && <p class="muted">{show.feedback.value.gap}</p>}
      {memory && (
        <Stats
          values={{
            "Edges changed by memory": count(memory.changed_edges),
            "Weights' hash": memory.weights_sha256.slice(0, 8),
          }}
        />
      )}
    </Panel>
  );
}

export function BudgetPanel({ show }: { show: Show }) {
  const meters = show.moment.value?.budget ?? [];
  return (
    <Panel name="budget" title="Budget">
      {meters.length === 0 && <Absent>Nothing is being spent.</Absent>}
      {meters.map((meter) => (
        <MeterRow key={meter.name} {...meter} />
      ))}
      <small class="muted">{show.player.run.value?.metering}</small>
    </Panel>
  );
}

export function AttemptsPanel({ show }: { show: Show }) {
  const beat = show.player.beat.value;
  const { timeline, running, lost } = show.player;
  // The journal leaves an attempt running when its run is paused or killed. The terminal calls it open.
  const isStopped = (lost.value || !running.value) && (show.isOver.value || beat === timeline.beats.at(-1));
  const rows = (beat ? timeline.attemptsAt(beat) : []).map((row) => ({
    ...row,
    status: row.status === "running" && isStopped ? "open" : row.status,
  }));
  return (
    <Panel name="attempts" title="Attempts" aside={show.player.run.value?.task}>
      {rows.length === 0 ? (
        <Absent>No attempts.</Absent>
      ) : (
        <Scroller label="Each attempt">
          <Table names={["Attempt", "Choices", "Calls", "Tests", "Status"]}>
            {rows.map((row) => (
              <tr key={row.name} aria-current={row.name === show.turn.value?.attempt}>
                <td title={`Selector: ${row.condition}`}>{row.name}</td>
                <td>
                  {row.instructions.map((instruction, turn) => (
                    <abbr key={turn} class={instruction} title={words(instruction)}>
                      {words(instruction).charAt(0)}
                    </abbr>
                  ))}
                </td>
                <td>{row.calls}</td>
                <td>
                  {row.passed}/{row.total} <Pips passed={row.passed} total={row.total} />
                </td>
                <td>
                  <span class={`chip ${TONES[row.status] ?? "bad"}`}>{words(row.status)}</span>
                </td>
              </tr>
            ))}
          </Table>
        </Scroller>
      )}
    </Panel>
  );
}
