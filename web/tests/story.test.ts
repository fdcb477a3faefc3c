import assert from "node:assert/strict";
import { test } from "node:test";
import type { DecisionView, Moment, TurnView } from "../src/api/types";
import { type Sense, shareBy } from "../src/circuit/roles";
import { explain } from "../src/playback/captions";
import { shotsOf, Timeline } from "../src/playback/timeline";
import { seeded } from "../src/scene/paint";
import { Script } from "../src/typing/script";
import { rig, some } from "./support";

const race = (...shares: number[]) =>
  some<DecisionView>({
    instruction: "test",
    reason: "walk_reflex",
    reflexes: ["walk", "chase", "escape"].map((name, place) => ({
      name,
      share: shares[place] ?? 0,
      output_hz: 83 + 5 * place,
    })),
  });

/** One turn, with each field from the moment at which the server sends it. */
function told(basis: "reflex" | "none", sentence: string, outcome: string, remarks: string[]): Timeline {
  const steps: [Moment["phase"], object][] = [
    [
      "observe",
      { situation: "The last Fix gained nothing, leaving 5 of 11 tests failing.", before: { passed: 6 } },
    ],
    ["decide", { decision: race(0.92, 0.51), remarks: remarks.slice(0, 1) }],
    ["send", { send: { sentence } }],
    ["answer", { answer: { outcome } }],
    ["test", { after: { passed: 7, total: 11 }, remarks }],
    ["feedback", { feedback: { window: { milliseconds: 300, lesson: basis === "none" ? null : -0.3 } } }],
    ["note", {}],
    ["end", {}],
  ];
  const timeline = new Timeline((text) => new Script(text, rig));
  let turn = some<TurnView>({ remarks: [] });
  for (const [index, [phase, fields]] of steps.entries()) {
    turn = { ...turn, ...fields };
    timeline.add(some<Moment>({ index, phase, turn, attempt: { basis, status: "stuck", calls: 3 } }));
  }
  return timeline;
}

test("a percentage is rounded as the terminal rounds it", () => {
  assert.match(explain(race(0.975, 0.405)), /at 98% .* against 40% /);
});

test("every caption of a clip stays long enough to read, however long it is", () => {
  const chance = seeded(11);
  const text = () => "word ".repeat(1 + 80 * chance() ** 2);
  for (let round = 0; round < 100; round++) {
    const remarks = round % 3 ? [`1 ${text()}`, `2 ${text()}`] : [];
    const timeline = told(round % 2 ? "reflex" : "none", text(), round % 5 ? text() : "completed", remarks);
    const shown = new Map<string, number>();
    for (const { beat, from, to } of shotsOf(timeline, [0])) {
      const said = `${beat.caption.headline} ${beat.caption.detail}`;
      shown.set(said, (shown.get(said) ?? 0) + to - from);
    }
    assert.ok(shown.size >= 6);
    for (const [said, time] of shown) assert.ok(time >= 1500 && said.length / time < 17 / 1000, said);
    for (const remark of remarks)
      assert.ok([...shown.keys()].some((said) => said.includes(remark.slice(0, 200))));
  }
});

test("the situation can be read before the first spike, and only a long prompt's typing is cut", () => {
  const [short, long] = ["Fix it", "a".repeat(200)].map((text) => told("reflex", text, "completed", []));
  assert.ok((short?.beats[0]?.pace.lead as number) > 59 * 60);
  const typing = (timeline?: Timeline) =>
    shotsOf(timeline as Timeline, [0]).flatMap(({ beat, from, to }) => (beat.script ? [from, to] : []));
  assert.deepEqual(typing(short), [0, short?.beats[2]?.duration]);
  assert.deepEqual(typing(long), [0, 5000, 22_500, 25_800]);
});

test("a race is told in the shares that decide, though the winner has the lowest rate", () => {
  const won = "The walk reflex won, at 92% of its top rate";
  assert.equal(explain(race(0.92, 0.2, 0.51)), `${won}, against 51% for escape.`);
  assert.equal(explain(race(0.921, 0.919)), `${won}, just ahead of chase.`);
  assert.equal(explain(race(0.92, 0.92)), `${won}. It tied with chase, and is listed first.`);
  assert.equal(explain(race(0.92)), `${won}. No other answered.`);
});

test("an output's share ends on the journal's, so stray spikes that did not count show as none", () => {
  const sense = (share: number) => some<Sense>({ output_cells: [1, 2], ceiling_hz: 20, answer: { share } });
  assert.deepEqual(
    [shareBy(sense(0.9), 5, 20), shareBy(sense(0.901), 18, 50), shareBy(sense(0), 4, 20)],
    [0.25, 0.901, 0],
  );
});
