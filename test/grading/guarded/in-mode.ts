import { expect } from "vitest";
import { runBaselines } from "../../../src/grading/baselines.js";
import type { Evaluation } from "../../../src/grading/evaluation.js";
import type { Expected } from "../../../src/grading/expected.js";
import { GradingScope } from "../../../src/grading/scope.js";
import { TestBench } from "../../../src/grading/test-bench.js";
import { judge } from "../../../src/grading/verdict.js";
import type { SandboxPool } from "../../../src/sandbox/pool.js";
import type { Task } from "../../../src/task/task.js";
import { calibrateGuards } from "../../../src/testing/pytest/guarded/calibrate.js";
import { environmentOf } from "../../../src/testing/runners.js";
import type { Changes } from "../../../src/tree/tree.js";

export interface Grader {
  grade(changes: Changes): Promise<Evaluation>;
  expected: Expected;
}

/** Grades in one container by the ordinary run alone, as if no test could be sealed. */
export async function inMode<T>(
  pool: SandboxPool,
  task: Task,
  name: "guarded" | "plain",
  work: (grader: Grader) => Promise<T>,
): Promise<T> {
  return TestBench.use(
    (await environmentOf(pool, task.visible)).reserve("grading"),
    new GradingScope(task),
    async (bench) => {
      const baselines = await runBaselines(bench);
      const guards = name === "guarded" ? await calibrateGuards(bench, baselines) : undefined;
      expect(guards?.tolerated ?? []).toEqual([]);
      const { passes: all, deciding } = baselines;
      const expected: Expected = { assurance: "guarded", all, deciding, skipped: [], unsealed: [], guards };
      const grade = async (changes: Changes) => {
        const ordinary = await bench.runAll(changes, { name, profile: guards?.profile });
        return judge(bench.scope, expected, { ordinary }, { changesCode: changes.size > 0, findings: [] });
      };
      return work({ grade, expected });
    },
  );
}
