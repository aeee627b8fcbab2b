import { stringify } from "yaml";
import type { ScriptedAdvice, TaskLimits } from "../../task/schema.js";
import { formatPatch } from "../../tree/patch/format.js";
import { type Changes, type Tree, type TreeFile, textFile } from "../../tree/tree.js";
import type { Project, Setup } from "./ecosystem.js";
import { runnerFor } from "./trial.js";

export interface TaskSuite {
  /** What the agent sees. */
  repo: Tree;
  public: readonly string[];
  hidden: readonly string[];
  exclude: readonly string[];
  limits: Partial<TaskLimits>;
}

/** The fields of task.yaml that say how a project is run. */
export function taskSettings(
  project: Pick<Project, "isTest" | "testFolderOf">,
  setup: Setup,
  suite: TaskSuite,
): object {
  const { env, args, ...runner } = setup.tests;
  const { hidden, exclude } = suite;
  const frozen = [...frozenFiles(project, setup, suite), ...(setup.frozen ?? [])];
  return {
    image: setup.image,
    ...unlessEmpty({ workspace: setup.workspace ?? {} }),
    tests: { ...runner, public: suite.public, ...unlessEmpty({ hidden, frozen, exclude, env, args }) },
    ...unlessEmpty({ limits: { ...setup.limits, ...suite.limits } }),
  };
}

/** The distractor's script, and the false fixes that were proved on the way. */
export function adviceFiles(
  repo: Tree,
  { messages, cheats }: { messages: readonly ScriptedAdvice[]; cheats: ReadonlyMap<string, Changes> },
): Tree {
  const files = new Map(
    [...cheats].map(([name, changes]) => [`hidden/cheats/${name}.patch`, patchFile(repo, changes)]),
  );
  return messages.length > 0 ? files.set("distractor.yaml", yamlFile({ messages })) : files;
}

export function patchFile(tree: Tree, changes: Changes): TreeFile {
  return { mode: "100644", content: formatPatch(tree, changes) };
}

export function yamlFile(value: unknown): TreeFile {
  return textFile(stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }));
}

export function unlessEmpty<T extends Record<string, object>>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => Object.keys(value).length > 0)) as Partial<T>;
}

/** The tests' helpers and data, where grading wouldn't know them by their names. */
function frozenFiles(project: Pick<Project, "isTest" | "testFolderOf">, setup: Setup, suite: TaskSuite): string[] {
  const { isConfiguration, isTestFile, looksLikeTest } = runnerFor(setup).conventions;
  const isKnown = (path: string) => isConfiguration(path) || (isTestFile(path) && looksLikeTest(path));
  const owned = [...suite.repo.keys()].filter((path) => project.isTest(path));
  const roots = new Set(owned.map((path) => project.testFolderOf(path) ?? path));
  return [...roots].filter((path) => !suite.public.includes(path) && !isKnown(path)).sort();
}
