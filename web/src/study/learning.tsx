// What the learners of situations came to: the gap that they closed, their policy, and their synapses.
import type { ChangedSynapses, PolicyRow, StudyResults } from "../api/types";
import { percent, sum } from "../ui/format";
import { count, Panel, words } from "../ui/parts";
import { change, ends } from "./format";
import { Figure, Sheet, Whisker } from "./tables";

type Learned = NonNullable<StudyResults["learning"]>;

function Gaps({ gaps }: Pick<Learned, "gaps">) {
  if (gaps.length === 0) return null;
  const figures = gaps.flatMap((one) => [one.share, ...ends(one.interval)]);
  return (
    <Panel name="gaps" title="Gap closed" aside="0% is always-fix and 100% is optimal; 95% intervals">
      <Sheet names={["Selector", "Closed", "", "Most training turns"]}>
        {gaps.map((one) => (
          <tr key={one.arm}>
            <th scope="row">{one.arm}</th>
            <Figure value={one.share} interval={one.interval} form={percent} />
            <Whisker
              value={one.share}
              interval={one.interval}
              from={Math.min(-0.05, ...figures)}
              to={Math.max(1, ...figures)}
              tone="lively"
            />
            <td>{one.most_training_turns ? count(one.most_training_turns) : "–"}</td>
          </tr>
        ))}
      </Sheet>
    </Panel>
  );
}

function Choice({ made, best }: { made: Record<string, number>; best: PolicyRow["best"] }) {
  const [name, seeds] = Object.entries(made).reduce((most, next) => (next[1] > most[1] ? next : most));
  const all = sum(Object.values(made));
  const isBest = best.some((one) => one === name);
  return (
    <td>
      <span class={`chip ${isBest ? "good" : ""}`}>
        {words(name)}
        {isBest && " ✓"}
      </span>{" "}
      <span class="muted">{`${seeds} of ${all}`}</span>
    </td>
  );
}

function Policy({ policy }: Pick<Learned, "policy">) {
  const [first] = policy;
  if (!first) return null;
  const known = first.best.length > 0;
  return (
    <Panel name="policy" title="The learned policy" aside="the commonest choice, and in how many seeds">
      <Sheet names={["After", ...(known ? ["Best"] : []), ...Object.keys(first.choices)]}>
        {policy.map((row) => (
          <tr key={row.situation}>
            <th scope="row">{row.situation}</th>
            {known && <td>{row.best.map(words).join(" or ")}</td>}
            {Object.entries(row.choices).map(([arm, made]) => (
              <Choice key={arm} made={made} best={row.best} />
            ))}
          </tr>
        ))}
      </Sheet>
    </Panel>
  );
}

function Synapses({ arm, compartments }: { arm: string; compartments: ChangedSynapses[] }) {
  return (
    <Panel
      name="compartments"
      title="The synapses that changed"
      aside={`from Kenyon cells, in ${arm}; means over the seeds`}
    >
      <Sheet names={["Outputs", "Taught by", "Connections", "Weakened", "Strengthened", "Mean change", ""]}>
        {compartments
          .filter((one) => one.connections > 0)
          .map((one) => (
            <tr key={one.name}>
              <th scope="row">{one.name}</th>
              <td>{one.lesson}</td>
              <td>{count(one.connections)}</td>
              <td>{count(one.weakened)}</td>
              <td>{count(one.strengthened)}</td>
              <td>{change(one.mean_change)}</td>
              <Whisker value={one.mean_change} interval={null} from={-1} to={1} tone="lively" />
            </tr>
          ))}
      </Sheet>
    </Panel>
  );
}

export function Learning({ results: { learning } }: { results: StudyResults }) {
  if (!learning) return null;
  const arms = Object.entries(learning.synapses);
  const shown = arms.find(([arm]) => arm === "mushroom") ?? arms[0];
  return (
    <>
      <Gaps gaps={learning.gaps} />
      <Policy policy={learning.policy} />
      {shown && <Synapses arm={shown[0]} compartments={shown[1]} />}
    </>
  );
}
