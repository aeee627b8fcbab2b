import { formatBytes, LIMITS } from "../../limits.js";
import { toBytes } from "../../text.js";
import { isFolder } from "../folders.js";
import { ancestorsOf, type Changes, type Tree, withChanges } from "../tree.js";
import { type Applied, applyAtLowestLevel } from "./attempts.js";
import { describeLimit, PatchError, type PatchLimit } from "./error.js";
import { LEVELS, type Level } from "./leniency.js";

/**
 * What a patch does to a tree, or a `PatchError`. It is worked out in memory, so a patch applies whole or not at all,
 * and neither git, its configuration nor a link on the host plays any part.
 */
export function applyPatch(tree: Tree, patch: Buffer): Changes {
  return applyWithinLimits(tree, patch, ["git", "lossless"]).changes;
}

/** Like `applyPatch`, and also overlooks the damage that SWE-bench does. It says which fallbacks the patch needed. */
export function applyPrediction(tree: Tree, patch: Buffer): Applied {
  return applyWithinLimits(tree, patch, LEVELS);
}

function applyWithinLimits(tree: Tree, patch: Buffer, levels: readonly Level[]): Applied {
  if (patch.length > LIMITS.patchBytes) {
    throw new PatchError(`it is larger than the limit of ${formatBytes(LIMITS.patchBytes)}`);
  }
  const applied = applyAtLowestLevel(tree, patch, levels);
  checkChanges(tree, applied.changes);
  return applied;
}

/** Refuses changes that are past a limit, or that leave a path both a file and a folder. */
export function checkChanges(tree: Tree, changes: Changes): void {
  const exists = (path: string) => Boolean(changes.has(path) ? changes.get(path) : tree.get(path));
  let bytes = 0;
  let remaining: Tree | undefined;
  for (const [path, file] of changes) {
    const refuse = (limit: PatchLimit) => new PatchError(describeLimit({ path, limit }));
    if (changes.size > LIMITS.changedFiles) throw refuse("changedFiles");
    if (!file) continue;
    bytes += file.content.length;
    if (file.content.length > LIMITS.fileBytes) throw refuse("fileBytes");
    if (bytes > LIMITS.changedBytes) throw refuse("changedBytes");
    if (toBytes(path).length > LIMITS.pathBytes) throw refuse("pathBytes");
    const ancestors = ancestorsOf(path);
    if (ancestors.length > LIMITS.depth) throw refuse("depth");
    if (path.split("/").some((name) => toBytes(name).length > 255)) throw new PatchError(`${path}: a name is too long`);
    if (file.mode === "120000" && (file.content.includes(0) || !file.content.length || file.content.length > 4095)) {
      throw new PatchError(`${path}: is a link with no valid target`);
    }
    const blocker = ancestors.find(exists);
    if (blocker) throw new PatchError(`${path}: ${blocker} is a file or a link, not a folder`);
    if (tree.has(path)) continue;
    remaining ??= withChanges(tree, new Map([...changes].filter(([, each]) => !each)));
    if (isFolder(remaining, path)) throw new PatchError(`${path}: is a folder`);
  }
}
