import { posix } from "node:path";
import { z } from "zod";
import { environmentMarkedBy, isSourceFile } from "../language/source-files.js";
import { formatBytes, LIMITS } from "../limits.js";
import type { ChangedFile } from "../sandbox/sandbox.js";
import { toBytes } from "../text.js";
import { isFolder } from "../tree/folders.js";
import { gitignoreOf } from "../tree/gitignore.js";
import { matcher } from "../tree/globs.js";
import { ancestorsOf, type Tree } from "../tree/tree.js";

/** Why a change stays out of the patch, as the agent and the user are told. */
const REASONS = {
  ignored: "the repository's .gitignore covers it",
  built: "it is the output of a build",
  environment: "it holds installed packages",
  agent_files: "it is the agent's own",
  file_too_large: `it is larger than the limit of ${formatBytes(LIMITS.fileBytes)} for a changed file`,
  patch_too_large: `it would take the patch past its limit of ${formatBytes(LIMITS.changedBytes)} or ${LIMITS.changedFiles} files`,
  path_too_long: `its path is past the limit of ${LIMITS.pathBytes} bytes or ${LIMITS.depth} folders`,
};
type Reason = keyof typeof REASONS;

/** A file, or with a final slash the given number of files in a new folder. Later releases may add reasons. */
export const leftOutSchema = z.object({ path: z.string(), reason: z.string(), files: z.int() });
export type LeftOut = z.output<typeof leftOutSchema>;

export function describeLeftOut({ path, reason, files }: LeftOut): string {
  return `${path.slice(0, 200)}${files > 1 ? ` (${files} files)` : ""}: ${REASONS[reason as Reason] ?? reason}`;
}

/** Decides which changes to a workspace belong in its patch. Only the task's own ignore rules count, as they were. */
export class PatchFiles {
  readonly #isIgnored: (path: string) => boolean;
  /** The agent has put these in a patch of its own, so they are no stray output. */
  readonly #intended = new Set<string>();
  #isAgentsOwn: ((path: string) => boolean) | undefined;
  readonly #reasons = new WeakMap<ChangedFile, Reason | null>();
  readonly #sourceFolders = new Map<string, boolean>();

  constructor(private readonly repo: Tree) {
    this.#isIgnored = gitignoreOf(repo);
  }

  intend(paths: Iterable<string>): void {
    for (const path of paths) this.#intended.add(path);
  }

  /** New files that match are a program's settings and notes, and no part of its work. */
  setAgentsOwn(globs: readonly string[]): void {
    this.#isAgentsOwn = globs.length > 0 ? matcher(globs) : undefined;
  }

  /** `changed` is all that differs from the image. The outcome depends on that alone, not on the order of events. */
  choose(changed: readonly ChangedFile[]): { kept: ChangedFile[]; leftOut: LeftOut[] } {
    const environments = new Set(changed.flatMap(({ path, mode }) => (mode && environmentMarkedBy(path)) || []));
    const isInstalled = (path: string) =>
      ancestorsOf(path).some((folder) => environments.has(folder) && !isFolder(this.repo, folder));
    const leftOut = new Map<string, LeftOut>();
    const leaveOut = ({ path }: ChangedFile, reason: Reason) => {
      const name = this.#newFolderOf(path) ?? path;
      const earlier = leftOut.get(`${reason} ${name}`);
      leftOut.set(`${reason} ${name}`, { path: earlier ? name : path, reason, files: (earlier?.files ?? 0) + 1 });
    };

    const groups = new Map<string, ChangedFile[]>();
    for (const file of changed) {
      if (!file.mode && !this.repo.has(file.path)) continue;
      const reason = environments.size > 0 && isInstalled(file.path) ? "environment" : this.#reasonFor(file);
      const group = this.#groupOf(file.path);
      if (reason) leaveOut(file, reason);
      else if (!groups.get(group)?.push(file)) groups.set(group, [file]);
    }

    // Where not all fits, the cheapest groups stay: a fix is small beside the output that crowds it out.
    const kept: ChangedFile[][] = [];
    let [bytes, files] = [0, 0];
    const sized = [...groups].map(([name, group]) => ({
      name,
      group,
      size: group.reduce((sum, { size }) => sum + size, 0),
    }));
    const cost = ({ group, size }: (typeof sized)[number]) =>
      size / LIMITS.changedBytes + group.length / LIMITS.changedFiles;
    for (const { group, size } of sized.sort((a, b) => cost(a) - cost(b) || (a.name < b.name ? -1 : 1))) {
      if (bytes + size > LIMITS.changedBytes || files + group.length > LIMITS.changedFiles) {
        for (const file of group) leaveOut(file, "patch_too_large");
        continue;
      }
      kept.push(group);
      [bytes, files] = [bytes + size, files + group.length];
    }
    return { kept: kept.flat(), leftOut: [...leftOut.values()].sort((a, b) => (a.path < b.path ? -1 : 1)) };
  }

  #reasonFor(file: ChangedFile): Reason | null {
    if (!this.#reasons.has(file)) this.#reasons.set(file, this.#judge(file));
    return this.#reasons.get(file) ?? null;
  }

  #judge({ path, size, inImage }: ChangedFile): Reason | null {
    if (!this.repo.has(path) && !this.#intended.has(path)) {
      if (this.#isAgentsOwn?.(path)) return "agent_files";
      const reason = inImage ? "built" : this.#isIgnored(path) ? "ignored" : null;
      if (reason && !this.#isBesideSource(path)) return reason;
    }
    if (toBytes(path).length > LIMITS.pathBytes || ancestorsOf(path).length > LIMITS.depth) return "path_too_long";
    return size > LIMITS.fileBytes ? "file_too_large" : null;
  }

  /**
   * Whether it is a module in a folder that holds the tree's source of the same kind, or in a new package there. Stock
   * ignore rules cover names such as lib/ and local_*, which real source has too. A new folder at the root is no package.
   */
  #isBesideSource(path: string): boolean {
    const newFolder = this.#newFolderOf(path);
    const [folder, extension] = [posix.dirname(newFolder ?? path), posix.extname(path)];
    if (!isSourceFile(path) || (newFolder && folder === ".")) return false;
    const key = `${folder}/${extension}`;
    if (!this.#sourceFolders.has(key)) {
      const holdsSource = [...this.repo.keys()].some(
        (each) => each.endsWith(extension) && posix.dirname(each) === folder,
      );
      this.#sourceFolders.set(key, holdsSource);
    }
    return this.#sourceFolders.get(key) as boolean;
  }

  /** Files that are kept or left out together: the source or the other files of a new folder, or new files of a kind. */
  #groupOf(path: string): string {
    if (this.repo.has(path)) return path;
    const newFolder = this.#newFolderOf(path);
    if (newFolder) return `${newFolder}\0${isSourceFile(path)}`;
    return isSourceFile(path) ? path : `${posix.dirname(path)}\0${posix.extname(path)}`;
  }

  /** The outermost folder on a path that the tree doesn't have, with a final slash. */
  #newFolderOf(path: string): string | undefined {
    const folder = ancestorsOf(path).find((each) => !isFolder(this.repo, each));
    return folder && `${folder}/`;
  }
}
