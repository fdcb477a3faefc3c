// Whether the server is there, and whether it is still the one that this page was opened on.
import { batch, signal } from "@preact/signals";
import { checkToken } from "./access";
import { getJson } from "./http";
import type { LaunchView } from "./types";

const POLL_MS = 1000;

export const reachable = signal(true);
/** Changes when the server has been started again. */
export const launchId = signal("");

/** Reloads the page once a server at this address shows something else. */
export async function followLaunches(): Promise<void> {
  const first = await getJson<LaunchView>("api/launch");
  launchId.value = first.id;
  const look = async () => {
    const launch = await getJson<LaunchView>("api/launch").catch(() => null);
    if (launch && launch.offer !== first.offer) return location.reload();
    if (launch && launch.id !== launchId.peek()) await checkToken(launch);
    batch(() => {
      reachable.value = launch !== null;
      if (launch) launchId.value = launch.id;
    });
    setTimeout(look, POLL_MS);
  };
  setTimeout(look, POLL_MS);
}
