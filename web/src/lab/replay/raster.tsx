// Every spike of the circuit's cells in one run. The picture is drawn once; only the playhead moves.
import type { ReadonlySignal } from "@preact/signals";
import { scaleLinear } from "d3-scale";
import type { ReplayGroup, RunReplay, TrialArm } from "../../api/types";
import { plural } from "../../ui/parts";
import { ROLE_COLOURS } from "../labels";

const share = (part: number, whole: number) => scaleLinear([0, whole], ["0%", "100%"]).clamp(true)(part);

const SIDES: Record<string, string> = { L: "left ", R: "right " };

function treatmentOf({ cells, silenced, stimulated }: ReplayGroup, arm?: TrialArm): string {
  if (!arm || !(silenced || stimulated)) return "";
  const treated = cells.filter(({ neuron }) => (silenced ? arm.silenced : arm.stimulated).includes(neuron));
  const sides = new Set(treated.map(({ side }) => side));
  const side =
    treated.length < cells.length && ((sides.size === 1 && SIDES[treated[0]?.side ?? ""]) || "partly ");
  return `${side || ""}${silenced ? "silenced" : "stimulated"}`;
}

function Row({ group, arm, window }: { group: ReplayGroup; arm?: TrialArm; window: number }) {
  const cells = group.cells.toSorted((a, b) => a.side.localeCompare(b.side));
  const ticks = cells.flatMap(({ spikes_ms }, row) => spikes_ms.map((time) => `M${time} ${row + 0.1}v0.8`));
  const treatment = treatmentOf(group, arm);
  return (
    <li style={{ color: ROLE_COLOURS[group.role] }}>
      <span title={`${cells.length} of ${plural(group.count, "cell")}, ${group.role}`}>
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

export function SpikeRaster({
  replay,
  arm,
  now,
}: {
  replay: RunReplay;
  arm?: TrialArm;
  now: ReadonlySignal<number>;
}) {
  const { groups, window_ms, onset_ms, duration_ms } = replay;
  return (
    <figure class="spikes">
      <ol>
        {groups.map((group) => (
          <Row key={group.role + group.name} group={group} arm={arm} window={window_ms} />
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
          <span key={fifth} style={{ left: share(fifth, 5) }}>
            {(window_ms * fifth) / 5}
            {fifth === 5 && " ms"}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
