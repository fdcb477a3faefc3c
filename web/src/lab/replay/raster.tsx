// Every spike of the circuit's cells in one run. The picture is drawn once; only the playhead moves.
import type { ReadonlySignal } from "@preact/signals";
import type { ReplayGroup, RunReplay } from "../../api/types";
import { plural } from "../../ui/parts";
import { ROLE_COLOURS } from "./roles";

const share = (part: number, whole: number) => `${(100 * Math.min(part, whole)) / whole}%`;

function Row({ group, window }: { group: ReplayGroup; window: number }) {
  const cells = group.cells.toSorted((a, b) => a.side.localeCompare(b.side));
  const ticks = cells.flatMap(({ spikes_ms }, row) => spikes_ms.map((time) => `M${time} ${row + 0.1}v0.8`));
  const treatment = group.silenced ? "silenced" : group.stimulated ? "stimulated" : "";
  return (
    <li style={{ color: ROLE_COLOURS[group.role] }} data-spikes={ticks.length}>
      <span title={`${plural(cells.length, "cell")}, ${group.role}`}>
        {group.name} {treatment && <small>{treatment}</small>}
      </span>
      <svg
        viewBox={`0 0 ${window} ${cells.length || 1}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${group.name}: ${plural(ticks.length, "spike")} in ${plural(cells.length, "cell")}`}
      >
        <path d={ticks.join("")} />
      </svg>
    </li>
  );
}

function Playhead({ now, window }: { now: ReadonlySignal<number>; window: number }) {
  return <i class="unplayed" style={{ left: share(now.value, window) }} />;
}

export function SpikeRaster({ replay, now }: { replay: RunReplay; now: ReadonlySignal<number> }) {
  const { groups, window_ms, onset_ms, duration_ms } = replay;
  return (
    <figure class="spikes">
      <ol>
        {groups.map((group) => (
          <Row key={group.name} group={group} window={window_ms} />
        ))}
      </ol>
      <div class="over">
        {groups.some(({ stimulated }) => stimulated) && (
          <i
            class="stimulus"
            style={{ left: share(onset_ms, window_ms), width: share(duration_ms, window_ms) }}
          >
            stimulus
          </i>
        )}
        <Playhead now={now} window={window_ms} />
      </div>
      <figcaption>
        {[0, 1, 2, 3, 4, 5].map((fifth) => (
          <span key={fifth}>
            {(window_ms * fifth) / 5}
            {fifth === 5 && " ms"}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
