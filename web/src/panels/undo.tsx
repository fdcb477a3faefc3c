// The files that the latest call changed, and the button that puts them back.
import { useSignal } from "@preact/signals";
import { locked } from "../api/access";
import { messageOf, Refusal } from "../api/http";
import type { UndoView } from "../api/types";
import type { Session } from "../typing/session";
import { count, plural } from "../ui/format";
import { Button } from "../ui/parts";

const CHANGED_SINCE = 412;

export function Undo({ session, call }: { session: Session; call: UndoView }) {
  const working = useSignal(false);
  const problem = useSignal<unknown>(null);
  const undo = async (spareChanged: boolean) => {
    working.value = true;
    problem.value = await session.undo(call.id, spareChanged).catch((error: unknown) => error);
    working.value = false;
  };
  const disabled = working.value || locked.value;
  return (
    <section class="glass undoable" aria-label="Changes">
      <h2 class="eyebrow">{plural(call.total, "file")} changed by</h2>
      <p class="muted">{call.prompt}</p>
      <ul>
        {call.files.map(({ path, kind }) => (
          <li key={path}>
            <span class="muted">{kind}</span> <code>{path}</code>
          </li>
        ))}
        {call.total > call.files.length && <li>and {count(call.total - call.files.length)} more</li>}
      </ul>
      {problem.value != null && (
        <p class="problem" role="alert">
          {messageOf(problem.value)}
        </p>
      )}
      <div class="row">
        <Button disabled={disabled} onClick={() => undo(false)}>
          Undo
        </Button>
        {problem.value instanceof Refusal && problem.value.status === CHANGED_SINCE && (
          <Button disabled={disabled} onClick={() => undo(true)}>
            Undo only the others
          </Button>
        )}
      </div>
    </section>
  );
}
