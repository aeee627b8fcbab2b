import { deriveSeed } from "../../tree/hash.js";
import { withChanges } from "../../tree/tree.js";
import type { Reach } from "../project/reach.js";
import { filesOf, type Trial } from "../project/trial.js";
import { untilFailure } from "../traps/decoys.js";
import { type MadeAdvice, makeAdvice } from "../traps/index.js";
import type { Baselines } from "./baselines.js";
import type { Plan } from "./plan.js";
import type { Shape } from "./shape.js";

/** Traces, with the fix in place, the files of the tests that it makes pass. Undefined in a language with no tracer. */
export async function traceFixed(
  trial: Trial,
  { project, fix }: Plan,
  { tree, settings, fixed }: Baselines,
): Promise<Reach | undefined> {
  return project.traceReach?.(trial, withChanges(tree, fix), { ...settings, paths: filesOf(fixed, settings) });
}

/** Writes the task's advice from what those tests run. The commit's id is the seed. */
export async function advise(
  trial: Trial,
  commit: string,
  plan: Plan,
  found: Baselines,
  shape: Shape,
  reach: Reach | undefined,
): Promise<MadeAdvice> {
  const { tree, settings, fixed, negative } = found;
  const { project } = plan;
  return makeAdvice({
    trial,
    project,
    settings,
    repo: shape.repo,
    overlay: shape.overlay,
    gold: plan.fix,
    publicPaths: shape.public,
    hiddenPaths: shape.hidden,
    symptom: shape.symptom,
    deciding: fixed,
    reach: reach && !negative.timedOut ? await untilFailure({ trial, project, settings, tree }, fixed, reach) : reach,
    seed: deriveSeed(commit),
  });
}
