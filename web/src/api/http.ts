// Addresses are relative throughout, so that the app also works under a sub-path.
import type { TokenView } from "./types";

/** The server answered, and said no. Its message gives the cause and the cure. */
export class Refusal extends Error {}

export async function request(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server cannot be reached. Start flyorch serve again.");
  });
  if (response.ok) return response;
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new Refusal(body.error ?? `The server answered ${response.status}. Reload the page.`);
}

export async function getJson<T>(address: string): Promise<T> {
  return (await request(address)).json();
}

export async function getBytes(address: string): Promise<ArrayBuffer> {
  return (await request(address)).arrayBuffer();
}

export async function post(address: string, token: string, body: object = {}): Promise<void> {
  const headers = { "Content-Type": "application/json", "X-Flyorch-Token": token };
  await request(address, { method: "POST", headers, body: JSON.stringify(body) });
}

export async function upload<T>(address: string, file: Blob): Promise<T> {
  const { token } = await getJson<TokenView>("api/token");
  return (
    await request(address, { method: "POST", headers: { "X-Flyorch-Token": token }, body: file })
  ).json();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
