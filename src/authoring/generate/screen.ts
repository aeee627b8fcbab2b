import { z } from "zod";
import { groupBy } from "../../collections.js";
import { TaskError } from "../../errors.js";
import { failuresOf } from "../../testing/tally.js";
import { type Changes, withChanges } from "../../tree/tree.js";
import type { Site } from "../project/reach.js";
import { type Candidate, depthOf, type Origin, siteKey } from "./candidate.js";
import type { Codebase } from "./codebase.js";
import type { Dropped } from "./drops.js";
import type { Journal } from "./journal.js";
import { costOf, settingsFor } from "./suite.js";
import type { Trials } from "./trials.js";

/** A candidate that a fair test catches. */
export interface Bug {
  key: string;
  origin: Origin;
  kinds: string[];
  sites: Site[];
  changes: Changes;
  /** Every test that it makes fail, with the message. */
  failures: ReadonlyMap<string, string>;
  /** Those of them that reach it from above, and that check what the docs settle. Only they may be hidden. */
  fair: string[];
  /** In a pair, the tests that catch each of the two alone. */
  parts?: readonly (readonly string[])[];
}

export interface Bench {
  codebase: Codebase;
  trials: Trials;
  journal: Journal;
  /** What a task's suite should take. */
  suiteSeconds: number;
}

/** Taking more test functions than this out of a suite would leave a hole that shows. */
const MOST_CATCHING = 12;
/** As a multiple of what a task's suite should take. */
const LONGEST_SCREENING = 6;

const screeningSchema = z.object({ ran: z.boolean(), failures: z.array(z.tuple([z.string(), z.string()])) });

/** Runs the tests that can meet a candidate, and judges what they show. */
export async function screen(bench: Bench, candidate: Candidate): Promise<Bug | Dropped> {
  const { codebase, journal, suiteSeconds } = bench;
  const { key, origin, kinds, sites, tests } = candidate;
  if (costOf(codebase, tests) > LONGEST_SCREENING * suiteSeconds) return { dropped: "too_slow" };
  const changes = await candidate.changes();
  if (!changes) return { dropped: "unusable_reply" };

  const screening = await journal.remember(`screen ${key}`, screeningSchema, () => run(bench, changes, tests));
  const failures = new Map(screening.failures);
  if (!screening.ran) return { dropped: "breaks_suite" };
  if (failures.size === 0) return { dropped: "not_caught" };
  if (byFunction(codebase, failures.keys()).size > MOST_CATCHING) return { dropped: "too_wide" };
  const above = [...failures.keys()].filter((test) => (depthOf(codebase.reach, test, sites) ?? 0) > 0);
  if (above.length === 0) return { dropped: "too_shallow" };
  const fair = above.filter((test) => codebase.docs.support(test, { sites, changes, failures }).supported);
  return fair.length > 0 ? { key, origin, kinds, sites, changes, failures, fair } : { dropped: "undocumented" };
}

/** Groups the cases of one test function, and its runs in each class that inherits it. */
export function byFunction({ reach }: Codebase, tests: Iterable<string>): Map<string, string[]> {
  return groupBy(tests, (test) => {
    const definition = reach.get(test)?.definition;
    return definition ? siteKey(definition) : test;
  });
}

/** Whether a test failed by an assertion, and not by an error that the code raised. */
export function isWrongValue(message: string): boolean {
  return /^(assert\b|AssertionError\b|Failed: )/.test(message);
}

async function run(
  { codebase, trials }: Bench,
  changes: Changes,
  tests: readonly string[],
): Promise<z.output<typeof screeningSchema>> {
  const settings = { ...settingsFor(codebase, tests), timeoutS: Math.ceil(2 + 6 * costOf(codebase, tests)) };
  try {
    const result = await trials.use((trial) => trial.run(withChanges(codebase.tree, changes), settings));
    const ran = result.problem === undefined && tests.every((test) => result.tests.has(test));
    const failing = ran ? failuresOf(result).filter((test) => codebase.reach.has(test)) : [];
    return { ran, failures: failing.map((test) => [test, result.messages.get(test) ?? ""]) };
  } catch (error) {
    if (error instanceof TaskError) return { ran: false, failures: [] };
    throw error;
  }
}
