// A control for each property of a tool's JSON Schema, and the input that they add up to.
import type { Input } from "../client";
import { Field } from "../controls";

export interface Schema {
  type?: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  multipleOf?: number;
  maxLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

const LONG_TEXT = 120;
const isNumber = ({ type }: Schema) => type === "number" || type === "integer";
const choicesOf = (schema: Schema) => (schema.type === "boolean" ? [true, false] : schema.enum);
const shown = (value: unknown) =>
  Array.isArray(value)
    ? value.join("\n")
    : typeof value === "object"
      ? JSON.stringify(value)
      : String(value ?? "");

export function Control({ name, schema, value }: { name: string; schema: Schema; value?: unknown }) {
  const choices = choicesOf(schema);
  const placeholder = shown(schema.default) || (schema.type === "array" ? "one on each line" : "");
  const common = { name, placeholder, defaultValue: shown(value ?? undefined) };
  if (choices) {
    return (
      <select name={name}>
        <option value="">{placeholder && `(${placeholder})`}</option>
        {choices.map((choice) => (
          <option key={choice} selected={choice === value}>
            {String(choice)}
          </option>
        ))}
      </select>
    );
  }
  if (isNumber(schema)) {
    const step = schema.multipleOf ?? (schema.type === "integer" ? 1 : "any");
    return <input type="number" min={schema.minimum} max={schema.maximum} step={step} {...common} />;
  }
  if (schema.type === "string" && (schema.maxLength ?? 0) <= LONG_TEXT) return <input {...common} />;
  return <textarea rows={2} {...common} />;
}

export function Controls({ schema, known, prefix = "" }: { schema: Schema; known: Input; prefix?: string }) {
  return (
    <>
      {Object.entries(schema.properties ?? {}).map(([key, inner]) => {
        const name = prefix + key;
        if (inner.properties) return <Controls key={name} schema={inner} known={{}} prefix={`${name}.`} />;
        const label = schema.required?.includes(key) ? name : `${name} (optional)`;
        return (
          // The key holds the known value, so that a new revision replaces the old one in its box.
          <Field key={`${name} ${shown(known[key])}`} label={label} hint={inner.description}>
            <Control name={name} schema={inner} value={known[key]} />
          </Field>
        );
      })}
    </>
  );
}

/** What cannot be read as its type is sent as it was typed, and the server says what is wrong with it. */
function parse(text: string, schema: Schema): unknown {
  if (schema.type === "string") return text;
  if (schema.type === "array") {
    const lines = text.split("\n").filter((line) => line.trim());
    return lines.map((line) => parse(line.trim(), schema.items ?? {}));
  }
  if (isNumber(schema) && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Empty controls are left out. */
export function inputOf(form: FormData, schema: Schema, prefix = ""): Input {
  const input: Input = {};
  for (const [key, inner] of Object.entries(schema.properties ?? {})) {
    const text = String(form.get(prefix + key) ?? "");
    const nested = inputOf(form, inner, `${prefix}${key}.`);
    if (text) input[key] = parse(text, inner);
    else if (Object.keys(nested).length) input[key] = nested;
  }
  return input;
}
