// Every spike of the circuit's cells in one run. The picture is drawn once; only the playhead moves.
import type { ReadonlySignal } from "@preact/signals";
import type { ReplayGroup, RunReplay, TrialArm } from "../../api/types";
import { plural } from "../../ui/parts";
import { Raster } from "../../ui/raster";
import { ROLE_COLOURS } from "../labels";

const share = (part: number, whole: number) => `${100 * Math.min(1, Math.max(0, part / whole))}%`;

const SIDES: Record<string, string> = { L: "left ", R: "right " };

function treatmentOf({ cells, silenced, stimulated }: ReplayGroup, arm?: TrialArm): string {
  if (!arm || !(silenced || stimulated)) return "";
  const treated = cells.filter(({ neuron }) => (silenced ? arm.silenced : arm.stimulated).includes(neuron));
  const sides = new Set(treated.map(({ side }) => side));
  const side =
    treated.length < cells.length && ((sides.size === 1 && SIDES[treated[0]?.side ?? ""]) || "partly ");
  return `${side || ""}${silenced ? "silenced" : "stimulated"}`;
}

function Playhead({ now, window }: { now: ReadonlySignal<number>; window: number }) {
  return <i class="unplayed" style={{ left: share(now.value, window) }} />;
}

interface Props {
  replay: RunReplay;
  arm?: TrialArm;
  now: ReadonlySignal<number>;
}

export function ReplayRaster({ replay: { groups, window_ms, onset_ms, duration_ms }, arm, now }: Props) {
  const bands = groups.map((group) => ({
    name: group.name,
    colour: ROLE_COLOURS[group.role],
    cells: group.cells.toSorted((a, b) => a.side.localeCompare(b.side)).map(({ spikes_ms }) => spikes_ms),
    note: treatmentOf(group, arm),
    title: `${group.cells.length} of ${plural(group.count, "cell")}, ${group.role}`,
  }));
  const fifth = window_ms / 5;
  return (
    <Raster bands={bands} axis={[0, 1, 2, 3, 4].map((place) => [`${place * fifth} ms`, fifth])}>
      {groups.some(({ stimulated }) => stimulated) && (
        <i
          class="stimulus"
          style={{ left: share(onset_ms, window_ms), width: share(duration_ms, window_ms) }}
        >
          stimulus
        </i>
      )}
      <Playhead now={now} window={window_ms} />
    </Raster>
  );
}
