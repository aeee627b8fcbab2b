import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { codeOf, InputError, TaskError } from "../../errors.js";
import { fileError } from "../../files.js";
import { formatBytes, LIMITS } from "../../limits.js";
import { toText } from "../../text.js";
import { ancestorsOf, isIgnored, isTreePath, type Tree, type TreeFile } from "../../tree/tree.js";
import type { Versions } from "./ecosystem.js";

export interface Commit extends Versions {
  /** The name of the repository's folder. */
  repository: string;
  id: string;
  /** The first parent, and for a merge the others. */
  parents: string[];
  message: string;
  /** Their files are in neither tree. */
  submodules: string[];
}

interface Entry {
  path: string;
  mode: string;
  id: string;
  size: number;
}

type Git = (args: string[], input?: string) => Promise<Buffer>;

/** Reads a commit and its first parent from the object store alone, so that nothing of the repository's is run. */
export async function readCommit(repo: string, revision: string, signal?: AbortSignal): Promise<Commit> {
  const { git, repository, id } = await open(repo, revision, signal);
  const { parents, message, date } = parseCommit(await git(["cat-file", "commit", id]));
  const [parent] = parents;
  if (!parent) throw new TaskError("it is the first commit, so there is no tree before it");
  if (!(await resolveCommit(git, parent))) {
    throw new InputError(`${repo}: lacks the commit's parent. If it is a shallow clone, run git fetch --deepen=1`);
  }

  const [before, after] = [await listTree(git, parent), await listTree(git, id)];
  const links = (entries: Entry[]) => entries.filter((entry) => entry.mode === SUBMODULE);
  const moved = links(after).find(({ path, id }) => !links(before).some((old) => old.path === path && old.id === id));
  if (moved) throw new TaskError(`it changes the submodule ${moved.path}, whose files are in another repository`);
  const blobs = await readBlobs(git, repo, [...before, ...after]);
  return {
    repository,
    id,
    parents,
    message,
    date,
    before: toTree(before, blobs),
    after: toTree(after, blobs),
    submodules: links(before).map((entry) => entry.path),
  };
}

/** One commit's tree, with the means to read what came before it. */
export interface Revision extends Pick<Commit, "repository" | "id" | "date"> {
  tree: Tree;
  /** The latest commits up to this one whose message matches, merges aside, each with the files that it changes. */
  history(pattern: string, most: number): Promise<PastCommit[]>;
  /** Undefined if the repository lacks it. */
  blob(id: string): Promise<Buffer | undefined>;
}

export interface PastCommit {
  id: string;
  /** Those that exist both before and after it, with the ids of their contents. */
  files: { path: string; before: string; after: string }[];
}

/** Reads a commit's tree, as `readCommit` does. It needs no parent. */
export async function readRevision(repo: string, revision: string, signal?: AbortSignal): Promise<Revision> {
  const { git, repository, id } = await open(repo, revision, signal);
  const { date } = parseCommit(await git(["cat-file", "commit", id]));
  const entries = await listTree(git, id);
  return {
    repository,
    id,
    date,
    tree: toTree(entries, await readBlobs(git, repo, entries)),
    async history(pattern, most) {
      const filter = ["--no-merges", `--max-count=${most}`, "--regexp-ignore-case", "-E", `--grep=${pattern}`];
      const ids = await git(["rev-list", ...filter, id, "--"]);
      const listing = toText(await git(["diff-tree", "--stdin", "-r", "-z", "--no-renames"], ids.toString()));
      const commits: PastCommit[] = [];
      const ENTRY = /(\w+)\0|:\d+ \d+ (\w+) (\w+) (\w)\0([^\0]*)\0/gy;
      for (const [, commit, before = "", after = "", status, path = ""] of listing.matchAll(ENTRY)) {
        if (commit) commits.push({ id: commit, files: [] });
        else if (status === "M") commits.at(-1)?.files.push({ path, before, after });
      }
      return commits;
    },
    async blob(blob) {
      const output = await git(["cat-file", "--batch"], `${blob}\n`);
      const start = output.indexOf(0x0a) + 1;
      return start < output.length ? output.subarray(start, -1) : undefined;
    },
  };
}

async function open(
  repo: string,
  revision: string,
  signal: AbortSignal | undefined,
): Promise<{ git: Git; repository: string; id: string }> {
  const dir = realFolder(repo);
  const git = gitIn(dir, repo, signal);
  const id = await resolveCommit(git, revision);
  if (!id) throw new InputError(`${repo}: ${JSON.stringify(revision)} doesn't name exactly one commit`);
  return { git, id, repository: basename(basename(dir) === ".git" ? dirname(dir) : dir).replace(/\.git$/, "") };
}

