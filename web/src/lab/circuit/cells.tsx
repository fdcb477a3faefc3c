// A box for cells, which says what its text names in this brain and offers other names. It asks `find_cells`.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Button, count, plural } from "../../ui/parts";
import type { Lab } from "../client";
import { Field } from "../controls";

const PAUSE_MS = 200;

interface Counts {
  cells: number;
  left: number;
  right: number;
}

interface Found {
  exact?: Counts;
  hint?: string;
  names: string[];
  rows: (Counts & {
    name: string;
    type: string;
    aliases: string[];
    superclass: string;
    inputs: Record<string, number>;
    outputs: Record<string, number>;
  })[];
}

const counts = ({ cells, left, right }: Counts) =>
  `${plural(cells, "cell")}, ${count(left)} left and ${count(right)} right`;
const partners = (synapses: Record<string, number>) =>
  Object.entries(synapses)
    .map(([name, amount]) => `${name} ${count(Math.abs(amount))}${amount < 0 ? " inhibitory" : ""}`)
    .join(", ") || "none";

interface Props {
  lab: Lab;
  label: string;
  value: string;
  placeholder: string;
  required?: boolean;
  onChange(value: string): void;
}

export function CellPicker({ lab, label, value, placeholder, required, onChange }: Props) {
  const answer = useSignal<(Found & { query: string }) | null>(null);
  const box = useRef<HTMLInputElement>(null);
  const query = value.trim();
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = query ? await lab.call("find_cells", { query }) : null;
      if (wanted) answer.value = outcome?.ok ? { ...(outcome as unknown as Found), query } : null;
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  const found = answer.value;
  const own = found?.exact && found.rows.find(({ name }) => name === found.query);
  const others = found && !found.exact ? found.names : [];
  return (
    <div class="field">
      <Field label={label}>
        <input
          ref={box}
          autocomplete="off"
          spellcheck={false}
          {...{ value, placeholder, required }}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      </Field>
      <div class="found" role="status" aria-label={`Cells for the ${label.toLowerCase()}`}>
        {found?.exact && (
          <p>
            <strong>{counts(found.exact)}.</strong> {own && own.type !== own.name && `Type ${own.type}. `}
            {own && own.aliases.length > 0 && `Also called ${own.aliases.join(", ")}. `}
            {own ? own.superclass.replaceAll("_", " ") : found.names.join(", ")}
          </p>
        )}
        {own && (
          <p class="muted">
            Most synapses from {partners(own.inputs)}; to {partners(own.outputs)}.
          </p>
        )}
        {found?.hint && <p class="problem">{found.hint}</p>}
        {others.length > 0 && (
          <div class="row examples">
            {others.map((name) => (
              <Button
                key={name}
                onClick={() => {
                  onChange(name);
                  box.current?.focus();
                }}
              >
                {name}
              </Button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
