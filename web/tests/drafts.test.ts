import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { ToolFailure, WorkbenchView } from "../src/api/types";
import { type Input, lab, type Outcome } from "../src/lab/client";
import { draftNamed, type FieldSpec, inputOf } from "../src/lab/drafts";
import { bench } from "../src/lab/workbench/bench";
import { some } from "./support";

const KINDS = {
  name: undefined,
  seed: "number",
  on: "check",
  rows: "lines",
  set: "pairs",
  any: "json",
} as const;
const FIELDS = Object.entries(KINDS).map(([name, kind]): FieldSpec => ({ name, label: name, kind }));

test("a form is read as its fields' kinds", () => {
  const typed = { name: "007", seed: "0", on: "false", rows: " a\n\nb \n", set: "a = 1, b=-2;", any: "[1]" };
  assert.deepEqual(inputOf(FIELDS, typed), {
    name: "007",
    seed: 0,
    on: false,
    rows: ["a", "b"],
    set: { a: 1, b: -2 },
    any: [1],
  });
});

test("empty fields are left out, and what cannot be read goes as typed", () => {
  assert.deepEqual(inputOf(FIELDS, { name: " ", seed: "fast", set: "a", any: "{", other: "1" }), {
    seed: "fast",
    set: { a: "" },
    any: "{",
  });
});

test("a draft is kept by a browser that stores nothing", () => {
  draftNamed("note").value = { text: "Mine." };
  assert.deepEqual(draftNamed("note").value, { text: "Mine." });
});

function benchOf(context: TestContext, answer: (input: Input) => Outcome) {
  // The pause after a move never ends, so only a call sends the moves.
  Object.assign(globalThis, { window: { setTimeout: () => 0 } });
  const call = context.mock.method(lab, "call", async (_name: string, input: Input) => answer(input));
  lab.workbench.value = some<WorkbenchView>({ open: "membrane" });
  return { bench, sent: () => call.mock.calls.map((made) => made.arguments) };
}

test("slider moves show at once, and are sent as one before the next call", async (context) => {
  const { bench, sent } = benchOf(context, (input) => ({ ok: true, ...input }));
  bench.move("drive", 1, false);
  bench.move("drive", 2, true);
  bench.move("time", 9, true);
  assert.deepEqual([bench.drafts.value, sent()], [{ drive: 2, time: 9 }, []]);
  await bench.act("run_trial");
  assert.deepEqual(sent(), [
    ["set_parameters", { parameters: { drive: 2, time: 9 }, experiment: "membrane" }],
    ["run_trial", { experiment: "membrane" }],
  ]);
});

test("a refused move puts the slider back, and the call after it is not made", async (context) => {
  const refusal: Outcome = { ok: false, error: some<ToolFailure>({ code: "invalid_input" }) };
  const { bench, sent } = benchOf(context, () => refusal);
  bench.move("drive", 99, true);
  assert.equal(await bench.call("run_trial"), refusal);
  assert.deepEqual([bench.drafts.value, sent().map(([name]) => name)], [{}, ["set_parameters"]]);
});

test("a move that was not yet sent never reaches the experiment that an agent opens", async (context) => {
  const { bench, sent } = benchOf(context, (input) => ({ ok: true, ...input }));
  bench.move("drive", 2, true);
  lab.workbench.value = some<WorkbenchView>({ open: "firing_rate" });
  await bench.act("run_trial");
  assert.deepEqual([bench.drafts.value, sent()], [{}, [["run_trial", { experiment: "firing_rate" }]]]);
});
