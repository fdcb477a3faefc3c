// The registry as an agent sees it, with a form to call each tool by hand.
import { useSignal } from "@preact/signals";
import type { ToolView } from "../../api/types";
import { Icon } from "../../ui/icon";
import { Button, count, Panel, plural, words } from "../../ui/parts";
import { ActivityPanel } from "../activity";
import { freshId, isOver, type Lab, type Outcome } from "../client";
import { submitting } from "../controls";
import type { WebMcp } from "../webmcp";
import { Diagnostic } from "./diagnostic";
import { Controls, inputOf } from "./form";

function Caller({ lab, tool }: { lab: Lab; tool: ToolView }) {
  const answer = useSignal<Outcome | null>(null);
  const busy = useSignal(false);
  const operation = useSignal(freshId());
  const { lab_id, revision, next_action } = lab.circuit.value ?? {};
  const suggested = next_action?.name === tool.name ? next_action.input : {};
  const known = { operation_id: operation.value, ...suggested, lab_id, expected_revision: revision };
  const call = async (form: FormData) => {
    busy.value = true;
    answer.value = await lab.call(tool.name, inputOf(form, tool.input_schema));
    if (answer.value.ok) operation.value = freshId();
    busy.value = false;
  };
  const hints = Object.entries(tool.hints).filter(([, holds]) => holds);
  return (
    <Panel
      name="caller"
      title={tool.title}
      aside={hints.map(([hint]) => (
        <span key={hint} class="chip">
          {hint === "untrusted" ? "Returns people's text" : words(hint)}
        </span>
      ))}
    >
      <p>{tool.description}</p>
      <form class="form" noValidate onSubmit={submitting(call)}>
        <div class="fields">
          <Controls schema={tool.input_schema} known={known} />
        </div>
        <div class="row">
          <button type="submit" class="primary" disabled={busy.value}>
            <Icon name="play" />
            Call
          </button>
          <span class="muted">
            {answer.value
              ? `${count(JSON.stringify(answer.value).length)} characters came back.`
              : "It is recorded as yours."}
          </span>
        </div>
      </form>
      {answer.value && (answer.value.ok || !isOver(answer.value.error)) && (
        <div class={answer.value.ok ? "terminal answer" : "terminal answer problem"} role="status">
          <pre>{JSON.stringify(answer.value, null, 2)}</pre>
        </div>
      )}
    </Panel>
  );
}

export function Tools({ lab, webmcp }: { lab: Lab; webmcp: WebMcp }) {
  const chosen = useSignal("");
  const tools = lab.tools.value?.tools ?? [];
  const tool = tools.find(({ name }) => name === chosen.value) ?? tools[0];
  return (
    <div class="tools">
      <Panel name="registry" title="Registry" aside={`${plural(tools.length, "tool")} now`}>
        {[...new Set(tools.map(({ part }) => part))].map((part) => (
          <ul key={part} class="registry" aria-label={words(part)}>
            <li class="muted">{words(part)}</li>
            {tools
              .filter((listed) => listed.part === part)
              .map(({ name }) => (
                <li key={name}>
                  <Button
                    aria-pressed={name === tool?.name}
                    onClick={() => {
                      chosen.value = name;
                    }}
                  >
                    {name}
                  </Button>
                </li>
              ))}
          </ul>
        ))}
      </Panel>
      {tool && <Caller key={tool.name} lab={lab} tool={tool} />}
      <div class="stack">
        <Diagnostic webmcp={webmcp} />
        <ActivityPanel lab={lab} />
      </div>
    </div>
  );
}
