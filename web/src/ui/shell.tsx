import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { locked, NO_TOKEN } from "../api/access";
import { EXPORTED } from "../api/source";
import type { ServerView } from "../api/types";
import { Notice } from "./parts";

const links: Record<string, string> = EXPORTED
  ? { Report: "../index.html", Result: "result.html", Recording: "index.html" }
  : { Result: "result", Workstation: "./", Observatory: "observatory", Recording: "recording" };

const OF_ONE_RUN = ["result", "observatory", "recording"];

/** Adds the pages that only some servers have to the navigation. Call it before the first render. */
export function offerPages(server: ServerView): ServerView {
  if (server.study) links.Study = "study";
  if (server.lab) links.Lab = "lab";
  return server;
}

interface Props {
  page: string;
  /** The pages that show one run keep to this one. */
  run?: string | null;
  labels: ComponentChildren;
  /** Whether the page's main controls need the token. */
  acts?: boolean;
  /** Stays in view. */
  status?: ComponentChildren;
  children: ComponentChildren;
}

export function Shell({ page, run, labels, acts, status, children }: Props) {
  useEffect(() => {
    document.title = `${page} · flyorch`;
  }, [page]);
  return (
    <div class="shell">
      <div class="top">
        <header class="masthead">
          <h1>
            <img src="static/icon.svg" alt="" width="26" height="26" />
            flyorch
          </h1>
          <nav aria-label="Pages">
            {Object.entries(links).map(([name, address]) => (
              <a
                key={name}
                href={
                  run && OF_ONE_RUN.includes(address) ? `${address}?${new URLSearchParams({ run })}` : address
                }
                aria-current={name === page ? "page" : undefined}
              >
                {name}
              </a>
            ))}
          </nav>
          <div class="row push">{labels}</div>
        </header>
        {status}
      </div>
      {acts && locked.value && <Notice tone="caution" text={NO_TOKEN} />}
      <main>{children}</main>
      <footer>
        Spikes are simulated. Body motion is procedural: a few cells' spikes trigger gestures, and no more.
        Body: <a href="static/LICENSE-flybody.txt">flybody</a>, decimated. Keys:{" "}
        <a href="static/LICENSE-key-sounds.txt">kbsim</a>. <a href="static/LICENSES.txt">Other licences</a>.
      </footer>
    </div>
  );
}
