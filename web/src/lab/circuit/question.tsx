import { useSignal } from "@preact/signals";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../parts";

const EXAMPLES = {
  Escape: "How does the fly coordinate legs and wings in a rapid escape?",
  "Walking backward": "Which neurons make the fly walk backward?",
  "Choosing instructions": "Which silencing changes the instruction that the readout chooses?",
};

export function QuestionStep({ lab, state }: StepProps) {
  const text = useSignal(state.question ?? state.discovery?.query ?? "");
  const { busy, error, run } = useAction();
  const ask = () => lab.change("ask_question", { question: text.value });
  const find = async () => {
    const query = text.value;
    const asked = query.trim() === state.question ? null : await ask();
    return asked?.ok === false ? asked : lab.change("find_fly_circuits", { query });
  };
  const waiting = state.question !== null && state.question === text.value.trim();
  return (
    <form class="form" onSubmit={submitting(() => run(find))}>
      <Field label="What do you want to know about the fly?">
        <textarea
          required
          value={text}
          placeholder={EXAMPLES.Escape}
          onInput={(event) => {
            text.value = event.currentTarget.value;
          }}
        />
      </Field>
      <div class="row examples">
        {Object.entries(EXAMPLES).map(([name, question]) => (
          <button
            key={name}
            type="button"
            onClick={() => {
              text.value = question;
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Find circuits
        </button>
        <button type="button" disabled={busy.value || waiting || !text.value.trim()} onClick={() => run(ask)}>
          Leave it for your agent
        </button>
      </div>
      {waiting && !state.discovery && (
        <p class="muted">An agent will see this question when it next inspects the lab.</p>
      )}
      {state.discovery?.candidates.every(({ rejected }) => rejected) && (
        <p class="refusal" role="status">
          No circuit in this brain fits that question. The candidates say why.
        </p>
      )}
      {state.hypothesis && <p class="muted">A new search clears the hypothesis and what followed from it.</p>}
      <Problem error={error.value} />
    </form>
  );
}
