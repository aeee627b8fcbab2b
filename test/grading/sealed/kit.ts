import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PLAIN } from "../../../src/grading/modes.js";
import type { SuiteRun } from "../../../src/grading/results.js";
import { Rules } from "../../../src/grading/rules.js";
import { sealingProfileSchema } from "../../../src/grading/sealed/profile.js";
import { TestBench } from "../../../src/grading/test-bench.js";
import type { SandboxPool } from "../../../src/sandbox/pool.js";
import { readTree } from "../../../src/task/read-tree.js";
import type { Task } from "../../../src/task/task.js";
import { type Files, makeTask, treeOf } from "../../support/tasks.js";

const fixture = (path: string) => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url));
const filesOf = (folder: string): Files =>
  Object.fromEntries([...readTree(fixture(folder))].map(([path, file]) => [path, file.content.toString()]));

export const source = (path: string) => readFileSync(fixture(path), "utf8");

export const FIX: Files = {
  "kit/median.py": "import statistics\n\n\ndef median(values):\n    return statistics.median(values)\n",
};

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
export function withRuns<T>(pool: SandboxPool, task: Task, work: (run: Run) => Promise<T>): Promise<T> {
  const rules = new Rules(task);
  return TestBench.use(pool, rules, async (bench) => {
    const tests = [...(await bench.runAll(rules.gold, PLAIN)).tests.keys()];
    const learning = await bench.runAll(rules.gold, { name: "sealed", tests, deciding: tests });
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
