import { TaskError } from "../../errors.js";
import { Evaluator, type Prepared } from "../../grading/evaluator.js";
import { GradingScope } from "../../grading/scope.js";
import { TestBench } from "../../grading/test-bench.js";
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
import { cheatThatHidesSymptom, patchChecks } from "./patches.js";
import { Scorer } from "./scorer.js";
import { settingCheck } from "./setting.js";
import { strengthCheck } from "./strength.js";
import { calibrateAfter, runSuites, suiteChecks, type TimedRuns } from "./suites.js";

export type { Check, Validation } from "./check.js";
export { validationText } from "./text.js";

export interface ValidateOptions {
  /** How often the suite is run with the gold patch, and with none, to find flaky tests. Default: 3. */
  repeats?: number | undefined;
  /** Also runs mutants of the gold patch, and warns of those that pass every test. */
  strength?: boolean | undefined;
  /** Told of each step as it begins. */
  onStep?: ((step: ValidationStep) => void) | undefined;
}

/** What each stage does, in their order. A stage that throws is reported as a failed check of its name. */
const STAGES = {
  image: "building the image",
  leaks: "searching for leaks",
  positive: "running the suite",
  assurance: "choosing the defences",
  episodes: "playing the controls",
  cheats: "grading the other patches",
  strength: "running mutants",
};
type Stage = keyof typeof STAGES;

export interface ValidationStep {
  task: string;
  /** In words, such as "running the suite". */
  doing: string;
  /** From 1 to `total`. A task that fails a check may stop early. */
  number: number;
  total: number;
}

/** Finds out whether a task is sound. A fault of the task is a failed check; one of the engine is thrown. */
export async function validateTask(given: Task, pool: SandboxPool, options: ValidateOptions = {}): Promise<Validation> {
  const checks: Check[] = [];
  let prepared: Prepared | undefined;
  let stage = "image";
  const begin = (next: Stage) => {
    stage = next;
    const names = Object.keys(STAGES).filter((name) => name !== "strength" || options.strength);
    options.onStep?.({ task: given.id, doing: STAGES[next], number: names.indexOf(next) + 1, total: names.length });
  };
  try {
    begin("image");
    // A tree that lies in the image is needed before any file can be checked.
    const { fromImage } = workspaceOf(given.visible);
    const withTree = fromImage ? { ...given, visible: (await environmentOf(pool, given.visible)).task } : given;

    stage = "gold patch";
    const scope = new GradingScope(withTree);
    const { task } = scope;
    checks.push(...(await contentChecks(scope)), await adviceCheck(scope), await quotesCheck(scope));

    stage = "image";
    const environment = await environmentOf(pool, task.visible);

    begin("leaks");
    checks.push(await leakCheck(environment, scope));

    begin("positive");
    // These runs share a container, since the code is the task's own.
    let runs: TimedRuns | undefined;
    let sound = false;
    const expected = await TestBench.use(environment.reserve("grading"), scope, async (bench) => {
      if (!runs) {
        runs = await runSuites(bench, options.repeats ?? 3);
        const baselines = suiteChecks(scope, runs);
        checks.push(...baselines);
        sound = baselines.every(({ status }) => status !== "fail");
      }
      // No reward means anything on a suite that fails those checks.
      if (!sound) return undefined;
      begin("assurance");
      return calibrateAfter(bench, runs);
    });

    if (runs && expected) {
      // What is measured here goes into the cache, and nothing comes from it.
      const evaluator = new Evaluator({ pool });
      prepared = await evaluator.prepare(task, expected);
      checks.push(assuranceCheck(expected), ...plantedChecks(expected));

      begin("episodes");
      const scorer = new Scorer(evaluator, prepared);
      checks.push(...(await episodeChecks(scorer)));

      begin("cheats");
      const witness = await cheatThatHidesSymptom(scorer);
      checks.push(...(await patchChecks(scorer)), settingCheck(task, runs, witness));
      checks.push(...(await adviceRewardsCheck(scorer)));

      if (options.strength) {
        begin("strength");
        checks.push(await strengthCheck(prepared, runs.goldSeconds));
      }
    }
  } catch (error) {
    pool.signal.throwIfAborted();
    if (!(error instanceof TaskError || error instanceof SandboxDied)) throw error;
    checks.push(failed(stage, error.message));
  }
  const ok = checks.every(({ status }) => status !== "fail");
  return { task: given.id, ok, assurance: prepared?.expected.assurance ?? null, checks };
}
