// Where a run comes from. The player and the panels know only `Source`, so a folder of files or an
// archive can stand in for the server.
import { request } from "./http";
import type { Moment, StatusView } from "./types";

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
