import type { ComponentChildren } from "preact";
import type { Show } from "../playback/show";
import type { Cloud } from "../scene/cloud";
import { AgentPanel, DiffPanel, TestsPanel } from "./agent";
import { BrainPanel } from "./brain";
import { ChoicePanel, FramePanel } from "./choice";
import { AttemptsPanel, BudgetPanel, FeedbackPanel } from "./ledger";
import { RasterPanel } from "./raster";
import { ReadoutPanel } from "./readout";
import { ReflexesPanel, SensesPanel } from "./reflexes";

interface Props {
  show: Show;
  layout: "observatory" | "recording" | "lab";
  onCloud?: (cloud: Cloud) => void;
  children?: ComponentChildren;
}

/** Every panel, in the order of a turn. */
export function Board({ show, layout, onCloud, children }: Props) {
  return (
    <div class={`board board-${layout}`}>
      {children}
      <BrainPanel show={show} onReady={onCloud} />
      {show.byReflex.value ? <SensesPanel show={show} /> : <FramePanel show={show} />}
      <RasterPanel show={show} />
      {show.byReflex.value ? <ReflexesPanel show={show} /> : <ReadoutPanel show={show} />}
      <ChoicePanel show={show} />
      {layout !== "lab" && (
        <>
          <AgentPanel show={show} />
          <DiffPanel show={show} />
          <TestsPanel show={show} />
          <AttemptsPanel show={show} />
          <FeedbackPanel show={show} />
          <BudgetPanel show={show} />
        </>
      )}
    </div>
  );
}
