// It runs in the browser too.
import type { Estimate } from "./summary-schema.js";

/** The normal quantile that leaves 2.5% in each tail. */
const Z = 1.959963984540054;
/** The normal quantile with 80% below it. */
const Z_POWER = 0.8416212335729143;

/**
 * The mean of one share for each task, with Wilson's interval for as many trials as there are tasks. No share varies
 * more than a coin with the same mean, so this errs on the wide side, and repeating attempts can't narrow it.
 */
export function rateEstimate(shares: readonly number[]): Estimate | null {
  const value = mean(shares);
  if (value === null) return null;
  const n = shares.length;
  const centre = (n * value + Z ** 2 / 2) / (n + Z ** 2);
  const half = (Z * Math.sqrt(n * value * (1 - value) + Z ** 2 / 4)) / (n + Z ** 2);
  return { value: round(value), low: round(centre - half), high: round(centre + half), tasks: n };
}

/**
 * The mean of one difference for each task, each from -1 to 1. The interval is the normal one after adding a task
 * won and a task lost, so that it never collapses to a point. For single attempts that is Bonett and Price's.
 */
export function differenceEstimate(differences: readonly number[]): Estimate | null {
  const value = mean(differences);
  if (value === null) return null;
  const padded = [...differences, 1, -1];
  const centre = sum(padded) / padded.length;
  const half = (Z * Math.sqrt(sum(padded.map((each) => (each - centre) ** 2)))) / padded.length;
  const [low, high] = [Math.max(-1, centre - half), Math.min(1, centre + half)];
  return { value: round(value), low: round(low), high: round(high), tasks: differences.length };
}

/**
 * How many tasks in all give a difference that is truly this large an 80% chance of an interval without 0: the usual
 * sample size for a paired test, rounded up to two digits. The difference must not be 0.
 */
export function tasksToTell({ value, low, high, tasks }: Estimate): number {
  // The spread between tasks is read back from the interval, on the side that is not cut off at -1 or 1.
  const centre = (value * tasks) / (tasks + 2);
  const deviation = (Math.max(high - centre, centre - low) * Math.sqrt(tasks + 2)) / Z;
  const needed = Math.max(tasks + 1, Math.ceil((((Z + Z_POWER) * deviation) / value) ** 2));
  const unit = 10 ** Math.max(0, `${needed}`.length - 2);
  return Math.ceil(needed / unit) * unit;
}

/** Whether a difference is within the noise. */
export function holdsZero({ low, high }: Estimate): boolean {
  return low <= 0 && high >= 0;
}

export function negated({ value, low, high, tasks }: Estimate): Estimate {
  return { value: 0 - value, low: 0 - high, high: 0 - low, tasks };
}

/** The chance that `k` of `attempts`, drawn without replacement, are all among `chosen` of them. */
export function allDrawnFrom(chosen: number, attempts: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, chosen - drawn) / (attempts - drawn);
  return chance;
}

export function mean(values: readonly number[]): number | null {
  return values.length > 0 ? sum(values) / values.length : null;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** To six decimals, and never -0, so that a figure equals itself after a trip through JSON. */
export function round(value: number): number {
  return Math.round(value * 1e6) / 1e6 + 0;
}
