import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import type { BodyPhase } from "../src/api/types";
import { FLOOR, moveAt } from "../src/lab/replay/moves";
import { Clock, neuralTime, type Phase, paced, phaseAt } from "../src/lab/replay/timeline";
import type { Leg } from "../src/scene/legs";
import { holdTime, near, some } from "./support";

const phase = (name: BodyPhase["name"], start_ms: number, end_ms: number) =>
  some<BodyPhase>({ name, start_ms, end_ms, strength: 0.5, turn: 0 });
const takeoff = paced([
  phase("stance", 0, 50),
  phase("jump", 50, 52),
  phase("wings", 52, 60),
  phase("airborne", 60, 250),
  phase("recovery", 250, 300),
]);
const placeAt = (phases: Phase[], seconds: number) =>
  new Vector3().setFromMatrixPosition(moveAt(phases, seconds).thorax);

test("phases follow each other, each with its own time on screen", () => {
  const spans = takeoff.map(({ start, end }) => `${start.toFixed(1)} ${end.toFixed(1)}`);
  assert.deepEqual(spans, ["0.0 1.1", "1.1 2.0", "2.0 3.0", "3.0 5.4", "5.4 7.3"]);
  assert.equal(paced([phase("stance", 0, 300)])[0]?.end, 4);
});

test("the phase on show is the last that has begun", () => {
  const names = [-1, 1.09, 1.1, 99].map((seconds) => phaseAt(takeoff, seconds).name);
  assert.deepEqual(names, ["stance", "stance", "jump", "recovery"]);
});

test("neural time runs evenly within a phase, and stops at the window's end", () => {
  near(neuralTime(takeoff, 0.55), 25);
  near(neuralTime(takeoff, 1.55), 51);
  near(neuralTime(takeoff, 4.2), 155);
  near(neuralTime(takeoff, 99), 300);
});

test("the playhead skips no more than half a second, stops at the end, and plays again from 0", (context) => {
  const pass = holdTime(context);
  let pending: (() => void) | undefined;
  Object.assign(globalThis, {
    requestAnimationFrame: (tick: () => void) => {
      pending = tick;
    },
    cancelAnimationFrame: () => {
      pending = undefined;
    },
  });
  const clock = new Clock(1);
  const after = (milliseconds: number) => {
    pass(milliseconds);
    pending?.();
    return [clock.seconds.value, clock.playing.value];
  };
  clock.play();
  assert.deepEqual([250, 60_000, 400].map(after), [
    [0.25, true],
    [0.75, true],
    [1, false],
  ]);
  clock.play();
  assert.deepEqual(after(100), [0.1, true]);
  clock.seek(0.6);
  assert.deepEqual(after(100), [0.6, false]);
});

test("a takeoff leaves the floor and lands ahead, with no claw ever under the floor", () => {
  near(placeAt(takeoff, 0).length(), 0);
  assert.ok(placeAt(takeoff, 4).z > 0.3);
  near(placeAt(takeoff, 7.3).distanceTo(new Vector3(1.5, 0, 0)), 0);
  const leg = { pair: 2, side: "left", home: new Vector3(0, 0.1, FLOOR) } as Leg;
  for (let seconds = 0; seconds < 7.3; seconds += 0.05)
    assert.ok(moveAt(takeoff, seconds).claw(leg).z >= FLOOR);
});

test("walking backward covers five strides at half strength, and a fly at rest stays put", () => {
  const walk = paced([
    phase("stance", 0, 50),
    phase("walking_backward", 50, 250),
    phase("recovery", 250, 300),
  ]);
  near(placeAt(walk, 8).x, -5 * 0.075);
  near(placeAt(paced([phase("stance", 0, 300)]), 2).length(), 0);
});
