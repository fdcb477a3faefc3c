// One prompt at the workstation: typed on the wall clock, then sent once if there is an agent.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { post } from "../api/access";
import { Growing, getJson, messageOf, pageOf, Refusal, request } from "../api/http";
import { launchId, reachable } from "../api/launch";
import type { DeskView, Line, LinesView } from "../api/types";
import type { Typist } from "../scene/desk";
import type { Screen } from "../scene/monitor";
import { Clock } from "./clock";
import type { Rig } from "./rig";
import { Script } from "./script";
import type { KeySounds } from "./sounds";

const TICK_MS = 20;
const UNDONE = "(undone: the next prompt starts a new conversation)";

type Stage =
  "ready" | "typing" | "paused" | "sending" | "working" | "done" | "cancelled" | "failed" | "undone";

export class Session {
  readonly stage = signal<Stage>("ready");
  readonly typed = signal("");
  readonly problem = signal("");
  readonly desk = signal<DeskView | null>(null);
  readonly busy = computed(() => ["typing", "paused", "sending", "working"].includes(this.stage.value));
  private readonly answer = signal<Growing<Line> | null>(null);
  private readonly clock = new Clock();
  private script?: Script;
  private timer = 0;
  private sendId = "";
  private posting: Promise<unknown> = Promise.resolve();

  readonly screen = computed<Screen>(() => ({
    title: this.agent ?? "practice",
    status: this.agent && !reachable.value ? "disconnected" : this.stage.value,
    prompt: this.typed.value,
    typing: ["ready", "typing", "paused"].includes(this.stage.value),
    lines: [
      ...(this.answer.value?.items.value ?? []),
      ...(this.problem.value ? [{ kind: "error", text: this.problem.value }] : []),
      ...(this.stage.value === "done" && !this.agent
        ? [{ kind: "note", text: "(practice: nothing was sent)" }]
        : []),
      ...(this.stage.value === "undone" ? [{ kind: "note", text: UNDONE }] : []),
    ],
  }));

  constructor(
    private readonly rig: Rig,
    private readonly sounds: KeySounds,
    readonly agent: string | null,
  ) {}

  /** After a reload, shows the last call as it stands. It is never sent again. */
  async restore(): Promise<void> {
    if (!this.agent) return;
    this.resume((await this.refresh()).last_send);
    let known = launchId.value;
    effect(() => {
      const isBack = reachable.value && launchId.value !== known;
      known = reachable.value ? launchId.value : "";
      if (isBack) untracked(() => this.recover().catch(() => {}));
    });
  }

  /** A server that has come back may have another cap, and the last one's errors are past. */
  private async recover(): Promise<void> {
    const { last_send } = await this.refresh();
    if (this.stage.value !== "failed") return;
    batch(() => {
      this.problem.value = "";
      this.stage.value = "ready";
    });
    if (last_send?.id === this.sendId) this.resume(last_send);
  }

  private resume(send: DeskView["last_send"]): void {
    if (!send) return;
    this.typed.value = send.prompt;
    this.sendId = send.id;
    void this.watch().catch((error) => this.fail(error));
  }

  readonly typist: Typist = () => {
    const { script, clock } = this;
    const elapsed = clock.now();
    return script && elapsed < script.duration + script.interval
      ? { script, elapsed, moving: clock.running }
      : null;
  };

  play(prompt: string): void {
    if (this.busy.value && this.stage.value !== "paused") return;
    if (!this.busy.value) {
      this.script = new Script(prompt, this.rig);
      this.sendId = crypto.randomUUID();
      this.clock.seek(0);
      batch(() => {
        this.answer.value = null;
        this.typed.value = this.problem.value = "";
      });
    }
    this.sounds.invite();
    this.stage.value = "typing";
    this.clock.run();
    this.timer = window.setInterval(() => this.tick(), TICK_MS);
    this.tick();
  }

  pause(): void {
    if (this.stage.value === "typing") this.halt("paused");
  }

  async cancel(): Promise<void> {
    if (this.stage.value === "typing" || this.stage.value === "paused") {
      this.halt("cancelled");
      this.script = undefined;
    } else if (this.busy.value) {
      // The server must know of the call before it can cancel it.
      await this.posting
        .then(() => post(`api/desk/sends/${this.sendId}/cancel`))
        .catch((error) => this.fail(error));
    }
  }

  /** Rejects with the server's refusal, and then nothing was undone. */
  async undo(id: string, spareChanged: boolean): Promise<void> {
    await post(`api/desk/sends/${id}/undo`, { spare_changed: spareChanged }).finally(() => this.refresh());
    batch(() => {
      this.problem.value = "";
      this.stage.value = "undone";
    });
  }

  private halt(stage: Stage): void {
    clearInterval(this.timer);
    this.clock.stop();
    this.sounds.stop();
    this.stage.value = stage;
  }

  private tick(): void {
    const script = this.script as Script;
    const elapsed = this.clock.now();
    this.sounds.follow(script, elapsed);
    this.typed.value = script.textBy(elapsed);
    if (elapsed < script.duration) return;
    clearInterval(this.timer);
    this.stage.value = this.agent ? "sending" : "done";
    if (!this.agent) return;
    // One request, never retried. The id makes a repeat by the browser itself harmless.
    this.posting = this.refresh().then(() =>
      post("api/desk/sends", { id: this.sendId, prompt: script.text }),
    );
    this.posting.then(() => this.watch()).catch((error) => this.fail(error));
  }

  private async refresh(): Promise<DeskView> {
    const desk = await getJson<DeskView>("api/desk");
    this.desk.value = desk;
    return desk;
  }

  private async watch(): Promise<void> {
    this.stage.value = "working";
    const address = `api/desk/sends/${this.sendId}/lines`;
    const answer = new Growing<Line>(async (from, signal, mark) => {
      const response = await request(`${address}?from=${from}&mark=${mark}`, { signal });
      return pageOf(response, ((await response.json()) as LinesView).lines);
    });
    this.answer.value?.close();
    this.answer.value = answer;
    await Promise.all([answer.filled, this.refresh()]);
    if (this.answer.value !== answer) return;
    if (answer.problem.value) throw new Refusal(answer.problem.value);
    const { last_send } = await this.refresh();
    const send = last_send?.id === this.sendId ? last_send : null;
    batch(() => {
      this.problem.value = send?.message ?? "";
      this.stage.value = send?.state === "cancelled" ? "cancelled" : send?.message ? "failed" : "done";
    });
  }

  private fail(error: unknown): void {
    batch(() => {
      this.problem.value = messageOf(error);
      this.stage.value = "failed";
    });
  }
}
