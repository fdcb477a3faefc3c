import assert from "node:assert/strict";
import { test } from "node:test";
import { blend, typingLegs, waitingLegs } from "../src/scene/motion";
import { Clock } from "../src/typing/clock";
import { Script } from "../src/typing/script";
import { holdTime, rig } from "./support";

const keysOf = (text: string) => new Script(text, rig).keys.map(({ name }) => name);

test("each character has its key, shifted or accented", () => {
  assert.deepEqual(keysOf("aZ ?\t\n"), ["A", "Z", "Space", "/", "Tab", "Enter"]);
  assert.deepEqual(keysOf("\u00e9e\u0301\r\n"), ["E", "E", "Enter"]);
});

test("what no key has is one tap on the compose key, and is never shown in halves", () => {
  const family = "👨‍👩‍👧";
  assert.deepEqual(keysOf(`蝿${family}`), ["Right Alt", "Right Alt"]);
  assert.equal(new Script(`${family}!`, rig).textBy(120), family);
});

test("a tap lands at the end of its interval", () => {
  const script = new Script("Fix", rig);
  assert.equal(script.duration, 360);
  const typed = [-500, 0, 119, 120, 359, 360, 9000].map((elapsed) => script.textBy(elapsed));
  assert.deepEqual(typed, ["", "", "", "F", "Fi", "Fix", "Fix"]);
  assert.equal(new Script("", rig).duration, 0);
});

test("the claw is on a key when its tap lands, and the fly stands before and after", () => {
  const script = new Script("Fix", rig);
  const legs = [0, 120, 240, 360, 480].map((elapsed) => typingLegs(rig, { script, elapsed }));
  const poses = ["stand", "press F", "press I", "press X", "stand"].map((name) => rig.poses[name]);
  const rounded = (pose?: number[]) => pose?.map((angle) => angle.toFixed(6));
  assert.deepEqual(legs.map(rounded), poses.map(rounded));
});

test("a waiting fly grooms for four seconds in every eleven", () => {
  const grooming = [1, 4.9, 5.5, 8.5, 9.5, 15.9, 16.5].map(
    (second) => waitingLegs(rig, second) !== rig.poses.stand,
  );
  assert.deepEqual(grooming, [false, false, true, true, false, false, true]);
});

test("a blend goes part of the way, and keeps what the other pose lacks", () => {
  assert.deepEqual(blend([0, 10, 7], [4, 2], 0.25), [1, 8, 7]);
});

test("the clock moves only while it runs, at its latest rate", (context) => {
  const pass = holdTime(context);
  const clock = new Clock();
  pass(100);
  assert.deepEqual([clock.now(), clock.running], [0, false]);
  clock.run();
  pass(100);
  clock.run(4);
  pass(50);
  assert.deepEqual([clock.now(), clock.running], [300, true]);
  clock.stop();
  pass(1000);
  assert.deepEqual([clock.now(), clock.running], [300, false]);
});

test("a seek neither starts nor stops the clock", (context) => {
  const pass = holdTime(context);
  const clock = new Clock();
  clock.seek(700);
  pass(100);
  assert.equal(clock.now(), 700);
  clock.run(2);
  pass(100);
  clock.seek(40);
  pass(5);
  assert.equal(clock.now(), 50);
});
