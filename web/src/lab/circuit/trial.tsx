// One experiment under its claim: what is to be approved, the verdict, and what can be done next.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Protocol, Trial, TrialRow, TrialView } from "../../api/types";
import { Panel, plural, Stats, words } from "../../ui/parts";
import { freshId, lab } from "../client";
import { Action, Bullets, Form } from "../controls";
import { Cited, difference, Origin, Status, TONES, timeOfDay, Who } from "../labels";
import { Hits, Robustness } from "./results";

const SETTLE_MS = 1200;
const RAN_AWAY = "Activity outlasted its input in some runs. That may be an artefact of the model's weights.";

function Facts({ trial: { protocol, protocol_sha256 } }: { trial: Trial }) {
  const { design, arms, groups, sham } = protocol;
  const facts = {
    Runs: `${design.replicates} of ${design.window_ms} ms for each ${sham ? "arm" : "candidate and the control"}, from seed ${design.seed}.`,
    Cells: groups
      .filter(({ role }) => role !== "sham")
      .map(({ name, role, neurons }) => `${role}: ${neurons.length} of ${name}`)
      .join("; "),
    ...Object.fromEntries(arms.map(({ name, description }) => [words(name), description])),
    ...(sham && { "Sham cells": sham }),
    Rule: protocol.rule.join(" "),
    "SHA-256": protocol_sha256,
  };
  return <Stats look="protocol" values={facts} />;
}

function Approval({ trial }: { trial: Trial }) {
  const { id, by, protocol, protocol_sha256, approval, refusal, runs } = trial;
  // An agent can bring up another trial at any moment, and a click meant for the old one must not approve it.
  const settled = useSignal(by === "person" || location.hash === `#${id}`);
  useEffect(() => void setTimeout(() => (settled.value = true), SETTLE_MS), []);
  const approve = () => lab.call("approve_trial", { trial: id, protocol_sha256 });
  const run = async () => {
    const approved = await approve();
    return approved.ok
      ? lab.call("run_fly_simulation", { trial: id, protocol_sha256, operation_id: freshId() })
      : approved;
  };
  const total = protocol.design.replicates * (protocol.arms.length || (protocol.screening?.top ?? 0) + 1);
  const refused = refusal?.withdrawn ? "You withdrew your approval." : "You rejected this design.";
  return (
    <>
      {refusal && (
        <p class="refusal written">
          {refused} {refusal.note && `Your note: ${refusal.note}`}
        </p>
      )}
      <div class="row">
        <Action icon="play" class="primary" disabled={!settled.value} call={run}>
          {approval ? "Run" : "Approve and run"} {plural(total - runs.length, "simulation")}
        </Action>
        <Action icon="lock" disabled={!settled.value || Boolean(approval)} call={approve}>
          {approval ? `Approved at ${timeOfDay(approval.time)}` : "Approve, for your agent to run"}
        </Action>
      </div>
      {!refusal && (
        <Form
          name={`refusal of ${id}`}
          saves="message"
          verb={approval ? "Withdraw" : "Reject"}
          fields={[{ name: "note", label: "What should change?", maxLength: 500 }]}
          send={(input) => lab.call("reject_trial", { ...input, trial: id })}
        />
      )}
    </>
  );
}

/** Opens the perturbed arm on the workbench, with the same protocol and constants. */
async function explore({ hypothesis, design }: Protocol) {
  const { target = "", perturbation, stimulus, readout } = hypothesis ?? {};
  const side = { both: "", left: ":L", right: ":R" }[design.side];
  const cells = side ? target.replaceAll(/,|$/g, `${side}$&`) : target;
  const silences = perturbation === "silence";
  const setup = silences ? { stimulus, silence: cells } : { stimulus: [cells, stimulus ?? []].flat().join() };
  const opened = await lab.call("open_experiment", { setup: { ...setup, readout } });
  const { onset_ms, window_ms, pulse_hz, pulse_ms, min_synapses, silence_onset_ms, silence_duration_ms } =
    design;
  const duration_ms = design.duration_ms ?? window_ms - onset_ms;
  const parameters = {
    ...{ stimulus_hz: design.rate_hz, onset_ms, duration_ms, tail_ms: window_ms - onset_ms - duration_ms },
    ...{ pulse_hz, pulse_ms, min_synapses, ...design.constants },
    ...(silences && { silence_onset_ms, silence_duration_ms: silence_duration_ms ?? undefined }),
  };
  const set = opened.ok ? await lab.call("set_parameters", { parameters }) : opened;
  if (set.ok) location.hash = "workbench";
  return set;
}

