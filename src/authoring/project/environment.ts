import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import type { Tree } from "../../tree/tree.js";
import type { Setup } from "./ecosystem.js";
import { type SuiteSettings, Trial } from "./trial.js";

/** A refusal that another setup might lift. */
export class Unrunnable extends TaskError {}

/** What trying a setup has shown. */
export interface Tried {
  settings: SuiteSettings;
  /** What the run of the healthy code said, if a test or a file failed in it. Otherwise empty. */
  complaints: string;
}

/** `notes` are the setup's remarks, and why none of the others mended the tests that it leaves out. */
export type Environment<T extends Tried> = T & { notes: string[] };

export interface Search<T extends Tried> {
  /** Best first. */
  setups: readonly Setup[];
  /** The tree that goes into the image. */
  treeFor(setup: Setup): Tree;
  /** Runs the suite. Throws an `Unrunnable` if another setup may do better, and a `TaskError` if none can. */
  attempt(trial: Trial, setup: Setup): Promise<T>;
}

interface Failure {
  setup: Setup;
  /** Whether its image was built, so that it is the suite that failed. */
  built: boolean;
  reason: string;
}

/**
 * Finds a setup under which a project's suite runs. The next is tried only if one doesn't install, can't run the suite,
 * or seems to lack packages.
 */
export async function findEnvironment<T extends Tried>(
  pool: SandboxPool,
  { setups, treeFor, attempt }: Search<T>,
  say: (step: string) => void,
): Promise<Environment<T>> {
  let best: T | undefined;
  const failures: Failure[] = [];
  for (const setup of setups) {
    const complaints = [best?.complaints ?? "", ...failures.map(({ reason }) => reason)];
    if (setup.mends && !complaints.some((text) => setup.mends?.test(text))) continue;
    say(setup.step);
    let built = false;
    try {
      await using trial = await Trial.open(pool, setup, treeFor(setup));
      built = true;
      const found = await attempt(trial, setup);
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
