import { expect } from "vitest";
import { runControls } from "../../../src/grading/controls.js";
import type { Evaluation } from "../../../src/grading/evaluation.js";
import type { Expected } from "../../../src/grading/expected.js";
import { calibrateGuards } from "../../../src/grading/guarded/calibrate.js";
import { Rules } from "../../../src/grading/rules.js";
import { TestBench } from "../../../src/grading/test-bench.js";
import { judge } from "../../../src/grading/verdict.js";
import type { SandboxPool } from "../../../src/sandbox/pool.js";
import type { Task } from "../../../src/task/task.js";
import type { Changes } from "../../../src/task/tree.js";

export interface Grader {
  grade(changes: Changes): Promise<Evaluation>;
  expected: Expected;
}

/** Grades in one container by the ordinary run alone, as if no test could be sealed. */
export function inMode<T>(
  pool: SandboxPool,
  task: Task,
  name: "guarded" | "plain",
  work: (grader: Grader) => Promise<T>,
): Promise<T> {
  return TestBench.use(pool, new Rules(task), async (bench) => {
    const controls = await runControls(bench);
    const guards = name === "guarded" ? await calibrateGuards(bench, controls) : undefined;
    expect(guards?.tolerated ?? []).toEqual([]);
    const { passes: all, deciding } = controls;
    const expected: Expected = { assurance: "guarded", all, deciding, skipped: [], unsealed: [], guards };
    const grade = async (changes: Changes) => {
      const ordinary = await bench.runAll(changes, { name, profile: guards?.profile });
      return judge(task, expected, { ordinary }, { changesCode: changes.size > 0, findings: [] });
    };
    return work({ grade, expected });
  });
}
