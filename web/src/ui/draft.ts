import { type Signal, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";

/** A browser may refuse to store anything, and then a draft lasts as long as the page. */
export function quietly<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {}
}

/** Text that its tab keeps through a reload. */
export function useDraft(key: string, first = ""): Signal<string> {
  return useMemo(() => {
    const text = signal(quietly(() => sessionStorage.getItem(key)) ?? first);
    text.subscribe((typed) => quietly(() => sessionStorage.setItem(key, typed)));
    return text;
  }, [key]);
}
