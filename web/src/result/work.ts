// Follows the result of a run, a queue or a race, and sends the user's orders.
import { batch, computed, signal } from "@preact/signals";
import { post } from "../api/access";
import { messageOf, Refusal, request } from "../api/http";
import { EXPORTED } from "../api/source";
import type { ErrandView, ResultPageView } from "../api/types";

const POLL_MS = 700;

export type Action = ErrandView["action"];

export class Work {
  readonly view = signal<ResultPageView | null>(null);
  readonly problem = signal("");
  /** Whether another run has taken the place of the one that the address named. */
  readonly isReplaced = signal(false);
  readonly lost = signal(false);
  readonly attempt = signal(new URLSearchParams(location.search).get("attempt"));
  /** The last order of this page, or one that it has seen at work. */
  readonly errand = signal<ErrandView | null>(null);
  readonly busy = computed(() => this.errand.value?.state === "running");
  private received = "";
  private looks = 0;

  constructor(readonly name: string) {
    const follow = async () => {
      if (!document.hidden || !this.received) await this.look();
      if (!EXPORTED) setTimeout(follow, POLL_MS);
    };
    void follow();
  }

  /** Gives the place of something that the result names. */
  addressOf(part: string, name = this.view.peek()?.run ?? this.name): string {
    return EXPORTED ? `run/${part}.bin` : `api/work/${encodeURIComponent(name)}/${part}`;
  }

  choose(attempt: string): void {
    const address = new URL(location.href);
    address.searchParams.set("attempt", attempt);
    history.replaceState(null, "", address);
    this.attempt.value = attempt;
    void this.look();
  }

  /** Resolves to whether the command did its work, so that a form keeps its text until then. */
  async order(action: Action, fields: object = {}): Promise<boolean> {
    const { id, result } = this.view.peek() ?? {};
    this.errand.value = { id: "", action, state: "running", message: "" };
    try {
      const order = { action, id, attempt: result?.attempt, mark: result?.mark, ...fields };
      const answer = await post(this.addressOf("orders", this.name), order);
      this.errand.value = await answer.json();
    } catch (error) {
      this.errand.value = { id: "", action, state: "failed", message: messageOf(error) };
    }
    while (this.busy.peek()) await new Promise((resolve) => setTimeout(resolve, 100));
    return this.errand.peek()?.state === "done";
  }

  private async look(): Promise<void> {
    const [attempt, look, asked] = [this.attempt.peek(), ++this.looks, this.errand.peek()];
    const part = attempt ? `results/${encodeURIComponent(attempt)}` : "result";
    try {
      const text = await (await request(this.addressOf(part, this.name))).text();
      if (look !== this.looks) return;
      batch(() => {
        if (text !== this.received) this.show(JSON.parse(text));
        [this.received, this.problem.value, this.lost.value] = [text, "", false];
        if (asked === this.errand.peek()) this.takeErrand(this.view.peek()?.errand ?? null);
      });
    } catch (error) {
      this.lost.value = !(error instanceof Refusal);
      if (error instanceof Refusal)
        [this.problem.value, this.view.value, this.received] = [error.message, null, ""];
    }
  }

  /** The address keeps the run's id, by which any server that lists the run finds it again. */
  private show(view: ResultPageView): void {
    const address = new URL(location.href);
    const before = address.searchParams.get("id");
    this.view.value = view;
    if (EXPORTED || !view.id || view.id === before) return;
    this.isReplaced.value = before !== null;
    address.searchParams.set("run", this.name);
    address.searchParams.set("id", view.id);
    history.replaceState(null, "", address);
  }

  private takeErrand(latest: ErrandView | null): void {
    const own = this.errand.peek();
    if (own?.state === "running" && own.id === "") return; // it has not reached the server yet
    if (latest && (latest.id === own?.id || latest.state === "running")) this.errand.value = latest;
    else if (own?.state === "running") this.errand.value = null; // as after a restart of the server
  }
}
