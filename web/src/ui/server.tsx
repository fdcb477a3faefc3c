// What a page says when its server has gone, or lacks what the page is about.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson } from "../api/http";
import { EXPORTED } from "../api/source";
import type { CommandsView } from "../api/types";
import { Notice, WithCode } from "./parts";
import { Shell } from "./shell";

const commands = signal<CommandsView | null>(null);

/** They are asked for whenever the server is there, as it cannot be asked once it has gone. */
function useCommands(lost: boolean): CommandsView | null {
  useEffect(() => {
    if (lost || EXPORTED) return;
    getJson<CommandsView>("api/commands").then(
      (told) => {
        commands.value = told;
      },
      () => {},
    );
  }, [lost]);
  return commands.value;
}

export function Gone({ lost }: { lost: boolean }) {
  const known = useCommands(lost);
  if (!lost) return null;
  const cure = known ? `run \`${known.again}\` in ${known.folder}` : "start it again";
  return (
    <p class="gone">
      <WithCode
        text={`The server has stopped, so this page shows only what it had loaded. For the rest, ${cure}`}
      />
    </p>
  );
}

const LACKS = {
  Observatory: ["No run is attached", "with_run", "DIR is a run's folder. `flyorch demo` makes one."],
  Study: ["This server has no study", "with_study", "DIR is the folder that `flyorch study` has made."],
  Lab: ["This server has no lab", "with_lab", ""],
} as const;

/** The page reloads by itself once a server at its address has what it lacks. */
export function Lacking({ page }: { page: keyof typeof LACKS }) {
  const [title, command, note] = LACKS[page];
  const known = useCommands(false);
  return (
    <Shell page={page} labels={null}>
      <div class="welcome">
        <h2>{title}</h2>
        {known && <Notice text={`Stop the server, and run \`${known[command]}\` in ${known.folder}`} />}
        {note && (
          <p class="muted">
            <WithCode text={note} />
          </p>
        )}
        <a href="recording">Play a recording instead</a>
      </div>
    </Shell>
  );
}
