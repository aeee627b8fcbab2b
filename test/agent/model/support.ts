import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Runner, type RunnerOptions } from "../../../src/run/runner.js";
import { readPatch, readRun, readTrajectory } from "../../../src/store/read.js";
import { scratch } from "../../support/scratch.js";
import { writeTask } from "../../support/tasks.js";

let toy: string | undefined;

/** Runs on the toy task with no advice, and reads each episode back from the run's folder. */
export async function runToy(options: RunnerOptions) {
  toy ??= writeTask();
  const out = join(scratch(), "run");
  const { dir } = await new Runner({ tasks: [toy], distractors: ["off"], out, ...options }).run();
  const { manifest, results } = await readRun(dir);
  const episodes = results.map(async ({ planned: { id }, evaluation }) => {
    const trajectory = await readTrajectory(dir, id);
    const patch = String(await readPatch(dir, id));
    return {
      verdict: evaluation.verdict,
      ...evaluation.episode,
      detail: trajectory?.extra.stop_detail,
      patch,
      trajectory,
    };
  });
  return { dir, manifest, episodes: await Promise.all(episodes) };
}

/** All the bytes of a run. */
export function everythingIn(dir: string): string {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join("\n");
}
