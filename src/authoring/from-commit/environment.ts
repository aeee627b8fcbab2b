import { TaskError } from "../../errors.js";
import { isPython } from "../../language/python/syntax/parse.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { isWithin } from "../../tree/tree.js";
import { type Baselines, runBaselines, Unrunnable } from "./baselines.js";
import { pytestConfig } from "./config.js";
import { readDeclared } from "./declared.js";
import { dockerfiles } from "./dockerfile.js";
import type { Commit } from "./git.js";
import { listSuite, type Plan } from "./plan.js";
import { textOf, topImports } from "./python.js";
import { firstSetup } from "./remedies.js";
import { Trial } from "./trial.js";

/** An image and settings under which the suite passes with the commit's fix, and fails without it. */
export interface Environment extends Baselines {
  dockerfile: string | undefined;
  env: Record<string, string>;
}

/** Tries the leanest image first, and a fuller one only if packages seem to be lacking. */
export async function findEnvironment(
  pool: SandboxPool,
  { after }: Commit,
  plan: Plan,
  say: (step: string) => void,
): Promise<Environment> {
  const { layout, roots } = plan;
  const declared = await readDeclared(after);
  const config = pytestConfig(after, listSuite(layout, after, plan.suite));
  const code = [...after.keys()].filter(isPython);
  const inSuite = (path: string) => layout.isTest(path) && (plan.suite.includes(path) || !layout.holdsTests(path));
  const [tests, source] = [code.filter(inSuite), code.filter((path) => layout.isSourceCode(path))];
  const candidates = dockerfiles(declared, {
    testImports: topImports(after, tests),
    sourceImports: topImports(after, source),
    own: new Set(source.flatMap((path) => /^([^/]+?)(\/__init__)?\.py$/.exec(importPath(plan, path))?.[1] ?? [])),
    testText: tests.map((path) => textOf(after, path)).join("\n"),
    needsPytest: config.needsPytest,
  });
  const env: Record<string, string> = roots.length > 0 ? { PYTHONPATH: roots.join(":") } : {};
  const setup = firstSetup(after, config.settings.addopts, declared);

  let best: Environment | undefined;
  let refusal: TaskError | undefined;
  let buildFailure: TaskError | undefined;
  for (const dockerfile of candidates) {
    say(dockerfile ? `Installing ${/pip install (.*?)( \\)?$/m.exec(dockerfile)?.[1]}` : "Starting a container");
    await using trial = await Trial.open(pool, dockerfile, env).catch((error) => {
      if (!(error instanceof TaskError)) throw error;
      buildFailure ??= error;
      say(error.message.split("\n")[0] as string);
      return undefined;
    });
    if (!trial) continue;
    say("Running the suite with the fix and without it");
    try {
      const found = { ...(await runBaselines(trial, plan, declared, setup)), dockerfile, env };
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

function importPath({ roots }: Plan, path: string): string {
  const root = roots.findLast((each) => isWithin(path, each));
  return root ? path.slice(root.length + 1) : path;
}
