import { changedSites } from "../../src/grading/root-cause.js";
import { languageOf } from "../../src/language/index.js";
import type { Definition } from "../../src/language/language.js";
import { textFile } from "../../src/tree/tree.js";

export async function definitionsOf(path: string, source: string): Promise<Record<string, Definition>> {
  return Object.fromEntries((await languageOf(path)?.outline(textFile(source)))?.definitions ?? []);
}

/** The symbols that count as changed between two versions of a file. */
export async function changedSymbols(path: string, before: string, after: string): Promise<(string | undefined)[]> {
  const treeWith = (source: string) => new Map([[path, textFile(source)]]);
  return (await changedSites(treeWith(before), treeWith(after))).map(({ symbol }) => symbol);
}
