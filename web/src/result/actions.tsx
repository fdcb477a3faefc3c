// What the user can do with a result. Each button runs the command of the same name.
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { locked } from "../api/access";
import type { ResultView } from "../api/types";
import { useDraft } from "../ui/draft";
import { Button, WithCode } from "../ui/parts";
import type { Action, Work } from "./work";

const MOST_CHARACTERS = 4000;
const DOING: Record<Action, string> = {
  apply: "Applying the patch. If your project has changed, the tests run first…",
  branch: "Making the branch. If your project has changed, the tests run first…",
  accept: "Starting the work again, with your answer…",
  refuse: "Starting the work again, with your answer…",
  say: "Adding the note…",
  pause: "Asking for a pause…",
  extend: "Adding to the budget…",
  resume: "Starting the work again…",
  reconcile: "Closing the call…",
};

interface Props {
  work: Work;
  /** Whether the orders go to the whole queue or race. */
  whole?: boolean;
  can: Action[];
}

const isBarred = (work: Work) => locked.value || work.lost.value || work.busy.value;

function Form({ onSubmit, children }: { onSubmit: (data: FormData) => void; children: ComponentChildren }) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget as HTMLFormElement));
  };
  return (
    <form class="row" onSubmit={submit}>
      {children}
    </form>
  );
}

export function ErrandNews({ work }: { work: Work }) {
  const { state, action, message } = work.errand.value ?? {};
  const text = state === "running" && action ? DOING[action] : message;
  const tone = { running: "lively", done: "good", failed: "bad" }[state ?? "done"];
  return (
    <div class="errand" role="status" aria-label="Last command">
      {text && (
        <p class={`notice ${tone}`}>
          <WithCode text={text} />
          {state !== "running" && (
            <Button
              icon="cancel"
              aria-label="Dismiss"
              onClick={() => {
                work.errand.value = null;
              }}
            />
          )}
        </p>
      )}
    </div>
  );
}

