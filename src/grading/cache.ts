import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writeJson } from "../files.js";
import { VERSION } from "../package.js";
import { readJson } from "../schema.js";
import { sha256 } from "../task/hash.js";
import { type Expected, expectedSchema } from "./expected.js";

/** Raise it with any change to the controller that can alter what a gold or an empty run gives. */
const GRADER_REVISION = 2;

/** Expected outcomes are kept on disk, keyed by all that decides them. A cache that can't be used is done without. */
export function readExpected(key: readonly unknown[]): Promise<Expected | undefined> {
  return readJson(pathFor(key), expectedSchema).catch(() => undefined);
}

export async function storeExpected(key: readonly unknown[], expected: Expected): Promise<void> {
  const path = pathFor(key);
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeJson(path, expected))
    .catch(() => {});
}

function pathFor(key: readonly unknown[]): string {
  const { TRAP_ORCHESTRATE_CACHE, XDG_CACHE_HOME } = process.env;
  const dir = TRAP_ORCHESTRATE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "trap-orchestrate");
  return join(dir, `${sha256(JSON.stringify([VERSION, GRADER_REVISION, ...key]))}.json`);
}
