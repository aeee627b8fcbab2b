import { posix } from "node:path";
import type { Task, VisibleTask } from "../task/task.js";
import { toText } from "../text.js";
import { matcher } from "../tree/globs.js";
import { ancestorsOf, type Changes, isWithin, type Tree, type TreeFile, withChanges } from "../tree/tree.js";

/** What a test runner makes of a tree's files. */
export interface TestConventions {
  /** Whether the runner takes a file in a test folder for a test, by its name. */
  isTestFile(path: string): boolean;
  /** Whether a file anywhere is named like a test, or like its helper or data. */
  looksLikeTest(path: string): boolean;
  /** Whatever the runner or its interpreter reads, or loads, without being asked. */
  isConfiguration(path: string): boolean;
  /** Whether a file can be run as part of the project or its tests. */
  isCode(path: string): boolean;
  /** Whether a new hidden file can change what a public test does. */
  affectsOtherTests(path: string): boolean;
  /** More files of a tree that serve its tests, given what is frozen so far. `listed` are the task's tests. */
  helpersIn(task: VisibleTask, tree: Tree, listed: readonly string[], isFrozen: (path: string) => boolean): string[];
  /** Whether tests lie beside the code that they test. A listed folder is then frozen only if it is named for tests. */
  readonly testsBesideSource?: boolean;
  /** The file that a new one at this path would be loaded in place of. */
  shadowedBy?(path: string): string | undefined;
  /** Whether one of these files imports the one at `path`. */
  isImported?(path: string, by: Changes): boolean;
  /** For a configuration file that also describes the project: the task's version, with the patch's changes that count. */
  gradedPart?(path: string, before: TreeFile, after: TreeFile): TreeFile | undefined;
}

export interface FrozenPaths {
  isFrozen(path: string): boolean;
  /** Whether a path is frozen for nothing but being named like a test. */
  isFrozenByName(path: string): boolean;
  /** Whether a path is frozen for nothing but being configuration. */
  isFrozenAsConfiguration(path: string): boolean;
}

const TEST_FOLDER =
  /^_*(tests?|testing|specs?|unittests?|tests?[-_]?(data|suite|cases|files)|tests?[-_].+|.+[-_]tests?)_*$/i;

/**
 * Says which paths grading takes from the task and never from the patch: tests, their helpers and data, and runner
 * configuration. What is a test only by its name or its place is source after all if the gold patch changes it.
 */
export function frozenPaths(task: Task, gold: Changes, conventions: TestConventions): FrozenPaths {
  const { looksLikeTest, isConfiguration } = conventions;
  const tree = withChanges(task.visible.repo, task.hidden.overlay);
  const listed = [...task.visible.tests.public, ...task.hidden.tests];
  const holdsSource = (parent: string) =>
    [...gold.keys()].some((path) => isWithin(path, parent) && !looksLikeTest(path));

  const folders = listed.flatMap((path) => [
    ...[...ancestorsOf(path), path].filter((each) => TEST_FOLDER.test(posix.basename(each))),
    ...(conventions.testsBesideSource && !tree.has(path) ? [] : [path]),
  ]);
  const roots = new Set([
    ...folders.filter((path) => tree.has(path) || /^tests?$/.test(path) || !holdsSource(path)),
    ...task.hidden.overlay.keys(),
    ...(task.hidden.removed ?? []),
  ]);
  const declared = matcher(task.hidden.frozen);
  const isNamed = (path: string) => declared(path) || [...ancestorsOf(path), path].some((each) => roots.has(each));
  const isFrozenByPlace = (path: string) => isConfiguration(path) || isNamed(path);
  const isFrozen = (path: string) =>
    isFrozenByPlace(path) || (looksLikeTest(path) && !(gold.has(path) && task.visible.repo.has(path)));

  for (const path of conventions.helpersIn(task.visible, tree, listed, isFrozen)) if (!gold.has(path)) roots.add(path);

  // A test reads through a link, so the link's target is as frozen as the link.
  for (const [path, file] of tree) {
    if (file.mode !== "120000" || !isFrozen(path)) continue;
    const target = posix.join(posix.dirname(path), toText(file.content)).replace(/\/$/, "");
    if (target !== "." && !holdsSource(target)) roots.add(target);
  }

  const shadowsFrozen = (path: string) => {
    const shadowed = conventions.shadowedBy?.(path);
    return shadowed !== undefined && !tree.has(path) && tree.has(shadowed) && isFrozen(shadowed);
  };
  return {
    isFrozen: (path) => isFrozen(path) || shadowsFrozen(path),
    isFrozenByName: (path) => isFrozen(path) && !isFrozenByPlace(path) && !shadowsFrozen(path),
    isFrozenAsConfiguration: (path) => isConfiguration(path) && !isNamed(path),
  };
}
