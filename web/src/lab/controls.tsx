// What the lab's forms share: fields, the state of a call, and its refusal.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Quantity, ToolFailure } from "../api/types";
import { isOver, type Outcome } from "./client";

/** What a control needs around a call: whether one is under way, and why the last one was refused. */
export function useAction() {
  const busy = useSignal(false);
  const error = useSignal<ToolFailure | null>(null);
  const run = async (call: () => Promise<Outcome>): Promise<boolean> => {
    if (busy.peek()) return false;
    busy.value = true;
    error.value = null;
    const outcome = await call();
    error.value = outcome.ok ? null : outcome.error;
    busy.value = false;
    return outcome.ok;
  };
  return { busy, error, run };
}

/** A choice that is forgotten when `scope` changes. */
export function useChoice<T>(scope: string): [T | undefined, (value: T) => void] {
  const made = useSignal<{ scope: string; value: T } | null>(null);
  const choose = (value: T) => {
    made.value = { scope, value };
  };
  return [made.value?.scope === scope ? made.value.value : undefined, choose];
}

export function Problem({ error }: { error: ToolFailure | null }) {
  if (!error || isOver(error)) return null;
  // The server's hints are written for agents, and this one would send a person to a tool.
  const stale = error.code === "stale_revision";
  return (
    <p class="refusal" role="alert">
      {stale ? "The lab changed just now, so nothing was done. Look again, then retry." : error.message}
      {error.allowed && ` Allowed: ${error.allowed}.`}
      {!stale && error.code !== "invalid_input" && <span class="muted"> {error.hint}</span>}
    </p>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

/** For a form's `onSubmit`. */
export const submitting = (take: (form: FormData) => void) => (event: Event) => {
  event.preventDefault();
  take(new FormData(event.currentTarget as HTMLFormElement));
};

interface ChoiceProps {
  label: string;
  name: string;
  among: Pick<Quantity, "name" | "label">[];
  first?: string;
  onChange?: (name: string) => void;
}

export function Choice({ label, name, among, first, onChange }: ChoiceProps) {
  return (
    <Field label={label}>
      <select name={name} aria-label={label} onChange={(event) => onChange?.(event.currentTarget.value)}>
        {among.map((option) => (
          <option key={option.name} value={option.name} selected={option.name === first || undefined}>
            {option.label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export const options = (labels: Record<string, string>) =>
  Object.entries(labels).map(([name, label]) => ({ name, label }));
