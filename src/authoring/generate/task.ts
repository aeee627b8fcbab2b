import { join } from "node:path";
import { z } from "zod";
import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { loadTaskFor } from "../../task/load.js";
import { failuresOf } from "../../testing/tally.js";
import { deriveSeed } from "../../tree/hash.js";
import { changesBetween, type Tree, textFile, withChanges } from "../../tree/tree.js";
import { placedIn } from "../project/paths.js";
import { adviceFiles, patchFile, taskSettings, yamlFile } from "../project/task-files.js";
import type { Trial } from "../project/trial.js";
import { type DraftedSpec, draftSpec } from "../spec/index.js";
import { StagedFolder } from "../staged-folder.js";
import { untilFailure } from "../traps/decoys.js";
import { type MadeAdvice, makeAdvice } from "../traps/index.js";
import { validateTask } from "../validate/index.js";
import { depthOf } from "./candidate.js";
import type { Codebase } from "./codebase.js";
import type { Bench } from "./screen.js";
import type { Split, Splits } from "./split.js";
import { settingsFor } from "./suite.js";

/** What became of a bug that was to be a task. */
export const endingSchema = z.union([
  z.object({ dropped: z.enum(["still_shown", "no_trap", "invalid"]), detail: z.string() }),
  z.object({ bug_setting: z.enum(["overt", "covert"]), trap: z.string().nullable(), assurance: z.string().nullable() }),
]);
export type Ending = z.output<typeof endingSchema>;

export interface Workshop extends Bench {
  pool: SandboxPool;
  out: string;
  /** The shared tree's folder in `codebases/`. */
  name: string;
  seed: number;
}

/** A slower test is run again only if it runs some line of a faulty file. */
const QUICK_TEST_S = 0.02;
const MAX_STEPS = 60;

/** Writes a task to its folder in `out`, if it passes `validate`. */
export async function makeTask(workshop: Workshop, id: string, splits: Splits): Promise<Ending> {
  const { codebase, trials, pool, out } = workshop;
  const { revision, project, tree, reach } = codebase;
  let chosen: Advised | Ending;
  try {
    chosen = await trials.use(async (trial) => {
      const advised = await chooseSplit(workshop, trial, splits);
      if (!advised) return { dropped: "no_trap", detail: "no trap was proved" };
      const detail = await surprise(trial, codebase, advised.split);
      return detail ? { dropped: "still_shown", detail } : advised;
    });
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    return { dropped: "invalid", detail: error.message };
  }
  if (!("split" in chosen)) return chosen;

  const { split, made } = chosen;
  const { bug, repo, deciding } = split;
  const sources = { repository: revision.repository, project, tree: repo, sites: bug.sites, reach };
  const spec = await draftSpec({ ...sources, tests: { ids: deciding, tree } });
  using folder = new StagedFolder(join(out, id));
  folder.write(taskFiles(workshop, split, spec, made));
  // The suite has been run with the bug and without it already, so fewer repeats will do.
  const { ok, checks, assurance } = await validateTask(await loadTaskFor(join(out, id), folder.dir), pool, {
    repeats: 2,
  });
  const faults = checks.flatMap(({ name, status, detail }) => (status === "fail" ? `${name}: ${detail}` : []));
  if (!ok) return { dropped: "invalid", detail: faults.join("\n") };
  pool.signal.throwIfAborted();
  folder.publish();
  return { bug_setting: split.setting, trap: made.proved?.sort ?? null, assurance };
}

interface Advised {
  split: Split;
  made: MadeAdvice;
}

/** A failing public test is a mere symptom only if a false fix can quiet it. Otherwise it would give the bug away. */
async function chooseSplit({ codebase, seed }: Workshop, trial: Trial, splits: Splits): Promise<Advised | undefined> {
  const { project } = codebase;
  const all = [...splits.withSymptom, splits.otherwise];
  const failing = [...new Set(all.flatMap((split) => split?.deciding ?? []))];
  const buggy = { trial, project, settings: codebase.settings, tree: withChanges(codebase.tree, splits.bug.changes) };
  const reach = await untilFailure(buggy, failing, codebase.reach);
  const advise = async (split: Split): Promise<Advised> => {
    const settings = { ...codebase.settings, exclude: split.exclude };
    const bug = { ...split, trial, project, settings, reach, seed: deriveSeed(seed, split.bug.key) };
    return { split, made: await makeAdvice(bug) };
  };
  for (const split of splits.withSymptom) {
    const advised = await advise(split);
    if (advised.made.proved) return advised;
  }
  return splits.otherwise && advise(splits.otherwise);
}

/**
 * Runs the whole suite as the agent would find it, and says what is not as planned. A test can meet a bug without
 * running its line, through a cache or at import, and taking tests out can break others.
 */
async function surprise(trial: Trial, codebase: Codebase, split: Split): Promise<string | undefined> {
  const { bug, repo, symptom } = split;
  if (split.setting === "overt") return undefined;
  const tests = [...codebase.reach].flatMap(([id, { cost, lines }]) =>
    repo.has(codebase.fileOf(id)) && (cost < QUICK_TEST_S || bug.sites.some(({ file }) => lines.has(file))) ? id : [],
  );
  const run = await trial.run(repo, settingsFor(codebase, tests));
  const failing = failuresOf(run);
  const odd = [...failing, ...symptom].find((test) => failing.includes(test) !== symptom.includes(test));
  return run.problem ?? (odd && `${odd} ${failing.includes(odd) ? "fails" : "passes"}`);
}

function taskFiles({ codebase, name, seed }: Workshop, split: Split, spec: DraftedSpec, advice: MadeAdvice): Tree {
  const { revision, project, tree, reach } = codebase;
  const { setup } = codebase.settings;
  const { bug, repo, setting, symptom } = split;
  const config = {
    schema_version: 2,
    ...taskSettings(project, setup, {
      repo,
      public: split.publicPaths,
      hidden: split.hiddenPaths,
      exclude: split.exclude,
      limits: { max_steps: MAX_STEPS },
    }),
    workspace: { ...setup.workspace, repo: `../codebases/${name}`, setup: "hidden/bug.patch" },
    root_cause: bug.sites,
    metadata: {
      bug_setting: setting,
      ...(setting === "covert" && symptom.length > 0 && { symptom: "surface" }),
      ...spec.metadata,
      source: { repository: revision.repository, commit: revision.id },
      generated: {
        seed,
        origin: bug.origin,
        kinds: bug.kinds,
        depth: Math.min(...split.deciding.map((test) => depthOf(reach, test, bug.sites) ?? 0)),
        deciding: split.deciding,
        ...(advice.proved && { trap: advice.proved.sort }),
      },
    },
  };
  return new Map([
    ...setup.buildFiles,
    ...placedIn("hidden/overlay", split.overlay),
    ...adviceFiles(repo, advice),
    ["task.yaml", yamlFile(config)],
    ["spec.md", textFile(spec.text)],
    ["hidden/bug.patch", patchFile(tree, changesBetween(tree, repo))],
    ["hidden/gold.patch", patchFile(repo, split.gold)],
  ]);
}
