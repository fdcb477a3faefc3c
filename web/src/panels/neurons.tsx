// Finding a neuron by id or type, and what it did in the window on show.
import { type Signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { NamesView } from "../api/types";
import type { Show } from "../playback/show";
import { UNPLACED } from "../scene/cloud";
import { count, plural } from "../ui/parts";

const MOST_MATCHES = 6;

const typeOf = (names: NamesView, neuron: number) => names.types[names.type_of[neuron] ?? 0] || "no type";

/** Whole matches come before partial ones. */
function search(names: NamesView, query: string): number[] {
  const wanted = query.trim().toLowerCase();
  const types = names.types.map((type) => type.toLowerCase());
  const [whole, partial]: [number[], number[]] = [[], []];
  names.ids.forEach((id, neuron) => {
    const type = types[names.type_of[neuron] ?? 0] ?? "";
    if (id === wanted || type === wanted) whole.push(neuron);
    else if (id.startsWith(wanted) || type.includes(wanted)) partial.push(neuron);
  });
  return whole.concat(partial);
}

function Card({ show, neuron, names }: { show: Show; neuron: number; names: NamesView }) {
  const activity = show.latest.value;
  const placed = show.player.library.positions().value?.[3 * neuron] !== UNPLACED;
  const spikes = activity?.window.reduce((sum, bin) => sum + bin.countOf(neuron), 0) ?? 0;
  return (
    <p class="neuron" role="status">
      <strong>{typeOf(names, neuron)}</strong> <span class="muted">id {names.ids[neuron]}</span>
      <br />
      {activity
        ? `${plural(spikes, "spike")} in ${activity.milliseconds} ms, ${activity.bin.countOf(neuron)} in the last bin`
        : "No window on show"}
      {!placed && <span class="muted"> (no soma position)</span>}
    </p>
  );
}

export function NeuronFinder({ show, selected }: { show: Show; selected: Signal<number | null> }) {
  const query = useSignal("");
  const searching = query.value.trim() !== "";
  const loaded = searching || selected.value !== null ? show.player.library.names() : undefined;
  const names = loaded?.value;
  const matches = useMemo(() => (names && searching ? search(names, query.value) : []), [names, query.value]);
  const choose = (neuron: number) => {
    selected.value = neuron;
    query.value = "";
  };
  return (
    <div class="finder">
      <input
        type="search"
        placeholder="Find a type or id"
        aria-label="Find a neuron by type or id"
        value={query}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => event.key === "Enter" && matches[0] !== undefined && choose(matches[0])}
      />
      {loaded?.problem && <p class="neuron">{loaded.problem}</p>}
      {names && searching && (
        <ul class="neuron">
          {matches.slice(0, MOST_MATCHES).map((neuron) => (
            <li key={neuron}>
              <button type="button" onClick={() => choose(neuron)}>
                {typeOf(names, neuron)} <span class="muted">{names.ids[neuron]}</span>
              </button>
            </li>
          ))}
          <li class="muted">{count(matches.length)} found</li>
        </ul>
      )}
      {names && !searching && selected.value !== null && (
        <Card show={show} neuron={selected.value} names={names} />
      )}
    </div>
  );
}
