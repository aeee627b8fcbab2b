import { deriveSeed } from "../../tree/hash.js";
import { withChanges } from "../../tree/tree.js";
import type { Reach } from "../project/reach.js";
import { runnerFor, type SuiteSettings, type Trial } from "../project/trial.js";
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
  return makeAdvice({
    trial,
    project: plan.project,
    settings: found.settings,
    repo: shape.repo,
    overlay: shape.overlay,
    gold: plan.fix,
    publicPaths: shape.public,
    hiddenPaths: shape.hidden,
    symptom: shape.symptom,
    deciding: found.fixed,
    reach: reach && (await untilFailure(trial, plan, found, reach)),
    seed: deriveSeed(commit),
  });
}

/** Without the fix a test stops at its first failure, so what it calls only after that makes no decoy. */
async function untilFailure(trial: Trial, { project }: Plan, found: Baselines, reach: Reach): Promise<Reach> {
  const { tree, settings, fixed, negative } = found;
  if (negative.timedOut) return reach;
  const deciding = new Set(fixed);
  const exclude = [...settings.exclude, ...[...reach.keys()].filter((id) => !deciding.has(id))];
  const buggy = await project.traceReach?.(trial, tree, { ...settings, exclude, paths: filesOf(fixed, settings) });
  return new Map(
    [...reach].map(([id, test]) => {
      const run = buggy?.get(id)?.functions ?? test.functions;
      const functions = test.functions.filter((a) => run.some((b) => a.file === b.file && a.symbol === b.symbol));
      return [id, { ...test, functions }];
    }),
  );
}

function filesOf(tests: readonly string[], { setup }: SuiteSettings): string[] {
  return [...new Set(tests.flatMap((id) => runnerFor(setup).fileOf(id) ?? []))];
}
