// The workbench's view, and the slider moves that the server has not answered yet.
import { signal } from "@preact/signals";
import type { Experiment, ToolFailure, WorkbenchView } from "../../api/types";
import { type Input, lab, type Outcome } from "../client";

const SETTLE_MS = 300;

export interface Props {
  view: WorkbenchView;
  experiment: Experiment;
}

export const withUnit = ({ label, unit }: { label: string; unit: string }) =>
  unit ? `${label} (${unit})` : label;
export const sweepable = ({ sliders }: Experiment) => sliders.filter(({ name }) => name !== "error_pct");

class Bench {
  readonly drafts = signal<Record<string, number>>({});
  readonly refused = signal<ToolFailure | null>(null);
  private unsent: Record<string, number> = {};
  /** The experiment whose sliders were moved. */
  private moved: string | null | undefined;
  private sending = 0;
  private sent: Promise<Outcome> = Promise.resolve({ ok: true });
  private timer = 0;

  constructor() {
    lab.workbench.subscribe((view) => {
      if (view?.open !== this.moved) this.unsent = this.drafts.value = {};
      if (!this.sending) this.drafts.value = this.unsent;
    });
  }

  /** Shows the value at once. A run of moves becomes one entry in the journal, once it is `done`. */
  move(name: string, value: number, done: boolean): void {
    this.moved = lab.workbench.peek()?.open;
    this.unsent = { ...this.unsent, [name]: value };
    this.drafts.value = { ...this.drafts.peek(), [name]: value };
    clearTimeout(this.timer);
    if (done) this.timer = window.setTimeout(() => this.settle(), SETTLE_MS);
  }

  /** After the slider moves before it, and not at all if one of those is refused. */
  async call(name: string, input: Input = {}): Promise<Outcome> {
    this.refused.value = null;
    const moved = await this.settle();
    if (moved.ok) return lab.call(name, input);
    this.refused.value = null;
    return moved;
  }

  /** A call on the experiment that is on show, which is refused if an agent has just opened another. */
  act(name: string, input: Input = {}): Promise<Outcome> {
    return this.call(name, { ...input, experiment: lab.workbench.peek()?.open });
  }

  private settle(): Promise<Outcome> {
    const [parameters, experiment] = [this.unsent, this.moved];
    if (Object.keys(parameters).length === 0) return this.sending ? this.sent : Promise.resolve({ ok: true });
    this.unsent = {};
    this.sending += 1;
    this.sent = this.sent.then(async () => {
      const outcome = await lab.call("set_parameters", { parameters, experiment });
      this.sending -= 1;
      this.refused.value = outcome.ok ? null : outcome.error;
      // The answer can come before the view that follows from it.
      const answered = outcome.ok ? (outcome.parameters as Record<string, number>) : {};
      if (!this.sending) this.drafts.value = { ...answered, ...this.unsent };
      return outcome;
    });
    return this.sent;
  }
}

export const bench = new Bench();
