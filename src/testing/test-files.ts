import type { VisibleTask } from "../task/task.js";
import { pathsWithin, type Tree } from "../tree/tree.js";
import { runnerOf } from "./runners.js";

/** The files that a list of test files and folders stands for. */
export function testFiles(task: Pick<VisibleTask, "tests">, tree: Tree, listed: readonly string[]): string[] {
  const { isTestFile } = runnerOf(task).conventions;
  return [...new Set(listed.flatMap((path) => (tree.has(path) ? [path] : pathsWithin(tree, path).filter(isTestFile))))];
}

export function publicTestFiles(task: Pick<VisibleTask, "tests" | "repo">): string[] {
  return testFiles(task, task.repo, task.tests.public);
}
