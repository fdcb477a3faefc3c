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

export const METRICS = {
  readout_rate: "Rate (Hz)",
  response_probability: "Response probability",
  latency: "Latency (ms)",
  recruitment: "Recruitment",
  left_right_bias: "Left-right bias (Hz)",
};

/** A hand-in may name cells that this lab has never opened. */
export const titleOf = (experiment: string) =>
  lab.workbench.value?.experiments.find(({ name }) => name === experiment)?.title ??
  words(experiment.replace(/^cells-.*/, "chosen cells"));

/** Puts the titles of experiments, sliders and measures in place of the names that the tools have for them. */
export function inPlainWords(text: string): string {
  const experiments = lab.workbench.value?.experiments ?? [];
  const figures = experiments.flatMap(({ sliders, measurements }) => [...measurements, ...sliders]);
  const titles = new Map([
    ...experiments.map(({ name, title }) => [name, `“${title}”`] as const),
    ...figures.map(({ name, label, unit }) => [name, label.toLowerCase() + (unit && ` (${unit})`)] as const),
    ...Object.entries(METRICS).map(([id, title]) => [id, title.replace(/ \(.*/, "").toLowerCase()] as const),
  ]);
  return text.replace(/\w+[-_][\w-]+/g, (name) => titles.get(name) ?? name);
}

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

const PROVENANCES: Record<Finding["provenance"], string> = {
  measured: "measured in flies",
  derived: "derived",
  connectome_inferred: "inferred from the wiring",
  simulation_predicted: "predicted by simulation",
  agent_hypothesized: "an untested hypothesis",
};

/** The title is the label that the tools and the evidence give it. */
function Provenance({ of }: { of: Finding["provenance"] }) {
  return (
    <span class="provenance" title={of}>
      {PROVENANCES[of]}
    </span>
  );
}

export function Origin({ label }: { label: Finding["provenance"] }) {
  return (
    <>
      {lab.about.value?.brain.synthetic && <span class="chip caution">Synthetic</span>}
      <Provenance of={label} />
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
      <Provenance of={provenance} />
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
