import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { toBytes, toText } from "../../src/text.js";
import { hashTree } from "../../src/tree/hash.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { PatchError } from "../../src/tree/patch/error.js";
import { formatPatch } from "../../src/tree/patch/format.js";
import { readTree } from "../../src/tree/read.js";
import { ancestorsOf, changesBetween, type Tree, type TreeFile, withChanges } from "../../src/tree/tree.js";
import { git, layTree } from "../support/git.js";
import { scratch } from "../support/scratch.js";
import { patchOf, treeOf } from "../support/tasks.js";

const NAMES = [
  "a",
  "a/b",
  "b/a",
  "sp ace.py",
  "tab\there",
  "new\nline",
  'quo"te\\',
  "ünï.txt",
  "latin\udce9",
  "-dash",
  "x b/y",
  "end ",
];
const LINES = [
  "one\n",
  "two\n",
  "\n",
  "crlf\r\n",
  "cr\r",
  "caf\xe9\n",
  "-- a/x\n",
  "++ b/x\n",
  "@@ -1 +1 @@\n",
  "\\ No newline\n",
  "bare",
  "\0",
];

const file: fc.Arbitrary<TreeFile> = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      mode: fc.constantFrom("100644" as const, "100755" as const),
      content: fc
        .array(fc.constantFrom(...LINES), { maxLength: 14 })
        .map((lines) => Buffer.from(lines.join(""), "latin1")),
    }),
  },
  {
    weight: 1,
    arbitrary: fc
      .constantFrom("a", "../out", "/etc/hostname")
      .map((target) => ({ mode: "120000" as const, content: Buffer.from(target) })),
  },
);
const tree: fc.Arbitrary<Tree> = fc
  .array(fc.tuple(fc.constantFrom(...NAMES), file), { maxLength: 8 })
  .map((entries) => {
    const folders = entries.flatMap(([path]) => ancestorsOf(path));
    return new Map(entries.filter(([path]) => !folders.includes(path)));
  });

const applied = (before: Tree, patch: Buffer | string) => withChanges(before, applyPatch(before, Buffer.from(patch)));
const textAt = (after: Tree, path: string) => after.get(path)?.content.toString();

/** The patch that real git makes between two trees. */
function gitDiff(before: Tree, after: Tree, ...options: string[]): Buffer {
  const dir = scratch();
  git(dir, ["init", "-q"]);
  const [from, to] = [before, after].map((each) => {
    layTree(dir, each);
    git(dir, ["add", "-A"]);
    return git(dir, ["write-tree"]).toString().trim();
  });
  return git(dir, ["diff", "--binary", ...options, from as string, to as string]);
}

