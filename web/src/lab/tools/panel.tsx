// The registry as an agent sees it, with a form to call each tool by hand.
import { useSignal } from "@preact/signals";
import type { ToolView } from "../../api/types";
import { Button, Panel, plural, words } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import { type Input, lab, type Outcome } from "../client";
import { Form } from "../controls";
import type { FieldSpec } from "../drafts";
import { Diagnostic } from "./diagnostic";

interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
}

function fieldsOf({ properties = {}, required = [] }: Schema): FieldSpec[] {
  return Object.entries(properties).map(([name, { type, description, enum: among, default: usual }]) => ({
    name,
    label: required.includes(name) ? name : `${name} (optional)`,
    kind: type === "string" ? undefined : "json",
    options: among && ["", ...among].map((one) => [one, one]),
    placeholder: JSON.stringify(usual) ?? (type === "object" || type === "array" ? `A JSON ${type}` : ""),
    hint: description,
  }));
}

function Caller({ tool: { name, title, description, hints, input_schema } }: { tool: ToolView }) {
  const answer = useSignal<Outcome | null>(null);
  const call = async (input: Input): Promise<Outcome> => {
    answer.value = await lab.call(name, input);
    return { ok: true };
  };
  const traits = Object.entries(hints).flatMap(([hint, holds]) => (holds ? words(hint) : []));
  return (
    <Panel name="caller" title={title} aside={traits.join(", ")}>
      <p>{description} A call from here is recorded as yours.</p>
      <Form name={`tool ${name}`} verb="Call" primary fields={fieldsOf(input_schema)} send={call} />
      {answer.value && (
        <div class={answer.value.ok ? "terminal answer" : "terminal answer problem"} role="status">
          <pre>{JSON.stringify(answer.value, null, 2)}</pre>
        </div>
      )}
    </Panel>
  );
}

export function Tools() {
  const chosen = useSignal("");
  const tools = lab.tools.value?.tools ?? [];
  const tool = tools.find(({ name }) => name === chosen.value) ?? tools[0];
  return (
    <div class="tools">
      <Panel name="registry" title="Registry" aside={`${plural(tools.length, "tool")} now`}>
        <ul class="registry">
          {tools.map(({ name }) => (
            <li key={name}>
              <Button aria-pressed={name === tool?.name} onClick={() => (chosen.value = name)}>
                {name}
              </Button>
            </li>
          ))}
        </ul>
      </Panel>
      {tool && <Caller key={tool.name} tool={tool} />}
      <div class="stack">
        <Diagnostic />
        <ActivityPanel />
      </div>
    </div>
  );
}
