// Links to a moment. One names a record and an offset from it, so it outlives any change to the pacing.
import { getJson } from "../api/http";
import type { Listing } from "../api/types";
import type { Player } from "./player";

/** Mail and chat programs turn the plus sign into `%2B` or a space. */
const MOMENT = /^#at(?:=|%3D)(\d+)(?:(?:\+|%2B|%20)(\d+))?$/i;

/** Finds the run that the address names. Its id counts before its name, which depends on the server. */
export async function linkedRun(): Promise<Listing | null> {
  const query = new URLSearchParams(location.search);
  const parts = [query.get("run"), query.get("id") || "-"];
  return parts[0]
    ? getJson(`api/links/${parts.map((part) => encodeURIComponent(part ?? "")).join("/")}`)
    : null;
}

export function linkTo(player: Player): string {
  const query = new URLSearchParams(location.search);
  query.set("id", player.run.value?.id ?? "");
  return `?${query}#at=${player.beat.value?.moment.index ?? 0}+${Math.floor(player.offset.value)}`;
}

/** Goes to the moment that the address names. Says what is wrong with it, or "", or null if it names none. */
export function followLink(
  player: Player,
  { search, hash }: Pick<Location, "search" | "hash">,
): string | null {
  const id = new URLSearchParams(search).get("id");
  if (id && id !== player.run.value?.id)
    return "This link was made for another run, which had the same name. Ask for that run's archive.";
  if (hash.length <= 1) return null;
  const [, record, offset] = hash.match(MOMENT) ?? [];
  if (record === undefined) return "This link names no moment, so this is the start. Copy the link again.";
  const beat = player.timeline.beats[Number(record)];
  if (!beat) {
    player.seek(player.timeline.end);
    return "This link points past the end of the recording, so this is its end.";
  }
  player.seek(beat.start + Math.min(Number(offset ?? 0), Math.max(0, beat.duration - 1)));
  return "";
}
