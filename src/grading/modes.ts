import type { Changes, Tree } from "../task/tree.js";
import type { GuardProfile } from "./guarded/profile.js";
import type { SuiteRun } from "./results.js";
import type { Rules } from "./rules.js";
import type { SealingProfile } from "./sealed/profile.js";

/** With `deciding` in place of a profile, the run trusts the library and learns a profile: it is for the gold patch. */
export type SealedMode = {
  name: "sealed";
  /** The ids of the tests to run. */
  tests: readonly string[];
  /** Ends the run once it has made no progress for this long. */
  stallSeconds?: number;
} & ({ profile: SealingProfile } | { deciding: readonly string[] });

/** How a suite is run. A guarded run with no profile learns one, and is for the gold patch. */
export type Mode = { name: "plain" } | { name: "guarded"; profile?: GuardProfile } | SealedMode;

export const PLAIN: Mode = { name: "plain" };

/** One test run that is about to happen. */
export interface SuitePlan {
  rules: Rules;
  /** The hidden files, or none where only the public suite runs. */
  overlay: Tree;
  /** The suite's files and folders. */
  paths: readonly string[];
}

/** How a mode sets up one test run. */
export interface Arrangement {
  /** For its Python side. */
  settings?: Record<string, unknown>;
  /** The files to collect, where they are fewer than the suite's. */
  paths?: readonly string[];
  /** Files laid over the tree last. */
  files?: Changes;
  /** Added to the suite's time limit. */
  extraSeconds?: number;
  stallSeconds?: number | undefined;
  /** Takes out of the results what the mode put in, and raises its alarms. */
  review?(run: SuiteRun): SuiteRun;
}
