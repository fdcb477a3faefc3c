import type { Trial } from "../../api/types";
import { words } from "../../ui/parts";

/** Chooses a run by arm and seed. Seeds are paired, so another arm shows the same run without its treatment. */
export function Picker({
  trial: { runs, protocol },
  index,
  select,
}: {
  trial: Trial;
  index: number;
  select(index: number): void;
}) {
  const shown = runs[index];
  const find = (arm?: string, seed?: number) => runs.findIndex((run) => run.arm === arm && run.seed === seed);
  return (
    <span class="row picker">
      <span class="switch">
        {protocol.arms.map(({ name, description }) => (
          <button
            key={name}
            type="button"
            title={description}
            aria-pressed={name === shown?.arm}
            disabled={find(name, shown?.seed) < 0}
            onClick={() => select(find(name, shown?.seed))}
          >
            {words(name)}
          </button>
        ))}
      </span>
      <select
        aria-label="Seed on show"
        value={shown?.seed}
        onChange={(event) => select(find(shown?.arm, Number(event.currentTarget.value)))}
      >
        {protocol.seeds.map((seed) => (
          <option key={seed} value={seed} disabled={find(shown?.arm, seed) < 0}>
            Seed {seed}
          </option>
        ))}
      </select>
    </span>
  );
}
