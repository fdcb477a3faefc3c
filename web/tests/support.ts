import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import shipped from "../../body/flyrig/assets/rig.json";
import type { Rig } from "../src/typing/rig";

export const rig = shipped as unknown as Rig;

type Some<T> = T extends object ? { [Key in keyof T]?: Some<T[Key]> } : T;

/** A view with only the fields that a test is about. */
export const some = <T>(fields: Some<T>) => fields as T;

export function near(actual: number, expected: number): void {
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);
}

/** Holds `performance.now` still, and returns the function that moves it on. */
export function holdTime(context: TestContext): (milliseconds: number) => void {
  let now = 5000;
  context.mock.method(performance, "now", () => now);
  return (milliseconds) => {
    now += milliseconds;
  };
}

/** Lets every promise that can settle do so. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));
