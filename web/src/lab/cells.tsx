// Says what some text names in this brain, and offers other names. It asks `find_cells`.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Button, count, plural } from "../ui/parts";
import { lab } from "./client";

const PAUSE_MS = 200;

type Synapses = Record<string, number>;

interface Found {
  exact?: { cells: number; left: number; right: number };
  hint?: string;
  names: string[];
  rows: { name: string; type: string; inputs: Synapses; outputs: Synapses }[];
}

const partners = (synapses: Synapses) =>
  Object.entries(synapses)
    .map(([name, amount]) => `${name} ${count(Math.abs(amount))}${amount < 0 ? " inhibitory" : ""}`)
    .join(", ") || "none";

export function Names({ names, choose }: { names: string[]; choose(name: string): void }) {
  return (
    <div class="row examples">
      {names.map((name) => (
        <Button key={name} onClick={() => choose(name)}>
          {name}
        </Button>
      ))}
    </div>
  );
}

export function CellsFound({
  label,
  query,
  choose,
}: {
  label: string;
  query: string;
  choose(name: string): void;
}) {
  const answer = useSignal<Found | null>(null);
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = query ? await lab.call("find_cells", { query }) : null;
      if (wanted) answer.value = outcome?.ok ? (outcome as unknown as Found) : null;
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  const { exact, hint, names = [], rows = [] } = answer.value ?? {};
  const own = rows.find(({ name }) => name === query);
  const take = (name: string) => {
    document.activeElement?.closest(".field")?.querySelector("input")?.focus();
    choose(name);
  };
  return (
    <div class="found" role="status" aria-label={`Cells for the ${label.toLowerCase()}`}>
      {exact && (
        <p class="muted">
          <strong>
            {plural(exact.cells, "cell")}, {count(exact.left)} left and {count(exact.right)} right.
          </strong>{" "}
          {own && own.type !== own.name && `Type ${own.type}. `}
          {own && `Most synapses from ${partners(own.inputs)}; to ${partners(own.outputs)}.`}
        </p>
      )}
      {hint && <p class="problem">{hint}</p>}
      {!exact && names.length > 0 && <Names names={names} choose={take} />}
    </div>
  );
}
