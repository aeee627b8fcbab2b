import { describe, expect, it } from "vitest";
import { applyPatch, applyPrediction } from "../../src/tree/patch/apply.js";
import { PatchError } from "../../src/tree/patch/error.js";
import type { Changes } from "../../src/tree/tree.js";
import { treeOf } from "../support/tasks.js";

const TEXT = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const tree = treeOf({
  "m.py": TEXT,
  "lib/core.py": TEXT,
  "lib/m.py": TEXT,
  "tabs.go": "\ta\n\tb\n\tc\n",
  twice: "a\nx\nb\nx\n",
});
const textsOf = (changes: Changes) =>
  Object.fromEntries([...changes].map(([path, file]) => [path, file?.content.toString()]));
const predicted = (patch: string) => {
  const { changes, fallbacks } = applyPrediction(tree, Buffer.from(patch));
  return { files: textsOf(changes), fallbacks };
};

const NAMES = "--- a/m.py\n+++ b/m.py\n";
const HUNK = "@@ -2,5 +2,5 @@\n 2\n 3\n-4\n+four\n 5\n 6\n";
const LATER = "@@ -7,3 +7,3 @@\n 7\n-8\n+eight\n 9\n";
const NEW = "@@ -0,0 +1 @@\n+x\n";
const FOUR = TEXT.replace("4", "four");
const FIXED = { "m.py": FOUR };
const BOTH = { "m.py": FOUR.replace("8", "eight") };

describe("damage that loses nothing is overlooked in every patch, and named for a prediction", () => {
  it.each([
    ["encoding", `\ufeff${NAMES}${HUNK}`, FIXED],
    ["line_endings", (NAMES + HUNK).replaceAll("\n", "\r\n"), FIXED],
    ["white_space", (NAMES + HUNK).trimEnd(), FIXED],
    ["white_space", `${NAMES}\n${HUNK}\n${LATER}`, BOTH],
    [
      "white_space",
      "--- a/tabs.go\n+++ b/tabs.go\n@@ -1,3 +1,3 @@\n\ta\n-\tb\n+\tB\n\tc\n",
      { "tabs.go": "\ta\n\tB\n\tc\n" },
    ],
    ["headers", `diff --git a/m.py b/m.py\n${HUNK}`, FIXED],
    ["headers", NAMES + HUNK.replace(" @@\n", "@@\n"), FIXED],
    ["headers", `diff --git a/n.py b/n.py\n--- /dev/null\n+++ b/n.py\n${NEW}`, { "n.py": "x\n" }],
    ["paths", `--- lib/core.py\n+++ lib/core.py\n${HUNK}`, { "lib/core.py": FOUR }],
    ["paths", `--- a/m.py (old)\n+++ b/m.py (new)\n${HUNK}`, FIXED],
    [
      "paths",
      `--- /dev/null\n+++ pkg/n.py\n${NEW}--- lib/core.py\n+++ lib/core.py\n${HUNK}`,
      { "pkg/n.py": "x\n", "lib/core.py": FOUR },
    ],
    ["hunk_position", NAMES + HUNK.replace("-2,5 +2,5", "-1,5 +1,5"), FIXED],
    ["hunk_position", `${NAMES}@@ -2,0 +3 @@\n+x\n@@ -4 +5 @@\n-4\n+four\n`, { "m.py": FOUR.replace("3", "x\n3") }],
    ["hunk_position", `${NAMES}${HUNK}@@ -6,4 +6,4 @@\n 6\n 7\n-8\n+eight\n 9\n`, BOTH],
    [
      "hunk_position",
      `${NAMES}@@ -4 +4 @@\n-4\n+four\n--- a/twice\n+++ b/twice\n@@ -2 +1,0 @@\n-x\n`,
      { ...FIXED, twice: "a\nb\nx\n" },
    ],
  ])("%s (%#)", (fallback, patch, files) => {
    expect(textsOf(applyPatch(tree, Buffer.from(patch)))).toEqual(files);
    expect(predicted(patch)).toEqual({ files, fallbacks: [fallback] });
  });
});

describe("damage that GNU patch overlooks is overlooked only in a prediction", () => {
  const stub = (path: string, field: string) =>
    `diff --git a/${path} b/${path}\n${field}\nBinary files a and b differ\n`;

  it.each([
    ["fuzz", NAMES + HUNK.replace(" 2\n", " two\n"), FIXED],
    ["fuzz", NAMES + HUNK.replace(" 5\n", " five\n"), FIXED],
    ["fuzz", `${NAMES}@@ -2,5 +2,5 @@\n 2\n 3\n-4\n+four\n`, FIXED],
    ["ignored_lines", `${NAMES}${HUNK}And then:\n${LATER}`, FIXED],
    ["binary_stub", stub("plot.png", "new file mode 100644") + NAMES + HUNK, { ...FIXED, "plot.png": "" }],
    ["binary_stub", stub("lib/m.py", "index 1..2") + NAMES + HUNK, FIXED],
    ["indentation", (NAMES + HUNK).replace(/^(?=.)/gm, "    "), FIXED],
  ])("%s (%#)", (fallback, patch, files) => {
    expect(() => applyPatch(tree, Buffer.from(patch))).toThrow(PatchError);
    expect(predicted(patch)).toEqual({ files, fallbacks: expect.arrayContaining([fallback]) });
  });

  it.each([
    ["a removed line that isn't there", NAMES + HUNK.replace("-4", "-40"), /doesn't match/],
    ["an insertion that is there already", `${NAMES}@@ -3,2 +3,3 @@\n 3\n+4\n 5\n`, /doesn't match/],
    ["counts that run into the next hunk", NAMES + HUNK.replaceAll(",5", ",7") + LATER, /fewer lines/],
    [
      "a file that was withheld",
      "diff --git a/big b/big\nBinary files differ, past the fileBytes limit\n",
      /^big is larger/,
    ],
  ])("but not %s", (_, patch, cause) => {
    expect(() => predicted(patch)).toThrow(cause);
  });
});

describe("names with no prefix, which git would apply one folder up", () => {
  it.each([
    [`--- /dev/null\n+++ lib/n.py\n${NEW}`, { "n.py": "x\n" }],
    [`diff --git pkg/n.py pkg/n.py\nnew file mode 100644\n--- /dev/null\n+++ pkg/n.py\n${NEW}`, { "n.py": "x\n" }],
    [`--- lib/m.py\n+++ lib/m.py\n${HUNK}`, FIXED],
  ])("are refused, and a prediction goes where git puts it with that on record (%#)", (patch, files) => {
    expect(() => applyPatch(tree, Buffer.from(patch))).toThrow(/put a\/ and b\/ before its names/);
    expect(predicted(patch)).toEqual({ files, fallbacks: ["stripped_folder"] });
  });
});
