// Finding cells by the words that people have for them.
import type { NamesView } from "../api/types";

// It must agree with `name_and_side` in flyneural/labels.py.
const SIDE = "(?<side>l|left|lhs|r|right|rhs|m|mid|middle|midline|center|centre)";
const WITH_SIDE = [`^(?<name>.+?)[\\s_:(-]+${SIDE}\\)?$`, `^${SIDE}[\\s_:]+(?<name>.+)$`].map(
  (form) => new RegExp(form),
);

function matches(names: NamesView, wanted: string, side?: string): number[] {
  const types = names.types.map((type) => type.toLowerCase());
  const [whole, partial]: [number[], number[]] = [[], []];
  names.ids.forEach((id, neuron) => {
    if (side && names.sides[neuron] !== side) return;
    const aliases = names.aliases[neuron]?.map((alias) => alias.toLowerCase()) ?? [];
    const known = [types[names.type_of[neuron] ?? 0] ?? "", ...aliases];
    if (id === wanted || known.includes(wanted)) whole.push(neuron);
    else if (id.startsWith(wanted) || known.some((name) => name.includes(wanted))) partial.push(neuron);
  });
  return whole.concat(partial);
}

/** Whole matches come before partial ones. A type's own name may end like a side, so that is tried first. */
export function search(names: NamesView, query: string): number[] {
  const text = query.trim().toLowerCase();
  const { name, side } = WITH_SIDE.map((form) => text.match(form)).find(Boolean)?.groups ?? {};
  const sided = name && side ? matches(names, name, side.charAt(0).replace("c", "m").toUpperCase()) : [];
  return [...new Set([...matches(names, text), ...sided])];
}
