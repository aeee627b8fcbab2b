import { ChangedTree } from "./views.js";

/** A file as git sees it. The content of a symlink (120000) is its target. */
export interface TreeFile {
  readonly mode: "100644" | "100755" | "120000";
  readonly content: Buffer;
}

/** Files by their path from the tree's root, with forward slashes. Folders are implied. */
export type Tree = ReadonlyMap<string, TreeFile>;

/** What becomes of each path that changes. Null is a deletion. */
export type Changes = ReadonlyMap<string, TreeFile | null>;

/** Files and folders that tools leave behind. They belong to no tree and no patch, at any depth. */
export const IGNORED_NAMES: readonly string[] = [
  ".git",
  "__pycache__",
  ".pytest_cache",
  ".hypothesis",
  ".mypy_cache",
  ".ruff_cache",
  ".coverage",
];

export function isIgnored(path: string): boolean {
  return path.split("/").some((name) => IGNORED_NAMES.includes(name));
}

/** Whether a path is relative, normalised and stays inside its tree. */
export function isTreePath(path: string): boolean {
  return !path.includes("\0") && path.split("/").every((name) => name !== "" && name !== "." && name !== "..");
}

/** Whether `path` is `parent` or lies below it. Everything lies below "". */
export function isWithin(path: string, parent: string): boolean {
  return parent === "" || path === parent || path.startsWith(`${parent}/`);
}

/** The folders that lead to a path, outermost first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) folders.push(path.slice(0, at));
  return folders;
}

export function pathsWithin(tree: Tree, parent: string): string[] {
  return [...tree.keys()].filter((path) => isWithin(path, parent)).sort();
}

export function textFile(text: string): TreeFile {
  return { mode: "100644", content: Buffer.from(text) };
}

export function sameFile(a: TreeFile | null | undefined, b: TreeFile | null | undefined): boolean {
  return a && b ? a === b || (a.mode === b.mode && a.content.equals(b.content)) : !a && !b;
}

/** A tree with more files than this is not copied to be changed. */
const MOST_COPIED = 500;

export function withChanges(tree: Tree, changes: Changes): Tree {
  if (tree.size > MOST_COPIED) return new ChangedTree(tree, new Map(changes));
  const changed = new Map(tree);
  for (const [path, file] of changes) {
    if (file) changed.set(path, file);
    else changed.delete(path);
  }
  return changed;
}

export function changesBetween(before: Tree, after: Tree): Changes {
  if (before === after) return new Map();
  if (after instanceof ChangedTree && after.base === before) {
    return new Map([...after.changes].filter(([path, file]) => !sameFile(file, before.get(path))));
  }
  const changes = new Map<string, TreeFile | null>();
  for (const path of before.keys()) if (!after.has(path)) changes.set(path, null);
  for (const [path, file] of after) if (!sameFile(file, before.get(path))) changes.set(path, file);
  return changes;
}
