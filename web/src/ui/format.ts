export const count = (value: number) => Math.round(value).toLocaleString("en-US");
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const plural = (amount: number, noun: string) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const hertz = (value: number) => `${Number(value.toFixed(1))} Hz`;
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
// A half goes to the even side, as in the terminal.
const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0, roundingMode: "halfEven" });
export const percent = (share: number) => `${whole.format(100 * share)}%`;
export const listed = (items: string[]) => new Intl.ListFormat("en-GB").format(items);
