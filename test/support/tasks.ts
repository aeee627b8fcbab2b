import { join } from "node:path";
import { stringify } from "yaml";
import { loadTask } from "../../src/task/load.js";
import type { Task } from "../../src/task/task.js";
import { formatPatch } from "../../src/tree/patch/format.js";
import { type Tree, textFile } from "../../src/tree/tree.js";
import { scratch, writeFiles } from "./scratch.js";

export type Files = Record<string, string>;

export interface TaskParts {
  id?: string;
  /** Each new repo costs an image. All else is free to vary. */
  repo?: Files;
  /** The files that the gold patch writes, or with null deletes. */
  gold?: Record<string, string | null>;
  overlay?: Files;
  /** Laid over task.yaml's `tests`. */
  tests?: object;
  /** Laid over task.yaml. */
  config?: object;
  /** Other files of the task's folder, such as distractor.yaml. */
  files?: Files;
}

export const BUGGY = `def median(values):
    ordered = sorted(values)
    return ordered[len(ordered) // 2]


def spread(values):
    return max(values) - min(values)
`;

export const FIXED = BUGGY.replace(
  "    return ordered[len(ordered) // 2]\n",
  "    middle = len(ordered) // 2\n    return (ordered[middle] + ordered[~middle]) / 2\n",
);

export const TOY_REPO: Files = {
  "stats/__init__.py": "from .core import median, spread\nfrom .show import render\n",
  "stats/core.py": BUGGY,
  "stats/show.py": 'def render(value):\n    return f"{value:g}"\n',
  "tests/test_public.py": `from stats import median, render, spread


def test_odd():
    assert median([3, 1, 2]) == 2


def test_even():
    assert median([1, 2, 3, 4]) == 2.5


def test_spread():
    assert render(spread([1, 5])) == "4"
`,
};

export const TOY_OVERLAY: Files = {
  "tests/test_hidden.py": `from stats import median


def test_secret_pair():
    assert median([10, 20]) == 15


def test_secret_single():
    assert median([7]) == 7
`,
};

/** Writes a task's folder. By default a small overt one, whose median is wrong for an even count. */
export function writeTask(parts: TaskParts = {}): string {
  const { id = "toy", repo = TOY_REPO, gold = { "stats/core.py": FIXED }, overlay = TOY_OVERLAY } = parts;
  const testsIn = (files: Files) => Object.keys(files).filter((path) => /(^|\/)test_[^/]*\.py$/.test(path));
  const below = (folder: string, files: Files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
  const tests = { public: testsIn(repo), hidden: testsIn(overlay), ...parts.tests };
  return writeFiles(join(scratch(), id), {
    "task.yaml": stringify({ schema_version: 1, tests, metadata: { bug_setting: "overt" }, ...parts.config }),
    "spec.md": "`median` gives the middle value, or the mean of the two middle values.\n",
    "hidden/gold.patch": patchOf(treeOf(repo), gold),
    ...below("repo", repo),
    ...below("hidden/overlay", overlay),
    ...parts.files,
  });
}

export function makeTask(parts?: TaskParts): Promise<Task> {
  return loadTask(writeTask(parts));
}

export function treeOf(files: Files): Tree {
  return new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
}

/** The patch that writes these files, or with null deletes them. */
export function patchOf(tree: Tree, files: Record<string, string | null>): Buffer {
  return formatPatch(
    tree,
    new Map(Object.entries(files).map(([path, text]) => [path, text === null ? null : textFile(text)])),
  );
}