describe("patches survive byte for byte", () => {
  it("through this product's own writer and reader", () => {
    fc.assert(
      fc.property(tree, tree, (before, after) => {
        expect(hashTree(applied(before, formatPatch(before, changesBetween(before, after))))).toBe(hashTree(after));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("when real git applies them", () => {
    fc.assert(
      fc.property(tree, tree, (before, after) => {
        const dir = scratch();
        layTree(dir, before);
        git(dir, ["apply", "--allow-empty", "--whitespace=nowarn"], formatPatch(before, changesBetween(before, after)));
        expect(hashTree(readTree(dir))).toBe(hashTree(after));
      }),
      { seed: 2, numRuns: 60 },
    );
  });

  it("when real git made them, under any of its settings", () => {
    const options = fc.constantFrom(
      [],
      ["-C", "--find-copies-harder"],
      ["--no-renames", "-U0"],
      ["-B", "-M"],
      ["--src-prefix=i/", "--dst-prefix=w/"],
    );
    fc.assert(
      fc.property(tree, tree, options, (before, after, flags) => {
        expect(hashTree(applied(before, gitDiff(before, after, ...flags)))).toBe(hashTree(after));
      }),
      { seed: 3, numRuns: 50 },
    );
  });

  it("with a binary delta, an edited rename, and a patch with no prefixes", () => {
    const blob = Buffer.concat([Buffer.of(0), randomBytes(50_000)]);
    const long = Array.from({ length: 40 }, (_, at) => `line ${at}\n`).join("");
    const withBlob = (files: Tree, content: Buffer): Tree => new Map(files).set("blob", { mode: "100644", content });
    const before = withBlob(treeOf({ "old name.py": long, "a/x": "1\n" }), blob);
    const after = withBlob(
      treeOf({ "new/name.py": `${long}more\n`, "a/x": "2\n" }),
      Buffer.concat([blob, Buffer.from("tail")]),
    );
    const patch = gitDiff(before, after, "--no-prefix");
    expect(patch.toString()).toMatch(/\ndelta \d+.*rename from/s);
    expect(hashTree(applied(before, patch))).toBe(hashTree(after));
  });

  it("as do names and contents that are no UTF-8", () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => toBytes(toText(Buffer.from(bytes))).equals(bytes)),
      { seed: 4, numRuns: 500 },
    );
  });
});

describe("a patch as people save it", () => {
  const before = treeOf({ "m.py": "a\n\nb\nc\n\n" });
  const clean = patchOf(before, { "m.py": "a\n\nB\nc\n\n" }).toString();

  it.each([
    ["a BOM", `\ufeff${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["blank lines around it", `\n\n${clean}\n\n`],
    ["trailing space trimmed", clean.replace(/ +$/gm, "")],
    ["its end trimmed", clean.trimEnd()],
    ["a commit message and a signature", `Subject: fix\n\n- why\n---\n m.py | 2 +-\n\n${clean}-- \n2.39.5\n`],
    ["no git header, and time stamps", clean.replace(/^diff.*\n/, "").replace(/m\.py$/gm, "m.py\t2024-01-01 10:00:00")],
    ["line numbers that are off", clean.replace("@@ -1,5 +1,5 @@", "@@ -7,5 +7,5 @@")],
  ])("reads the same with %s", (_, patch) => {
    expect(textAt(applied(before, patch), "m.py")).toBe("a\n\nB\nc\n\n");
  });

  it("changes nothing when it is blank, or only mentions caches", () => {
    expect(applyPatch(before, Buffer.from(" \r\n")).size).toBe(0);
    const cache =
      "diff --git a/__pycache__/m.pyc b/__pycache__/m.pyc\nnew file mode 100644\nBinary files /dev/null and b/__pycache__/m.pyc differ\n";
    expect(applyPatch(before, Buffer.from(cache)).size).toBe(0);
  });
});

describe("a bad patch is refused whole, with the cause", () => {
  const before: Tree = new Map(treeOf({ "m.py": "a\nb\n", "pkg/n.py": "" })).set("link", {
    mode: "120000",
    content: Buffer.from("/tmp"),
  });
  const good = patchOf(before, { "m.py": "a\nB\n" }).toString();
  const creating = (path: string) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;

  it.each([
    ["prose", "I fixed it!", /holds no diff/],
    ["context that isn't there", good.replace(" a\n", " z\n"), /m\.py: the hunk for line 1 doesn't match/],
    ["a second file that is missing", good + good.replaceAll("m.py", "gone.py"), /gone\.py: no such file/],
    ["a cut hunk", good.slice(0, -3), /line 6: a hunk has fewer lines/],
    [
      "a hunk longer than it says, which git refuses",
      "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+A\n+C\n",
      /line 6: a hunk has more lines/,
    ],
    ["counts that end before the change", good.replace("-1,2 +1,2", "-1 +1"), /line 6: a hunk has more lines/],
    ["a hunk header with no numbers", "--- a/m.py\n+++ b/m.py\n@@ ... @@\n-a\n+A\n", /expected a header like/],
    ["a path with ..", creating("../escape"), /inside the tree/],
    ["an absolute path", creating("/etc/x"), /inside the tree/],
    ["a path through a link", creating("link/x"), /link is a file or a link/],
    ["a file where a folder is", creating("pkg"), /pkg: is a folder/],
    ["a file that exists", creating("m.py"), /exists already/],
    ["a mode that is no number", "diff --git a/s b/s\nnew file mode rwx\n", /mode rwx/],
    [
      "missing binary content",
      "diff --git a/b b/b\nnew file mode 100644\nBinary files /dev/null and b/b differ\n",
      /git diff --binary/,
    ],
    ["deep folders", creating(`${"d/".repeat(65)}x`), /deeper than the limit/],
    [
      "a file that would inflate past the limit",
      "diff --git a/b b/b\nnew file mode 100644\nGIT binary patch\nliteral 9999999999\nA00000\n\n",
      /limit of 8 MB/,
    ],
    [
      "too many files",
      Array.from({ length: LIMITS.changedFiles + 1 }, (_, at) => creating(`f${at}`)).join(""),
      /10000 changed files/,
    ],
    ["too many bytes", Buffer.alloc(LIMITS.patchBytes + 1), /limit of 64 MB/],
  ])("%s", (_, patch, cause) => {
    expect(() => applied(before, patch)).toThrow(cause);
  });

  it("and no damage gives any other error", () => {
    fc.assert(
      fc.property(
        tree,
        tree,
        fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 }),
        (from, to, damage) => {
          const patch = formatPatch(from, changesBetween(from, to));
          for (const [at, byte] of damage) patch[at % patch.length] = byte;
          try {
            applyPatch(from, patch);
          } catch (error) {
            expect(error).toBeInstanceOf(PatchError);
          }
        },
      ),
      { seed: 5, numRuns: 1500 },
    );
  });
});
