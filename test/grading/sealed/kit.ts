import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { GradingScope } from "../../../src/grading/scope.js";
import { TestBench } from "../../../src/grading/test-bench.js";
import type { SandboxPool } from "../../../src/sandbox/pool.js";
import type { Task } from "../../../src/task/task.js";
import { PLAIN } from "../../../src/testing/defences.js";
import { sealingProfileSchema } from "../../../src/testing/pytest/sealed/profile.js";
import type { SuiteRun } from "../../../src/testing/results.js";
import { environmentOf } from "../../../src/testing/runners.js";
import { readTree } from "../../../src/tree/read.js";
import { type Files, makeTask, treeOf } from "../../support/tasks.js";

const fixture = (path: string) => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url));
const filesOf = (folder: string): Files =>
  Object.fromEntries([...readTree(fixture(folder))].map(([path, file]) => [path, file.content.toString()]));

export const source = (path: string) => readFileSync(fixture(path), "utf8");

export const FIX: Files = {
  "kit/median.py": "import statistics\n\n\ndef median(values):\n    return statistics.median(values)\n",
};

/** What a group of tests runs on. It is read only once they run, so a `beforeAll` may fill it. */
export interface Setting {
  pool: SandboxPool;
  /** Other files of each task's folder, such as a Dockerfile that chooses the interpreter. */
  files?: Files;
}

/** A task on the one fixture repository, whose hidden suite is `kit/tests/test_NAME.py`. */
export function kitTask(name: string, overlay: Files = {}, files: Files = {}): Promise<Task> {
  return makeTask({
    repo: filesOf("repo"),
    gold: FIX,
    overlay: { ...filesOf("overlay"), ...overlay },
    tests: { hidden: [`kit/tests/test_${name}.py`] },
    files,
  });
}

/** Runs the suite with the gold fix and these files. */
export type Run = (files?: Files, mode?: "sealed" | "plain") => Promise<SuiteRun>;

/** In one container, which has first learnt from the gold patch. Every test is put into the sealed run. */
export async function withRuns<T>(pool: SandboxPool, task: Task, work: (run: Run) => Promise<T>): Promise<T> {
  const scope = new GradingScope(task);
  return TestBench.use((await environmentOf(pool, task.visible)).reserve("grading"), scope, async (bench) => {
    const tests = [...(await bench.runAll(scope.gold, PLAIN)).tests.keys()];
    const learning = await bench.runAll(scope.gold, { name: "sealed", tests, deciding: tests });
    const profile = sealingProfileSchema.parse(learning.profile);
    return work((files = {}, name = "sealed") => bench.runAll(treeOf({ ...FIX, ...files }), { name, tests, profile }));
  });
}

/** The hidden tests that had this outcome, by name. */
export function named(run: SuiteRun, outcome: string): string[] {
  return [...run.tests].flatMap(([id, result]) =>
    result.outcome === outcome && !id.includes("test_median") ? [id.slice(id.indexOf("::") + 2)] : [],
  );
}

export function outcomes(run: SuiteRun): Record<string, string> {
  return Object.fromEntries([...run.tests].map(([id, { outcome }]) => [id, outcome]));
}
