// How a run or a study stands, with the terminal's own cause and next command. It stays in view.
import type { StatusView } from "../api/types";
import { WithCode } from "./parts";

const USUAL_PORT = "8765";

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

export function Outcome({ status, lost }: Props) {
  const isStale = lost && (status?.status === "running" || status?.status === "absent");
  const [, cause = "", next] =
    (isStale ? "" : status?.message)?.match(/^(.*?)(?:\n(Next: `[^\n]*`))?$/s) ?? [];
  const port = location.port === USUAL_PORT ? "" : ` --port ${location.port}`;
  const again = status?.serve ? `\`${status.serve}${port}\`` : "`flyorch serve` again";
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
      {lost && (
        <p class="gone">
          <WithCode
            text={`The server has stopped, so this page shows only what it had loaded. Start ${again} for the rest.`}
          />
        </p>
      )}
    </section>
  );
}
