import { batch, signal } from "@preact/signals";
import { messageOf, Refusal } from "./http";

export interface Page<T> {
  items: T[];
  complete: boolean;
}

const RETRY_MS = 1000;

/** A list that may still be growing. It asks for what follows the items it has, so it repeats none. */
export class Growing<T> {
  readonly items = signal<T[]>([]);
  /** True once no more will come, because the list is whole or because of `problem`. */
  readonly settled = signal(false);
  readonly problem = signal("");
  readonly filled: Promise<void>;
  private readonly aborter = new AbortController();

  constructor(private readonly fetchFrom: (from: number, signal: AbortSignal) => Promise<Page<T>>) {
    this.filled = this.fill();
  }

  close(): void {
    this.aborter.abort();
  }

  private async fill(): Promise<void> {
    while (!this.settled.peek() && !this.aborter.signal.aborted) {
      try {
        const page = await this.fetchFrom(this.items.peek().length, this.aborter.signal);
        batch(() => {
          if (page.items.length) this.items.value = [...this.items.value, ...page.items];
          this.settled.value = page.complete;
        });
      } catch (error) {
        if (error instanceof Refusal) {
          this.problem.value = messageOf(error);
          this.settled.value = true;
        } else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }
}
