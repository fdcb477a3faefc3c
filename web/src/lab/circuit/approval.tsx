// All that the person is asked to approve, and the hash that an approval freezes.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Trial } from "../../api/types";
import { Icon } from "../../ui/icon";
import { count, plural, words } from "../../ui/parts";
import { timeOfDay } from "../activity";
import type { StepProps } from "../client";
import { Problem, Provenance, submitting, useAction } from "../parts";
import { Cited } from "./candidates";

const SETTLE_MS = 1200;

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
  const list = (values: Record<string, string>) => (
    <dl class="protocol">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <>
      <p class="claim">
        {hypothesis.claim} <Provenance label={hypothesis.provenance} />
      </p>
      {list(facts)}
      <ul class="bullets rule" aria-label="The rule that decides">
        {rule.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      <details class="more">
        <summary>Criterion, seeds, sham cells, limitations and source</summary>
        {list(more)}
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
