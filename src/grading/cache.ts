import { trimCache, useCacheFile } from "../cache.js";
import { writeJson } from "../files.js";
import { VERSION } from "../package.js";
import { readJson } from "../schema.js";
import { sha256 } from "../tree/hash.js";
import { type Expected, expectedSchema } from "./expected.js";

/** Raise it with any change to the controller that can alter what a gold or an empty run gives. */
const GRADER_REVISION = 4;

let trimmed: Promise<void> | undefined;

/** Expected outcomes are kept on disk, keyed by all that decides them. A cache that can't be used is done without. */
export function readExpected(key: readonly unknown[]): Promise<Expected | undefined> {
  return pathFor(key)
    .then((path) => readJson(path, expectedSchema))
    .catch(() => undefined);
}

export async function storeExpected(key: readonly unknown[], expected: Expected): Promise<void> {
  try {
    await writeJson(await pathFor(key), expected);
    trimmed ??= trimCache();
    await trimmed;
  } catch {
    // The next grading works them out again.
  }
}

function pathFor(key: readonly unknown[]): Promise<string> {
  return useCacheFile(sha256(JSON.stringify([VERSION, GRADER_REVISION, ...key])), "json");
}
