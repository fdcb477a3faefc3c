// The short form from which the lab words a claim, and the presets and the search that help to fill it in.
import { useSignal } from "@preact/signals";
import type { CircuitView, Preset } from "../../api/types";
import { Button, Panel, words } from "../../ui/parts";
import { Names } from "../cells";
import { type Input, lab } from "../client";
import { amount, choice, Form, useDraft } from "../controls";
import type { FieldSpec, Typed } from "../drafts";
import { Cited, METRICS } from "../labels";

const DOING = {
  activate: "Activate some cells",
  silence: "Silence some cells",
  screen: "Find which cells matter",
};
const PILOT = "As in a pilot";
const later = (name: string, label: string, placeholder: string) =>
  amount(name, label, { placeholder, more: true });

function fieldsFor(doing: string): FieldSpec[] {
  const cells = (name: string, label: string, placeholder: string): FieldSpec => ({
    ...{ name, label, placeholder: placeholder || "A type, an alias or an id" },
    ...{ kind: "cells", required: !placeholder },
  });
  const rate = amount("rate_hz", "Input rate (Hz)", { placeholder: "100" });
  const stimulus = cells("stimulus", "Stimulus", doing === "activate" ? "None" : PILOT);
  const claim: FieldSpec[] = [
    cells("target", "Target", ""),
    stimulus,
    cells("readout", "Readout", PILOT),
    choice("side", "Side of the target", { both: "Both", left: "Left", right: "Right" }),
    rate,
    choice("primary_metric", "Measure", METRICS),
    choice("direction", "Direction", { "": PILOT, increase: "Increases", decrease: "Decreases" }),
    amount("minimum_effect", "By at least", { placeholder: PILOT }),
    { name: "note", label: "Your note, which gets no verdict", kind: "text", maxLength: 800 },
  ];
  const screen = [
    stimulus,
    cells("readout", "Readout", ""),
    amount("top", "Most candidates", { placeholder: "20" }),
    choice("by", "Each is a", { type: "Type", cell: "Cell" }),
    rate,
  ];
  const silencing = [
    later("silence_onset_ms", "Silence from (ms)", "0"),
    later("silence_duration_ms", "Silence for (ms)", "To the end"),
  ];
  return [
    choice("perturbation", "What to do", DOING, { kind: "text" }),
    ...(doing === "screen" ? screen : claim),
    later("window_ms", "Run length (ms)", "300"),
    later("onset_ms", "Input from (ms)", "0"),
    later("duration_ms", "Input for (ms)", "To the end"),
    later("pulse_hz", "Pulses (Hz)", "Steady"),
    later("pulse_ms", "Pulse length (ms)", "5"),
    ...(doing === "silence" ? silencing : []),
    later("min_synapses", "Fewest synapses", "1"),
    later("replicates", "Runs in each arm", "12"),
    later("seed", "Seed", "1"),
    {
      name: "constants",
      label: "Constants, as name=value",
      kind: "pairs",
      placeholder: "weight_scale=0.8",
      more: true,
    },
    { name: "shuffled", label: "Add shuffled wiring as a control", kind: "check", more: true },
  ];
}

const titleOf = ({ draft: { perturbation, side, target, readout } }: Preset) =>
  [words(String(perturbation)), side, `${target},`, "read", readout].filter(Boolean).join(" ");

export function Drafting({ view }: { view: CircuitView }) {
  const draft = useDraft("experiment");
  const replaced = useDraft("replaced experiment");
  const filled = useDraft("filled experiment");
  const found = useSignal<{ cells: string[]; circuits?: unknown[] }>({ cells: [] });
  const presets = Object.values(view.presets);
  const { cells, circuits } = found.value;
  const search = async (input: Input) => {
    const outcome = await lab.call("find_fly_circuits", input);
    const rows = outcome.ok && outcome.matched ? (outcome.findings as { finding: string }[]) : [];
    const circuits = rows.map(({ finding }) => view.presets[finding]?.circuit);
    found.value = { cells: outcome.ok ? (outcome.cells as string[]) : [], circuits };
    return outcome;
  };
  const fill = (typed: Typed) => {
    // What was typed stays in reach while the user only goes from one preset to the next.
    if (JSON.stringify(draft.value) !== JSON.stringify(filled.value)) replaced.value = draft.value;
    [draft.value, filled.value] = [typed, typed];
    document.querySelector<HTMLElement>(".panel-draft > form [type=submit]")?.focus();
  };
  const take = ({ draft: fields, finding }: Preset) => {
    const texts = Object.entries(fields).map(([name, value]) => [name, String(value)]);
    fill({ ...Object.fromEntries(texts), finding: finding.id, note: draft.value.note ?? "" });
  };
  const design = async ({ perturbation, ...input }: Input) => {
    if (perturbation === "screen") return lab.begin("design_cell_screen", input);
    // A finding fills in what is left out, so it goes along only if nothing of its preset has been emptied.
    const preset = view.presets[draft.value.finding ?? ""];
    const isWhole = preset && Object.keys(preset.draft).every((name) => draft.value[name]);
    const finding = isWhole ? preset.finding.id : undefined;
    const drafted = await lab.call("draft_fly_hypothesis", { ...input, perturbation, finding });
    return drafted.ok ? lab.begin("design_stimulation_trial", { hypothesis: drafted.hypothesis }) : drafted;
  };
  const usable = presets.filter(({ draft, lacking }) => draft.target && lacking.length === 0);
  const taken = usable.find(
    (one) => one.finding.id === draft.value.finding && one.draft.target === draft.value.target,
  );
  const matching = presets.filter(({ circuit }) => circuits?.includes(circuit));
  const fields = fieldsFor(draft.value.perturbation ?? "activate");
  const bringBack = () => {
    [replaced.value, draft.value, filled.value] = [draft.value, replaced.value, {}];
  };
  const undo = Object.keys(replaced.value).length > 0 && (
    <Button onClick={bringBack}>Bring back the form as it was</Button>
  );
  return (
    <Panel name="draft" title="New experiment" aside={undo}>
      <div class="row examples">
        {usable.map((preset) => (
          <Button key={preset.finding.id} title={preset.finding.text} onClick={() => take(preset)}>
            {titleOf(preset)}
          </Button>
        ))}
      </div>
      {taken && <Cited finding={taken.finding} />}
      <details class="more presets">
        <summary>Search for cells and findings</summary>
        <Form
          name="search"
          verb="Search"
          send={search}
          fields={[{ name: "query", label: "Cells or a behaviour" }]}
        />
        {circuits?.length === 0 && <p role="status">No finding matches those words.</p>}
        <Names names={cells} choose={(target) => fill({ ...draft.value, target })} />
        {matching.map(({ finding, lacking }) => (
          <div key={finding.id}>
            <Cited finding={finding} />
            {lacking.length > 0 && (
              <small class="muted">This brain has no {lacking.join(", ")} to test it on.</small>
            )}
          </div>
        ))}
      </details>
      <Form name="experiment" verb="Design it" primary send={design} fields={fields} />
    </Panel>
  );
}
