import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { readCommit } from "../../../src/authoring/project/git.js";
import { InputError, TaskError } from "../../../src/errors.js";
import { scratch, writeFiles } from "../../support/scratch.js";
import { commit, git, repository } from "./repos.js";

afterEach(() => vi.unstubAllEnvs());

const twoCommits = () => repository({ "a.py": "1\n" }, { "a.py": "2\n" });
const clone = (from: string, ...flags: string[]) => {
  const to = join(scratch(), "copy.git");
  git(from, ["clone", "--quiet", ...flags, `file://${from}`, to]);
  return to;
};

test("both trees are read byte for byte, whatever is in the work tree", async () => {
  const binary = Buffer.from([0, 10, 255, 13, 10]);
  const repo = repository({
    "a.py": "old\r\n",
    'odd "name"\n\té.bin': binary,
    link: { link: "../outside" },
    empty: "",
  });
  chmodSync(join(repo, "a.py"), 0o755);
  const id = commit(repo, { empty: null }, "Fix it\n\nparent 1234\n");
  writeFiles(repo, { "a.py": "dirty", untracked: "" });

  const { before, after, ...rest } = await readCommit(repo, "main");
  expect(rest).toMatchObject({ id, repository: "project", message: "Fix it\n\nparent 1234\n" });
  expect(rest.parents).toEqual([git(repo, ["rev-parse", "HEAD~"])]);
  expect(Object.fromEntries(before)).toEqual({
    "a.py": { mode: "100644", content: Buffer.from("old\r\n") },
    'odd "name"\n\té.bin': { mode: "100644", content: binary },
    link: { mode: "120000", content: Buffer.from("../outside") },
    empty: { mode: "100644", content: Buffer.alloc(0) },
  });
  expect([after.get("a.py")?.mode, after.has("empty"), after.size]).toEqual(["100755", false, 3]);
});

test("a bare clone, a linked work tree and an annotated tag give the same commit", async () => {
  const repo = twoCommits();
  const linked = join(scratch(), "linked");
  git(repo, ["tag", "--annotate", "--message=v1", "v1"]);
  git(repo, ["worktree", "add", "--quiet", "--detach", linked]);
  const { id, before, after } = await readCommit(repo, "HEAD");
  expect(await readCommit(clone(repo, "--bare"), "v1")).toMatchObject({ id, before, after, repository: "copy" });
  expect(await readCommit(linked, id.slice(0, 8))).toMatchObject({ id, before, after });
});

test("no configuration, attribute, replacement or variable changes what is read, or runs anything", async () => {
  const attributes = "a.py filter=mark diff=mark export-ignore eol=crlf ident\n";
  const repo = repository({ ".gitattributes": attributes, "a.py": "$Id$\n" }, { "a.py": "2\n" });
  const other = git(repo, ["hash-object", "-w", "--stdin"], "replaced");
  git(repo, ["replace", git(repo, ["rev-parse", "HEAD~:a.py"]), other]);
  const home = scratch();
  const mark = `touch ${home}/ran`;
  for (const key of ["filter.mark.smudge", "diff.mark.textconv", "core.fsmonitor", "core.pager"]) {
    git(repo, ["config", key, mark]);
  }
  writeFiles(home, {
    ".gitconfig": "[core]\nautocrlf=true\nabbrev=5\n[color]\nui=always\n[safe]\nbareRepository=explicit\n",
  });
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_OBJECT_DIRECTORY", home);

  expect((await readCommit(repo, "HEAD")).before.get("a.py")?.content.toString()).toBe("$Id$\n");
  expect(existsSync(join(home, "ran"))).toBe(false);
});

test.each(["--help", "--batch-all-objects", "HEAD\nHEAD", "HEAD:a.py", "HEAD~..HEAD", "", "nothing"])(
  "%j names no commit",
  async (name) => {
    await expect(readCommit(twoCommits(), name)).rejects.toThrow(/doesn't name exactly one commit/);
  },
);

test("a folder that only lies in a repository is not one", async () => {
  const inner = join(twoCommits(), "inner");
  mkdirSync(inner);
  await expect(readCommit(inner, "HEAD")).rejects.toThrow(/neither the root of a work tree nor a bare repository/);
  await expect(readCommit(join(inner, "gone"), "HEAD")).rejects.toThrow(/no such file or folder/);
});

test("a first commit is refused, and a shallow or partial clone is bad input", async () => {
  const repo = twoCommits();
  git(repo, ["config", "uploadpack.allowFilter", "true"]);
  await expect(readCommit(repo, "HEAD~")).rejects.toThrow(TaskError);
  await expect(readCommit(clone(repo, "--depth=1"), "HEAD")).rejects.toThrow(/shallow clone, run git fetch --deepen/);
  await expect(readCommit(clone(repo, "--bare", "--filter=blob:none"), "HEAD")).rejects.toThrow(InputError);
});

test("a merge is compared with its first parent", async () => {
  const repo = repository({ "a.py": "1\n" });
  git(repo, ["checkout", "--quiet", "-b", "fix"]);
  commit(repo, { "a.py": "2\n" });
  git(repo, ["checkout", "--quiet", "main"]);
  commit(repo, { "b.py": "" });
  git(repo, ["merge", "--quiet", "--no-edit", "fix"]);
  const { parents, before } = await readCommit(repo, "HEAD");
  expect([parents.length, before.has("b.py"), before.get("a.py")?.content.toString()]).toEqual([2, true, "1\n"]);
});

test("a submodule is left out, and a commit that moves one is refused", async () => {
  const repo = twoCommits();
  git(repo, ["update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor`]);
  git(repo, ["commit", "--quiet", "--message=Add"]);
  await expect(readCommit(repo, "HEAD")).rejects.toThrow(/changes the submodule vendor/);
  git(repo, ["commit", "--quiet", "--allow-empty", "--message=Later"]);
  const { submodules, before } = await readCommit(repo, "HEAD");
  expect([submodules, [...before.keys()]]).toEqual([["vendor"], ["a.py"]]);
});

test("a tree with a path that leads out of it is refused", async () => {
  const repo = twoCommits();
  const tree = git(repo, ["mktree"], `040000 tree ${git(repo, ["rev-parse", "HEAD^{tree}"])}\t..\n`);
  const id = git(repo, ["commit-tree", "-p", "HEAD", "-m", "Odd", tree]);
  await expect(readCommit(repo, id)).rejects.toThrow(/no folder can hold: \.\.\/a\.py/);
});
