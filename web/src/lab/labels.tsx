// How the lab shows a figure, who did a thing, where a claim comes from, and what role a cell has.
import type { Candidate, ReplayGroup } from "../api/types";

const significant = (digits: number) => (value: number | null | undefined) =>
  value === null || value === undefined
    ? "–"
    : String(Number(value.toPrecision(digits))).replaceAll("-", "−");
export const figure = significant(3);
export const number = significant(6);

/** One colour for each role, in the raster, the soma cloud and the lists of cells. */
export const ROLE_COLOURS: Record<ReplayGroup["role"], string> = {
  sensory: "#7fb2ff",
  command: "#ffb454",
  relay: "#b79cff",
  leg: "#56dd9b",
  wing: "#3fdcff",
  mouth: "#ff8fc7",
  gate: "#56dd9b",
  sham: "#aab6c6",
  stimulus: "#7fb2ff",
  target: "#ffb454",
  readout: "#56dd9b",
};

/** A circuit may name its types by how they begin, as in DLMn*. */
export const roleOf = ({ types }: Candidate, type: string) =>
  types.find(({ name }) => (name.endsWith("*") ? type.startsWith(name.slice(0, -1)) : name === type))?.role;

export function Who({ actor, name = "You" }: { actor: string; name?: string }) {
  return (
    <span class={`chip who ${actor === "agent" ? "test" : "lively"}`}>
      {actor === "agent" ? "Agent" : name}
    </span>
  );
}

export function Provenance({ label }: { label: string }) {
  return (
    <code class="provenance" title="Provenance">
      {label}
    </code>
  );
}

export const Uncited = () => <span class="chip">No citation</span>;

export function Origin({ synthetic, label }: { synthetic?: boolean; label: string }) {
  return (
    <>
      {synthetic && <span class="chip caution">Synthetic</span>}
      <Provenance label={label} />
    </>
  );
}
