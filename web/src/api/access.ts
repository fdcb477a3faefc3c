// The token from the printed address, and the credentials that requests derive from it.
// It is kept as a key that no script can read back, since another program may serve this port one day.
// A cookie would not do, as it goes to every port of the host.
import { signal } from "@preact/signals";
import { getJson, Refusal, request } from "./http";
import type { LaunchView } from "./types";

export const NO_TOKEN =
  "This page can only watch, as it has no token. " +
  "To change anything, open the address with `?token=` that flyorch printed in its terminal.";
/** Whether the page lacks the token of the server that answered last. */
export const locked = signal(false);

export type Role = "person" | "tools";

const bytes = (text: string) => new TextEncoder().encode(text);
let key: CryptoKey | undefined;

const answerTo = <T>(asked: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    asked.onsuccess = () => resolve(asked.result);
    asked.onerror = () => reject(asked.error);
  });

/** A browser may refuse storage, and then the token lasts until the reload. */
async function inStorage<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    const opening = indexedDB.open("flyorch");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    const database = await answerTo(opening);
    return await answerTo(act(database.transaction("keys", "readwrite").objectStore("keys")));
  } catch {
    return undefined;
  }
}

/** It must agree with `credential` in flyorch/process/access.py. */
async function derive(from: CryptoKey, role: Role | "proof", launch: LaunchView): Promise<string> {
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", from, bytes(`${role} ${launch.id}`)));
  return Array.from(signed, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const fits = async (one: CryptoKey | undefined, launch: LaunchView) =>
  one !== undefined && (await derive(one, "proof", launch)) === launch.proof;

/** Sets `locked` for this launch. Another tab may have been given a newer token. */
export async function checkToken(launch: LaunchView): Promise<void> {
  if (!(await fits(key, launch))) key = (await inStorage<CryptoKey>((store) => store.get("token"))) ?? key;
  locked.value = !(await fits(key, launch));
}

/** Takes the token out of the address bar, and keeps it if it is right, so that no link can spoil it. */
export async function takeToken(): Promise<void> {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (token !== null) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  const launch = await getJson<LaunchView>("api/launch");
  const otherTabs = new BroadcastChannel("token");
  const method = { name: "HMAC", hash: "SHA-256" };
  const given = token
    ? await crypto.subtle.importKey("raw", bytes(token), method, false, ["sign"])
    : undefined;
  if (await fits(given, launch)) {
    key = given;
    await inStorage((store) => store.put(given, "token"));
    otherTabs.postMessage(launch);
  }
  otherTabs.onmessage = ({ data }) => checkToken(data);
  await checkToken(launch);
}

/** It is derived for each request, so that a page outlives a restart of the server. */
export async function credential(role: Role = "person"): Promise<string> {
  const launch = await getJson<LaunchView>("api/launch");
  await checkToken(launch);
  if (!key || locked.peek()) throw new Refusal(NO_TOKEN);
  return derive(key, role, launch);
}

/** Sends a file as it is, and anything else as JSON. */
export async function post(address: string, body: unknown = {}, given?: string): Promise<Response> {
  const headers = { "X-Flyorch-Token": given ?? (await credential()) };
  return request(address, {
    method: "POST",
    headers,
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
}

export async function upload<T>(address: string, file: Blob): Promise<T> {
  return (await post(address, file)).json();
}
