// Where a run comes from. The player and the panels know only `Source`, so a folder of files can
// stand in for the server.
import { getJson, Refusal, request } from "./http";
import { claimStream } from "./stream";
import type { Moment, SiteView, StatusView } from "./types";

export interface Listener {
  /** Moments come in order. One with index 0 means that the run starts over. */
  moment(moment: Moment): void;
  status(status: StatusView): void;
  /** What was shown is gone, and nothing has taken its place. */
  emptied(): void;
  dropped(): void;
}

export interface Source {
  /** Returns the function that stops following. */
  follow(listener: Listener): () => void;
  /** Rejects with a `Refusal` where the run does not have it. */
  read(address: string, signal?: AbortSignal): Promise<Response>;
}

const [POLL_MS, RECONNECT_MS] = [300, 1000];

const unreadable = (message: string): StatusView => ({
  status: "damaged",
  outcome: "Cannot be read",
  tone: "bad",
  message,
});

export class ServerSource implements Source {
  private readonly base: string;

  /** `masked` asks for the status that viewers may see, which has no path, secret or command. */
  constructor(
    run: string,
    private readonly masked = false,
  ) {
    this.base = `api/runs/${encodeURIComponent(run)}/`;
  }

  read(address: string, signal?: AbortSignal): Promise<Response> {
    return request(this.base + address, { signal });
  }

  follow(listener: Listener): () => void {
    let [cursor, retry, stopped] = ["", 0, false];
    let hangUp = () => {};
    const comeBack = (after: number) => {
      hangUp();
      if (!stopped) retry = window.setTimeout(connect, after);
    };
    const connect = async () => {
      const release = await claimStream();
      if (stopped) return release?.();
      const stream = new EventSource(`${this.base}moments?after=${cursor}${this.masked ? "" : "&unmasked"}`);
      hangUp = () => {
        stream.close();
        release?.();
      };
      stream.addEventListener("moment", (event) => {
        cursor = event.lastEventId;
        listener.moment(JSON.parse(event.data));
      });
      stream.addEventListener("status", (event) => {
        cursor = event.lastEventId;
        if (cursor.endsWith("-0")) listener.emptied();
        listener.status(JSON.parse(event.data));
        if (!release) comeBack(POLL_MS);
      });
      // EventSource would retry by itself, but gives up for good after one error status, and hides its text.
      stream.onerror = async () => {
        hangUp();
        const refusal = await this.refusal();
        if (refusal) {
          cursor = "";
          listener.emptied();
          // A refusal may name the archive's file.
          listener.status(unreadable(this.masked ? "The run cannot be opened." : refusal));
        } else listener.dropped();
        comeBack(RECONNECT_MS);
      };
    };
    void connect();
    return () => {
      stopped = true;
      clearTimeout(retry);
      hangUp();
    };
  }

  private async refusal(): Promise<string> {
    const aborter = new AbortController();
    const answer = await this.read("moments", aborter.signal).catch((error: unknown) => error);
    aborter.abort();
    return answer instanceof Refusal ? answer.message : "";
  }
}

/** Whether this page is part of an exported report, with one run and no server. */
export const EXPORTED = document.documentElement.hasAttribute("data-exported");

export class FolderSource implements Source {
  async read(address: string, signal?: AbortSignal): Promise<Response> {
    // Every list is whole and already masked, so a query has nothing to ask for.
    const response = await fetch(`run/${address.split("?")[0]}.bin`, { signal });
    if (response.status >= 500) throw new Error(`The host answered ${response.status}. Reload the page.`);
    if (!response.ok) throw new Refusal("This part was not published with the recording.");
    return response;
  }

  follow(listener: Listener): () => void {
    getJson<SiteView>("run/moments.json").then(
      ({ moments, status }) => {
        for (const moment of moments) listener.moment(moment);
        listener.status(status);
      },
      () => listener.status(unreadable("The recording's files are missing from this host.")),
    );
    return () => {};
  }
}
