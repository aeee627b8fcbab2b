import { mkdir, readdir, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { MB } from "./limits.js";

const MOST_BYTES = 10 * 1024 * MB;
/** Another run may still be reading a file that was used this recently. */
const IN_USE_MS = 24 * 3600 * 1000;
/** A cache's own names. The user may have pointed it at a folder that holds other files too. */
const OWN_NAME = /^[0-9a-f]{64}\.(json|tree)(\.[0-9a-f]{8}\.tmp)?$/;

/** The path of a file in the cache on disk, which is marked as used now. `hash` covers all that decides its content. */
export async function useCacheFile(hash: string, extension: "json" | "tree"): Promise<string> {
  const path = join(cacheFolder(), `${hash}.${extension}`);
  await mkdir(cacheFolder(), { recursive: true });
  await utimes(path, new Date(), new Date()).catch(() => {});
  return path;
}

/** Removes the files that have gone unused the longest, until the cache is within its size. */
export async function trimCache(mostBytes = MOST_BYTES): Promise<void> {
  const names = (await readdir(cacheFolder())).filter((name) => OWN_NAME.test(name));
  const found = await Promise.allSettled(
    names.map(async (name) => ({ name, info: await stat(join(cacheFolder(), name)) })),
  );
  const files = found.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
  let total = 0;
  for (const { name, info } of files.sort((a, b) => b.info.mtimeMs - a.info.mtimeMs)) {
    total += info.size;
    if (total > mostBytes && Date.now() - info.mtimeMs > IN_USE_MS)
      await rm(join(cacheFolder(), name), { force: true });
  }
}

function cacheFolder(): string {
  const { TRAP_ORCHESTRATE_CACHE, XDG_CACHE_HOME } = process.env;
  return TRAP_ORCHESTRATE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "trap-orchestrate");
}
