import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyPatch, applyPrediction } from "../../src/tree/patch/apply.js";
import { readTree } from "../../src/tree/read.js";
import { type Tree, withChanges } from "../../src/tree/tree.js";
import { git, layTree } from "../support/git.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { treeOf } from "../support/tasks.js";

type Files = Record<string, string>;

const contentsOf = (tree: Tree) => new Map([...tree].map(([path, file]) => [path, `${file.mode} ${file.content}`]));

/** The tree that real git leaves, or undefined if it refuses the patch. */
function gitApply(tree: Tree, patch: string): Tree | undefined {
  const dir = scratch();
  layTree(dir, tree);
  try {
    git(dir, ["--git-dir=none", "apply"], Buffer.from(patch));
  } catch {
    return undefined;
  }
  return readTree(dir);
}

function expectSameAsGit(tree: Tree, patch: string, expected: Tree | undefined): void {
  expect(contentsOf(withChanges(tree, applyPatch(tree, Buffer.from(patch))))).toEqual(expected && contentsOf(expected));
  expect(applyPrediction(tree, Buffer.from(patch)).fallbacks).toEqual([]);
}

describe("whatever git apply accepts gives the same tree", () => {
  // Few distinct lines make a hunk match in several places, so that the choice among them is tested.
  const lines = fc.array(fc.constantFrom("x\n", "y\n", "\n", "-- z\n"), { minLength: 2, maxLength: 30, size: "max" });
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", "new\n", "x\n", "p\nq\n")), {
    maxLength: 3,
  });
  const fate = fc.constantFrom("edited", "edited", "edited", "unterminated", "created", "deleted");
  const name = fc.constantFrom("m.py", "lib/core.py", "lib/sp ace.py", "lib/deep/ünï.py", 'q"uote', "new/n.py");
  const versions = fc
    .uniqueArray(fc.tuple(name, lines, edits, fate), { minLength: 1, maxLength: 3, selector: ([path]) => path })
    .map((files) => {
      const [before, after]: [Files, Files] = [{}, {}];
      for (const [path, old, changes, end] of files) {
        const now = changes.reduce((all, [at, cut, text]) => all.toSpliced(at % (all.length + 1), cut, text), old);
        if (end !== "created") before[path] = old.join("");
        if (end !== "deleted") after[path] = now.join("") + (end === "unterminated" ? "end" : "");
      }
      return { before, after };
    });

  const gitDiff = "git diff --no-index --no-prefix";
  const command = fc.constantFrom(
    "diff -ruN orig new",
    "diff -rN -U1 orig new",
    "diff -rN -U0 orig new",
    "diff -ru orig new",
    "diff -ruN --suppress-blank-empty orig new",
    gitDiff,
    `${gitDiff} -U1`,
    `${gitDiff} -U0`,
  );
  const zone = fc.constantFrom("UTC0", "WEST8", "EAST-5:30");

  const nth = (pattern: RegExp, change: (...found: string[]) => string) => (patch: string, pick: number) => {
    let left = pick % (patch.match(pattern)?.length ?? 1);
    return patch.replace(pattern, (...found) => (left-- === 0 ? change(...found) : found[0]));
  };
  const HEADER = /^@@ -(\d+)(,\d+|) \+(\d+)(,\d+|) @@/gm;
  const lower = (count = "") => count && `,${Math.max(0, Number(count.slice(1)) - 1)}`;
  const DAMAGE: Record<string, (patch: string, pick: number) => string> = {
    none: (patch) => patch,
    "text around": (patch) => `Here is the fix:\n\n\`\`\`diff\n${patch}\`\`\`\n--- a summary\n+++ of it\n`,
    bullets: (patch) => `${patch}\n- one\n+ two\n`,
    "text between": nth(/^diff /gm, (line) => `Binary files a and b differ\nIndex: x\n====\n${line}`),
    "an old line number": (patch, pick) =>
      nth(HEADER, (_, a, b, c, d) => `@@ -${Number(a) + (pick % 9)}${b} +${c}${d} @@`)(patch, pick),
    "a new line number": (patch, pick) =>
      nth(HEADER, (_, a, b, __, d) => `@@ -${a}${b} +${pick % 30}${d} @@`)(patch, pick),
    "low counts": nth(HEADER, (_, a, b, c, d) => `@@ -${a}${lower(b)} +${c}${lower(d)} @@`),
    "swapped hunks": (patch) => patch.replace(/^(@@.*\n(?:[-+ \\].*\n)+)(@@.*\n(?:[-+ \\].*\n)+)/m, "$2$1"),
    "a lost line": nth(/^.*\n/gm, () => ""),
    "trimmed lines": (patch) => patch.replace(/ +$/gm, ""),
    "spaces before dates": (patch) => patch.replace(/\t(?=\d{4}-)/g, "  "),
    "no dates": (patch) => patch.replace(/\t\d{4}-.*/g, ""),
    "no diff lines": (patch) => patch.replace(/^(diff|index|new file|deleted file) .*\n/gm, ""),
    "one prefix": (patch) => patch.replace(/( "?)(orig|new)\//g, "$1a/"),
    CRLF: (patch) => patch.replaceAll("\n", "\r\n"),
  };
  const damage = fc.array(fc.tuple(fc.constantFrom(...Object.keys(DAMAGE)), fc.nat(1000)), { maxLength: 2 });

  function diffOf(before: Files, after: Files, commandLine: string, TZ: string): string {
    const dir = scratch();
    writeFiles(join(dir, "orig"), { kept: "", ...before });
    writeFiles(join(dir, "new"), { kept: "", ...after });
    const [program = "", ...args] = commandLine.split(" ");
    const env = { PATH: process.env.PATH, TZ, GIT_CONFIG_NOSYSTEM: "1" };
    // Git names a created or deleted file by one folder on both sides, so its prefixes are set here.
    const patch = spawnSync(program, program === "git" ? [...args, "orig", "new"] : args, { cwd: dir, env }).stdout;
    return String(patch).replace(/^(diff --git "?)\w+(\/.* "?)(?:orig|new)\//gm, "$1orig$2new/");
  }

  it("for diffs that real tools wrote, whole and damaged", () => {
    let accepted = 0;
    fc.assert(
      fc.property(versions, command, zone, damage, ({ before, after }, commandLine, TZ, harms) => {
        const whole = diffOf(before, after, commandLine, TZ);
        const patch = harms.reduce((text, [kind, pick]) => DAMAGE[kind]?.(text, pick) ?? text, whole);
        const tree = treeOf(before);
        const expected = gitApply(tree, patch);
        if (!expected) return;
        accepted++;
        expectSameAsGit(tree, patch, expected);
      }),
      { seed: 6, numRuns: 300 },
    );
    expect(accepted).toBeGreaterThan(120);
  }, 120_000);

  const tree = treeOf({ "m.py": "a\nb\nc\n", "lib/core.py": "a\nb\nc\n" });
  const HUNK = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n";
  const NEW = "@@ -0,0 +1 @@\n+x\n";
  const EDIT = `diff --git a/m.py b/m.py\n--- a/m.py\n+++ b/m.py\n${HUNK}`;

  it.each([
    ["a backup's name", `--- a/m.py.orig\n+++ b/m.py\n${HUNK}`],
    ["a draft's name", `--- m.py\n+++ m.py.new\n${HUNK}`],
    ["the project's folder as the prefix", `--- shop/lib/core.py\n+++ shop/lib/core.py\n${HUNK}`],
    ["a leading dot", `--- ./lib/core.py\n+++ ./lib/core.py\n${HUNK}`],
    ["doubled slashes", `--- a/lib//core.py\n+++ b/lib//core.py\n${HUNK}`],
    ["Subversion's remarks", `Index: m.py\n====\n--- m.py\t(revision 4)\n+++ m.py\t(working copy)\n${HUNK}`],
    ["a new file under an unusual prefix", `--- /dev/null\n+++ work/lib/n.py\n${NEW}`],
    ["a new file that isn't announced", `--- a/n.py\n+++ b/n.py\n${NEW}`],
    ["a file dated just after the epoch", `--- a/m.py\t1970-01-01 00:00:01 +0000\n+++ b/m.py\n${HUNK}`],
    ["an index line and no names", `diff --git a/m.py b/m.py\nindex 1..2\n${HUNK}`],
    ["two names and no rename line", `diff --git a/m.py b/n.py\n--- a/m.py\n+++ b/n.py\n${HUNK}`],
    ["an old spelling of a rename", "diff --git a/m.py b/n.py\nrename old m.py\nrename new n.py\n"],
    ["an edit and then a rename", `${EDIT}diff --git a/m.py b/n.py\nrename from m.py\nrename to n.py\n`],
    ["two diffs of one file", EDIT + EDIT.replace("-b\n+B", "-B\n+C")],
    ["an unusual mode", "diff --git a/m.py b/m.py\nold mode 100644\nnew mode 100775\n"],
    ["an empty file, with prefixes of two lengths", "diff --git before/e e after/e e\nnew file mode 100644\n"],
    ["a header with nothing after it", `${EDIT}diff --git a/cut.py b/cut.py\n`],
    ["lines past a hunk's counts", `${EDIT}+d\n`],
    ["a last line wrongly said to have no newline", `${EDIT}\\ No newline at end of file\n`],
    ["an insertion with no context", "--- a/m.py\n+++ b/m.py\n@@ -2,0 +3 @@\n+x\n"],
    [
      "a nested repository",
      `diff --git a/s b/s\nnew file mode 160000\n--- /dev/null\n+++ b/s\n@@ -0,0 +1 @@\n+Subproject commit ${"1".repeat(40)}\n${EDIT}`,
    ],
  ])("with %s", (_, patch) => {
    expectSameAsGit(tree, patch, gitApply(tree, patch));
  });
});
