import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import type { Commit } from "../../../src/authoring/project/git.js";
import { type Tree, type TreeFile, textFile, withChanges } from "../../../src/tree/tree.js";
import { scratch, writeFiles } from "../../support/scratch.js";

/** Null deletes a file. */
export type Edits = Record<string, string | Buffer | { link: string } | null>;

const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];

export function git(dir: string, args: string[], input = ""): string {
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execaSync("git", [...IDENTITY, ...args], { cwd: dir, env, input }).stdout;
}

/** A work tree named `project`, with one commit for each set of edits. */
export function repository(...commits: Edits[]): string {
  const dir = join(scratch(), "project");
  mkdirSync(dir);
  git(dir, ["init", "--quiet", "--initial-branch=main"]);
  for (const edits of commits) commit(dir, edits);
  return dir;
}

export function commit(dir: string, edits: Edits, message = "Fix the bug"): string {
  for (const [path, edit] of Object.entries(edits)) {
    rmSync(join(dir, path), { force: true });
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    if (typeof edit === "string" || Buffer.isBuffer(edit)) writeFiles(dir, { [path]: edit });
    else if (edit) symlinkSync(edit.link, join(dir, path));
  }
  git(dir, ["add", "--all"]);
  git(dir, ["commit", "--quiet", "--allow-empty", "--file=-"], message);
  return git(dir, ["rev-parse", "HEAD"]);
}

export function treeWith(edits: Edits, tree: Tree = new Map()): Tree {
  const file = (edit: Edits[string]): TreeFile | null => {
    if (edit === null) return null;
    if (typeof edit === "string" || Buffer.isBuffer(edit)) return textFile(edit.toString());
    return { mode: "120000", content: Buffer.from(edit.link) };
  };
  return withChanges(tree, new Map(Object.entries(edits).map(([path, edit]) => [path, file(edit)])));
}

/** A commit as it would be read, with no repository. */
export function commitOf(parent: Edits, edits: Edits): Commit {
  const before = treeWith(parent);
  const after = treeWith(edits, before);
  return {
    repository: "project",
    id: "b",
    parents: ["a"],
    message: "Fix",
    date: new Date("2024-05-06T07:08:09Z"),
    before,
    after,
    submodules: [],
  };
}
