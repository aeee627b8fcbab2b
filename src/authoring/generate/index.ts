import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, TaskError } from "../../errors.js";
import { checkModel } from "../../model/complete.js";
import { DEFAULT_PARALLEL } from "../../run/execute.js";
import type { SandboxOptions } from "../../sandbox/backend.js";
import { SandboxPool } from "../../sandbox/pool.js";
import { hashTree } from "../../tree/hash.js";
import { readTree } from "../../tree/read.js";
import type { Tree } from "../../tree/tree.js";
import { type EnvironmentOptions, readEnvironment } from "../project/environment-options.js";
import { readRevision } from "../project/git.js";
import { StagedFolder } from "../staged-folder.js";
import { inSeededOrder } from "./candidate.js";
import { studyCodebase } from "./codebase.js";
import { Journal } from "./journal.js";
import { makeTasks } from "./make-tasks.js";
import { modelCandidates } from "./model-bugs.js";
import { mutationCandidates } from "./mutations.js";
import { pastFixCandidates } from "./past-fixes.js";
import { searchBugs } from "./search.js";
import type { SplitOptions } from "./split.js";
import { Trials } from "./trials.js";
import type { Generated, Yield } from "./yield.js";

export interface GenerateOptions extends SandboxOptions, EnvironmentOptions {
  out: string;
  commit: string;
  count: number;
  seed: number;
  /** The suite's files, folders and ids. Default: all that can be found. */
  test?: readonly string[] | undefined;
  /** The model that writes bugs too. */
  model?: string | undefined;
  /** Default: a mix. */
  setting?: SplitOptions["setting"];
  /** About how long the suite of one task may take. */
  suiteSeconds: number;
  parallel?: number | undefined;
  signal?: AbortSignal | undefined;
  onStep?: ((step: string) => void) | undefined;
}

/** Makes tasks of a healthy project in `out`, going on from any earlier run there. Bad input is thrown. */
export async function generateTasks(repo: string, options: GenerateOptions): Promise<Yield> {
  try {
    return { schema_version: 1, ...(await generate(repo, options)) };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof TaskError) return { schema_version: 1, ok: false, reason: error.message };
    throw error;
  }
}

async function generate(repo: string, options: GenerateOptions): Promise<Generated> {
  const { out, count, seed, model, suiteSeconds, test: tests = [], onStep: say = () => {} } = options;
  if (model !== undefined) checkModel(model);
  const choice = await readEnvironment(options);
  const revision = await readRevision(repo, options.commit, options.signal);
  const name = `${revision.repository.replace(/[^\w.-]+/g, "-").replace(/^\W+/, "") || "project"}-${revision.id.slice(0, 8)}`;
  using journal = new Journal(join(out, ".generate", name), {
    "--seed": seed,
    "--test": tests,
    "--model": model,
    "--setting": options.setting,
    "--suite-seconds": suiteSeconds,
    "--python, --image or --dockerfile": choice,
  });
  await using pool = await SandboxPool.open(options, undefined, options.signal);
  const codebase = await studyCodebase(revision, { pool, journal, choice, tests, say });
  writeSharedTree(join(out, "codebases", name), codebase.tree);

  const candidates = inSeededOrder(
    [
      ...(await mutationCandidates(codebase)),
      ...(await pastFixCandidates(codebase)),
      ...(model ? await modelCandidates(codebase, { model, seed, journal, signal: pool.signal }) : []),
    ],
    seed,
  );
  say(`${codebase.reach.size} tests pass, and there are ${candidates.length} candidate bugs`);
  await using trials = new Trials(pool, codebase.settings.setup, codebase.tree);
  const workshop = { codebase, trials, journal, suiteSeconds, pool, out, name, seed };
  const goal = { count, parallel: options.parallel ?? DEFAULT_PARALLEL, say };
  const { tasks, dropped, tried } = await makeTasks(workshop, searchBugs(workshop, candidates, options), goal);
  const short = tasks.length < count ? [`The candidates ran out before there were ${count}.`] : [];
  return {
    ok: true,
    dir: out,
    commit: revision.id,
    suite: { tests: codebase.reach.size, seconds: Number(codebase.seconds.toFixed(1)) },
    candidates: { total: candidates.length, tried },
    tasks,
    dropped,
    notes: [...codebase.notes, ...short],
  };
}

function writeSharedTree(dir: string, tree: Tree): void {
  if (existsSync(dir)) {
    if (hashTree(readTree(dir)) === hashTree(tree)) return;
    throw new InputError(`${dir}: differs from the commit's tree. Delete it, and it is written again`);
  }
  using folder = new StagedFolder(dir);
  folder.write(tree);
  folder.publish();
}
