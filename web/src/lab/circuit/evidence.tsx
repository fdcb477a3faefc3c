import { Icon } from "../../ui/icon";
import { Button, plural } from "../../ui/parts";
import { fileAddress, freshId, type StepProps, shownIn } from "../client";
import { Problem, useAction } from "../controls";
import { Who } from "../labels";

export function EvidenceStep({ lab, state }: StepProps) {
  const plan = state.trial ?? state.screen;
  const bundles = state.bundles.filter(({ scope, trials }) => scope === "inquiry" || trials[0] === plan?.id);
  const { busy, error, run } = useAction();
  const save = (scope: string) => () =>
    run(() => lab.change("save_fly_evidence", { operation_id: freshId(), scope, ...shownIn(state) }));
  return (
    <>
      <div class="row">
        <Button class="primary" disabled={busy.value || !plan?.analysis} onClick={save("experiment")}>
          Save this experiment
        </Button>
        <Button disabled={busy.value} onClick={save("inquiry")}>
          Save the whole inquiry
        </Button>
      </div>
      <Problem error={error.value} />
      <ul class="bundles">
        {bundles.toReversed().map(({ file, sha256, scope, trials, by }, index) => (
          <li key={bundles.length - index}>
            <a href={fileAddress(file)} download>
              <Icon name="download" />
              {file}
            </a>
            <Who actor={by} />
            <small class="muted" title={sha256}>
              {scope === "inquiry"
                ? `The whole inquiry, ${plural(trials.length, "experiment")} as they stood then`
                : trials.join()}
              , SHA-256 {sha256.slice(0, 12)}
            </small>
          </li>
        ))}
      </ul>
      {bundles.length > 0 && (
        <p class="muted">
          <code>flyorch verify --run-dir FILE</code> runs a bundle again and compares every spike.
        </p>
      )}
    </>
  );
}
