// A trial's design, all that the person is asked to approve, and the hash that an approval freezes.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { CellScreen, CircuitView, Trial } from "../../api/types";
import { Button, count, plural, Stats, words } from "../../ui/parts";
import { timeOfDay } from "../activity";
import { type StepProps, shownIn } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { Provenance, Uncited } from "../labels";
import { Control, inputOf, type Schema } from "../tools/form";
import { Cited } from "./discovery";
import { runsOf } from "./runs";

const SETTLE_MS = 1200;
const TOOL = "design_stimulation_trial";
const LABELS = {
  side: "Side",
  rate_hz: "Stimulus, Hz",
  replicates: "Runs per arm",
  onset_ms: "Onset, ms",
  duration_ms: "Duration, ms",
  window_ms: "Window, ms",
  seed: "Seed",
};

export function Shuffled({ on }: { on?: boolean }) {
  return (
    <label class="row tick">
      <input type="checkbox" name="shuffled" value="true" defaultChecked={on} />
      Add shuffled wiring as a control
    </label>
  );
}

/** The sentence that gets the verdict, and beside it all that does not. */
export function Claim({ state: { claim, note, departure, hypothesis } }: { state: CircuitView }) {
  return (
    <>
      <p class="claim">
        {claim} {hypothesis && !hypothesis.finding && <Uncited />} <Provenance label="agent_hypothesized" />
      </p>
      {departure && <p class="refusal">{departure}</p>}
      {note && <p class="muted written note">Note, which gets no verdict: {note}</p>}
      {hypothesis?.finding && <Cited finding={hypothesis.finding} />}
    </>
  );
}

export function DesignStep({ lab, state }: StepProps) {
  const { trial, hypothesis, next_action, rejection } = state;
  const { busy, error, run } = useAction();
  const schema: Schema = lab.tools.value?.tools.find(({ name }) => name === TOOL)?.input_schema ?? {};
  const known: Record<string, unknown> = {
    ...(next_action.name === TOOL && next_action.input),
    ...trial?.protocol.design,
  };
  // On cells of the person's choice, the stimulus lasts the whole run.
  const settings = Object.entries(LABELS).filter(
    ([name]) => !(hypothesis?.readout && /onset|duration/.test(name)),
  );
  const design = (form: FormData) =>
    run(() => lab.begin(TOOL, { ...inputOf(form, schema), ...shownIn(state) }));
  return (
    <form class="form" onSubmit={submitting(design)}>
      {!trial && <Claim state={state} />}
      {rejection !== null && (
        <p class="refusal">You rejected this design.{rejection && ` Your note: ${rejection}`}</p>
      )}
      <div class="fields design">
        {settings.map(([name, label]) => (
          <Field key={name} label={label}>
            <Control name={name} schema={schema.properties?.[name] ?? {}} value={known[name]} />
          </Field>
        ))}
      </div>
      {hypothesis?.circuit !== "instruction_readout" && <Shuffled on={Boolean(known.shuffled)} />}
      <p class="muted">The lab adds a baseline and a sham arm, and gives every arm the same seeds.</p>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Design trial
        </button>
        {trial && <span class="muted">This makes a new trial, and keeps {trial.id}.</span>}
      </div>
      <Problem error={error.value} />
    </form>
  );
}

function Arms({ protocol: { hypothesis, design, arms, seeds, sham } }: Trial) {
  const facts = {
    Timing: [
      `Each run lasts ${design.window_ms} ms.`,
      arms.some(({ stimulated }) => stimulated.length) &&
        `Stimulus from ${design.onset_ms} to ${design.onset_ms + design.duration_ms} ms.`,
      hypothesis.perturbation === "silence" && `Silenced from ${design.onset_ms} ms on.`,
    ]
      .filter(Boolean)
      .join(" "),
    ...Object.fromEntries(arms.map(({ name, description }) => [words(name), description])),
  };
  const more = {
    ...(hypothesis.falsification && {
      "Own criterion": `${hypothesis.falsification} (In its author's words. The rule decides.)`,
    }),
    Seeds: seeds.join(", "),
    "Sham cells": `${sham.types.slice(0, 12).join(", ")}${sham.types.length > 12 ? " and more" : ""}, matched on ${sham.matched_on.join(", ")}: ${count(sham.sham_synapses)} synapses against the target's ${count(sham.target_synapses)}.`,
    Limitations: hypothesis.limitations.join(" "),
  };
  return (
    <>
      <Stats look="protocol" values={facts} />
      <details class="more">
        <summary>Seeds, sham cells and limitations</summary>
        <Stats look="protocol" values={more} />
      </details>
    </>
  );
}

function Screened({ protocol: { design, groups } }: CellScreen) {
  const facts = {
    ...Object.fromEntries(
      groups.map(({ role, name, neurons }) => [words(role), `${name}, ${plural(neurons.length, "cell")}`]),
    ),
    Runs: `${design.replicates} of ${design.window_ms} ms for each candidate and for the control, from seed ${design.seed}.`,
    ...(design.shuffled && { Shuffled: "The control is also run in one shuffled wiring." }),
  };
  return <Stats look="protocol" values={facts} />;
}

export function ApprovalStep({ lab, state, plan }: StepProps & { plan: Trial | CellScreen }) {
  const { busy, error, run } = useAction();
  const { protocol, protocol_sha256, approval, complete } = plan;
  const finished = "runs" in plan ? plan.runs.length : 0;
  // An agent can replace the trial at any moment, and a click meant for the old one must not approve the new.
  const settled = useSignal(plan.by === "person");
  useEffect(() => {
    const timer = setTimeout(() => {
      settled.value = true;
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  const reject = (form: FormData) => {
    const note = String(form.get("note")).trim();
    run(() => lab.change("reject_trial", { note, ...shownIn(state) }));
  };
  return (
    <>
      <Claim state={state} />
      {"runs" in plan ? <Arms {...plan} /> : <Screened {...plan} />}
      <ul class="bullets rule" aria-label="The rule that decides">
        {protocol.rule.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      <ul class="bullets cautions">
        {protocol.cautions.map((caution) => caution !== state.departure && <li key={caution}>{caution}</li>)}
      </ul>
      <p class="hash">
        <span class="muted">SHA-256 of the protocol and its seeds</span>
        <code>{protocol_sha256}</code>
      </p>
      {approval ? (
        <p>You approved it at {timeOfDay(approval.time)}. Another design needs its own approval.</p>
      ) : (
        <Button
          icon="lock"
          class="primary"
          disabled={busy.value || !settled.value}
          onClick={() => run(() => lab.change("approve_trial", { protocol_sha256, ...shownIn(state) }))}
        >
          Approve {plural(runsOf(plan), "run")}
        </Button>
      )}
      {!complete && state.rejection === null && (
        <form class="row inline" onSubmit={submitting(reject)}>
          <input name="note" aria-label="Note for your agent" placeholder="What should change?" />
          <button type="submit" disabled={busy.value}>
            {approval ? "Withdraw" : "Reject"}
          </button>
        </form>
      )}
      {!complete && finished > 0 && (
        <p class="muted">
          {approval ? "Withdrawing keeps" : "Approving it again goes on from"} the{" "}
          {plural(finished, "finished run")}.
        </p>
      )}
      <Problem error={error.value} />
    </>
  );
}
