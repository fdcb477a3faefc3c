import type { Candidate, ReplayGroup } from "../../api/types";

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
};

/** A circuit may name its types by how they begin, as in DLMn*. */
export const roleOf = ({ types }: Candidate, type: string) =>
  types.find(({ name }) => (name.endsWith("*") ? type.startsWith(name.slice(0, -1)) : name === type))?.role;
