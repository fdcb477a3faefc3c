// Server-sent events for any number of tabs. A browser has six connections to a server for all of them,
// so only a few tabs keep a stream open. The others read what is new, hang up, and come back.

const STREAMS = ["stream-1", "stream-2", "stream-3"];

/** Resolves to the function that gives the right back, or to null if other tabs have taken them all. */
export async function claimStream(): Promise<(() => void) | null> {
  for (const name of STREAMS) {
    const release = await new Promise<(() => void) | null>((resolve) => {
      const hold = (lock: Lock | null) =>
        lock ? new Promise<void>((done) => resolve(() => done())) : resolve(null);
      if (navigator.locks)
        navigator.locks.request(name, { ifAvailable: true }, hold).catch(() => resolve(null));
      else resolve(null);
    });
    if (release) return release;
  }
  return null;
}
