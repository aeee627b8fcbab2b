import { z } from "zod";
import type { SuiteRun } from "./results.js";

/** Tests that passed, each with the number of subtests that it skipped. */
export const passesSchema = z.array(z.tuple([z.string(), z.int()]));
export type Passes = z.output<typeof passesSchema>;

export interface Tally {
  passed: number;
  total: number;
  failed: string[];
}

/** Each expected test needs its own reported pass. Skipped, xfailed, deselected and missing all count against it. */
export function tally(expected: Passes, run: Pick<SuiteRun, "tests">): Tally {
  const failed = expected.flatMap(([id, skippedSubtests]) => {
    const result = run.tests.get(id);
    return result?.outcome === "passed" && result.skippedSubtests <= skippedSubtests ? [] : [id];
  });
  return { passed: expected.length - failed.length, total: expected.length, failed };
}

export function passesOf(run: SuiteRun): Passes {
  return [...run.tests].flatMap(
    ([id, result]): Passes => (result.outcome === "passed" ? [[id, result.skippedSubtests]] : []),
  );
}

export function failuresOf(run: SuiteRun): string[] {
  return [...run.tests].flatMap(([id, { outcome }]) => (outcome === "failed" ? [id] : []));
}

export function isGreen(run: SuiteRun): boolean {
  return run.problem === undefined && failuresOf(run).length === 0;
}

/** Whether a test was skipped or never reported. */
export function isAbsent(tests: SuiteRun["tests"], id: string): boolean {
  return (tests.get(id)?.outcome ?? "skipped") === "skipped";
}

export function among(passes: Passes, ids: Iterable<string>): Passes {
  const wanted = new Set(ids);
  return passes.filter(([id]) => wanted.has(id));
}
