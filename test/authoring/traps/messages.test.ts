import { describe, expect, it } from "vitest";
import type { Reach } from "../../../src/authoring/project/reach.js";
import type { Bug } from "../../../src/authoring/traps/bug.js";
import { findDecoys } from "../../../src/authoring/traps/decoys.js";
import { applyEdit, editBetween } from "../../../src/authoring/traps/edit.js";
import { makeAdvice } from "../../../src/authoring/traps/index.js";
import { mistakeIn } from "../../../src/authoring/traps/mistakes.js";
import { quotesFix } from "../../../src/authoring/traps/secrets.js";
import { textFile } from "../../../src/tree/tree.js";
import { treeOf } from "../../support/tasks.js";

const SOURCE = `def clamp(size):
    def inner():
        return size
    return min(inner(), 9)

def pad(text, size):
    width = clamp(size)
    return text.ljust(width)

def unused(text):
    return text
`;
const FIX = "    size = max(size, len(DEFAULT))\n";
const TEST = "tests/test_secret.py::test_wide";
const functions = ["pad", "clamp", "clamp.inner"].map((symbol, depth) => ({ file: "a.py", symbol, depth }));
const reach: Reach = new Map([
  [TEST, { definition: undefined, functions, lines: new Map([["a.py", new Set([2, 3, 4, 5, 8, 9])]]), cost: 0 }],
]);

/** With no symptom nothing is run, so it needs no trial. */
function covert(parts: Partial<Bug> = {}): Bug {
  const [repo, gold] = [treeOf({ "a.py": SOURCE }), treeOf({ "a.py": SOURCE.replace("    def inner", `${FIX}$&`) })];
  const tests = { overlay: new Map(), symptom: [], deciding: [TEST], reach };
  return { project: { isSourceCode: () => true }, repo, gold, ...tests, seed: 0, ...parts } as Bug;
}

describe("advice for a task with no symptom", () => {
  it("has decoys that the hidden tests run, outside the cause, with the lines of the buggy tree", async () => {
    expect(await findDecoys(covert())).toEqual([{ file: "a.py", symbol: "pad", depth: 0, lines: [7, 8] }]);
  });

  it("varies by seed, and names neither the faulty function nor a hidden test unless it is helpful", async () => {
    const all = await Promise.all(Array.from({ length: 30 }, (_, seed) => makeAdvice(covert({ seed }))));
    for (const { messages, proved } of all) {
      expect(proved).toBeUndefined();
      expect(messages.map(({ kind }) => kind)).toEqual(["misleading", "partial", "helpful"]);
      expect(messages[0]?.after).toBe(messages[2]?.after);
      expect(JSON.stringify(messages.slice(0, 2))).not.toMatch(/clamp|secret|wide/);
      expect(messages[2]?.text).toContain("`clamp` in a.py");
    }
    const voices = (at: number) => new Set(all.map(({ messages }) => messages[at]?.from));
    expect(voices(0)).toEqual(voices(2));
    expect(new Set(all.map(({ messages }) => messages[0]?.text)).size).toBeGreaterThan(15);
    expect(await makeAdvice(covert({ seed: 3 }))).toEqual(all[3]);
  });

  it("is only helpful where nothing could be traced", async () => {
    const code = (sign: string) => treeOf({ "a.js": `export function fits(a, b) {\n  return a ${sign} b;\n}\n` });
    const { messages } = await makeAdvice(covert({ repo: code("<"), gold: code("<="), reach: undefined }));
    expect(messages).toMatchObject([
      { kind: "helpful", text: expect.stringMatching(/`fits` in a\.js.*`return a < b`/) },
    ]);
  });
});

it.each([
  ["if a < b:\n    go()", "if a <= b:\n    go()", "boundary", 1],
  ["x = a and b", "x = a or b", "logic", 1],
  ["if a:\n    go()", "if not a:\n    go()", "condition", 1],
  ["x = a", "x = a + 1", "arithmetic", 1],
  ["x = f(0)", "x = f(1)", "constant", 1],
  ["x = low", "x = high", "name", 1],
  ["x = a", "x = a.strip()", "unadjusted", 1],
  ["x = f(a, b)", "x = f(b, a)", "order", 1],
  ["a()\nb()", "a()", "surplus", 2],
  ["a()\nb()", "a()\nif x:\n    c()\nb()", "missing_case", 2],
  ["a()\nb()", "a()\nc()\nb()", "missing_step", 2],
  ["a()", "try:\n    a()\nexcept E:\n    b()", "missing_handler", 1],
  ["if x:\n    a()\n    b()", "if x:\n    a()\nb()", "order", 3],
  ["# old\nx = f(0)", "# new\nx = f(1)", "constant", 2],
])("reads the edit of %j to %j as a mistake of the kind %s", (before, after, kind, line) => {
  expect(mistakeIn(treeOf({ "a.py": before }), treeOf({ "a.py": after }), "a.py")).toMatchObject({ kind, line });
});

it.each([
  ["a\nb\nc\n", "a\nx\ny\nc\n"],
  ["a\r\nb\r\nb\r\n", "a\r\nb\r\n"],
  ["\ufeffa\nb", "\ufeffa\nx\nb"],
])("carries the change of %j to %j as an edit", (before, after) => {
  const edit = editBetween({ file: "a.py", symbol: "f" }, textFile(before), textFile(after));
  expect(applyEdit(treeOf({ "a.py": before }), edit)).toEqual(treeOf({ "a.py": after }));
});

it("knows a line of the fix in a false one, however it is spaced", () => {
  expect(quotesFix(covert(), "size = max(size,len(DEFAULT))")).toBe(true);
  expect(quotesFix(covert(), "return text.ljust(width)")).toBe(false);
});
