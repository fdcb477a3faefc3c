import assert from "node:assert/strict";
import { test } from "node:test";
import { scaleLinear } from "d3-scale";
import { pathThrough, rangeOf, ticks } from "../src/lab/workbench/axes";

const ticksOf = (low: number, high: number, most: number) => ticks(scaleLinear([low, high], [0, 1]), most);

test("a range has room around its values, even when they are one value or none", () => {
  assert.deepEqual(rangeOf([10, 30, 20], 0.1), [8, 32]);
  assert.deepEqual(rangeOf([-50, -50], 0.1), [-55, -45]);
  assert.deepEqual(rangeOf([0], 0.1), [-1, 1]);
  assert.deepEqual(rangeOf([], 0.5), [-0.5, 1.5]);
});

test("ticks are round, reach both ends, and take the coarser step where room is short", () => {
  assert.deepEqual(ticksOf(0, 100, 6), [0, 20, 40, 60, 80, 100]);
  assert.deepEqual(ticksOf(0, 100, 4.9), [0, 50, 100]);
  assert.deepEqual(ticksOf(0, 100, 4), [0, 50, 100]);
  assert.deepEqual(ticksOf(0, 0.3, 4), [0, 0.1, 0.2, 0.3]);
  assert.deepEqual(ticksOf(-12, 7, 5), [-10, -5, 0, 5]);
  assert.deepEqual(ticksOf(0, 80, -1), [0, 50]);
});

test("a path joins its points in pixels, and no points draw nothing", () => {
  const [x, y] = [scaleLinear([0, 10], [20, 120]), scaleLinear([0, 1], [50, 0])];
  assert.equal(
    pathThrough(
      [
        [0, 0],
        [5, 1],
        [10, 0.5],
      ],
      x,
      y,
    ),
    "M20,50L70,0L120,25",
  );
  assert.equal(pathThrough([], x, y), "");
});
