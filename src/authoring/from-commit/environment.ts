import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { type Baselines, runBaselines, Unrunnable } from "./baselines.js";
import type { Plan } from "./plan.js";
import { Trial } from "./trial.js";

/**
 * Finds a setup under which the suite passes with the commit's fix, and fails without it. The next is tried only if one
 * doesn't install, can't run the suite, or seems to lack packages.
 */
export async function findEnvironment(pool: SandboxPool, plan: Plan, say: (step: string) => void): Promise<Baselines> {
  let best: Baselines | undefined;
  let refusal: TaskError | undefined;
  let buildFailure: TaskError | undefined;
  for (const setup of await plan.project.setups(plan.suite)) {
    say(setup.step);
    await using trial = await Trial.open(pool, setup).catch((error) => {
      if (!(error instanceof TaskError)) throw error;
      buildFailure ??= error;
      say(error.message.split("\n")[0] as string);
      return undefined;
    });
    if (!trial) continue;
    say("Running the suite with the fix and without it");
    try {
      const found = await runBaselines(trial, plan, setup);
      if (!best || found.settings.exclude.length < best.settings.exclude.length) best = found;
      if (!found.lacksPackages) break;
    } catch (error) {
      if (!(error instanceof Unrunnable || (error instanceof TaskError && best))) throw error;
      refusal ??= error;
    }
  }
  if (!best) throw refusal ?? buildFailure;
  return best;
}
