import { TaskError } from "../../errors.js";
import { Evaluator, type Prepared } from "../../grading/evaluator.js";
import { Rules } from "../../grading/rules.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { SandboxDied } from "../../sandbox/sandbox.js";
import type { Task } from "../../task/task.js";
import { adviceCheck, adviceRewardsCheck } from "./advice.js";
import { assuranceCheck } from "./assurance.js";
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
export async function validateTask(task: Task, pool: SandboxPool, options: ValidateOptions = {}): Promise<Validation> {
  const checks: Check[] = [];
  let prepared: Prepared | undefined;
  let stage = "gold patch";
  try {
    const rules = new Rules(task);
    checks.push(...(await contentChecks(rules)), await adviceCheck(rules), await quotesCheck(rules));

    stage = "image";
    await pool.image(task.visible);

    stage = "leaks";
    checks.push(await leakCheck(pool, rules));

    stage = "positive";
    const runs = await runSuites(pool, rules, options.repeats ?? 3);
    const controls = suiteChecks(rules, runs);
    checks.push(...controls);

    // No reward means anything on a suite that fails its controls.
    if (controls.every(({ status }) => status !== "fail")) {
      stage = "assurance";
      const evaluator = new Evaluator({ pool, cache: false });
      prepared = await evaluator.prepare(task);
      checks.push(assuranceCheck(prepared.expected));

      stage = "episodes";
      checks.push(...(await episodeChecks(pool, evaluator, prepared)));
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
  return { task: task.id, ok, assurance: prepared?.expected.assurance ?? null, checks };
}
