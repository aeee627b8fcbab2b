import { ancestorsOf, type Tree } from "./tree.js";
import { ChangedTree, LazyTree } from "./views.js";

const indexes = new WeakMap<Tree, Map<string, number>>();

/** Whether any file lies below a path. After the first call on a tree, its cost doesn't grow with the tree. */
export function isFolder(tree: Tree, path: string): boolean {
  return countFiles(tree, path) > 0;
}

/** Whether a path is a file or a folder of the tree. */
export function holds(tree: Tree, path: string): boolean {
  return tree.has(path) || isFolder(tree, path);
}

function countFiles(tree: Tree, folder: string): number {
  if (tree instanceof LazyTree) return countFiles(tree.listing, folder);
  const index = indexes.get(tree) ?? indexOf(tree);
  indexes.set(tree, index);
  return (index.get(folder) ?? 0) + (tree instanceof ChangedTree ? countFiles(tree.base, folder) : 0);
}

/** The number of files below each folder. For a changed tree, the difference that its changes make. */
function indexOf(tree: Tree): Map<string, number> {
  const index = new Map<string, number>();
  const add = (path: string, count: number) => {
    for (const folder of ancestorsOf(path)) index.set(folder, (index.get(folder) ?? 0) + count);
  };
  if (tree instanceof ChangedTree) {
    for (const [path, file] of tree.changes) add(path, Number(file !== null) - Number(tree.base.has(path)));
  } else for (const path of tree.keys()) add(path, 1);
  return index;
}