const SUBMODULE = "160000";

function realFolder(repo: string): string {
  try {
    return realpathSync(repo);
  } catch (error) {
    throw fileError(repo, error);
  }
}

function gitIn(dir: string, repo: string, signal: AbortSignal | undefined): Git {
  // Naming the git folder keeps git from finding a repository that merely lies around this one.
  const gitDir = existsSync(join(dir, ".git")) ? join(dir, ".git") : dir;
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  // A partial clone would fetch what it lacks, through whatever command its configuration names.
  const env = { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  const options = [`--git-dir=${gitDir}`, "--no-replace-objects", "-c", "core.fsmonitor=false"];
  return async (args, input = "") => {
    const result = await execa("git", [...options, ...args], {
      input,
      env,
      extendEnv: false,
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: 3 * LIMITS.treeBytes,
      reject: false,
      ...(signal && { cancelSignal: signal }),
    });
    signal?.throwIfAborted();
    if (!result.failed) return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.length);
    if (codeOf(result) === "ENOENT") throw new InputError("this command needs git, which is not on the PATH");
    const said = Buffer.from(result.stderr).toString().trim();
    const cause = /not a git repository|invalid gitfile/.test(said)
      ? "is neither the root of a work tree nor a bare repository"
      : `git can't read it: ${said || result.shortMessage}`;
    throw new InputError(`${repo}: ${cause}`);
  };
}

/** The name travels on stdin, where it can't be taken for an option. */
async function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  const lookUp = async (name: string) =>
    /^([\da-f]{40,64}) \w+ \d+\n$/.exec((await git(["cat-file", "--batch-check"], `${name}\n`)).toString())?.[1];
  const object = /\p{Cc}/u.test(revision) ? undefined : await lookUp(revision);
  return object && lookUp(`${object}^{commit}`);
}

function parseCommit(raw: Buffer): Pick<Commit, "parents" | "message" | "date"> {
  const end = raw.includes("\n\n") ? raw.indexOf("\n\n") : raw.length;
  const header = raw.toString("latin1", 0, end);
  const body = raw.subarray(end + 2);
  const parents = [...header.matchAll(/^parent ([\da-f]+)$/gm)].map((match) => match[1] as string);
  const date = new Date(Number(/^committer .*> (\d{1,11}) \S+$/m.exec(header)?.[1] ?? 0) * 1000);
  try {
    return { parents, date, message: new TextDecoder(/^encoding (.*)$/m.exec(header)?.[1]).decode(body) };
  } catch {
    return { parents, date, message: body.toString() };
  }
}

async function listTree(git: Git, commit: string): Promise<Entry[]> {
  const listing = toText(await git(["ls-tree", "-r", "-z", "--long", "--full-tree", commit]));
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)]
    .map(([, mode = "", id = "", size, path = ""]) => ({ path, mode, id, size: Number(size) || 0 }))
    .filter(({ path }) => !isIgnored(path));
  if (entries.length > LIMITS.treeFiles) {
    throw new TaskError(`its tree holds more than the limit of ${LIMITS.treeFiles} files`);
  }
  if (entries.reduce((sum, entry) => sum + entry.size, 0) > LIMITS.treeBytes) {
    throw new TaskError(`its tree holds more than the limit of ${formatBytes(LIMITS.treeBytes)}`);
  }
  // Git stores trees that it would never check out.
  const paths = new Set(entries.map((entry) => entry.path));
  const odd = entries.find(({ path }) => !isTreePath(path) || ancestorsOf(path).some((each) => paths.has(each)));
  if (odd) throw new TaskError(`its tree has a path that no folder can hold: ${odd.path}`);
  return entries;
}

async function readBlobs(git: Git, repo: string, entries: Entry[]): Promise<Map<string, Buffer>> {
  const ids = new Set(entries.filter((entry) => entry.mode !== SUBMODULE).map((entry) => entry.id));
  const output = await git(["cat-file", "--batch", "--buffer"], [...ids].map((id) => `${id}\n`).join(""));
  const blobs = new Map<string, Buffer>();
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf(0x0a, at) + 1;
    const size = / blob (\d+)\n$/.exec(output.toString("latin1", at, start))?.[1];
    if (size === undefined) throw new InputError(`${repo}: lacks the object ${id}. A partial clone won't do`);
    blobs.set(id, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

function toTree(entries: Entry[], blobs: Map<string, Buffer>): Tree {
  const tree = new Map<string, TreeFile>();
  for (const { path, mode, id } of entries) {
    const content = blobs.get(id);
    if (content) tree.set(path, { mode: mode === "120000" || mode === "100755" ? mode : "100644", content });
  }
  return tree;
}
