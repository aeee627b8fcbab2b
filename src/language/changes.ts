import { compareText } from "../collections.js";
import { sizeOf } from "../tree/lazy-file.js";
import { changesBetween, type Tree, type TreeFile } from "../tree/tree.js";
import { type Change, type Language, MAX_FILE_BYTES, type Outline } from "./language.js";

const MAX_PARSED_FILES = 300;
const MAX_PARSED_BYTES = 2 * 1024 * 1024;

/** What was read from each version of a changed file. The side on which the file doesn't exist is undefined. */
export interface Versions<T> {
  before: T | undefined;
  after: T | undefined;
}

/** The files whose content changes, by path. A change of mode alone is left out. */
export function listChanges(before: Tree, after: Tree, languageOf: (path: string) => Language | undefined): Change[] {
  const changes = [...changesBetween(before, after)]
    .map(([path, file]): Change => {
      return { path, before: before.get(path), after: file ?? undefined, language: languageOf(path), parsable: false };
    })
    .filter(
      ({ before, after }) => !(before && after && before.mode !== after.mode && before.content.equals(after.content)),
    )
    .sort((a, b) => compareText(a.path, b.path));

  // Edited files come first, so that a patch can't hide an edit by adding enough new files to reach the limits.
  const rank = (change: Change): number => (change.before ? (change.after ? 0 : 1) : 2);
  const code = changes.filter(({ language }) => language).sort((a, b) => rank(a) - rank(b));
  let bytesLeft = MAX_PARSED_BYTES;
  for (const change of code.slice(0, MAX_PARSED_FILES)) {
    const [oldSize, newSize] = [change.before ? sizeOf(change.before) : 0, change.after ? sizeOf(change.after) : 0];
    change.parsable = Math.max(oldSize, newSize) <= MAX_FILE_BYTES && oldSize + newSize <= bytesLeft;
    if (change.parsable) bytesLeft -= oldSize + newSize;
  }
  return changes;
}

/** Parses each version of a changed file. Undefined if the change is not parsable or either version is refused. */
export async function parseVersions<T>(
  change: Change,
  parse: (file: TreeFile) => Promise<T | undefined> | undefined,
): Promise<Versions<T> | undefined> {
  if (!change.parsable) return undefined;
  const before = change.before && (await parse(change.before));
  const after = change.after && (await parse(change.after));
  return (before || !change.before) && (after || !change.after) ? { before, after } : undefined;
}

export function outlinesOf(change: Change): Promise<Versions<Outline> | undefined> {
  return parseVersions(change, (file) => change.language?.outline(file));
}
