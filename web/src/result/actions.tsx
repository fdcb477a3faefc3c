// What the user can do with a result. Each button runs the command of the same name.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { locked } from "../api/access";
import type { ResultView } from "../api/types";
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

/** A tab keeps what was typed through a reload, if the browser lets it. */
function useDraft(key: string) {
  const stored = (act: (storage: Storage) => string | null | undefined) => {
    try {
      return act(sessionStorage) ?? "";
    } catch {
      return "";
    }
  };
  const text = useSignal(stored((storage) => storage.getItem(key)));
  const set = (value: string) => {
    text.value = value;
    stored((storage) => void storage.setItem(key, value));
  };
  return [text.value, set] as const;
}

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

function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (on: boolean) => void;
  children: string;
}) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

/** Its key must be the result's mark, so that no word given for one patch holds for the next. */
export function Taking({ work, result }: { work: Work; result: ResultView }) {
  const [reviewed, withTests] = [useSignal(false), useSignal(false)];
  const [branch, setBranch] = useDraft(`branch ${work.view.value?.id}`);
  const { can, patch, is_partial: isPartial } = result;
  if (!can.includes("branch")) return null;
  const needsReview = Boolean(patch?.reasons.length);
  const barred = isBarred(work) || (needsReview && !reviewed.value);
  const fields = { reviewed: reviewed.value, with_tests: withTests.value };
  return (
    <>
      {needsReview && (
        <Check checked={reviewed.value} onChange={(on) => (reviewed.value = on)}>
          I have read the reasons for review
        </Check>
      )}
      {result.has_set_aside && (
        <Check checked={withTests.value} onChange={(on) => (withTests.value = on)}>
          Also take the tests that were set aside
        </Check>
      )}
      <Form onSubmit={() => barred || work.order("branch", { ...fields, text: branch })}>
        {can.includes("apply") && (
          <Button
            class={isPartial || can.includes("accept") ? "" : "primary"}
            disabled={barred || (result.fit?.state === "applied" && !withTests.value)}
            onClick={() => work.order("apply", fields)}
          >
            {isPartial ? "Apply the unfinished patch" : "Apply to my files"}
          </Button>
        )}
        <input
          aria-label="Name of the new branch"
          placeholder="Name of a new branch"
          required
          maxLength={200}
          spellcheck={false}
          value={branch}
          onInput={(event) => setBranch(event.currentTarget.value)}
        />
        <button type="submit" disabled={barred}>
          Make the branch
        </button>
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
  const [note, setNote] = useDraft(`note ${work.view.value?.id} ${whole}`);
  const box = useRef<HTMLTextAreaElement>(null);
  const isAsked = can.includes("accept");
  if (!isAsked && !can.includes("say")) return null;
  const [accept, refuse, hint] = ANSWERS[claim ?? "review"];
  const label = whole ? "Note for all that are left" : "Note for the agent";
  const send = async (action: Action) => {
    if (!(await work.order(action, { text: note, is_for_board: whole }))) return;
    const now = box.current?.value ?? note; // more may have been typed meanwhile
    setNote(now.startsWith(note) ? now.slice(note.length).trimStart() : now);
  };
  return (
    <>
      <textarea
        ref={box}
        aria-label={label}
        placeholder={isAsked ? `${label}, if you like` : label}
        rows={2}
        maxLength={MOST_CHARACTERS}
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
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
          <Button disabled={isBarred(work) || !note.trim()} onClick={() => send("say")}>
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
