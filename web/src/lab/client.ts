// The lab as the page knows it: its views, kept live, and the one way to call a tool.
import { type Signal, signal } from "@preact/signals";
import { credential, post, type Role } from "../api/access";
import { getJson, messageOf, Refusal } from "../api/http";
import { claimStream } from "../api/stream";
import type {
  CircuitView,
  LabAbsent,
  LabView,
  ToolFailure,
  ToolsView,
  WorkbenchView,
  WorkView,
} from "../api/types";

export type Input = Record<string, unknown>;
export type Outcome = ({ ok: true } & Record<string, unknown>) | { ok: false; error: ToolFailure };

const PARTS = ["lab", "circuit", "workbench", "tools", "work", "absent"] as const;
const RECONNECT_MS = 1000;
const CANCEL_AGAIN_MS = 250;

/** Counts each time that the server is heard from after a failure to reach it. */
export const recoveries = signal(0);
let unreachable = false;

function reached(): void {
  if (unreachable) recoveries.value += 1;
  unreachable = false;
}

const undelivered = new WeakMap<ToolFailure, number>();

/** A failure to reach the server is no longer news once the server is back. */
export const isOver = (error: ToolFailure) => (undelivered.get(error) ?? Infinity) < recoveries.value;

function notDelivered(cause: unknown, hint: string): Outcome {
  const outcome = failure("not_delivered", messageOf(cause), hint);
  if (!outcome.ok && !(cause instanceof Refusal)) {
    unreachable = true;
    undelivered.set(outcome.error, recoveries.peek());
  }
  return outcome;
}

export const freshId = () => crypto.randomUUID().slice(0, 18);
export const fileAddress = (name: string) => `api/lab/files/${encodeURIComponent(name)}`;

const failure = (code: string, message: string, hint: string): Outcome => ({
  ok: false,
  error: { code, message, field: null, allowed: null, hint },
});

/** Of the page's own, for what it does not send. */
export const refusal = (message: string) => failure("invalid_input", message, "");

async function send(role: Role, name: string, input: unknown, stop?: AbortSignal): Promise<Outcome> {
  const call = freshId();
  let cancel = () => {};
  let again = 0;
  try {
    const given = await credential(role);
    reached();
    if (stop?.aborted) return failure("cancelled", "The call was cancelled.", "Nothing was changed.");
    // A cancel can overtake its call, so it is repeated until the call has answered.
    cancel = () => {
      post(`api/lab/calls/${call}/cancel`, {}, given).catch(() => {});
      again = window.setTimeout(cancel, CANCEL_AGAIN_MS);
    };
    stop?.addEventListener("abort", cancel);
    const address = `api/lab/tools/${encodeURIComponent(name)}?call=${call}`;
    return await (await post(address, input, given)).json();
  } catch (error) {
    return notDelivered(error, "Check the lab's state before you call again.");
  } finally {
    stop?.removeEventListener("abort", cancel);
    clearTimeout(again);
  }
}

class Lab {
  readonly lost = signal(false);
  private readonly views = new Map(PARTS.map((name) => [name, signal<unknown>(null)]));
  readonly about = this.view<LabView>("lab");
  readonly circuit = this.view<CircuitView>("circuit");
  readonly workbench = this.view<WorkbenchView>("workbench");
  readonly tools = this.view<ToolsView>("tools");
  readonly work = this.view<WorkView>("work");
  readonly absent = this.view<LabAbsent>("absent");

  /** The latest event of that name, or null before the first. */
  private view<T>(name: (typeof PARTS)[number]): Signal<T | null> {
    return this.views.get(name) as Signal<T | null>;
  }

  /** Calls a tool, or an action that only the person has, as the person. It never throws. */
  call(name: string, input: Input = {}, stop?: AbortSignal): Promise<Outcome> {
    return send("person", name, input, stop);
  }

  /** With the tools' credential, which cannot approve. */
  callAsAgent(name: string, input: unknown, stop?: AbortSignal): Promise<Outcome> {
    return send("tools", name, input, stop);
  }

  /** Calls a tool that designs an experiment, which the page then shows. */
  async begin(name: string, input: Input): Promise<Outcome> {
    const outcome = await this.call(name, input);
    if (outcome.ok) location.hash = String(outcome.trial);
    return outcome;
  }

  async refreshTools(): Promise<void> {
    const before = this.tools.peek();
    const listed = await getJson<ToolsView>("api/lab/tools").catch(() => before);
    // An event that came meanwhile may be the newer, and is followed by another if it is not.
    if (this.tools.peek() === before) this.tools.value = listed;
  }

  /** Stops the work under way, whoever began it. */
  async cancel(): Promise<Outcome> {
    try {
      const work = this.work.peek()?.work;
      if (work) await post(`api/lab/calls/${work.call}/cancel`);
      return { ok: true };
    } catch (error) {
      return notDelivered(error, "");
    }
  }

  async follow(): Promise<void> {
    const release = await claimStream();
    const stream = new EventSource("api/lab/events");
    let isOver = false;
    const comeBack = () => {
      if (isOver) return;
      isOver = true;
      stream.close();
      release?.();
      setTimeout(() => this.follow(), RECONNECT_MS);
    };
    // Other tabs hold the streams, so this one takes each view as it stands and hangs up.
    if (!release) stream.onopen = () => setTimeout(comeBack, RECONNECT_MS / 4);
    for (const [name, view] of this.views) {
      stream.addEventListener(name, ({ data }) => {
        this.lost.value = false;
        reached();
        if (name === "lab") this.absent.value = null;
        view.value = JSON.parse(data);
      });
    }
    // EventSource would retry by itself, but gives up for good after one error status.
    stream.onerror = () => {
      this.lost.value = true;
      unreachable = true;
      comeBack();
    };
  }
}

export const lab = new Lab();
