import {
  lchownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { LIMITS } from "../../../limits.js";
import type { ChangedFile } from "../../../sandbox/sandbox.js";
import { toBytes, toText } from "../../../text.js";
import { ancestorsOf, type Changes, IGNORED_NAMES, sameFile, type TreeFile } from "../../../tree/tree.js";

/** The user that images/harbor/export/prepare.sh adds, and its group. */
export const AGENT = 10001;

/** The longest path that the kernel takes. */
const PATH_MAX = 4000;

export type Listing = Map<string, TreeFile & { size: number }>;

/** A folder's files, each read when it is used. Unlike a task's folder it may hold anything, and be of any size. */
export function listFiles(root: string): Listing {
  const files: Listing = new Map();
  const visit = (folder: string, depth: number): void => {
    for (const name of readdirSync(toBytes(`${root}/${folder}`), "buffer").map(toText)) {
      const full = toBytes(`${root}/${folder}${name}`);
      if (IGNORED_NAMES.includes(name) || full.length > PATH_MAX) continue;
      const info = lstatSync(full);
      if (info.isDirectory() && depth < LIMITS.depth) visit(`${folder}${name}/`, depth + 1);
      if (!info.isFile() && !info.isSymbolicLink()) continue;
      const mode = info.isSymbolicLink() ? "120000" : info.mode & 0o100 ? "100755" : "100644";
      files.set(folder + name, {
        mode,
        size: info.size,
        get content() {
          return mode === "120000" ? readlinkSync(full, "buffer") : readFileSync(full);
        },
      });
    }
  };
  visit("", 0);
  return files;
}

export function differences(pristine: Listing, now: Listing): ChangedFile[] {
  return [...new Set([...pristine.keys(), ...now.keys()])].flatMap((path) => {
    const [before, after] = [pristine.get(path), now.get(path)];
    if (before?.size === after?.size && sameFile(before, after)) return [];
    return [
      { path, pristine: false, inImage: before !== undefined, mode: after?.mode ?? null, size: after?.size ?? 0 },
    ];
  });
}

/** Writes files for the agent. It follows no link: whatever stands in place of a folder is removed. */
export function writeFiles(root: string, changes: Changes): void {
  const full = (path: string) => toBytes(`${root}/${path}`);
  const isFolder = (path: string) => lstatSync(full(path), { throwIfNoEntry: false })?.isDirectory();
  const remove = (path: string) => rmSync(full(path), { recursive: true, force: true });
  for (const [path, file] of changes) {
    const folders = ancestorsOf(path);
    if (file || !folders.every(isFolder)) continue;
    remove(path);
    // Some languages would take a folder that is left empty for a package.
    for (const folder of folders.reverse()) if (readdirSync(full(folder)).length === 0) rmdirSync(full(folder));
  }
  for (const [path, file] of changes) {
    if (!file) continue;
    for (const folder of ancestorsOf(path)) {
      if (isFolder(folder)) continue;
      remove(folder);
      mkdirSync(full(folder));
      lchownSync(full(folder), AGENT, AGENT);
    }
    const { mode, content } = file;
    remove(path);
    if (mode === "120000") symlinkSync(content, full(path));
    else writeFileSync(full(path), content, { mode: mode === "100755" ? 0o755 : 0o644 });
    lchownSync(full(path), AGENT, AGENT);
  }
}
