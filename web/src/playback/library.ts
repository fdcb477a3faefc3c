// The larger things that moments point to, fetched once and kept for a while.
import { type Bin, splitBins } from "../api/bins";
import { type FetchPage, Growing, pageOf } from "../api/http";
import type { Source } from "../api/source";
import type {
  ActiveCircuitView,
  AnatomyView,
  Line,
  LinesView,
  NamesView,
  TestsView,
  TextView,
  TurnView,
} from "../api/types";

// A turn has about ten entries and under 1 MB, so this holds some 40 turns.
const MOST_ENTRIES = 400;
const LASTING = ["anatomy", "places", "names"];

/** `value` and `problem` are both empty while it loads. */
export interface Loaded<T> {
  value?: T;
  problem: string;
}

export class Library {
  private readonly entries = new Map<string, Growing<unknown>>();

  constructor(private readonly source: Source) {}

  bins(address: string): Growing<Bin> {
    return this.list(address, async (from, signal, mark) => {
      const response = await this.source.read(`${address}?from=${from}&mark=${mark}`, signal);
      return pageOf(response, splitBins(await response.arrayBuffer()));
    });
  }

  lines(address: string, masked: boolean): Growing<Line> {
    const query = masked ? "?masked=1&" : "?";
    return this.list(address + query, async (from, signal, mark) => {
      const response = await this.source.read(`${address}${query}from=${from}&mark=${mark}`, signal);
      return pageOf(response, ((await response.json()) as LinesView).lines);
    });
  }

  circuit = (address: string) => this.whole<ActiveCircuitView>(address, (response) => response.json());
  text = (address: string) => this.whole<TextView>(address, (response) => response.json());
  tests = (address: string) => this.whole<TestsView>(address, (response) => response.json());
  anatomy = () => this.whole<AnatomyView>("anatomy", (response) => response.json());
  names = () => this.whole<NamesView>("names", (response) => response.json());
  places = () => this.whole("places", async (response) => new Uint16Array(await response.arrayBuffer()));
  frame = (address: string) =>
    this.whole(address, async (response) => createImageBitmap(await response.blob()));

  /** Fetches a turn's things a little before they are shown. */
  prefetch(turn: TurnView, masked: boolean): void {
    if (turn.frame) this.frame(turn.frame);
    if (turn.decision?.window) this.bins(turn.bins);
    if (turn.decision?.circuit) this.circuit(turn.decision.circuit);
    if (turn.send) this.text(turn.send.prompt);
    if (turn.send && turn.answer) this.lines(turn.send.lines, masked);
    if (turn.diff) this.text(turn.diff);
    for (const score of [turn.before, turn.after]) if (score) this.tests(score.tests);
    if (turn.feedback?.window) this.bins(turn.feedback.bins);
  }

  /** Waits until all that was asked for has come or been refused, and rejects if the server has gone. */
  async loaded(): Promise<void> {
    for (const { settled, problem } of [...this.entries.values()]) {
      while (!settled.peek() && !problem.peek()) await new Promise((wake) => setTimeout(wake, 20));
      if (!settled.peek()) throw new Error(problem.peek());
    }
  }

  /** What a stopped run never wrote may come once it resumes. */
  forgetProblems(): void {
    for (const [key, entry] of this.entries) {
      // What a transcript got before it was cut off stays on show.
      const isCutOff = key.includes("/agent") && entry.items.peek().length > 0;
      if (entry.settled.peek() && entry.problem.peek() && !isCutOff) this.entries.delete(key);
    }
  }

  clear(): void {
    for (const entry of this.entries.values()) entry.close();
    this.entries.clear();
  }

  private whole<T>(address: string, parse: (response: Response) => Promise<T>): Loaded<T> {
    const entry = this.list(address, async (_, signal) => ({
      items: [await parse(await this.source.read(address, signal))],
      complete: true,
    }));
    return { value: entry.items.value[0], problem: entry.problem.value };
  }

  private list<T>(key: string, fetchFrom: FetchPage<T>): Growing<T> {
    const entry = this.entries.get(key) ?? new Growing<unknown>(fetchFrom);
    this.entries.delete(key); // a Map keeps its order, so the least recently used comes first
    this.entries.set(key, entry);
    for (const [oldest, old] of this.entries) {
      if (this.entries.size <= MOST_ENTRIES) break;
      if (LASTING.includes(oldest)) continue;
      old.close();
      this.entries.delete(oldest);
    }
    return entry as Growing<T>;
  }
}
