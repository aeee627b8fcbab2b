import { withoutBom } from "../../text.js";
import type { Changes, Tree } from "../tree.js";
import { applyDiffs } from "./diffs.js";
import { MissingFileError, PatchError } from "./error.js";
import { type Fallback, Leniency, type Level } from "./leniency.js";
import { type FileDiff, parsePatch } from "./parse.js";
import { type PlacedDiff, pathsAsGit, pathsAsWritten } from "./paths.js";

export interface Applied {
  changes: Changes;
  /** What had to be overlooked that `git apply` does not overlook, in alphabetical order. */
  fallbacks: Fallback[];
}

/** Tries each level in turn, so that a patch which git accepts never gets a fallback's result. */
export function applyAtLowestLevel(tree: Tree, patch: Buffer, levels: readonly Level[]): Applied {
  let refusal: PatchError | undefined;
  for (const level of levels) {
    for (const [text, repairs] of spellings(patch, new Leniency(level))) {
      const leniency = new Leniency(level, repairs);
      const result = attempt(() => applyByPaths(tree, parsePatch(text, leniency), leniency));
      if (!(result instanceof PatchError)) return result;
      refusal = result;
    }
  }
  throw refusal;
}

/** The text of the patch as it came, and then with what an editor or a chat has done to it undone. */
function* spellings(patch: Buffer, leniency: Leniency): Iterable<[string, Fallback[]]> {
  const decoded = withoutBom(patch);
  const repairs: Fallback[] = decoded === patch ? [] : ["encoding"];
  if (repairs.length > 0 && !leniency.allows("encoding")) return;
  let text = decoded.toString("latin1");
  const indent = /^([ \t]*)(diff --git |--- .*\r?\n[ \t]*\+\+\+ )/m.exec(text)?.[1];
  if (indent && leniency.allows("indentation")) {
    text = text.replace(new RegExp(`^[ \\t]{1,${indent.length}}`, "gm"), "");
    repairs.push("indentation");
  }
  if (leniency.allows("line_endings")) {
    // Git never ends a header with CRLF, so an editor has. The files that it changes may or may not have CRLF too.
    if (/^(diff --git|\+\+\+) [^\n]*/m.exec(text)?.[0].endsWith("\r") || !text.includes("\n")) {
      const unix = text.replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n");
      if (unix !== text) yield [unix, [...repairs, "line_endings"]];
    }
  }
  yield [text, repairs];
}

/** Git takes the first folder off every name. Where that folder is no prefix, git would write to another place. */
function applyByPaths(tree: Tree, diffs: FileDiff[], leniency: Leniency): Applied {
  const apply = (placed: PlacedDiff[], level: Level, ...needed: Fallback[]) =>
    attempt((): Applied => {
      const own = new Leniency(level, [...leniency.used, ...needed]);
      return { changes: applyDiffs(tree, placed, own), fallbacks: [...own.used].sort() };
    });
  const [gits, written] = [pathsAsGit(diffs), pathsAsWritten(diffs, tree)];
  const asGit = apply(gits, leniency.level);
  if (gits.every(({ from, to }, at) => from === written[at]?.from && to === written[at]?.to)) return unwrap(asGit);

  const asWritten = apply(written, leniency.level === "git" ? "lossless" : leniency.level, "paths");
  if (asGit instanceof PatchError) {
    if (!leniency.allows("paths")) throw asGit;
    return unwrap(asWritten instanceof MissingFileError && !(asGit instanceof MissingFileError) ? asGit : asWritten);
  }
  if (asWritten instanceof PatchError) return asGit;
  const stray = [...asGit.changes.keys()].find((path) => !asWritten.changes.has(path));
  if (stray === undefined || !gits.some(lostFolder(written))) return asGit;
  if (asGit.fallbacks.length > 0) return asWritten;
  leniency.use(
    "stripped_folder",
    () =>
      new PatchError(
        `${stray}: git would change this path, which the patch doesn't name; put a/ and b/ before its names`,
      ),
  );
  return { ...asGit, fallbacks: ["stripped_folder"] };
}

/** Whether git's path for a diff lies at another depth than the path as written. */
function lostFolder(written: PlacedDiff[]): (diff: PlacedDiff, at: number) => boolean {
  const depth = (diff: PlacedDiff | undefined) => (diff?.to ?? diff?.from)?.split("/").length;
  return (diff, at) => depth(diff) !== depth(written[at]);
}

function attempt(apply: () => Applied): Applied | PatchError {
  try {
    return apply();
  } catch (error) {
    if (error instanceof PatchError) return error;
    throw error;
  }
}

function unwrap(result: Applied | PatchError): Applied {
  if (result instanceof PatchError) throw result;
  return result;
}
