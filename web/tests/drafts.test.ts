import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { signal } from "@preact/signals";
import type { Candidate, Hypothesis, ToolFailure, WorkbenchView } from "../src/api/types";
import { complete, draftOf } from "../src/lab/circuit/hypothesis";
import type { Input, Lab, Outcome } from "../src/lab/client";
import { inputOf, type Schema } from "../src/lab/tools/form";
import { Bench, numbersOf } from "../src/lab/workbench/bench";
import { some } from "./support";

const escaping = some<Candidate>({
  circuit: "giant_fiber_escape",
  metrics: ["response_probability", "latency", "wing_recruitment"],
  findings: [
    { id: "anatomy", perturbation: null, targets: [], predicts: {} },
    {
      id: "driven",
      perturbation: "activate",
      targets: ["DNp01", "LPLC2"],
      predicts: { latency: "either", response_probability: "increase" },
    },
    { id: "blocked", perturbation: "silence", targets: ["DNp01"], predicts: { latency: "increase" } },
  ],
});

test("an empty draft starts from the first finding that can be tested", () => {
  const { values, findings, metrics } = complete({}, escaping);
  assert.deepEqual(
    findings.map(({ id }) => id),
    ["driven", "blocked"],
  );
  assert.deepEqual(metrics, ["response_probability", "latency"]);
  assert.equal(values.claim, "Activating DNp01 will increase response probability.");
  assert.equal(
    values.falsification,
    "It does not increase response probability by at least 0.3 against the sham.",
  );
});

test("a finding that predicts either way leaves the direction to the person", () => {
  const { values, directions } = complete(
    { target: "LPLC2", metric: "latency", direction: "decrease" },
    escaping,
  );
  assert.deepEqual(directions, ["increase", "decrease"]);
  assert.equal(values.claim, "Activating LPLC2 will decrease latency.");
  assert.equal(values.falsification, "It does not decrease latency by at least 2 ms against the sham.");
});

test("another finding drops the choices that it does not allow, and keeps the person's words", () => {
  const draft = {
    target: "LPLC2",
    metric: "response_probability",
    direction: "decrease",
    falsification: "Mine.",
  };
  const { values } = complete({ ...draft, finding: "blocked" }, escaping);
  assert.deepEqual([values.claim, values.falsification], ["Silencing DNp01 will increase latency.", "Mine."]);
});

test("in a saved hypothesis, only the sentences that nobody reworded follow later choices", () => {
  const saved = some<Hypothesis>({
    circuit: "giant_fiber_escape",
    finding: { id: "driven" },
    target: "DNp01",
    primary_metric: "latency",
    direction: "decrease",
    minimum_effect: 5,
    claim: "Activating DNp01 will decrease latency.",
    falsification: "Mine.",
    limitations: ["One.", "Two."],
  });
  const { values } = complete({ ...draftOf(saved, escaping), target: "LPLC2" }, escaping);
  assert.equal(values.claim, "Activating LPLC2 will decrease latency.");
  assert.deepEqual([values.falsification, values.effect, values.limitations], ["Mine.", "5", "One.\nTwo."]);
  assert.deepEqual(draftOf({ ...saved, circuit: "sugar_feeding" }, escaping), {});
  assert.deepEqual(draftOf(null, escaping), {});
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
