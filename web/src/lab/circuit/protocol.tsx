// A trial's design, all that the person is asked to approve, and the hash that an approval freezes.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Trial } from "../../api/types";
import { Icon } from "../../ui/icon";
import { count, plural, Stats, words } from "../../ui/parts";
import { timeOfDay } from "../activity";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { Provenance } from "../labels";
import { Control, inputOf, type Schema } from "../tools/form";
import { Cited } from "./discovery";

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

export function DesignStep({ lab, state: { trial, next_action, rejection } }: StepProps) {
  const { busy, error, run } = useAction();
  const schema: Schema = lab.tools.value?.tools.find(({ name }) => name === TOOL)?.input_schema ?? {};
  const known: Record<string, unknown> = {
    ...(next_action.name === TOOL && next_action.input),
    ...trial?.protocol.design,
  };
  return (
    <form class="form" onSubmit={submitting((form) => run(() => lab.change(TOOL, inputOf(form, schema))))}>
      {rejection !== null && (
        <p class="refusal">You rejected this design.{rejection && ` Your note: ${rejection}`}</p>
      )}
      <div class="fields design">
        {Object.entries(LABELS).map(([name, label]) => (
          <Field key={name} label={label}>
            <Control name={name} schema={schema.properties?.[name] ?? {}} value={known[name]} />
          </Field>
        ))}
      </div>
      <p class="muted">The lab adds a baseline and a sham arm, and gives every arm the same seeds.</p>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Design trial
        </button>
        {trial?.approval && <span class="muted">This clears your approval and the runs.</span>}
      </div>
      <Problem error={error.value} />
    </form>
  );
}

function Protocol({ protocol: { hypothesis, design, arms, seeds, sham, cautions, rule } }: Trial) {
  const facts = {
    Test: `${words(hypothesis.perturbation)} ${hypothesis.target}, ${design.side === "both" ? "both sides" : `${design.side} side`}.`,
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
    "Own criterion": `${hypothesis.falsification} (In its author's words. The rule above decides.)`,
    Seeds: seeds.join(", "),
    "Sham cells": `${sham.types.join(", ")}, matched on ${sham.matched_on.join(", ")}: ${count(sham.sham_synapses)} synapses against the target's ${count(sham.target_synapses)}.`,
    Limitations: hypothesis.limitations.join(" "),
  };
  return (
    <>
      <p class="claim">
        {hypothesis.claim} <Provenance label={hypothesis.provenance} />
      </p>
      <Stats look="protocol" values={facts} />
      <ul class="bullets rule" aria-label="The rule that decides">
        {rule.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      <details class="more">
        <summary>Criterion, seeds, sham cells, limitations and source</summary>
        <Stats look="protocol" values={more} />
        <Cited finding={hypothesis.finding} />
      </details>
      <ul class="bullets cautions">
        {cautions.map((caution) => (
          <li key={caution}>{caution}</li>
        ))}
      </ul>
    </>
  );
}

export function ApprovalStep({ lab, state, trial }: StepProps & { trial: Trial }) {
  const { busy, error, run } = useAction();
  const { protocol, protocol_sha256, approval, complete } = trial;
  // An agent can replace the trial at any moment, and a click meant for the old one must not approve the new.
  const settled = useSignal(trial.by === "person");
  useEffect(() => {
    const timer = setTimeout(() => {
      settled.value = true;
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  const reject = (form: FormData) => {
    const note = String(form.get("note")).trim();
    run(() => lab.change("reject_trial", note ? { note } : {}));
  };
  return (
    <>
      <Protocol {...trial} />
      <p class="hash">
        <span class="muted">SHA-256 of the protocol and its seeds</span>
        <code>{protocol_sha256}</code>
      </p>
      {approval ? (
        <p>You approved it at {timeOfDay(approval.time)}. Any edit clears that.</p>
      ) : (
        <button
          type="button"
          class="primary"
          disabled={busy.value || !settled.value}
          onClick={() => run(() => lab.change("approve_trial", { protocol_sha256 }))}
        >
          <Icon name="lock" />
          Approve {plural(protocol.arms.length * protocol.seeds.length, "run")}
        </button>
      )}
      {!complete && state.rejection === null && (
        <form class="row inline" onSubmit={submitting(reject)}>
          <input name="note" aria-label="Note for your agent" placeholder="What should change?" />
          <button type="submit" disabled={busy.value}>
            {approval ? "Withdraw" : "Reject"}
          </button>
        </form>
      )}
      <Problem error={error.value} />
    </>
  );
}
