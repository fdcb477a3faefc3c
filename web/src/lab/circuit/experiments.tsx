// Every experiment of the lab under its claim, and a comparison of those that are ticked.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { TrialRow } from "../../api/types";
import { Button, Panel } from "../../ui/parts";
import { lab } from "../client";
import { Action } from "../controls";
import { difference, Status, Who } from "../labels";

function Row({ row: { id, by, claim, status, effect, unit } }: { row: TrialRow }) {
  return (
    <>
      <a href={`#${id}`}>
        <small>{id}</small> {claim}
      </a>
      <span class="row">
        {effect && <span class="clock">{`${difference(effect)} ${unit}`}</span>}
        <Status status={status} />
        <Who actor={by} />
      </span>
    </>
  );
}

export function Experiments({ rows, shown }: { rows: TrialRow[]; shown?: string }) {
  const ticked = useSignal<string[]>([]);
  const note = useSignal("");
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => (note.value ? dialog.current?.showModal() : dialog.current?.close()), [note.value]);
  const compare = async () => {
    const [trial, ...trials] = ticked.value.toReversed();
    const outcome = await lab.call("compare_fly_trials", { trial, trials });
    note.value = outcome.ok ? String(outcome.note) : "";
    return outcome;
  };
  const toggle = (id: string) => {
    ticked.value = ticked.value.includes(id)
      ? ticked.value.filter((other) => other !== id)
      : [...ticked.value, id];
  };
  const close = () => {
    note.value = "";
  };
  const aside = (
    <Action disabled={ticked.value.length < 2} call={compare}>
      Compare the ticked
    </Action>
  );
  return (
    <Panel name="experiments" title="Experiments" aside={aside}>
      <ul class="scroller experiments">
        {rows.toReversed().map((row) => (
          <li key={row.id} aria-current={row.id === shown}>
            <input
              type="checkbox"
              aria-label={`Compare ${row.id}`}
              disabled={!row.effect}
              onChange={() => toggle(row.id)}
            />
            <Row row={row} />
          </li>
        ))}
      </ul>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on its links and its button is a click too */}
      <dialog
        ref={dialog}
        aria-label="Comparison"
        onClose={close}
        onClick={({ target }) => (target as Element).closest("a, button") && close()}
      >
        <h3>{note}</h3>
        <ul class="experiments">
          {rows.map(
            (row) =>
              note.value &&
              ticked.value.includes(row.id) && (
                <li key={row.id}>
                  <Row row={row} />
                </li>
              ),
          )}
        </ul>
        <Button autofocus>Close</Button>
      </dialog>
    </Panel>
  );
}
