import { LIMITS } from "../../limits.js";
import { type Changes, isIgnored, isTreePath, sameFile, type Tree, type TreeFile } from "../tree.js";
import { applyBinary } from "./binary.js";
import { describeLimit, MissingFileError, PatchError } from "./error.js";
import { blobId } from "./format.js";
import { applyHunks } from "./hunks.js";
import type { Leniency } from "./leniency.js";
import type { PlacedDiff } from "./paths.js";

/** Applies the diffs in turn. As in git, a rename or a copy reads the file as it was before the patch. */
export function applyDiffs(tree: Tree, diffs: readonly PlacedDiff[], leniency: Leniency): Changes {
  const changes = new Map<string, TreeFile | null>();
  const current = (path: string) => (changes.has(path) ? changes.get(path) : tree.get(path)) ?? undefined;
  // A file that is renamed makes way for another, so that two files can change places.
  const renamed = new Set(diffs.flatMap(({ action, from }) => (action === "rename" ? [from] : [])));
  const isTaken = (path: string) => current(path) && (changes.has(path) || !renamed.has(path));
  let worked = 0;
  for (const diff of diffs) {
    const { action } = diff;
    const [from, to] = pathsOf(diff);
    if (isIgnored(to)) continue;
    const moves = action === "rename" || action === "copy";
    const old = action === "create" ? undefined : moves ? (tree.get(from) ?? current(from)) : current(from);
    if (!old && action !== "create" && !createsUnannounced(diff, leniency)) {
      throw new MissingFileError(`${from}: no such file`);
    }
    try {
      if ((action === "create" || moves) && isTaken(to)) throw new PatchError("the file exists already");
      const file = applyDiff(old, diff, leniency);
      if (from !== to && action !== "copy" && !(changes.has(from) && tree.has(from))) changes.set(from, null);
      changes.set(to, file);
      worked += (old?.content.length ?? 0) + (file?.content.length ?? 0);
    } catch (error) {
      throw error instanceof PatchError ? new PatchError(`${to}: ${error.message}`) : error;
    }
    // A small patch can copy a large file, or rewrite it, over and over.
    if (worked > LIMITS.treeBytes + 2 * LIMITS.changedBytes)
      throw new PatchError(describeLimit({ path: to, limit: "changedBytes" }));
  }
  for (const [path, file] of changes) if (sameFile(file, tree.get(path))) changes.delete(path);
  return changes;
}

/** The path that a diff reads and the path that it writes. A creation or a deletion has one path for both. */
function pathsOf({ action, from, to, oldName, newName }: PlacedDiff): [string, string] {
  const [source, target] = [action === "create" ? to : from, action === "delete" ? from : to];
  if (!source || !target) throw new MissingFileError(`${newName ?? oldName ?? "a diff"}: names no file`);
  const outside = [source, target].find((path) => !isTreePath(path));
  if (outside) throw new PatchError(`${outside}: a path must be relative, and inside the tree`);
  return [source, target];
}

/** Whether a diff that doesn't say that its file is new can only be read so. */
function createsUnannounced({ action, format, body }: PlacedDiff, leniency: Leniency): boolean {
  const [hunk, another] = Array.isArray(body) ? body : [];
  if (action !== "edit" || !hunk || another || hunk.before.length > 0) return false;
  if (format === "unified" && leniency.level === "git") return true;
  if (hunk.oldStart > 0 || !leniency.allows("headers")) return false;
  if (format === "git") leniency.used.add("headers");
  return true;
}

function applyDiff(old: TreeFile | undefined, diff: PlacedDiff, leniency: Leniency): TreeFile | null {
  const { action, mode, body, oldBlobId } = diff;
  const before = old?.content ?? Buffer.alloc(0);
  const isStub = body === "missing";
  if (isStub && action !== "delete") {
    const cause = "the patch doesn't hold this binary file's content; make it with git diff --binary";
    leniency.use("binary_stub", () => new PatchError(cause));
  } else if (!Array.isArray(body) && old && oldBlobId && !blobId(before).startsWith(oldBlobId)) {
    throw new PatchError("the binary patch was made from another file");
  }
  const isEmpty = isStub || (Array.isArray(body) && body.length === 0);
  const content = isEmpty
    ? before
    : Array.isArray(body)
      ? applyHunks(before, body, leniency)
      : applyBinary(before, body);
  if (action !== "delete") return { mode: mode ?? old?.mode ?? "100644", content };
  if (content.length > 0 && !(isStub && oldBlobId?.length === 40)) {
    const unlisted = () => new PatchError("the file has lines that its deletion doesn't list");
    if (!isEmpty) throw unlisted();
    leniency.use("headers", unlisted);
  }
  return null;
}
