// One file's lines, drawn by diff2html a piece at a time, with each reason for review under its line.
import { type DiffBlock, type DiffLine, LineType } from "diff2html/lib-esm/types";
import { Diff2HtmlUI } from "diff2html/lib-esm/ui/js/diff2html-ui-base";
import { hljs } from "diff2html/lib-esm/ui/js/highlight.js-slim";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../api/types";

const ROWS_PER_PIECE = 150;
const TYPES: Record<string, LineType> = { "+": LineType.INSERT, "-": LineType.DELETE };
// Line by line, as a hunk that begins inside a long string would turn its code into one.
const OPTIONS = { drawFileList: false, highlightMultiline: false, maxLineLengthHighlight: 500 };

export interface Note {
  id: string;
  text: string;
  row: number;
}

/** Every block gets a row for its head, so a piece that begins inside a hunk has one row too many. */
function tableOf(path: string, rows: Row[]): HTMLTableElement {
  const blocks: DiffBlock[] = [];
  for (const [text, oldNumber, newNumber] of rows) {
    const isHead = text.startsWith("@@");
    if (isHead || blocks.length === 0)
      blocks.push({ header: isHead ? text : "", oldStartLine: 0, newStartLine: 0, lines: [] });
    const line = { type: TYPES[text.charAt(0)] ?? LineType.CONTEXT, content: text };
    if (!isHead)
      blocks.at(-1)?.lines.push({
        ...line,
        oldNumber: oldNumber ?? undefined,
        newNumber: newNumber ?? undefined,
      } as DiffLine);
  }
  const names = { oldName: "", newName: "", language: path.split(/[./]/).at(-1)?.toLowerCase() ?? "" };
  const file = { ...names, blocks, addedLines: 0, deletedLines: 0, isCombined: false, isGitDiff: true };
  const drawn = document.createElement("div");
  new Diff2HtmlUI(drawn, [file], OPTIONS, hljs).draw();
  const table = drawn.querySelector("table") as HTMLTableElement;
  if (!rows[0]?.[0].startsWith("@@")) table.deleteRow(0);
  return table;
}

function annotate(table: HTMLTableElement, notes: Note[], start: number): void {
  const lines = [...table.rows];
  for (const { id, text, row } of notes.toReversed()) {
    const line = lines[row - start];
    if (!line) continue;
    const cell = table.insertRow(line.rowIndex + 1).insertCell();
    Object.assign(cell, { id, colSpan: 2, className: "reason", textContent: text, tabIndex: -1 });
    line.classList.add("flagged");
  }
}

// All the files share one line of pieces, so that a long patch never holds the page up.
const waiting: (() => void)[] = [];
const SLICE_MS = 30;

function drawSome(): void {
  const until = performance.now() + SLICE_MS;
  while (waiting.length > 0 && performance.now() < until) waiting.shift()?.();
  if (waiting.length > 0) setTimeout(drawSome);
}

export function Lines({ path, rows, notes }: { path: string; rows: Row[]; notes: Note[] }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [element, wasIdle] = [holder.current as HTMLDivElement, waiting.length === 0];
    const later: (() => void)[] = [];
    for (let start = 0; start < rows.length; start += ROWS_PER_PIECE) {
      const [piece, own] = [
        element.appendChild(document.createElement("div")),
        rows.slice(start, start + ROWS_PER_PIECE),
      ];
      piece.style.setProperty("--rows", `${own.length}`);
      const draw = () => {
        if (!piece.isConnected) return;
        annotate(piece.appendChild(tableOf(path, own)), notes, start);
      };
      if (notes.some(({ row }) => row >= start && row < start + own.length)) draw();
      else later.push(draw);
    }
    waiting.push(...later);
    if (wasIdle) queueMicrotask(drawSome);
    return () => element.replaceChildren();
  }, [path, rows, JSON.stringify(notes)]);
  return <div class="lines" ref={holder} />;
}
