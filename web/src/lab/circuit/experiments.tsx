// Every experiment of the lab, each with a link to its own address.
import { useSignal } from "@preact/signals";
import { Button, Panel, words } from "../../ui/parts";
import type { StepProps } from "../client";
import { Problem, useAction } from "../controls";
import { Origin, Uncited, Who } from "../labels";
import { difference, OUTCOME_TONES } from "./analysis";

export function Experiments({ lab, state: { experiments, trial, screen, is_current } }: StepProps) {
  const { busy, error, run } = useAction();
  const ticked = useSignal<string[]>([]);
  if (experiments.length === 0) return null;
  const compare = async () => {
    const [last, ...trials] = ticked.value.toReversed();
    if (await run(() => lab.change("compare_fly_trials", { trial: last, trials }))) {
      [ticked.value, location.hash] = [[], `#${last}`];
    }
  };
  const aside = (
    <>
      {!is_current && <a href="#circuits">Go to the current one</a>}
      <Origin synthetic={lab.about.value?.brain.synthetic} label="simulation_predicted" />
      <Button disabled={busy.value || ticked.value.length < 2} onClick={compare}>
        Compare the ticked
      </Button>
    </>
  );
  return (
    <Panel name="experiments" title="Experiments" aside={aside}>
      <Problem error={error.value} />
      <div class="scroller">
        <table>
          <tbody>
            {experiments.toReversed().map(({ id, by, question, claim, status, cited, target, effect }) => (
              <tr key={id} aria-current={id === (trial ?? screen)?.id}>
                <td>
                  {effect && (
                    <input
                      type="checkbox"
                      aria-label={`Compare ${id}`}
                      checked={ticked.value.includes(id)}
                      onChange={({ currentTarget: { checked } }) => {
                        ticked.value = [
                          ...ticked.value.filter((other) => other !== id),
                          ...(checked ? [id] : []),
                        ];
                      }}
                    />
                  )}
                </td>
                <td>
                  <a href={`#${id}`}>{id}</a>
                </td>
                <td class="what">
                  {claim} {target && !cited && <Uncited />}
                  {question && <small class="muted">{question.text}</small>}
                </td>
                <td title={effect?.unit}>{effect && difference(effect.contrast)}</td>
                <td>
                  <span class={`chip ${OUTCOME_TONES[status] ?? ""}`}>{words(status)}</span>
                </td>
                <td>
                  <Who actor={by} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}
