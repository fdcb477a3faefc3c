// How the lab shows a figure, who did a thing, where a claim comes from, and what role a cell has.
import type { CellGroup, Contrast, Finding, SavedFile } from "../api/types";
import { words } from "../ui/parts";
import { fileAddress, lab } from "./client";

const significant = (digits: number) => (value: number | null | undefined) =>
  value === null || value === undefined
    ? "–"
    : String(Number(value.toPrecision(digits))).replaceAll("-", "−");
export const figure = significant(3);
export const number = significant(6);

export const timeOfDay = (time: string | Date) => new Date(time).toLocaleTimeString("en-GB");

export function difference({ difference, low, high }: Pick<Contrast, "difference" | "low" | "high">): string {
  const interval = low === null ? "" : ` (${figure(low)} to ${figure(high)})`;
  return `${(difference ?? 0) > 0 ? "+" : ""}${figure(difference)}${interval}`;
}

/** One colour for each role, in the raster and the soma cloud. */
export const ROLE_COLOURS: Record<CellGroup["role"], string> = {
  stimulus: "#7fb2ff",
  target: "#ffb454",
  readout: "#56dd9b",
  watched: "#b79cff",
  sham: "#aab6c6",
};
export const TONES: Record<string, string> = { supported: "good", falsified: "bad", inconclusive: "caution" };

export const Status = ({ status }: { status: string }) => (
  <span class={`chip ${TONES[status] ?? ""}`}>{words(status)}</span>
);

export function Who({ actor, name = "You" }: { actor: string; name?: string }) {
  return (
    <span class={`chip who ${actor === "agent" ? "test" : "lively"}`}>
      {actor === "agent" ? "Agent" : name}
    </span>
  );
}

export function Origin({ label }: { label: string }) {
  return (
    <>
      {lab.about.value?.brain.synthetic && <span class="chip caution">Synthetic</span>}
      <code class="provenance">{label}</code>
    </>
  );
}

export function Cited({ finding: { text, doi, source, provenance } }: { finding: Finding }) {
  return (
    <p class="cited">
      {text}{" "}
      <a href={doi ? `https://doi.org/${doi}` : undefined} target="_blank" rel="noreferrer">
        {source}
      </a>{" "}
      <code class="provenance">{provenance}</code>
    </p>
  );
}

export function Files({ files }: { files: SavedFile[] }) {
  return (
    <ul class="files" aria-label="Saved files" aria-live="polite">
      {files.toReversed().map(({ file, kind, about, actor, outdated }) => (
        <li key={file} class="row">
          <a href={fileAddress(file)} download>
            {file}
          </a>
          {kind === "evidence" && about}
          {actor === "agent" && <Who actor={actor} />}
          {outdated && <span class="chip caution">Out of date</span>}
        </li>
      ))}
    </ul>
  );
}
