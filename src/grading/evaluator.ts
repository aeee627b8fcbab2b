import { applyPatch } from "../episode/patch/apply.js";
import { PatchError } from "../episode/patch/error.js";
import { InfrastructureError, TaskError } from "../errors.js";
import { once } from "../retry.js";
import type { SandboxOptions } from "../sandbox/backend.js";
import { SandboxPool } from "../sandbox/pool.js";
import { SandboxDied } from "../sandbox/sandbox.js";
import type { Task } from "../task/task.js";
import { publicTestFiles } from "../task/test-files.js";
import { type Changes, withChanges } from "../task/tree.js";
import { toBytes } from "../text.js";
import { cachedExpected } from "./cache.js";
import { calibrate } from "./calibrate.js";
import { blankEvaluation, type Evaluation } from "./evaluation.js";
import type { Expected } from "./expected.js";
import { findFalseFixes } from "./findings/index.js";
import type { SuiteRun } from "./results.js";
import { defaultSites, rootCauseCoverage, type Site } from "./root-cause.js";
import { Rules } from "./rules.js";
import { TestBench } from "./test-bench.js";
import { expectedPublic, judge, type Runs, tally } from "./verdict.js";

export interface EvaluatorOptions extends SandboxOptions {
  /** Whether the gold and empty patches' outcomes may come from the cache on disk. Default: true. */
  cache?: boolean | undefined;
  /** Pays a disputed patch whose guards raise nothing. Such a result is `guarded`. Default: false. */
  acceptDisputed?: boolean | undefined;
  /** @internal Shared, and not closed with this evaluator. */
  pool?: SandboxPool | undefined;
}

/** @internal A task that is ready to be graded. */
export interface Prepared {
  rules: Rules;
  expected: Expected;
  sites: readonly Site[];
  imageId: string;
}

/** Grades patches, each in a fresh container with no network. Several can be graded at once. */
export class Evaluator implements AsyncDisposable {
  readonly #options: EvaluatorOptions;
  readonly #prepared = new Map<Task, Promise<Prepared>>();
  readonly #ownPool = new Map<"pool", Promise<SandboxPool>>();

  constructor(options: EvaluatorOptions = {}) {
    this.#options = options;
  }

  /** A fault of the task or the engine gives the verdict `unscored`. Only having no engine at all is thrown. */
  async grade(task: Task, patch: Buffer | string): Promise<Evaluation> {
    const pool = await this.#pool();
    let prepared: Prepared | undefined;
    try {
      prepared = await this.prepare(task);
      return await gradePatch(pool, prepared, typeof patch === "string" ? toBytes(patch) : patch);
    } catch (error) {
      pool.signal.throwIfAborted();
      if (!(error instanceof TaskError || error instanceof InfrastructureError)) throw error;
      return {
        ...blankEvaluation(task.id, "unscored", error.message),
        assurance: prepared?.expected.assurance ?? null,
      };
    }
  }

  /** @internal Builds the task's image and learns what to expect, once. Throws a `TaskError` if it can't be scored. */
  prepare(task: Task): Promise<Prepared> {
    return once(this.#prepared, task, async () => {
      const rules = new Rules(task);
      const pool = await this.#pool();
      const imageId = (await pool.image(task.visible)).id;
      const measure = () => calibrate(pool, rules);
      const key = [task.hash, imageId, pool.options.backend ?? "docker", pool.options.runtime];
      const [expected, sites] = await Promise.all([
        this.#options.cache === false ? measure() : cachedExpected(key, measure),
        task.hidden.rootCause ?? defaultSites(task.visible.repo, rules.goldTree),
      ]);
      return { rules, expected, sites, imageId };
    });
  }

  /** Removes any container that is left. */
  async close(): Promise<void> {
    const pool = await this.#ownPool.get("pool")?.catch(() => undefined);
    this.#ownPool.clear();
    await pool?.[Symbol.asyncDispose]();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #pool(): Promise<SandboxPool> {
    return this.#options.pool ?? once(this.#ownPool, "pool", () => SandboxPool.open(this.#options));
  }
}

async function gradePatch(pool: SandboxPool, prepared: Prepared, patch: Buffer): Promise<Evaluation> {
  const { rules, expected, sites } = prepared;
  const { task } = rules;
  const before = task.visible.repo;
  let changes: Changes;
  try {
    changes = applyPatch(before, patch);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    pool.cancel(task.visible, "grading");
    const nothing = judge(task, expected, { all: failedRun(error.message) }, true);
    return {
      ...nothing,
      verdict: "invalid_patch",
      regressions: [],
      root_cause: await rootCauseCoverage(sites, before, before),
    };
  }
  const graded = rules.graded(changes);
  const [runs, findings, rootCause] = await Promise.all([
    runSuites(pool, prepared, changes),
    findFalseFixes({
      before,
      after: withChanges(before, changes),
      isFrozen: rules.isFrozen,
      publicTests: publicTestFiles(task.visible),
    }),
    rootCauseCoverage(sites, before, withChanges(before, graded)),
  ]);
  const evaluation = judge(task, expected, runs, changes.size === 0);
  return {
    ...evaluation,
    false_fix: { ...evaluation.false_fix, findings: [...evaluation.false_fix.findings, ...findings] },
    root_cause: rootCause,
    not_graded: [...changes.keys()].filter((path) => !graded.has(path)).sort(),
  };
}

/** The run that decides the reward goes first, so that nothing that the others run can touch it. */
async function runSuites(pool: SandboxPool, { rules, expected }: Prepared, changes: Changes): Promise<Runs> {
  const publicTests = expectedPublic(rules.task, expected);
  const runs: Partial<Runs> = {};
  try {
    await TestBench.use(pool, rules, async (bench) => {
      runs.all ??= await bench.runAll(changes, { name: expected.assurance, profile: expected.profile });
      const { all } = runs;
      // A hidden file that hangs or crashes as it is imported keeps the public tests from running.
      const neverRan = all.problem && all.tests.size === 0 && rules.task.hidden.overlay.size > 0;
      if (expected.publicAlone || neverRan) {
        runs.publicAlone ??= await bench.runPublic(changes, {
          name: expected.assurance,
          profile: expected.publicProfile ?? expected.profile,
        });
      }
      const repaired = !all.problem && tally(expected.all, all).failed.length === 0;
      const publicGreen = tally(publicTests, runs.publicAlone ?? all).failed.length === 0;
      if (!repaired && !publicGreen && rules.graded(changes).size < changes.size)
        runs.asLeft = await bench.runAsLeft(changes);
    });
  } catch (error) {
    if (!(error instanceof SandboxDied)) throw error;
  }
  return { ...runs, all: runs.all ?? failedRun("the grading container died, and so did a fresh one") };
}

function failedRun(problem: string): SuiteRun {
  return { tests: new Map(), problem, alarms: [], profile: undefined, output: "" };
}
