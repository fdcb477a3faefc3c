// Requests to the server, and lists that it sends a page at a time.
// Addresses are relative throughout, so that the app also works under a sub-path.
import { batch, signal } from "@preact/signals";

/** The server answered, and said no. Its message gives the cause and the cure. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

/** The server did not answer, which may pass. */
export class Unreachable extends Error {}

export async function request(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch(() => {
    throw new Unreachable("The server cannot be reached. Start it again.");
  });
  if (response.ok) return response;
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new Refusal(
    body.error ?? `The server answered ${response.status}. Reload the page.`,
    response.status,
  );
}

export async function getJson<T>(address: string): Promise<T> {
  return (await request(address)).json();
}

export async function getBytes(address: string): Promise<ArrayBuffer> {
  return (await request(address)).arrayBuffer();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Page<T> {
  items: T[];
  complete: boolean;
  /** Given back with the next request, so that the server can tell cheaply that nothing is new. */
  mark?: string;
}

export function pageOf<T>(response: Response, items: T[]): Page<T> {
  const mark = response.headers.get("x-growing");
  return { items, complete: mark === null, mark: mark ?? "" };
}

export type FetchPage<T> = (from: number, signal: AbortSignal, mark: string) => Promise<Page<T>>;

const [POLL_MS, RETRY_MS] = [150, 1000];

/** A list that may still be growing. It asks for what follows the items it has, so it repeats none. */
export class Growing<T> {
  readonly items = signal<T[]>([]);
  /** True once no more will come, because the list is whole or because of `problem`. */
  readonly settled = signal(false);
  /** Unless the list is settled, this goes once the server answers again. */
  readonly problem = signal("");
  readonly filled: Promise<void>;
  private readonly aborter = new AbortController();

  constructor(private readonly fetchFrom: FetchPage<T>) {
    this.filled = this.fill();
  }

  close(): void {
    this.aborter.abort();
  }

  private async fill(): Promise<void> {
    let mark = "";
    while (!this.aborter.signal.aborted) {
      try {
        const page = await this.fetchFrom(this.items.peek().length, this.aborter.signal, mark);
        mark = page.mark ?? "";
        batch(() => {
          if (page.items.length) this.items.value = [...this.items.value, ...page.items];
          this.problem.value = "";
          this.settled.value = page.complete;
        });
      } catch (error) {
        if (this.aborter.signal.aborted) return;
        batch(() => {
          this.problem.value = messageOf(error);
          this.settled.value = error instanceof Refusal;
        });
      }
      if (this.settled.peek()) return;
      await new Promise((resolve) => setTimeout(resolve, this.problem.peek() ? RETRY_MS : POLL_MS));
    }
  }
}
