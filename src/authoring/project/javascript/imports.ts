import { posix } from "node:path";
import { resolveIn, specifiersIn } from "../../../testing/javascript/names.js";
import type { Tree } from "../../../tree/tree.js";
import { folderOf, textOf } from "../paths.js";
import { readManifest } from "./manifest.js";

export function isCode(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/.test(path);
}

/** What a file may import, as it is written there. */
export function importsOf(tree: Tree, path: string): string[] {
  return isCode(path) ? specifiersIn(textOf(tree, path)) : [];
}

/** The package that an import names. Undefined for a relative one. */
export function packageNameOf(specifier: string): string | undefined {
  return /^(@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0];
}

/**
 * Where the relative imports of a file lead: to a file of the tree, or else to a path that the tree lacks. An import of
 * a package's folder leads to its `main`.
 */
export function importedPaths(tree: Tree, path: string): string[] {
  return importsOf(tree, path)
    .filter((specifier) => /^\.\.?(\/|$)/.test(specifier))
    .map((specifier) => {
      const target = posix.join(folderOf(path), specifier.replace(/\?.*/, "")).replace(/^\.\/?$|\/$/, "");
      const main = posix.join(target, readManifest(tree, target).main ?? "");
      return resolveIn(tree, ".", main)[0] ?? main;
    });
}

/** These files and all of the tree that they import by relative paths, nearest first. */
export function importClosure(tree: Tree, paths: readonly string[]): Set<string> {
  const found = new Set(paths.filter((path) => tree.has(path)));
  for (const path of found) for (const each of importedPaths(tree, path)) if (tree.has(each)) found.add(each);
  return found;
}
