import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../errors.js";
import { isRunning } from "../store/lock.js";
import { episodePath, readManifest } from "../store/read.js";
import type { Summary } from "./summary.js";
import { type ReportOptions, readRuns, reportOn } from "./write.js";

const SHORTEST_PAUSE_MS = 2000;
/** The pause is this many times as long as the last report took, so that watching leaves the machine to the run. */
const PAUSE_FACTOR = 10;

/**
 * Reports again whenever a run's files change, and gives the last summary once none of the runs is running or the
 * signal has fired. `onSummary` gets each one before that.
 */
export async function watchRuns(
  dirs: readonly string[],
  options: ReportOptions,
  signal: AbortSignal,
  onSummary: (summary: Summary) => void,
): Promise<Summary> {
  // A run writes its own summary as it stops, and one from here could replace that with an older one.
  if (options.out !== undefined && (isRunning(options.out) || existsSync(join(options.out, "run.json"))))
    throw new InputError(`${options.out}: holds a run, which writes its own report; give --watch another --out`);
  let [reported, pause] = ["", SHORTEST_PAUSE_MS];
  while (dirs.some(isRunning) && !signal.aborted) {
    const began = performance.now();
    const stamp = await whileWritten(dirs, stampOf);
    const runs = stamp !== reported && (await whileWritten(dirs, readRuns));
    if (stamp !== undefined && runs) {
      onSummary(await reportOn(runs, options, pause));
      reported = stamp;
      pause = Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - began));
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
  return reportOn(await readRuns(dirs), options);
}

/** Undefined if a run that is running can't be read just now: it has no run.json yet, or is clearing an episode. */
async function whileWritten<T>(
  dirs: readonly string[],
  read: (dirs: readonly string[]) => Promise<T>,
): Promise<T | undefined> {
  try {
    return await read(dirs);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await readRuns(dirs.filter((dir) => !isRunning(dir)));
    return undefined;
  }
}

/** Changes whenever a plan, a result or the trajectory of an unfinished episode does. */
async function stampOf(dirs: readonly string[]): Promise<string> {
  const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const times = [];
  for (const dir of dirs) {
    times.push(changedAt(join(dir, "run.json")));
    for (const { id } of (await readManifest(dir)).episodes)
      times.push(
        changedAt(episodePath(dir, id, "evaluation.json")) ?? changedAt(episodePath(dir, id, "trajectory.json")),
      );
  }
  return times.join();
}
