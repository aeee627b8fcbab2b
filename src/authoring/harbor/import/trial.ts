import { TaskError } from "../../../errors.js";
import { GradingScope } from "../../../grading/scope.js";
import { TestBench } from "../../../grading/test-bench.js";
import type { Environment } from "../../../sandbox/environment.js";
import type { Task } from "../../../task/task.js";
import { workspaceOf } from "../../../task/workspace.js";
import { NO_CHANGE, PLAIN } from "../../../testing/defences.js";
import { fractionsIn } from "../../../testing/harbor/rewards.js";
import type { SuiteRun } from "../../../testing/results.js";
import { isGreen } from "../../../testing/tally.js";
import { obstaclesIn } from "./solution.js";

/** Throws a `TaskError` unless the verifier gives 1 with the gold patch and 0 without. `doubts` may explain the first. */
export function tryVerifier(environment: Environment, task: Task, doubts: readonly string[]): Promise<void> {
  const scope = new GradingScope({ ...task, visible: environment.task });
  return TestBench.use(environment.reserve("grading"), scope, async (bench) => {
    const gold = await bench.runAll(scope.gold, PLAIN);
    refuseFractions(gold, "the solution");
    if (!isGreen(gold)) {
      const cause = gold.problem ?? [...gold.messages.values()][0];
      const obstacles = obstaclesIn(gold.output, workspaceOf(task.visible).path).map((each) => `its verifier ${each}`);
      throw new TaskError(
        [`its verifier doesn't pass the solution's patch: ${cause}`, ...obstacles, ...doubts].join("\n"),
      );
    }
    const empty = await bench.runAll(NO_CHANGE, PLAIN);
    refuseFractions(empty, "no change");
    if (isGreen(empty)) throw new TaskError("its verifier gives 1 with no change");
  });
}

function refuseFractions(run: SuiteRun, patch: string): void {
  const fractions = fractionsIn(run);
  if (fractions.length > 0) throw new TaskError(`its reward is fractional: with ${patch}, ${fractions.join(" and ")}`);
}
