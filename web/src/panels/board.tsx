import type { ComponentChildren, FunctionComponent } from "preact";
import type { AttemptView } from "../api/types";
import type { Show } from "../playback/show";
import { AgentPanel, DiffPanel, TestsPanel } from "./agent";
import { BrainPanel } from "./brain";
import { ChoicePanel, InputPanel } from "./choice";
import { CircuitPanel } from "./circuit";
import { AttemptsPanel, BudgetPanel, FeedbackPanel } from "./ledger";
import { CodesPanel, DopaminePanel, SynapsesPanel, ValuesPanel } from "./mushroom";
import { RasterPanel } from "./raster";
import { LearnedReadoutPanel, ReadoutPanel } from "./readout";
import { ReflexesPanel, SensesPanel } from "./reflexes";

interface Props {
  show: Show;
  layout: "observatory" | "recording" | "lab";
  children?: ComponentChildren;
}

type Part = FunctionComponent<{ show: Show }>;

/** The input and the readout of each kind of selector. */
const PANELS: Record<AttemptView["basis"], [input: Part, readout: Part]> = {
  frame: [InputPanel, ReadoutPanel],
  descending: [InputPanel, LearnedReadoutPanel],
  reflex: [SensesPanel, ReflexesPanel],
  mushroom: [CodesPanel, ValuesPanel],
  none: [InputPanel, ReadoutPanel],
};

/** Every panel, in the order of a turn. */
export function Board({ show, layout, children }: Props) {
  const [Input, UsualReadout] = PANELS[show.basis.value];
  // A table keeps values too, with no brain.
  const Readout = show.candidates.value ? ValuesPanel : UsualReadout;
  const hasMushroom = show.player.run.value?.attempts.some(({ basis }) => basis === "mushroom");
  const hasCircuit = layout === "lab" ? show.basis.value === "reflex" : show.hasCircuits.value;
  const run = show.player.run.value;
  const isBrainless = run && !run.has_anatomy && run.attempts.every(({ condition }) => condition !== "table");
  const kinds = [hasCircuit && "with-circuit", hasMushroom && "with-mushroom", isBrainless && "brainless"];
  return (
    <div class={`board board-${layout} ${kinds.filter(Boolean).join(" ")}`}>
      {children}
      {hasCircuit && <CircuitPanel show={show} />}
      {!isBrainless && <BrainPanel show={show} />}
      <Input show={show} />
      {!isBrainless && <RasterPanel show={show} />}
      {!isBrainless && <Readout show={show} />}
      <ChoicePanel show={show} />
      {layout !== "lab" && (
        <>
          <AgentPanel show={show} />
          <DiffPanel show={show} />
          <TestsPanel show={show} />
          <AttemptsPanel show={show} />
          {show.basis.value === "mushroom" ? <DopaminePanel show={show} /> : <FeedbackPanel show={show} />}
          {hasMushroom && <SynapsesPanel show={show} />}
          <BudgetPanel show={show} />
        </>
      )}
    </div>
  );
}
