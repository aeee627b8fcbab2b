import picomatch from "picomatch";
import { isWithin } from "./tree.js";

/** Matches a task's globs against paths. A folder's name stands for all that is in it. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/\/$/, ""));
  const matches = picomatch(patterns, { dot: true, windows: false });
  return (path) => matches(path) || patterns.some((pattern) => isWithin(path, pattern));
}
