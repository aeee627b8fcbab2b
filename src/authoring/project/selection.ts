import { posix } from "node:path";
import { InputError } from "../../errors.js";
import { isTreePath, isWithin, pathsWithin, type Tree } from "../../tree/tree.js";

/** What `--test` names. */
export interface Selection {
  /** Files and folders, with the file of each id. */
  paths: string[];
  /** Tests, classes or groups. The other tests in their files are no part of the suite. */
  ids: string[];
}

/** Throws an `InputError` for a path that the tree lacks. An id is a file's path, `::`, and a name. */
export function readSelection(tree: Tree, given: readonly string[]): Selection {
  const parts = given.map((text) => {
    const cut = text.includes("::") ? text.indexOf("::") : text.length;
    const [path, name] = [posix.normalize(text.slice(0, cut)).replace(/\/$/, ""), text.slice(cut)];
    if (!isTreePath(path) || pathsWithin(tree, path).length === 0) {
      throw new InputError(`--test ${path}: is no file or folder of the commit's tree`);
    }
    if (name && (!tree.has(path) || name === "::")) {
      throw new InputError(`--test ${text}: an id must be a file's path, then ::, then a test's name`);
    }
    return { path, name };
  });
  const isWhole = (path: string) => parts.some((each) => !each.name && isWithin(path, each.path));
  return {
    paths: [...new Set(parts.map(({ path }) => path))],
    ids: parts.flatMap(({ path, name }) => (isWhole(path) ? [] : path + name)),
  };
}

/** Whether a test shares a file with one of the ids, but neither lies in any of them nor holds one. */
export function isUnselected(test: string, ids: readonly string[]): boolean {
  const inFile = ids.filter((id) => test.startsWith(id.slice(0, id.indexOf("::") + 2)));
  return inFile.length > 0 && !inFile.some((id) => covers(id, test) || covers(test, id));
}

/** Whether a test is the one with this id, or lies in the file, class or group that has it. */
export function covers(id: string, test: string): boolean {
  return test.startsWith(id) && /^(::|\[|\/|$)/.test(test.slice(id.length));
}
