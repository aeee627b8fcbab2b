import { posix } from "node:path";
import { groupBy } from "../collections.js";
import type { Tree } from "../tree/tree.js";

const LICENCE = /^((un)?licen[cs]es?|copying|copyright|notice|patents)([-_.].*)?$|[-_.]licen[cs]e(\.\w+)?$/i;
/** Each try runs the suite at least once. */
const MOST_TRIES = 40;

/**
 * Deletes what it can of a tree. Every smaller tree is put to `holds` first, and the last that passed is returned.
 * What `isKept` names is never tried, and nor are licence files.
 */
export async function trim(
  tree: Tree,
  isKept: (path: string) => boolean,
  holds: (smaller: Tree) => Promise<boolean>,
): Promise<Tree> {
  const isLicence = (path: string) => LICENCE.test(posix.basename(path)) || /^licen[cs]es\//i.test(path);
  const bytes = (paths: string[]) => paths.reduce((sum, path) => sum + (tree.get(path)?.content.length ?? 0), 0);
  let smallest = tree;
  const waiting = [[...tree.keys()].filter((path) => !isKept(path) && !isLicence(path)).sort()];
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const doomed = waiting.sort((a, b) => bytes(a) - bytes(b)).pop();
    if (!doomed?.length) break;
    const smaller = new Map(smallest);
    for (const path of doomed) smaller.delete(path);
    if (await holds(smaller)) smallest = smaller;
    else if (doomed.length > 1) waiting.push(...halves(doomed));
  }
  return smallest;
}

export function sizeOf(tree: Tree): { files: number; bytes: number } {
  return { files: tree.size, bytes: [...tree.values()].reduce((sum, file) => sum + file.content.length, 0) };
}

/** Splits between folders, since the files of one tend to be needed together. */
function halves(paths: string[]): string[][] {
  for (let depth = 1; ; depth++) {
    const groups = [...groupBy(paths, (path) => path.split("/", depth).join("/")).values()];
    const middle = groups.length >> 1;
    if (middle > 0) return [groups.slice(0, middle).flat(), groups.slice(middle).flat()];
  }
}
