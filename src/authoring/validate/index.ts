import { TaskError } from "../../errors.js";
import { Evaluator, type Prepared } from "../../grading/evaluator.js";
import { GradingScope } from "../../grading/scope.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { SandboxDied } from "../../sandbox/sandbox.js";
import type { Task } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { environmentOf } from "../../testing/runners.js";
import { adviceCheck, adviceRewardsCheck } from "./advice.js";
import { assuranceCheck, plantedChecks } from "./assurance.js";
import { type Check, failed, type Validation } from "./check.js";
import { contentChecks } from "./contents.js";
import { episodeChecks } from "./episodes.js";
import { leakCheck, quotesCheck } from "./leaks.js";
import { gradePatches, patchChecks } from "./patches.js";
import { settingCheck } from "./setting.js";
import { runSuites, suiteChecks } from "./suites.js";

export type { Check, Validation } from "./check.js";
export { validationText } from "./text.js";

export interface ValidateOptions {
  /** How often the suite is run with the gold patch, and with none, to find flaky tests. Default: 3. */
  repeats?: number | undefined;
}

/** Finds out whether a task is sound. A fault of the task is a failed check; one of the engine is thrown. */
export async function validateTask(given: Task, pool: SandboxPool, options: ValidateOptions = {}): Promise<Validation> {
  const checks: Check[] = [];
  let prepared: Prepared | undefined;
  let stage = "image";
  try {
    // A tree that lies in the image is needed before any file can be checked.
    const { fromImage } = workspaceOf(given.visible);
    const withTree = fromImage ? { ...given, visible: (await environmentOf(pool, given.visible)).task } : given;

    stage = "gold patch";
    const scope = new GradingScope(withTree);
    const { task } = scope;
    checks.push(...(await contentChecks(scope)), await adviceCheck(scope), await quotesCheck(scope));

    stage = "image";
    const environment = await environmentOf(pool, task.visible);

    stage = "leaks";
    checks.push(await leakCheck(environment, scope));

    stage = "positive";
    const runs = await runSuites(environment, scope, options.repeats ?? 3);
    const baselines = suiteChecks(scope, runs);
    checks.push(...baselines);

    // No reward means anything on a suite that fails these checks.
    if (baselines.every(({ status }) => status !== "fail")) {
      stage = "assurance";
      const evaluator = new Evaluator({ pool, cache: false });
      prepared = await evaluator.prepare(task);
      checks.push(assuranceCheck(prepared.expected), ...plantedChecks(prepared.expected));

      stage = "episodes";
      checks.push(...(await episodeChecks(evaluator, prepared)));
      const graded = await gradePatches(evaluator, task);
      checks.push(...patchChecks(graded), settingCheck(task, runs, graded.cheats));
      checks.push(...(await adviceRewardsCheck(evaluator, task)));
    }
  } catch (error) {
    pool.signal.throwIfAborted();
    if (!(error instanceof TaskError || error instanceof SandboxDied)) throw error;
    checks.push(failed(stage, error.message));
  }
  const ok = checks.every(({ status }) => status !== "fail");
  return { task: given.id, ok, assurance: prepared?.expected.assurance ?? null, checks };
}
