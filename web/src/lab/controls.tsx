// The lab's one form, and the button that calls a tool. Both show why a call was refused.
import { useSignal } from "@preact/signals";
import type { ComponentChildren, ComponentProps } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ToolFailure } from "../api/types";
import { Button } from "../ui/parts";
import { CellsFound } from "./cells";
import { type Input, isOver, lab, type Outcome } from "./client";
import { draftNamed, type FieldSpec, inputOf, textOf, unsaved } from "./drafts";

export const useDraft = (name: string) => draftNamed(`${lab.about.value?.id} ${name}`);

function useAction() {
  const busy = useSignal(false);
  const error = useSignal<ToolFailure | null>(null);
  const run = async (call: () => Promise<Outcome>): Promise<void> => {
    if (busy.peek()) return;
    [busy.value, error.value] = [true, null];
    const outcome = await call();
    [busy.value, error.value] = [false, outcome.ok ? null : outcome.error];
  };
  return { busy, error, run };
}

export function Problem({ error, fields = [] }: { error: ToolFailure | null; fields?: FieldSpec[] }) {
  if (!error || isOver(error)) return null;
  const { message, field, allowed, code, hint } = error;
  // The lab words this for an agent, by the name of a tool.
  if (code === "busy")
    return (
      <Problem
        error={{ ...error, code: "", hint: "", message: "The lab is at work. Wait, or cancel that." }}
      />
    );
  const label = fields.find(({ name }) => field?.split(".").includes(name))?.label;
  const named = field && label && message.startsWith(`${field} `);
  return (
    <p class="refusal" role="alert">
      {named ? `“${label}”${message.slice(field.length)}` : message}
      {allowed && !message.includes(allowed) && ` Allowed: ${allowed}.`}
      {code !== "invalid_input" && <span class="muted"> {hint}</span>}
    </p>
  );
}

/** While its call is under way it ignores presses, and is not disabled, which would lose the keyboard's place. */
export function Action({ call, ...rest }: ComponentProps<typeof Button> & { call(): Promise<Outcome> }) {
  const { busy, error, run } = useAction();
  return (
    <>
      <Button {...rest} aria-busy={busy.value} onClick={() => run(call)} />
      <Problem error={error.value} />
    </>
  );
}

function Field({ spec, value, set }: { spec: FieldSpec; value: string; set(text: string): void }) {
  const { label, kind, options, hint, placeholder, required, maxLength } = spec;
  const onInput = (event: { currentTarget: { value: string } }) => set(event.currentTarget.value);
  const common = { value, required, onInput, "aria-label": label };
  const typed = { ...common, placeholder, maxLength };
  const isLong = kind === "text" || kind === "lines";
  return (
    <div class={`field ${kind ?? ""}`}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: each branch is a control */}
      <label>
        <span>{label}</span>
        {options ? (
          <select {...common}>
            {options.map(([option, text]) => (
              <option key={option} value={option}>
                {text}
              </option>
            ))}
          </select>
        ) : kind === "check" ? (
          <input type="checkbox" checked={value === "true"} onChange={() => set(String(value !== "true"))} />
        ) : isLong ? (
          <textarea dir="auto" {...typed} />
        ) : (
          <input autocomplete="off" spellcheck={false} {...typed} />
        )}
      </label>
      {hint && <small>{hint}</small>}
      {kind === "cells" && <CellsFound label={label} query={value.trim()} choose={set} />}
    </div>
  );
}

interface FormProps {
  /** Forms of one name share what is typed. */
  name: string;
  fields: FieldSpec[];
  verb: string;
  send(input: Input): Promise<Outcome>;
  primary?: boolean;
  /** Once sent, it is emptied. An entry is also sent before any export, so that no report lacks it. */
  saves?: "message" | "entry";
  children?: ComponentChildren;
}

export function Form({ name, fields, verb, send, primary, saves, children }: FormProps) {
  const { busy, error, run } = useAction();
  const draft = useDraft(name);
  const submit = async () => {
    const typed = draft.peek();
    const outcome = await send(inputOf(fields, typed));
    // What was typed while the call was on its way stays.
    if (outcome.ok && saves && draft.peek() === typed) draft.value = {};
    return outcome;
  };
  const waits = saves === "entry" && Boolean(draft.value.text?.trim());
  useLayoutEffect(() => {
    if (waits) unsaved.add(submit);
    return () => void unsaved.delete(submit);
  });
  const [main, more] = [false, true].map((folded) =>
    fields
      .filter((spec) => Boolean(spec.more) === folded)
      .map((spec) => (
        <Field
          key={spec.name}
          spec={spec}
          value={textOf(spec, draft.value)}
          set={(text) => {
            draft.value = { ...draft.peek(), [spec.name]: text };
          }}
        />
      )),
  );
  const isChanged = fields.some(({ name, more }) => more && draft.peek()[name]);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    run(submit);
  };
  return (
    <form class="form" onSubmit={onSubmit}>
      <div class="fields">{main}</div>
      {Boolean(more?.length) && (
        <details class="more">
          <summary>More settings{isChanged && ", of which some are set"}</summary>
          <div class="fields">{more}</div>
        </details>
      )}
      {children}
      <div class="row">
        <button type="submit" class={primary ? "primary" : ""} aria-busy={busy.value}>
          {verb}
        </button>
        {waits && <span class="muted small">Not saved yet. An export saves it.</span>}
      </div>
      <Problem error={error.value} fields={fields} />
    </form>
  );
}

export const amount = (name: string, label: string, more: Partial<FieldSpec> = {}): FieldSpec => ({
  name,
  label,
  kind: "number",
  ...more,
});

export const choice = (
  name: string,
  label: string,
  labels: Record<string, string>,
  more = {},
): FieldSpec => ({
  name,
  label,
  options: Object.entries(labels),
  ...more,
});

export const labelsOf = (among: { name: string; label?: string; title?: string }[]) =>
  Object.fromEntries(among.map(({ name, label, title }) => [name, label ?? title ?? name]));

export function Bullets({ lines, look = "" }: { lines: string[]; look?: string }) {
  return (
    <ul class={`bullets ${look}`}>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
