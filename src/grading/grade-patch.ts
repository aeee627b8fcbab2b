import { findFalseFixes } from "../language/index.js";
import type { Environment } from "../sandbox/environment.js";
import type { Reservation } from "../sandbox/reservation.js";
import { SandboxDied } from "../sandbox/sandbox.js";
import { type Mode, PLAIN } from "../testing/defences.js";
import { emptyRun } from "../testing/results.js";
import { isAbsent, tally } from "../testing/tally.js";
import { publicTestFiles } from "../testing/test-files.js";
import { applyPatch } from "../tree/patch/apply.js";
import { PatchError } from "../tree/patch/error.js";
import { type Changes, withChanges } from "../tree/tree.js";
import type { Evaluation } from "./evaluation.js";
import type { Expected } from "./expected.js";
import { keptOnlyOfficially, officialVerdict } from "./official.js";
import { rootCauseCoverage, type Site } from "./root-cause.js";
import type { GradingScope } from "./scope.js";
import { TestBench } from "./test-bench.js";
import { expectedPublic, judge, outcomeOf, type Runs } from "./verdict.js";

/** A task that is ready to be graded. */
export interface Prepared {
  scope: GradingScope;
  expected: Expected;
  sites: readonly Site[];
  environment: Environment;
}

export interface Graded {
  evaluation: Evaluation;
  /** The expected tests that a complete ordinary run skipped or didn't have. */
  absent: string[];
}

/** Grades one patch in a fresh container. */
export async function gradePatch(
  sandboxes: Reservation,
  prepared: Prepared,
  patch: Buffer,
  acceptDisputed: boolean,
): Promise<Graded> {
  const { scope, expected, sites } = prepared;
  const { task } = scope;
  const before = task.visible.repo;
  let changes: Changes;
  try {
    changes = applyPatch(before, patch);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    const nothing = judge(scope, expected, { ordinary: emptyRun(error.message) }, { changesCode: false, findings: [] });
    const root_cause = await rootCauseCoverage(sites, before, before);
    return {
      evaluation: { ...nothing, verdict: "invalid_patch", regressions: [], failures: {}, root_cause },
      absent: [],
    };
  }
  const graded = scope.graded(changes);
  const [runs, findings, rootCause] = await Promise.all([
    runSuites(sandboxes, prepared, changes, acceptDisputed),
    findFalseFixes({
      before,
      after: withChanges(before, changes),
      isFrozen: scope.frozenWith(changes),
      publicTests: publicTestFiles(task.visible),
    }),
    rootCauseCoverage(sites, before, withChanges(before, graded)),
  ]);
  const judged = judge(scope, expected, runs, { changesCode: scope.changesCode(changes), findings });
  const swebench = officialVerdict(scope, expected, changes, runs, judged);
  const evaluation = {
    ...judged,
    ...(swebench && { swebench }),
    root_cause: rootCause,
    not_graded: [...changes.keys()].filter((path) => !graded.has(path)).sort(),
  };
  const { problem, tests } = runs.ordinary;
  const absent = problem ? [] : expected.all.flatMap(([id]) => (isAbsent(tests, id) ? [id] : []));
  return { evaluation, absent };
}

/** The ordinary run has the guards, unless every test is sealed or the runner has none. */
export function ordinaryMode({ assurance, guards }: Expected): Mode {
  return assurance === "guarded" ? { name: "guarded", profile: guards?.profile } : PLAIN;
}

/**
 * The sealed run goes first, since in any other the patched code can read the hidden tests. The runs that only explain
 * a verdict go last.
 */
async function runSuites(
  sandboxes: Reservation,
  { scope, expected }: Prepared,
  changes: Changes,
  acceptDisputed: boolean,
): Promise<Runs> {
  const { sealed, guards, assurance } = expected;
  const guarded = { name: "guarded", profile: guards?.profile } as const;
  const runs: Partial<Runs> = {};
  try {
    await TestBench.use(sandboxes, scope, async (bench) => {
      if (sealed) runs.sealed ??= await bench.runAll(changes, { name: "sealed", ...sealed });
      runs.ordinary ??= await bench.runAll(changes, ordinaryMode(expected));
      const { ordinary } = runs;
      const { verdict, disputedPatch } = outcomeOf(expected, { sealed: runs.sealed, ordinary });
      if (disputedPatch && acceptDisputed && guards) {
        runs.appeal ??= assurance === "sealed" ? await bench.runAll(changes, guarded) : ordinary;
      }
      // A hidden file that hangs or crashes as it is imported keeps the public tests from running.
      const neverRan = ordinary.problem && ordinary.tests.size === 0 && scope.task.hidden.overlay.size > 0;
      if (expected.publicAlone || neverRan) runs.publicAlone ??= await bench.runPublic(changes);
      const publicGreen = tally(expectedPublic(scope, expected), runs.publicAlone ?? ordinary).failed.length === 0;
      if (verdict !== "repaired" && !publicGreen && scope.graded(changes).size < changes.size)
        runs.asLeft = await bench.runAsLeft(changes);
      if (keptOnlyOfficially(scope, changes).length > 0) runs.official = await bench.runUnfrozen(changes);
    });
  } catch (error) {
    if (!(error instanceof SandboxDied)) throw error;
  }
  return { ...runs, ordinary: runs.ordinary ?? emptyRun("the grading container died, and so did a fresh one") };
}
