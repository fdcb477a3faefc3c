// Finding a neuron by id or type, and what it did in the window on show.
import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { NamesView } from "../api/types";
import type { Show } from "../playback/show";
import { isOurs } from "../scene/cloud";
import { search } from "../ui/cells";
import { count, plural, sum } from "../ui/format";
import { Button } from "../ui/parts";

/** The list grows by this many as it is scrolled, since one letter can match most of a brain. */
const MATCHES_AT_A_TIME = 100;
const SIDES: Record<string, string> = { L: "left", R: "right", M: "midline" };

function typeOf(names: NamesView, neuron: number): string {
  const type = names.types[names.type_of[neuron] ?? 0] || "no type";
  const others = names.aliases[neuron]?.filter((alias) => alias !== type) ?? [];
  return others.length > 0 ? `${type} (${others.join(", ")})` : type;
}

const sideOf = (names: NamesView, neuron: number) => SIDES[names.sides.charAt(neuron)] ?? "side unknown";

interface CardProps {
  show: Show;
  neuron: number;
  names: NamesView;
  close: () => void;
}

function Card({ show, neuron, names, close }: CardProps) {
  const [activity, turn] = [show.latest.value, show.turn.value];
  const placed = !show.isSchematic.value && !isOurs(show.places.value?.value, neuron);
  const spikes = sum(activity?.window.map((bin) => bin.countOf(neuron)) ?? []);
  return (
    <div class="neuron card">
      <p>
        <strong>{typeOf(names, neuron)}</strong>, {sideOf(names, neuron)}
        <br />
        <span class="muted">
          id {names.ids[neuron]}
          {!placed && " (no known position, placed by us)"}
        </span>
        <br />
        {activity
          ? `${plural(spikes, "spike")} in ${activity.milliseconds} ms of the ${activity.name} window of turn ` +
            `${turn?.number}, ${activity.bin.countOf(neuron)} in the last bin`
          : "No window on show"}
      </p>
      <Button icon="cancel" aria-label="Close" onClick={close} />
    </div>
  );
}

function Matches({
  names,
  found,
  choose,
}: {
  names: NamesView;
  found: number[];
  choose: (n: number) => void;
}) {
  const shown = useSignal(MATCHES_AT_A_TIME);
  return (
    <div class="neuron">
      <p class="muted" role="status">
        {count(found.length)} found
      </p>
      <ul
        onScroll={({ currentTarget: list }) => {
          if (list.scrollHeight - list.scrollTop < 3 * list.clientHeight) shown.value += MATCHES_AT_A_TIME;
        }}
      >
        {found.slice(0, shown.value).map((neuron) => (
          <li key={neuron}>
            <Button onClick={() => choose(neuron)}>
              {typeOf(names, neuron)}, {sideOf(names, neuron)} <span class="muted">{names.ids[neuron]}</span>
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function NeuronFinder({ show, selected }: { show: Show; selected: Signal<number | null> }) {
  const [box, field] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const query = useSignal("");
  const searching = query.value.trim() !== "";
  const loaded = searching || selected.value !== null ? show.player.library.names() : undefined;
  const names = loaded?.value;
  const found = useMemo(() => (names && searching ? search(names, query.value) : []), [names, query.value]);
  // The button that had the focus goes with the list or the card, so the field takes it.
  const choose = (neuron: number | null) => {
    if (box.current?.contains(document.activeElement)) field.current?.focus({ preventScroll: true });
    selected.value = neuron;
    query.value = "";
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => event.key === "Escape" && choose(null);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <div class="finder" ref={box}>
      <input
        ref={field}
        type="search"
        placeholder="Find a type or id"
        aria-label="Find a neuron by type or id"
        value={query}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => event.key === "Enter" && found[0] !== undefined && choose(found[0])}
      />
      {loaded?.problem && <p class="neuron">{loaded.problem}</p>}
      {names && searching && <Matches key={query.value} names={names} found={found} choose={choose} />}
      {names && !searching && selected.value !== null && (
        <Card show={show} neuron={selected.value} names={names} close={() => choose(null)} />
      )}
    </div>
  );
}
