import type { ArmDifference } from "../api/types";

export type Interval = readonly unknown[] | null;
type Form = (value: number) => string;

const signed = (text: string) => (Number.parseFloat(text) > 0 ? `+${text}` : text.replace("-", "−"));
export const calls: Form = (value) => value.toFixed(2);
export const share: Form = (value) => `${(100 * value).toFixed(1)}%`;
export const change: Form = (value) => signed(`${(Math.round(1000 * value) / 10).toFixed(1)}%`);
export const points: Form = (value) => change(value).replace("%", " points");
export const size: Form = (value) => signed(`${(Math.round(10 * value) / 10).toFixed(1)}`);

export const ends = (interval: Interval) => (interval ?? []).map(Number);
export const range = (interval: Interval, form: Form) => ends(interval).map(form).join(" to ");
export const pValue = ({ corrected_p_value: p }: ArmDifference) => (p < 0.001 ? "<0.001" : p.toFixed(3));

export const TONES: Record<string, string> = { better: "good", worse: "bad" };