function Next({ trial: { id, protocol, robustness, analysis }, follow_up }: TrialView) {
  const save = () => lab.call("save_fly_evidence", { trial: id, operation_id: freshId() });
  return (
    <div class="row">
      <Action icon="download" class="primary" call={save}>
        Save the evidence
      </Action>
      {analysis && (
        <>
          <Action disabled={Boolean(robustness)} call={() => lab.call("check_robustness", { trial: id })}>
            How robust is it?
          </Action>
          <Action call={() => lab.begin("design_cell_screen", { trial: id })}>
            Which cells matter for this?
          </Action>
          <Action call={() => explore(protocol)}>Sweep it on the workbench</Action>
        </>
      )}
      {follow_up && (
        <Action call={() => lab.begin("design_stimulation_trial", { ...follow_up.changes, trial: id })}>
          Follow up: {follow_up.reason}
        </Action>
      )}
    </div>
  );
}

export function TrialPanel({ view, rows }: { view: TrialView; rows: TrialRow[] }) {
  const { trial, status } = view;
  const { id, by, claim, protocol, analysis, hits, robustness } = trial;
  const { note, finding, metric } = protocol.hypothesis ?? {};
  const isDone = Boolean(analysis || hits);
  // The keyboard comes here when this one is opened by name, and when the button that ran it has gone.
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (location.hash === `#${id}` && !document.activeElement?.matches("textarea")) title.current?.focus();
  }, [id]);
  useEffect(
    () => void (document.activeElement === document.body && title.current?.focus({ preventScroll: true })),
    [status],
  );
  const aside = (
    <>
      <Who actor={by} /> <Status status={status} />
      <Origin label={isDone ? "simulation_predicted" : "agent_hypothesized"} />
    </>
  );
  const ranAway = hits?.ran_away || trial.runs.some(({ ran_away }) => ran_away);
  return (
    <Panel name="trial" title={id} aside={aside}>
      <h3 class="claim" tabIndex={-1} ref={title}>
        {claim}
      </h3>
      {analysis && (
        <div class={`outcome ${TONES[analysis.outcome]}`} role="status">
          <strong>{words(analysis.outcome)}</strong>
          <p>{analysis.reason}</p>
          <Stats
            values={Object.fromEntries(
              analysis.contrasts.map((one) => [
                `Against ${one.against}, 95% interval`,
                `${difference(one)} ${metric?.unit}`,
              ]),
            )}
          />
        </div>
      )}
      {finding && <Cited finding={finding} />}
      <Bullets look="cautions" lines={[...(ranAway ? [RAN_AWAY] : []), ...protocol.cautions]} />
      <details class="more" open={!isDone}>
        <summary>The protocol</summary>
        <Facts trial={trial} />
      </details>
      {note && (
        <details class="more">
          <summary>Its author's note, which was not tested</summary>
          <p class="written">{note}</p>
        </details>
      )}
      {isDone ? (
        <Next {...view} />
      ) : trial.released ? (
        <p>An earlier engine planned this. Design it again.</p>
      ) : (
        <Approval trial={trial} />
      )}
      {robustness && <Robustness table={robustness} />}
      {hits && <Hits screen={trial} hits={hits} rows={rows} />}
    </Panel>
  );
}
