import { formatBytes, LIMITS } from "../../limits.js";

export const PATCH_LIMITS = ["fileBytes", "changedBytes", "changedFiles", "depth", "pathBytes"] as const;
export type PatchLimit = (typeof PATCH_LIMITS)[number];

/** A patch that can't be read, doesn't apply, or is past a limit. */
export class PatchError extends Error {
  override readonly name = "PatchError";
}

/** A diff names a file that the tree doesn't have, which may only mean that its name was read the wrong way. */
export class MissingFileError extends PatchError {}

export function describeLimit({ path, limit }: { path: string; limit: PatchLimit }): string {
  const causes = {
    fileBytes: `is larger than the limit of ${formatBytes(LIMITS.fileBytes)} for a changed file`,
    changedBytes: `takes the changed files past their limit of ${formatBytes(LIMITS.changedBytes)} in all`,
    changedFiles: `takes the patch past its limit of ${LIMITS.changedFiles} changed files`,
    depth: `nests folders deeper than the limit of ${LIMITS.depth}`,
    pathBytes: `is a path longer than the limit of ${LIMITS.pathBytes} bytes`,
  };
  return `${path.slice(0, 200)} ${causes[limit]}`;
}
