// Every spike of the circuit's cells in one run. The picture is drawn once; only the playhead moves.
import type { ReadonlySignal } from "@preact/signals";
import type { Arm, Design, ReplayGroup } from "../../api/types";
import { Raster } from "../../ui/raster";
import { ROLE_COLOURS } from "../labels";

const share = (part: number, whole: number) => `${100 * Math.min(1, Math.max(0, part / whole))}%`;

function treatmentOf({ neurons }: ReplayGroup, { silenced, stimulated }: Arm): string {
  const among = (cells: number[]) => neurons.filter(Set.prototype.has, new Set(cells)).length;
  const [count, verb] = among(silenced) ? [among(silenced), "silenced"] : [among(stimulated), "stimulated"];
  return count === 0 ? "" : count < neurons.length ? `partly ${verb}` : verb;
}

function Playhead({ now, window }: { now: ReadonlySignal<number>; window: number }) {
  return <i class="unplayed" style={{ left: share(now.value, window) }} />;
}

interface Props {
  groups: ReplayGroup[];
  design: Design;
  arm: Arm;
  now: ReadonlySignal<number>;
}

export function ReplayRaster({ groups, design: { window_ms, onset_ms, duration_ms }, arm, now }: Props) {
  const bands = groups.map((group) => ({
    name: group.name,
    colour: ROLE_COLOURS[group.role],
    cells: ["L", "M", "?", "R"].flatMap((side) =>
      group.spikes_ms.filter((_, cell) => group.sides[cell] === side),
    ),
    note: treatmentOf(group, arm),
  }));
  const fifth = window_ms / 5;
  return (
    <Raster bands={bands} axis={[0, 1, 2, 3, 4].map((place) => [place ? `${place * fifth}` : "0 ms", fifth])}>
      {arm.stimulated.length > 0 && (
        <i
          class="stimulus"
          style={{
            left: share(onset_ms, window_ms),
            width: share(duration_ms ?? window_ms - onset_ms, window_ms),
          }}
        >
          stimulus
        </i>
      )}
      <Playhead now={now} window={window_ms} />
    </Raster>
  );
}
