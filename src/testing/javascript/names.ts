import { posix } from "node:path";
import type { Tree } from "../../tree/tree.js";

/** In the order in which a path with no extension is tried. */
export const EXTENSIONS = [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json"];

export function isScript(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path) && !/\.d\.[cm]?ts$/.test(path);
}

/** Whether a file is data for tests, or lies in an installed package. It is then no test, whatever it is called. */
export function isFixture(path: string): boolean {
  return /(^|\/)(_*fixtures?_*|test[-_]?data|node_modules)\//i.test(path);
}

/** A path without the extension of a script. */
export function stemOf(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$/, "");
}

/** The files of a tree that a relative specifier, in a file of `folder`, may stand for. */
export function resolveIn(tree: Pick<Tree, "has">, folder: string, specifier: string): string[] {
  const path = posix.join(folder, specifier).replace(/\/$/, "");
  const stems = [stemOf(path), posix.join(path, "index")];
  const candidates = [path, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))];
  return [...new Set(candidates)].filter((each) => tree.has(each));
}

/** The specifiers that a script imports or requires, as far as its text shows. */
export function specifiersIn(text: string): string[] {
  const matches = text.matchAll(/\b(?:from|import|require(?:Actual)?)\s*\(?\s*["'`]([^"'`\n]{1,300})["'`]/g);
  return [...matches].map(([, specifier]) => specifier as string);
}
