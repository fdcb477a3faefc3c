import assert from "node:assert/strict";
import { test } from "node:test";
import { type Bin, splitBins } from "../src/api/bins";
import { Growing, getJson, Refusal } from "../src/api/http";
import { settle } from "./support";

// As flyneural's Bin.from_counts(neurons, counts).encode() writes them.
const BUSY = "010a000000000003c5010000e3940a"; // [0, 3, 200, 166699], [2, 1, 3, 1]
const SILENT = "0100000000";
const EDGES = "01060000007f8001808001"; // gaps of 127, 128 and 16384

const split = (hex: string) => splitBins(Uint8Array.from(Buffer.from(hex, "hex")).buffer);
const plain = ({ firing: { neurons, counts, spikes } }: Bin) => [[...neurons], [...counts], spikes];
const refusal = (message: RegExp) => (error: unknown) =>
  error instanceof Refusal && message.test(error.message);

test("bins decode to the neurons and counts that flyneural encoded", () => {
  assert.deepEqual(split(BUSY + SILENT + EDGES).map(plain), [
    [[0, 3, 200, 166699], [2, 1, 3, 1], 7],
    [[], [], 0],
    [[127, 255, 16639], [1, 1, 1], 3],
  ]);
  assert.deepEqual(split(""), []);
});

test("a neuron's count is 0 before, between and after those that fired", () => {
  const neurons = [0, 1, 3, 127, 200, 166699, 166700];
  const counts = split(BUSY + SILENT + EDGES).map((bin) => neurons.map((neuron) => bin.countOf(neuron)));
  assert.deepEqual(counts, [
    [2, 0, 1, 0, 3, 1, 0],
    [0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 1, 0, 0, 0],
  ]);
});

test("bins of a newer format are refused", () => {
  assert.throws(() => split(`${BUSY}0200000000`), refusal(/newer format/));
});

test("bins that are cut off at any byte are refused, since any other error is retried for ever", () => {
  for (let length = 2; length < BUSY.length; length += 2) {
    assert.throws(() => split(SILENT + BUSY.slice(0, length)), refusal(/cut off/));
  }
});

test("an answer of no is a refusal, and no answer is not", async () => {
  const answer = (make: () => Response) => {
    // Early Node 20 cannot mock its own fetch. Each test file has a process to itself.
    globalThis.fetch = async () => make();
    return getJson("api/server");
  };
  assert.deepEqual(await answer(() => Response.json({ lab: true })), { lab: true });
  await assert.rejects(
    answer(() => Response.json({ error: "No such run." }, { status: 404 })),
    refusal(/^No such run\.$/),
  );
  await assert.rejects(
    answer(() => new Response("<html>", { status: 502 })),
    refusal(/answered 502/),
  );
  await assert.rejects(
    answer(() => assert.fail("unplugged")),
    (error: Error) => !(error instanceof Refusal) && /cannot be reached/.test(error.message),
  );
});

test("a growing list asks for what follows its items, and retries a dropped request", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const pages = [["a", "b"], [], null, ["c"]];
  const asked: number[] = [];
  const list = new Growing(async (from) => {
    asked.push(from);
    const items = pages.shift();
    if (!items) throw new Error("dropped");
    return { items, complete: pages.length === 0 };
  });
  for (const wait of [0, 150, 150]) {
    context.mock.timers.tick(wait);
    await settle();
  }
  assert.deepEqual(
    [list.items.value, list.settled.value, list.problem.value],
    [["a", "b"], false, "dropped"],
  );
  context.mock.timers.tick(1000);
  await list.filled;
  assert.deepEqual(asked, [0, 2, 2, 2]);
  assert.deepEqual([list.items.value, list.settled.value, list.problem.value], [["a", "b", "c"], true, ""]);
});

test("a refusal ends a growing list, which keeps what it had", async () => {
  const list = new Growing(async (from) => {
    if (from > 0) throw new Refusal("Gone.");
    return { items: ["a"], complete: false };
  });
  await list.filled;
  assert.deepEqual([list.items.value, list.settled.value, list.problem.value], [["a"], true, "Gone."]);
});

test("a closed list aborts its request and makes no other", async () => {
  const signals: AbortSignal[] = [];
  const list = new Growing(async (from, signal) => {
    signals.push(signal);
    return { items: ["a"], complete: from > 0 };
  });
  list.close();
  await list.filled;
  assert.deepEqual(
    signals.map(({ aborted }) => aborted),
    [true],
  );
});