function Check({ on, children }: { on: Signal<boolean>; children: string }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={on.value}
        onChange={(event) => (on.value = event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

/** Its key must be the result's mark, so that no word given for one patch holds for the next. */
export function Taking({ work, result }: { work: Work; result: ResultView }) {
  const [reviewed, withTests] = [useSignal(false), useSignal(false)];
  const branch = useDraft(`branch ${work.view.value?.id}`);
  const { can, patch, is_partial: isPartial } = result;
  if (!can.includes("apply") && !can.includes("branch")) return null;
  const needsReview = Boolean(patch?.reasons.length);
  const barred = isBarred(work) || (needsReview && !reviewed.value);
  const fields = { reviewed: reviewed.value, with_tests: withTests.value };
  return (
    <>
      {needsReview && <Check on={reviewed}>I have read the reasons for review</Check>}
      {result.has_set_aside && <Check on={withTests}>Also take the tests that were set aside</Check>}
      <Form onSubmit={() => barred || work.order("branch", { ...fields, text: branch.value })}>
        {can.includes("apply") && (
          <Button
            class={isPartial || can.includes("accept") ? "" : "primary"}
            disabled={barred || (result.fit?.state === "applied" && !withTests.value)}
            onClick={() => work.order("apply", fields)}
          >
            {isPartial ? "Apply the unfinished patch" : "Apply to my files"}
          </Button>
        )}
        {can.includes("branch") && (
          <>
            <input
              aria-label="Name of the new branch"
              placeholder="Name of a new branch"
              required
              maxLength={200}
              spellcheck={false}
              value={branch.value}
              onInput={(event) => (branch.value = event.currentTarget.value)}
            />
            <button type="submit" disabled={barred}>
              Make the branch
            </button>
          </>
        )}
      </Form>
    </>
  );
}

const ANSWERS = {
  dispute: [
    "Accept the change",
    "Keep the test",
    "Either answer lets the work go on, which may spend its budget.",
  ],
  blocked: [
    "End the attempt",
    "Go on",
    "To go on, say in the note how you have helped. That may spend the budget.",
  ],
  review: [
    "Land it on the branch",
    "Refuse it",
    "With a note, a refused item is done again. Either answer lets the queue go on, which may spend its budget.",
  ],
};

/** One box of text serves a note and an answer, as an answer takes its note with it. */
export function Telling({ work, whole = false, can, claim }: Props & { claim?: ResultView["claim"] }) {
  const note = useDraft(`note ${work.view.value?.id} ${whole}`);
  const isAsked = can.includes("accept");
  if (!isAsked && !can.includes("say")) return null;
  const [accept, refuse, hint] = ANSWERS[claim ?? "review"];
  const label = whole ? "Note for all that are left" : "Note for the agent";
  const send = async (action: Action) => {
    const text = note.value;
    const isDone = await work.order(action, { text, is_for_board: whole });
    // More may have been typed meanwhile.
    if (isDone && note.value.startsWith(text)) note.value = note.value.slice(text.length).trimStart();
  };
  return (
    <>
      <textarea
        aria-label={label}
        placeholder={isAsked ? `${label}, if you like` : label}
        rows={2}
        maxLength={MOST_CHARACTERS}
        value={note.value}
        onInput={(event) => (note.value = event.currentTarget.value)}
      />
      <div class="row">
        {isAsked ? (
          <>
            <Button class="primary" disabled={isBarred(work)} onClick={() => send("accept")}>
              {accept}
            </Button>
            <Button disabled={isBarred(work)} onClick={() => send("refuse")}>
              {refuse}
            </Button>
            <span class="muted">{hint}</span>
          </>
        ) : (
          <Button disabled={isBarred(work) || !note.value.trim()} onClick={() => send("say")}>
            Add the note
          </Button>
        )}
      </div>
    </>
  );
}

const GRANTS = { calls: ["More calls", "1"], cost: ["More dollars", "any"], tokens: ["More tokens", "1"] };
const BUTTONS = {
  pause: "Pause after this call",
  resume: "Resume the work",
  reconcile: "Close the open call",
};

/** `next` is the ending's own advice, whose amounts the form begins with. */
export function Steering({ work, whole = false, can, next }: Props & { next: string }) {
  const advice = next.match(/Next: `flyorch extend .*/)?.[0] ?? "";
  const extend = (data: FormData) => {
    const given = [...data].filter(([, value]) => value !== "");
    const fields = given.map(([field, value]) => [field, field in GRANTS ? Number(value) : true]);
    if (!isBarred(work)) void work.order("extend", { ...Object.fromEntries(fields), is_for_board: whole });
  };
  const offered = (Object.keys(BUTTONS) as (keyof typeof BUTTONS)[]).filter((action) => can.includes(action));
  return (
    <>
      {can.includes("extend") && (
        <Form key={advice} onSubmit={extend}>
          {Object.entries(GRANTS).map(([field, [label, step]]) => (
            <label key={field} class="amount">
              {label}
              <input
                name={field}
                type="number"
                min={0}
                step={step}
                defaultValue={advice.match(new RegExp(` --${field} (\\d+)`))?.[1] ?? ""}
              />
            </label>
          ))}
          {advice.includes(" --accept-unknown-usage") && (
            <label class="check">
              <input type="checkbox" name="accept_unknown_usage" />
              Go on although a call's usage is unknown
            </label>
          )}
          <button type="submit" disabled={isBarred(work)}>
            Extend the budget
          </button>
        </Form>
      )}
      {offered.map((action) => (
        <div key={action} class="row">
          <Button
            class={action === "resume" ? "primary" : ""}
            disabled={isBarred(work)}
            onClick={() => work.order(action, { is_for_board: whole })}
          >
            {BUTTONS[action]}
          </Button>
        </div>
      ))}
    </>
  );
}
