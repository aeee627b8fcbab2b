import { existsSync } from "node:fs";
import { trimCache, useCacheFile } from "../cache.js";
import { codeOf, messageOf, TaskError } from "../errors.js";
import { formatBytes, LIMITS, MB } from "../limits.js";
import { once } from "../retry.js";
import { toText } from "../text.js";
import { readArchive, writeArchive } from "../tree/archive.js";
import { gitignoreOf } from "../tree/gitignore.js";
import type { Tree, TreeFile } from "../tree/tree.js";
import type { Image } from "./backend.js";
import type { Reservation } from "./reservation.js";
import type { Sandbox } from "./sandbox.js";

const PART = { files: 1000, bytes: 16 * MB };
/** The most that one reply of a sandbox can carry. */
const LARGEST_FILE_BYTES = 64 * MB;

const opened = new Map<string, Promise<Tree>>();

/** The tree in an image's workspace. It is copied to the cache on disk once, and read from there as it is used. */
export async function readImageTree(image: Image, sandboxes: Reservation): Promise<Tree> {
  try {
    const path = await useCacheFile(image.contentId, "tree");
    return await once(opened, path, async () => {
      if (!existsSync(path)) {
        await using sandbox = await sandboxes.take();
        await writeArchive(path, filesOf(sandbox));
        await trimCache();
      }
      return readArchive(path);
    });
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new TaskError(
      `the image's tree can't be cached: ${messageOf(error)}. Set TRAP_ORCHESTRATE_CACHE to a folder`,
    );
  }
}

async function* filesOf(sandbox: Sandbox): AsyncGenerator<Tree> {
  const refuse = (cause: string) => new TaskError(`workspace.from_image: the tree ${cause}`);
  const [kind, ...listed] = toText((await sandbox.send({ op: "tracked" })).data)
    .split("\0")
    .slice(0, -1);
  // Where git could not say which files belong to the tree, its ignore rules tell them from what a build has made.
  const rules = kind === "exact" ? [] : listed.filter((path) => /(^|\/)\.gitignore$/.test(path));
  const isIgnored = gitignoreOf(await read(sandbox, rules, PART.bytes));
  let waiting = listed.filter((path) => !isIgnored(path));
  if (waiting.length > LIMITS.treeFiles) throw refuse(`holds more than the limit of ${LIMITS.treeFiles} files`);

  for (let bytes = 0; waiting.length > 0; ) {
    let part = await read(sandbox, waiting.slice(0, PART.files), PART.bytes);
    if (part.size === 0) part = await read(sandbox, waiting.slice(0, 1), LARGEST_FILE_BYTES);
    // A larger file stays in the workspace as if a build had made it: it is there for the tests, and for no patch.
    waiting = part.size === 0 ? waiting.slice(1) : waiting.filter((path) => !part.has(path));
    for (const { content } of part.values()) bytes += content.length;
    if (bytes > LIMITS.treeBytes) throw refuse(`holds more than the limit of ${formatBytes(LIMITS.treeBytes)}`);
    yield part;
  }
}

async function read(sandbox: Sandbox, paths: string[], mostBytes: number): Promise<Tree> {
  const { files } = await sandbox.send({ op: "read", paths, mostBytes });
  return new Map([...files].filter((entry): entry is [string, TreeFile] => entry[1] !== null));
}
