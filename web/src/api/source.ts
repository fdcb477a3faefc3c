// Where a run comes from. The player and the panels know only `Source`, so a folder of files can
// stand in for the server.
import { getJson, Refusal, request } from "./http";
import type { Moment, SiteView, StatusView } from "./types";

export interface Listener {
  /** Moments come in order. One with index 0 means that the run starts over. */
  moment(moment: Moment): void;
  status(status: StatusView): void;
  dropped(): void;
}

export interface Source {
  /** Returns the function that stops following. */
  follow(listener: Listener): () => void;
  /** Rejects with a `Refusal` where the run does not have it. */
  read(address: string, signal?: AbortSignal): Promise<Response>;
}

const RECONNECT_MS = 1000;

export class ServerSource implements Source {
  private readonly base: string;

  constructor(run: string) {
    this.base = `api/runs/${encodeURIComponent(run)}/`;
  }

  read(address: string, signal?: AbortSignal): Promise<Response> {
    return request(this.base + address, { signal });
  }

  follow(listener: Listener): () => void {
    let cursor = "";
    let stream: EventSource;
    let retry = 0;
    const connect = () => {
      stream = new EventSource(`${this.base}moments?after=${cursor}`);
      stream.addEventListener("moment", (event) => {
        cursor = event.lastEventId;
        listener.moment(JSON.parse(event.data));
      });
      stream.addEventListener("status", (event) => listener.status(JSON.parse(event.data)));
      // EventSource would retry by itself, but gives up for good after one error status.
      stream.onerror = () => {
        stream.close();
        retry = window.setTimeout(connect, RECONNECT_MS);
        listener.dropped();
      };
    };
    connect();
    return () => {
      clearTimeout(retry);
      stream.close();
    };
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
      () =>
        listener.status({ status: "damaged", message: "The recording's files are missing from this host." }),
    );
    return () => {};
  }
}
