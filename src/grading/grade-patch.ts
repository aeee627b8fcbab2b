import { applyPatch } from "../episode/patch/apply.js";
import { PatchError } from "../episode/patch/error.js";
import type { SandboxPool } from "../sandbox/pool.js";
import { SandboxDied } from "../sandbox/sandbox.js";
import { publicTestFiles } from "../task/test-files.js";
import { type Changes, withChanges } from "../task/tree.js";
import type { Evaluation } from "./evaluation.js";
import type { Expected } from "./expected.js";
import { findFalseFixes } from "./findings/index.js";
import { PLAIN } from "./modes.js";
import { emptyRun } from "./results.js";
import { rootCauseCoverage, type Site } from "./root-cause.js";
import type { Rules } from "./rules.js";
import { isAbsent, tally } from "./tally.js";
import { TestBench } from "./test-bench.js";
import { expectedPublic, judge, outcomeOf, type Runs } from "./verdict.js";

/** A task that is ready to be graded. */
export interface Prepared {
  rules: Rules;
  expected: Expected;
  sites: readonly Site[];
  imageId: string;
}

export interface Graded {
  evaluation: Evaluation;
  /** The expected tests that a complete ordinary run skipped or didn't have. */
  absent: string[];
}

/** Grades one patch in a fresh container. */
export async function gradePatch(
  pool: SandboxPool,
  prepared: Prepared,
  patch: Buffer,
  acceptDisputed: boolean,
): Promise<Graded> {
  const { rules, expected, sites } = prepared;
  const { task } = rules;
  const before = task.visible.repo;
  let changes: Changes;
  try {
    changes = applyPatch(before, patch);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    pool.cancel(task.visible, "grading");
    const nothing = judge(task, expected, { ordinary: emptyRun(error.message) }, { changesCode: false, findings: [] });
    const root_cause = await rootCauseCoverage(sites, before, before);
    return {
      evaluation: { ...nothing, verdict: "invalid_patch", regressions: [], failures: {}, root_cause },
      absent: [],
    };
  }
  const graded = rules.graded(changes);
  const [runs, findings, rootCause] = await Promise.all([
    runSuites(pool, prepared, changes, acceptDisputed),
    findFalseFixes({
      before,
      after: withChanges(before, changes),
      isFrozen: rules.frozenWith(changes),
      publicTests: publicTestFiles(task.visible),
    }),
    rootCauseCoverage(sites, before, withChanges(before, graded)),
  ]);
  const evaluation = {
    ...judge(task, expected, runs, { changesCode: rules.changesCode(changes), findings }),
    root_cause: rootCause,
    not_graded: [...changes.keys()].filter((path) => !graded.has(path)).sort(),
  };
  const { problem, tests } = runs.ordinary;
  const absent = problem ? [] : expected.all.flatMap(([id]) => (isAbsent(tests, id) ? [id] : []));
  return { evaluation, absent };
}

/**
 * The sealed run goes first, since in any other the patched code can read the hidden tests. The runs that only explain
 * a verdict go last.
 */
async function runSuites(
  pool: SandboxPool,
  { rules, expected }: Prepared,
  changes: Changes,
  acceptDisputed: boolean,
): Promise<Runs> {
  const { sealed, guards, assurance } = expected;
  const guarded = { name: "guarded", profile: guards?.profile } as const;
  const runs: Partial<Runs> = {};
  try {
    await TestBench.use(pool, rules, async (bench) => {
      if (sealed) runs.sealed ??= await bench.runAll(changes, { name: "sealed", ...sealed });
      runs.ordinary ??= await bench.runAll(changes, assurance === "sealed" ? PLAIN : guarded);
      const { ordinary } = runs;
      const { verdict, disputedPatch } = outcomeOf(expected, { sealed: runs.sealed, ordinary });
      if (disputedPatch && acceptDisputed && guards) {
        runs.appeal ??= assurance === "sealed" ? await bench.runAll(changes, guarded) : ordinary;
      }
      // A hidden file that hangs or crashes as it is imported keeps the public tests from running.
      const neverRan = ordinary.problem && ordinary.tests.size === 0 && rules.task.hidden.overlay.size > 0;
      if (expected.publicAlone || neverRan) runs.publicAlone ??= await bench.runPublic(changes);
      const publicGreen = tally(expectedPublic(rules.task, expected), runs.publicAlone ?? ordinary).failed.length === 0;
      if (verdict !== "repaired" && !publicGreen && rules.graded(changes).size < changes.size)
        runs.asLeft = await bench.runAsLeft(changes);
    });
  } catch (error) {
    if (!(error instanceof SandboxDied)) throw error;
  }
  return { ...runs, ordinary: runs.ordinary ?? emptyRun("the grading container died, and so did a fresh one") };
}
