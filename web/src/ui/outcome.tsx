// How a run or a study stands, with the terminal's own cause and next command. It stays in view.
import type { StatusView } from "../api/types";
import { WithCode } from "./parts";
import { Gone } from "./server";

/** Of a run that was at work when the server went, nothing more is known. */
export function OutcomeChips({ status, lost }: Props) {
  const isKnown = status && !(lost && ["running", "absent", "idle"].includes(status.status));
  return (
    <>
      {isKnown && <span class={`chip status ${status.tone}`}>{status.outcome}</span>}
      {lost && <span class={`chip bad ${isKnown ? "" : "status"}`}>Disconnected</span>}
    </>
  );
}

interface Props {
  status: StatusView | null;
  lost: boolean;
}

/** For a page with no run to speak of. It shows nothing while the server is there. */
export function Connection({ lost }: { lost: boolean }) {
  return lost ? <Outcome status={null} lost /> : <Gone lost={false} />;
}

export function Outcome({ status, lost }: Props) {
  const isStale = lost && (status?.status === "running" || status?.status === "absent");
  const [, cause = "", next] = (isStale ? "" : status?.message)?.match(/^(.*?)(?:\n(Next: `.*`))?$/s) ?? [];
  return (
    <section class={`outcome ${lost ? "bad" : (status?.tone ?? "")}`} role="status" aria-label="Status">
      <OutcomeChips status={status} lost={lost} />
      {cause && (
        <div class="cause" tabIndex={cause.length > 300 ? 0 : undefined}>
          <p>
            <WithCode text={cause} />
          </p>
        </div>
      )}
      {next && (
        <p class="next">
          <WithCode text={next} />
        </p>
      )}
      <Gone lost={lost} />
    </section>
  );
}
