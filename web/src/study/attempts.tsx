import { effect, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../api/http";
import type { StudyAttemptView, StudyResults, StudySeedView } from "../api/types";
import { Absent, Panel, plural, Select, Switch, words } from "../ui/parts";

function Attempt({ attempt, run }: StudyAttemptView) {
  const ending = attempt.disturbed ? "disturbed" : attempt.status === "success" ? "solved" : "unsolved";
  const said =
    `${attempt.name}: ${ending} in ${plural(attempt.calls, "call")}, ${attempt.baseline_passed} to ` +
    `${attempt.passed} of ${attempt.total} tests; ${attempt.instructions.map(words).join(", ")}`;
  const address = run === null ? undefined : `recording?${new URLSearchParams({ run })}`;
  return (
    <a class={`try ${ending}`} href={address} title={said} aria-label={said}>
      {attempt.instructions.map((instruction, turn) => (
        <i key={turn} class={instruction} />
      ))}
      <b>{{ solved: "✓", unsolved: "×", disturbed: "!" }[ending]}</b>
    </a>
  );
}

export function Attempts({ results }: { results: StudyResults }) {
  // The address keeps both choices, for Back and for a reload.
  const chosen = new URLSearchParams(location.search);
  const seed = useSignal(
    String(results.seeds.find((one) => `${one}` === chosen.get("seed")) ?? results.seeds[0]),
  );
  const scored = useSignal(!chosen.has("training") || results.train_tasks === 0);
  useEffect(
    () =>
      effect(() => history.replaceState(null, "", `?seed=${seed.value}${scored.value ? "" : "&training"}`)),
    [],
  );
  const loaded = useSignal<StudyAttemptView[] | string>("Loading…");
  useEffect(() => {
    const wanted = seed.value;
    getJson<StudySeedView>(`api/study/seeds/${wanted}`)
      .then(({ attempts }) => attempts, messageOf)
      .then((answer) => {
        if (seed.value === wanted) loaded.value = answer;
      });
  }, [seed.value, results.journal_sha256]);

  const all = typeof loaded.value === "string" ? [] : loaded.value;
  const shown = all.filter(({ attempt }) => (attempt.phase === "scored") === scored.value);
  const rows = results.arms
    .map(({ name }) => ({ name, views: shown.filter(({ attempt }) => attempt.arm === name) }))
    .filter(({ views }) => views.length > 0);
  return (
    <Panel name="tries" title="Attempts" aside="a bar for each call; choose an attempt to watch it">
      <div class="row">
        <Select
          label="Seed"
          value={seed.value}
          options={results.seeds.map((one) => [`${one}`, `Seed ${one}`])}
          onChange={(one) => {
            seed.value = one;
          }}
        />
        {results.train_tasks > 0 && <Switch first={scored} names={["Scored", "Training"]} />}
        <span class="row push">
          {["investigate", "fix", "test"].map((name) => (
            <span key={name} class={`chip ${name}`}>
              {words(name)}
            </span>
          ))}
        </span>
      </div>
      {rows[0] ? (
        <div class="sheet">
          <table>
            <thead>
              <tr>
                <th>Selector</th>
                {rows[0].views.map(({ attempt }) => (
                  <th key={attempt.position} title={attempt.task}>
                    {attempt.program}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ name, views }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {views.map((view) => (
                    <td key={view.attempt.name}>
                      <Attempt {...view} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <Absent>
          {typeof loaded.value === "string" ? loaded.value : "No selector has ended this seed yet."}
        </Absent>
      )}
    </Panel>
  );
}
