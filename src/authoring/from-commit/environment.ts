import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { type Baselines, runBaselines, Unrunnable } from "./baselines.js";
import type { Setup } from "./ecosystem.js";
import { type Plan, visibleTree } from "./plan.js";
import { Trial } from "./trial.js";

export interface Environment extends Baselines {
  /** The setup's remarks, and why none of the others mended the tests that it leaves out. */
  notes: string[];
}

interface Failure {
  setup: Setup;
  /** Whether its image was built, so that it is the suite that failed. */
  built: boolean;
  reason: string;
}

/**
 * Finds a setup under which the suite passes with the commit's fix, and fails without it. The next is tried only if one
 * doesn't install, can't run the suite, or seems to lack packages.
 */
export async function findEnvironment(
  pool: SandboxPool,
  plan: Plan,
  say: (step: string) => void,
): Promise<Environment> {
  let best: Baselines | undefined;
  const failures: Failure[] = [];
  for (const setup of await plan.project.setups(plan.suite)) {
    const complaints = [best?.complaints ?? "", ...failures.map(({ reason }) => reason)];
    if (setup.mends && !complaints.some((text) => setup.mends?.test(text))) continue;
    say(setup.step);
    let built = false;
    try {
      await using trial = await Trial.open(pool, setup, visibleTree(plan, setup));
      built = true;
      say("Running the suite with the fix and without it");
      const found = await runBaselines(trial, plan, setup);
      if (!best || found.settings.exclude.length < best.settings.exclude.length) best = found;
      if (!setup.lacksPackages?.(found.complaints)) break;
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      if (built && !best && !(error instanceof Unrunnable)) throw refusal([{ setup, built, reason: error.message }]);
      if (!built) say(error.message.split("\n")[0] as string);
      failures.push({ setup, built, reason: error.message });
    }
  }
  if (!best) throw refusal(failures);
  const remedies = failures.filter(({ setup }) => setup.mends);
  const unmended = remedies.flatMap(({ setup, reason }) => [
    failedRemedy(setup, reason.split("\n")[0] as string),
    ...(setup.notes ?? []),
  ]);
  return { ...best, notes: [...new Set([...(best.settings.setup.notes ?? []), ...unmended])] };
}

/** Gives the first failure of the suite, or else of an install, and then those of the setups that were to mend it. */
function refusal(failures: readonly Failure[]): TaskError {
  const first = failures.find(({ built }) => built) ?? (failures[0] as Failure);
  const later = failures.slice(failures.indexOf(first) + 1).filter(({ setup }) => setup.mends);
  const attempts = later.flatMap(({ setup, reason }) => (reason === first.reason ? [] : failedRemedy(setup, reason)));
  const notes = new Set([first, ...later].flatMap(({ setup }) => setup.notes ?? []));
  return new TaskError([first.reason, ...attempts, ...notes].join("\n"));
}

function failedRemedy({ step }: Setup, reason: string): string {
  return `${step} didn't help: ${reason}`;
}
