import assert from "node:assert/strict";
import { test } from "node:test";
import { search } from "../src/ui/cells";

const names = {
  ids: ["11", "12", "13", "14", "15"],
  types: ["DNa02", "L1", "MN_L", "DNa021"],
  type_of: [3, 0, 0, 1, 2],
  sides: "LLRRR",
  aliases: { 3: ["Giant Fiber"] },
};

test("a side may be written in any usual way, and whole matches come first", () => {
  for (const query of ["DNa02 left", "left DNa02", "DNa02_L", "dna02:l", " DNa02 (L) ", "L dna02", "DNa02-L"])
    assert.deepEqual(search(names, query), [1, 0], query);
  assert.deepEqual(search(names, "dna02:r"), [2]);
  assert.deepEqual(search(names, "13 right"), [2]);
  assert.deepEqual(search(names, "right giant fiber"), [3]);
  assert.deepEqual(search(names, "DNa02 midline"), []);
});

test("a type whose name looks like a side is still found", () => {
  assert.deepEqual(search(names, "L1"), [3]);
  assert.deepEqual(search(names, "L1 R"), [3]);
  assert.deepEqual(search(names, "MN_L"), [4]);
});
