// What a person has typed and not yet saved. It outlives its form, the lab's news and a reload.
import { type Signal, signal } from "@preact/signals";
import { quietly } from "../ui/draft";
import type { Input, Outcome } from "./client";

export type Typed = Record<string, string>;

export interface FieldSpec {
  name: string;
  label: string;
  /** `lines` gives a list, `pairs` reads "a=1, b=2", and `json` any value. The default is one line of text. */
  kind?: "text" | "number" | "check" | "cells" | "lines" | "pairs" | "json";
  options?: [value: string, label: string][];
  /** This is shown, and sent, until something is typed. */
  first?: unknown;
  placeholder?: string;
  hint?: string;
  required?: boolean;
  maxLength?: number;
  /** It is folded away under "More settings". */
  more?: boolean;
}

const drafts = new Map<string, Signal<Typed>>();

export function draftNamed(name: string): Signal<Typed> {
  const key = `flyorch ${name}`;
  const draft = drafts.get(key) ?? signal<Typed>(quietly(() => JSON.parse(localStorage[key])) ?? {});
  if (!drafts.has(key)) {
    draft.subscribe((typed) =>
      quietly(() =>
        Object.keys(typed).length
          ? localStorage.setItem(key, JSON.stringify(typed))
          : localStorage.removeItem(key),
      ),
    );
  }
  drafts.set(key, draft);
  return draft;
}

export function textOf({ name, first, options }: FieldSpec, typed: Typed): string {
  const text =
    typed[name] ?? (first && typeof first === "object" ? JSON.stringify(first) : String(first ?? ""));
  return !options || options.some(([value]) => value === text) ? text : (options[0]?.[0] ?? "");
}

/** What cannot be read as its kind is sent as it was typed, and the lab says what is wrong with it. */
function parsed(text: string, { kind }: FieldSpec): unknown {
  const numeric = (word = "") => (word.trim() && Number.isFinite(Number(word)) ? Number(word) : word);
  const parts = (between: RegExp) => text.split(between).flatMap((part) => part.trim() || []);
  if (kind === "number") return numeric(text);
  if (kind === "lines") return parts(/\n/);
  if (kind === "pairs") {
    const pairs = parts(/[,;]/).map((pair) => pair.split("="));
    return Object.fromEntries(pairs.map(([name = "", value]) => [name.trim(), numeric(value)]));
  }
  return kind === "json" || kind === "check" ? (quietly(() => JSON.parse(text)) ?? text) : text;
}

/** Empty fields are left out. */
export function inputOf(fields: FieldSpec[], typed: Typed): Input {
  const filled = fields.filter((field) => textOf(field, typed).trim());
  return Object.fromEntries(filled.map((field) => [field.name, parsed(textOf(field, typed), field)]));
}

/** Each saves the text of one form that belongs in a report. */
export const unsaved = new Set<() => Promise<Outcome>>();

export async function saveAllTyped(): Promise<Outcome> {
  for (const save of [...unsaved]) {
    const outcome = await save();
    if (!outcome.ok) return outcome;
  }
  return { ok: true };
}
