import { posix } from "node:path";
import { z } from "zod";
import type { Tree } from "../../../tree/tree.js";
import { textOf } from "../paths.js";
import { foldersFrom, readManifest } from "./manifest.js";

/** The major release in the stock image. */
const NODE = 20;

const npmLockSchema = z.object({
  packages: z.record(z.string(), z.object({ engines: z.object({ node: z.string() }).optional().catch(undefined) })),
});
/** A package's entry in pnpm's lock file, with its name and the releases of Node that it runs on. */
const PNPM_ENTRY = /^ {2}'?\/?(@?[^@\s]+?)[@/]\d.*:\r?\n {4}resolution: .*\r?\n {4}engines: \{node: '?([^,'}]+)/gm;

/**
 * Says so if the package in `folder`, or one of the `tools` that build and test it, asks for a later Node than the image
 * has. Many run on an older one than they ask for, so this is no reason to refuse a commit untried.
 */
export function nodeNote(tree: Tree, folder: string, tools: readonly string[]): string | undefined {
  const folders = foldersFrom(folder);
  const asking = [
    ...folders.map((each) => ["The project", readManifest(tree, each).engines?.node ?? ""] as const),
    ...folders.flatMap((each) => lockedRanges(tree, each)).filter(([name]) => tools.includes(name)),
  ];
  const [name, range = ""] = asking.find(([, each]) => oldestMajor(each) > NODE) ?? [];
  return (
    name &&
    `${name} asks for Node ${oldestMajor(range)} or later, and the image has Node ${NODE}. --image names another.`
  );
}

/** The packages of a folder's lock file that name the releases of Node that they run on. */
function lockedRanges(tree: Tree, folder: string): (readonly [name: string, range: string])[] {
  const textIn = (name: string) => textOf(tree, posix.join(folder, name));
  try {
    const { packages } = npmLockSchema.parse(JSON.parse(textIn("package-lock.json")));
    return Object.entries(packages).map(([path, { engines }]) => [
      path.replace(/^node_modules\//, ""),
      engines?.node ?? "",
    ]);
  } catch {
    return [...textIn("pnpm-lock.yaml").matchAll(PNPM_ENTRY)].map(([, name = "", range = ""]) => [name, range]);
  }
}

/** 0 for a range with no lower bound. */
function oldestMajor(range: string): number {
  return Math.min(...range.split("||").map((each) => Number(/^\s*(?:>=?|[\^~=v])?\s*v?(\d+)/.exec(each)?.[1] ?? 0)));
}
