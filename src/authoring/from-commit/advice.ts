import type { SandboxPool } from "../../sandbox/pool.js";
import { deriveSeed } from "../../tree/hash.js";
import { withChanges } from "../../tree/tree.js";
import type { Reach } from "../project/reach.js";
import { runnerFor, Trial } from "../project/trial.js";
import { type MadeAdvice, makeAdvice } from "../traps/index.js";
import type { Baselines } from "./baselines.js";
import type { Plan } from "./plan.js";
import type { Shape } from "./shape.js";

/** Traces the files of the tests that the fix makes pass, and writes the task's advice from what those run. */
export async function traceAndAdvise(
  pool: SandboxPool,
  commit: string,
  { project, fix }: Plan,
  { settings, fixed }: Baselines,
  shape: Shape,
): Promise<{ reach: Reach | undefined; advice: MadeAdvice }> {
  const { repo, overlay, symptom } = shape;
  await using trial = await Trial.open(pool, settings.setup, shape.wholeRepo);
  const paths = [...new Set([...fixed, ...symptom].flatMap((id) => runnerFor(settings.setup).fileOf(id) ?? []))];
  const fixedTree = withChanges(withChanges(repo, overlay), fix);
  const reach = await project.traceReach?.(trial, fixedTree, {
    ...settings,
    paths: paths.filter((path) => fixedTree.has(path)),
  });
  const advice = await makeAdvice({
    trial,
    project,
    settings,
    repo,
    overlay,
    gold: fix,
    publicPaths: shape.public,
    hiddenPaths: shape.hidden,
    symptom,
    deciding: fixed,
    reach,
    seed: deriveSeed(commit),
  });
  return { reach, advice };
}
