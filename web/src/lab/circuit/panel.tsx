import type { Lab } from "../client";
export const Circuits = (_: { lab: Lab }) => null;
