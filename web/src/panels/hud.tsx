import { useRef } from "preact/hooks";
import type { Show } from "../playback/show";
import { BIN_MS } from "../playback/timeline";
import { count, Stats } from "../ui/parts";
import { Circuit } from "./circuit";
import { TurnRaster } from "./raster";

/** The brain's vital signs. They keep their last values while neural time stands still. */
export function Hud({ show }: { show: Show }) {
  const held = useRef(show.latest.value?.bin);
  const { anatomy, gap, latest, neuralTime } = show;
  // Between two windows the last bin stays, but a turn with no spikes must not borrow another's.
  held.current = gap.value ? undefined : (latest.value?.bin ?? held.current);
  const firing = held.current?.firing;
  if (!anatomy.value) return null;
  return (
    <section class={`hud glass ${show.hasCircuits.value ? "with-circuit" : ""}`} aria-label="Brain">
      <header>
        <h2 class="eyebrow">Simulated brain</h2>
        <span class={`chip ${neuralTime.value === "Simulating" ? "good" : ""}`}>{neuralTime}</span>
      </header>
      <Stats
        values={{
          neurons: count(anatomy.value.neurons),
          "active per bin": firing ? count(firing.neurons.length) : "–",
          "simulated spikes/s": firing ? count((firing.spikes * 1000) / BIN_MS) : "–",
        }}
      />
      {gap.value ? (
        <p class="muted">{gap}</p>
      ) : show.circuitAddress.value ? (
        <Circuit show={show} />
      ) : (
        <TurnRaster show={show} />
      )}
    </section>
  );
}
