// Leads from the pages that show work going on to its result, once there is something to decide.
import { effect } from "@preact/signals";
import { getJson } from "../api/http";
import type { ResultPageView, ServerView } from "../api/types";
import type { Player } from "../playback/player";

/** A link that names a run or a mode asks for the show itself. */
const isPlain = () => !new URLSearchParams(location.search).has("run") && !location.hash;

async function dueResult(server: ServerView): Promise<string | null> {
  if (server.work === null || server.agent) return null;
  const address = `api/work/${encodeURIComponent(server.work)}/result`;
  const work = await getJson<ResultPageView>(address).catch(() => null);
  return work?.is_due ? `result?${new URLSearchParams({ run: server.work })}` : null;
}

/** Resolves to whether the page is leaving. One that was reached from another page, or reloaded, stays. */
export async function openOnResult(server: ServerView): Promise<boolean> {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isFromOutside = arrival?.type === "navigate" && !document.referrer.startsWith(location.origin);
  const result = isFromOutside && isPlain() ? await dueResult(server) : null;
  if (result) location.replace(result);
  return result !== null;
}

/** A watcher first sees the last turn out, and one who has paused is left alone. */
export function leaveWhenEnded(server: ServerView, player: Player): () => void {
  let wasLive = false;
  return effect(() => {
    const [running, isSeen] = [player.running.value, player.atEnd.value || document.hidden];
    wasLive ||= running;
    if (!wasLive || running || !isSeen || !player.playing.value || !isPlain()) return;
    wasLive = false;
    void dueResult(server).then((result) => result && location.assign(result));
  });
}
