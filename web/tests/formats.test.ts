import assert from "node:assert/strict";
import { test } from "node:test";
import type { ArmDifference, Contrast } from "../src/api/types";
import { difference, figure, number } from "../src/lab/labels";
import { calls, change, pValue, range, share, size } from "../src/study/format";
import { percent } from "../src/ui/format";
import { count, plural, words } from "../src/ui/parts";
import { some } from "./support";

test("counts, plurals and names read as English", () => {
  assert.deepEqual([0, 999.5, 166700].map(count), ["0", "1,000", "166,700"]);
  assert.deepEqual(
    [0, 1, 1200].map((amount) => plural(amount, "run")),
    ["0 runs", "1 run", "1,200 runs"],
  );
  assert.deepEqual(["left_right_bias", ""].map(words), ["Left right bias", ""]);
});

test("the lab's figures keep their significant digits, and a null is not a zero", () => {
  assert.deepEqual([0, null, undefined, 0.5, -12.345, 12345].map(figure), [
    "0",
    "–",
    "–",
    "0.5",
    "−12.3",
    "12300",
  ]);
  assert.deepEqual([0.1 + 0.2, 2.52848223].map(number), ["0.3", "2.52848"]);
});

test("a tiny figure has a true minus in its exponent, whatever its sign", () => {
  assert.deepEqual([1.5e-9, -1.5e-9].map(number), ["1.5e−9", "−1.5e−9"]);
});

test("a contrast shows its sign, and its interval where it has one", () => {
  const shown = (value: number | null, low: number | null, high: number | null) =>
    difference(some<Contrast>({ difference: value, low, high }));
  assert.equal(shown(0.8333, -0.25, 1), "+0.833 (−0.25 to 1)");
  assert.equal(shown(0, 0, 0), "0 (0 to 0)");
  assert.equal(shown(-2, null, null), "−2");
  assert.equal(shown(null, null, null), "–");
});

test("a study's figures round to their places", () => {
  assert.deepEqual([calls(3), percent(0.666), share(0.6666)], ["3.00", "67%", "66.7%"]);
  assert.deepEqual([range([2.5, 3.126], calls), range(null, calls)], ["2.50 to 3.13", ""]);
});

test("a change that rounds to nothing has no sign", () => {
  assert.deepEqual([0.28, -0.031, 0.0004, -0.0004].map(change), ["+28.0%", "−3.1%", "0.0%", "0.0%"]);
  assert.deepEqual([1.26, -1.26, -0.04].map(size), ["+1.3", "−1.3", "0.0"]);
});

test("a p value is never shown as zero", () => {
  const shown = [0, 0.00099, 0.001, 0.0456, 1].map((p) =>
    pValue(some<ArmDifference>({ corrected_p_value: p })),
  );
  assert.deepEqual(shown, ["<0.001", "<0.001", "0.001", "0.046", "1.000"]);
});
