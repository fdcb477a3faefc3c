import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { signal } from "@preact/signals";
import type { CircuitView, ToolFailure, WorkbenchView } from "../src/api/types";
import { edited, firstDraft } from "../src/lab/circuit/hypothesis";
import type { Input, Lab, Outcome } from "../src/lab/client";
import { inputOf, type Schema } from "../src/lab/tools/form";
import { Bench, numbersOf } from "../src/lab/workbench/bench";
import { some } from "./support";

const silencing = { target: "LC4", perturbation: "silence", readout: "DNp01", minimum_effect: 20 };
const activating = { target: "DNp01", perturbation: "activate", finding: "gf_activation" };
const after = (reading: object | null, ...suggestions: object[]) =>
  firstDraft(some<CircuitView>({ hypothesis: null, discovery: { reading, suggestions } }));

test("the form starts from the question's own cell and verb, and never from others", () => {
  const asked = after({ target: "LC4", perturbation: "silence" }, silencing);
  assert.deepEqual([asked.target, asked.perturbation, asked.minimum_effect], ["LC4", "silence", "20"]);
  const noVerb = after(
    { target: "LC4", perturbation: null },
    { ...silencing, perturbation: "activate" },
    silencing,
  );
  assert.deepEqual([noVerb.target, noVerb.perturbation], ["LC4", ""]);
  const refused = after({ target: "LB3c", perturbation: "silence", problem: "Nothing drives it." });
  assert.deepEqual([refused.target, refused.perturbation, refused.finding], ["LB3c", "silence", ""]);
  assert.equal(after({ target: null }, activating).finding, "gf_activation");
});

test("other cells or another verb drop what was chosen for the earlier ones", () => {
  const cited = { ...after(null, activating), direction: "increase", minimum_effect: "0.3", note: "Mine." };
  const { finding, direction, minimum_effect, note } = edited(cited, "target", "LC4");
  assert.deepEqual([finding, direction, minimum_effect, note], ["", "", "", "Mine."]);
  assert.equal(edited(cited, "minimum_effect", "0.5").finding, "gf_activation");
});

function formOf(fields: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

const TOOL: Schema = {
  properties: {
    name: { type: "string" },
    seed: { type: "integer" },
    clear: { type: "boolean" },
    rates: { type: "array", items: { type: "number" } },
    design: { type: "object", properties: { onset: { type: "number" } } },
  },
};

test("a tool's form is read as its schema's types", () => {
  const form = formOf({ name: "007", seed: "0", clear: "false", rates: " 1.5\n\n2 \n", "design.onset": "5" });
  assert.deepEqual(inputOf(form, TOOL), {
    name: "007",
    seed: 0,
    clear: false,
    rates: [1.5, 2],
    design: { onset: 5 },
  });
});

test("empty controls are left out, and what cannot be read goes as typed", () => {
  assert.deepEqual(inputOf(formOf({ name: "", "design.onset": "", rates: "fast" }), TOOL), {
    rates: ["fast"],
  });
  assert.deepEqual(numbersOf(formOf({ low: "0", high: "", other: "1" }), "low", "high", "seed"), { low: 0 });
});

function benchOf(context: TestContext, answer: (input: Input) => Outcome) {
  // The pause after a move never ends, so only a call sends the moves.
  Object.assign(globalThis, { window: { setTimeout: () => 0 } });
  const call = context.mock.fn(async (_name: string, input: Input) => answer(input));
  const bench = new Bench({ view: () => signal({ open: "membrane" }), call } as unknown as Lab);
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
  bench.view.value = some<WorkbenchView>({ open: "firing_rate" });
  await bench.act("run_trial");
  assert.deepEqual([bench.drafts.value, sent()], [{}, [["run_trial", { experiment: "firing_rate" }]]]);
});
