import { SandboxDied } from "../sandbox/sandbox.js";
import type { SuiteRun } from "../testing/results.js";
import type { Changes } from "../tree/tree.js";
import { ordinaryMode, type Prepared } from "./grade-patch.js";
import { TestBench } from "./test-bench.js";
import { outcomeOf, type Runs, sealedFailures } from "./verdict.js";

export interface Score {
  reward: 0 | 1;
  /** The frozen public suite by itself, if it was asked for. */
  publicAlone?: SuiteRun | undefined;
}

/**
 * The reward that `gradePatch` gives these changes where disputes aren't accepted, and no explanation. It makes the
 * same runs in a fresh container, in the same order, and stops as soon as the reward is certain.
 */
export async function scoreChanges(prepared: Prepared, changes: Changes, withPublic = false): Promise<Score> {
  const { environment, scope, expected } = prepared;
  const { sealed } = expected;
  const runs: Partial<Runs> = {};
  try {
    await TestBench.use(environment.reserve("grading"), scope, async (bench) => {
      if (sealed) runs.sealed ??= await bench.runAll(changes, { name: "sealed", ...sealed, untilFailure: true });
      if (sealedFailures(expected, runs.sealed).length === 0) {
        runs.ordinary ??= await bench.runAll(changes, ordinaryMode(expected));
      }
      if (withPublic) runs.publicAlone = await bench.runPublic(changes);
    });
  } catch (error) {
    if (!(error instanceof SandboxDied)) throw error;
  }
  const { ordinary, publicAlone } = runs;
  const repaired = ordinary && outcomeOf(expected, { ...runs, ordinary }).verdict === "repaired";
  return { reward: repaired ? 1 : 0, publicAlone };
}
