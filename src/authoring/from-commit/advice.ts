import { deriveSeed } from "../../tree/hash.js";
import { withChanges } from "../../tree/tree.js";
import type { Reach } from "../project/reach.js";
import { runnerFor, type Trial } from "../project/trial.js";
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
  const paths = [...new Set(fixed.flatMap((id) => runnerFor(settings.setup).fileOf(id) ?? []))];
  return project.traceReach?.(trial, withChanges(tree, fix), { ...settings, paths });
}

/** Writes the task's advice from what those tests run. The commit's id is the seed. */
export function advise(
  trial: Trial,
  commit: string,
  { project, fix }: Plan,
  { settings, fixed }: Baselines,
  shape: Shape,
  reach: Reach | undefined,
): Promise<MadeAdvice> {
  return makeAdvice({
    trial,
    project,
    settings,
    repo: shape.repo,
    overlay: shape.overlay,
    gold: fix,
    publicPaths: shape.public,
    hiddenPaths: shape.hidden,
    symptom: shape.symptom,
    deciding: fixed,
    reach,
    seed: deriveSeed(commit),
  });
}
