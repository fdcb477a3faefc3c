// Opens a .flyrec archive that is dropped anywhere on the page, or picked with a button.
import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { upload } from "../api/access";
import { messageOf } from "../api/http";
import type { Listing } from "../api/types";
import { Button, Notice } from "../ui/parts";

const MOST_MEGABYTES = 500;
const news = signal<{ text: string; tone?: string } | null>(null);

async function open(file: File | undefined): Promise<void> {
  news.value = file ? { text: `Opening ${file.name}…` } : null;
  if (!file) return;
  try {
    // The server refuses this too, but a browser reports a refused upload only as a lost connection.
    if (file.size > MOST_MEGABYTES * 1e6) {
      throw new Error(`${file.name} is past the limit of ${MOST_MEGABYTES} MB. Choose a smaller archive.`);
    }
    const { name } = await upload<Listing>(`api/archives?${new URLSearchParams({ name: file.name })}`, file);
    // A link may have been waiting for this very archive, with a moment in it.
    if (name === new URLSearchParams(location.search).get("run")) location.reload();
    else location.assign(`?${new URLSearchParams({ run: name })}`);
  } catch (error) {
    news.value = { text: messageOf(error), tone: "bad" };
  }
}

export function Opener() {
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const listening = new AbortController();
    const on = (kind: "dragover" | "dragleave" | "drop", act?: (event: DragEvent) => void) =>
      addEventListener(
        kind,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          document.body.classList.toggle("dropping", kind === "dragover");
          act?.(event);
        },
        { signal: listening.signal },
      );
    on("dragover");
    on("dragleave");
    on("drop", (event) => open(event.dataTransfer?.files[0]));
    return () => listening.abort();
  }, []);
  return (
    <>
      <Button title="Or drop one on the page" onClick={() => picker.current?.click()}>
        Open .flyrec
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".flyrec"
        hidden
        onChange={(event) => open(event.currentTarget.files?.[0])}
      />
    </>
  );
}

export function OpenerNotice({ lost }: { lost: boolean }) {
  // What failed for want of a server says nothing once that is back.
  useEffect(() => {
    if (!lost) news.value = null;
  }, [lost]);
  return news.value && <Notice {...news.value} />;
}
