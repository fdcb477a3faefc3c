// Registers the registry's tools with the browser's own WebMCP, and keeps them in step with it. There is no polyfill.
import { computed, signal } from "@preact/signals";
import { messageOf } from "../api/http";
import type { ToolView } from "../api/types";
import { lab } from "./client";

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): Promise<void>;
}

export interface AgentCall {
  number: number;
  name: string;
  time: Date;
  outcome: string;
}

const CALLS_KEPT = 12;

class WebMcp {
  readonly registered = signal<string[]>([]);
  /** Why the browser refused a tool, by its name. */
  readonly refused = signal<Record<string, string>>({});
  /** Newest first. */
  readonly calls = signal<AgentCall[]>([]);
  readonly status = computed(() => {
    if (!this.context) return "absent";
    if (Object.keys(this.refused.value).length) return "failed";
    if (this.calls.value.length) return "called";
    return this.registered.value.length ? "registered" : "waiting";
  });
  private readonly context = (document as { modelContext?: ModelContext }).modelContext;
  private readonly offers = new Map<string, { definition: string; withdraw: AbortController }>();
  private readonly running = new Set<{ name: string }>();

  constructor() {
    if (this.context) lab.tools.subscribe(() => this.synchronise());
  }

  private synchronise(): void {
    const tools = lab.tools.peek()?.tools ?? [];
    const wanted = new Map(tools.map((tool) => [tool.name, JSON.stringify(tool)]));
    for (const [name, { definition, withdraw }] of this.offers) {
      // Unregistering a tool would lose the answer of a call that is under way, so that waits for its end.
      if (wanted.get(name) === definition || [...this.running].some((call) => call.name === name)) continue;
      withdraw.abort();
      this.offers.delete(name);
      this.registered.value = this.registered.peek().filter((other) => other !== name);
      const { [name]: _, ...others } = this.refused.peek();
      this.refused.value = others;
    }
    for (const tool of tools) if (!this.offers.has(tool.name)) this.register(tool);
  }

  private async register(tool: ToolView): Promise<void> {
    const { name, title, description, input_schema, hints } = tool;
    const withdraw = new AbortController();
    this.offers.set(name, { definition: JSON.stringify(tool), withdraw });
    const annotations = {
      readOnlyHint: hints.read_only,
      untrustedContentHint: hints.untrusted,
      consequentialHint: hints.consequential,
    };
    const execute = (input: unknown, options?: { signal?: AbortSignal }) =>
      this.execute(name, input, options?.signal);
    try {
      const definition = { name, title, description, inputSchema: input_schema, annotations, execute };
      await this.context?.registerTool(definition, { signal: withdraw.signal });
      if (!withdraw.signal.aborted) this.registered.value = [...this.registered.peek(), name];
    } catch (error) {
      if (!withdraw.signal.aborted) this.refused.value = { ...this.refused.peek(), [name]: messageOf(error) };
    }
  }

  private async execute(name: string, input: unknown, stop?: AbortSignal) {
    const call = {
      number: (this.calls.peek()[0]?.number ?? 0) + 1,
      name,
      time: new Date(),
      outcome: "running",
    };
    this.calls.value = [call, ...this.calls.peek()].slice(0, CALLS_KEPT);
    this.running.add(call);
    const answer = await lab.callAsAgent(name, input ?? {}, stop);
    // The agent may list the tools as soon as it has its answer, before the event that says they changed.
    if (answer.ok) await lab.refreshTools();
    const outcome = stop?.aborted ? "cancelled" : answer.ok ? "ok" : answer.error.code;
    this.calls.value = this.calls.peek().map((other) => (other === call ? { ...call, outcome } : other));
    setTimeout(() => {
      this.running.delete(call);
      this.synchronise();
    });
    return answer;
  }
}

export const webmcp = new WebMcp();
