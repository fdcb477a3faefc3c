// A patch: its files with their counts, and their lines. Long files come last and begin folded.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../api/http";
import type { FileView, PatchView, Reason, Row, RowsView } from "../api/types";
import { count, plural, sum } from "../ui/format";
import { Icon } from "../ui/icon";
import { WithCode } from "../ui/parts";
import { Lines } from "./diff";
import type { Work } from "./work";

const MOST_LINES_UNFOLDED = 500;
const KINDS = {
  added: ["new", "good"],
  deleted: ["deleted", "bad"],
  moved: ["moved", "lively"],
  changed: null,
} as const;

const isLong = (file: FileView) => file.added + file.removed > MOST_LINES_UNFOLDED;

/** Unfolds the file that holds the place, which may be drawn only then, and moves the focus there. */
function reveal(event: Event, fileId: string, id = fileId): void {
  event.preventDefault();
  const file = document.getElementById(fileId) as HTMLDetailsElement;
  file.open = true;
  setTimeout(() => {
    const place = (id !== fileId && document.getElementById(id)) || file.querySelector("summary");
    place?.focus({ preventScroll: true });
    place?.scrollIntoView({ block: "center" });
  }, 50);
}

function Counts({ added, removed }: Pick<FileView, "added" | "removed">) {
  return (
    <span class="counts">
      <span class="good">+{count(added)}</span> <span class="bad">−{count(removed)}</span>
    </span>
  );
}

function Kind({ file }: { file: FileView }) {
  const [word, tone] = KINDS[file.kind] ?? [];
  return word ? <span class={`chip ${tone}`}>{word}</span> : null;
}

/** Each reason links to its line, which for an undone edit is in another of the patches. */
export function Reasons({
  reasons,
  among,
}: {
  reasons: Reason[];
  among: { patch: PatchView; id: string }[];
}) {
  const places = among.flatMap(({ patch, id }) =>
    patch.reasons.flatMap(({ text, file }, place) =>
      file === null ? [] : [{ text, file: `${id}-${file}`, line: `${id}-reason-${place}` }],
    ),
  );
  return (
    <ul class="reasons">
      {reasons.map(({ text }) => {
        const place = places.find((one) => one.text === text);
        return (
          <li key={text}>
            {place ? (
              <a href={`#${place.line}`} onClick={(event) => reveal(event, place.file, place.line)}>
                {text}
              </a>
            ) : (
              text
            )}
          </li>
        );
      })}
    </ul>
  );
}

interface FileProps {
  patch: PatchView;
  id: string;
  place: number;
  rows: Row[] | undefined;
}

function File({ patch, id, place, rows }: FileProps) {
  const file = patch.files[place] as FileView;
  const reasons = patch.reasons
    .map((reason, number) => ({ ...reason, id: `${id}-reason-${number}` }))
    .filter((reason) => reason.file === place);
  const open = useSignal(!isLong(file) || patch.files.length === 1);
  const notes = reasons.flatMap(({ id, text, row }) =>
    row !== null && rows?.length ? [{ id, text, row }] : [],
  );
  return (
    <details
      class="file"
      id={`${id}-${place}`}
      open={open.value}
      onToggle={(event) => {
        open.value = event.currentTarget.open;
      }}
    >
      <summary>
        <code>{file.path}</code>
        <Kind file={file} />
        {reasons.length > 0 && (
          <span class="chip caution">{plural(reasons.length, "reason")} for review</span>
        )}
        {!open.value && isLong(file) && <span class="muted">folded, as it is long</span>}
        <Counts {...file} />
      </summary>
      {reasons
        .filter((reason) => !notes.some((note) => note.id === reason.id))
        .map(({ id, text }) => (
          <p key={id} id={id} class="reason" tabIndex={-1}>
            {text}
          </p>
        ))}
      {(file.remark || rows?.length === 0) && <p class="muted remark">{file.remark || "It is empty."}</p>}
      {open.value && rows && <Lines path={file.path} rows={rows} notes={notes} />}
    </details>
  );
}

export function Patch({
  work,
  patch,
  id,
  saveAs,
}: {
  work: Work;
  patch: PatchView;
  id: string;
  saveAs: string;
}) {
  const [rows, problem] = [useSignal<Row[][] | null>(null), useSignal("")];
  const { address, files } = patch;
  const isBack = !work.lost.value;
  useEffect(() => {
    if (address && isBack && !rows.value)
      getJson<RowsView>(work.addressOf(`${address}/rows`)).then(
        (view) => {
          [rows.value, problem.value] = [view.files, ""];
        },
        (error) => {
          problem.value = messageOf(error);
        },
      );
  }, [isBack]);
  const order = [...files.entries()].sort(
    ([, one], [, other]) => Number(isLong(one)) - Number(isLong(other)),
  );
  return (
    <section class="patch" aria-label={patch.title}>
      <header class="row">
        <h2>{patch.title}</h2>
        {address && (
          <>
            <span class="muted">{plural(files.length, "file")}</span>
            <Counts
              added={sum(files.map(({ added }) => added))}
              removed={sum(files.map(({ removed }) => removed))}
            />
            <a class="download push" href={work.addressOf(address)} download={`${saveAs}.patch`}>
              <Icon name="download" /> Download
            </a>
          </>
        )}
      </header>
      <p class="muted">
        <WithCode text={patch.explanation} />
      </p>
      {patch.quote && <blockquote>{patch.quote}</blockquote>}
      {problem.value && <p class="problem">{problem.value}</p>}
      {files.length > 1 && (
        <ul class="files" aria-label={`Files of ${patch.title.toLowerCase()}`}>
          {order.map(([place, file]) => (
            <li key={place}>
              <a href={`#${id}-${place}`} onClick={(event) => reveal(event, `${id}-${place}`)}>
                {file.path}
              </a>
              <Kind file={file} />
              <Counts {...file} />
            </li>
          ))}
        </ul>
      )}
      {order.map(([place]) => (
        <File key={place} patch={patch} id={id} place={place} rows={rows.value?.[place]} />
      ))}
    </section>
  );
}
