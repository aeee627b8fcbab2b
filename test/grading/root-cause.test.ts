import { expect, test } from "vitest";
import { changedSites, covers, defaultSites, listSites, rootCauseCoverage } from "../../src/grading/root-cause.js";
import { type Files, treeOf } from "../language/python/findings/trees.js";

const file = "split.py";
const SOURCE = `import math
import os

LIMIT = 10


class Splitter(Base):
    """Splits totals."""

    scale: int = 2

    @cached
    def allocate(self, total, parts) -> list:
        def share():
            return total // parts
        if total:
            log("a b", f"{total:>4}")
        return share(), parts


async def render(rows):
    return rows[1]


register(render)
`;
const before = treeOf({ [file]: SOURCE, "rates.csv": "a,1\n", "README.md": "Old\n" });
const edit = (old: string, now: string, more: Files = {}) =>
  treeOf({ [file]: SOURCE.replace(old, now), ...more }, before);
const sites = (...symbols: string[]) => symbols.map((symbol) => ({ file, symbol }));

test.each([
  ["LIMIT = 10", "LIMIT = 1_0  # ten"],
  ["Splits totals.", "Other words."],
  ['"a b"', "'a' \"\\x20b\""],
  ['f"{total:>4}"', "f'{total:>4}'"],
  ["share(), parts", "(\n  (share()),\n  parts,\n)"],
  ["total // parts", "total \\\n // parts"],
  ["import math\nimport os", "import os, math"],
  ["return rows[1]", "pass\n    return rows[1];"],
])("%j written as %j is no change", async (old, now) => {
  expect(await changedSites(before, edit(old, now))).toEqual([]);
});

test("line endings and a byte order mark are no change", async () => {
  const after = treeOf({ [file]: `\uFEFF${SOURCE.replaceAll("\n", "\r\n")}`, "rates.csv": "a,1\r\n" }, before);
  expect(await changedSites(before, after)).toEqual([]);
});

test.each([
  ["LIMIT = 10", "LIMIT = 10.0", "LIMIT"],
  ["int = 2", "int = 3", "Splitter.scale"],
  ["(Base)", "(Other)", "Splitter"],
  ["@cached", "@fresh", "Splitter.allocate"],
  ['"a b"', 'b"a b"', "Splitter.allocate"],
  [":>4", ":<4", "Splitter.allocate"],
  ["        return share()", "            return share()", "Splitter.allocate"],
  ["total // parts", "total / parts", "Splitter.allocate.share"],
  ["rows[1]", "rows[1,]", "render"],
  ["rows[1]", "rows[1:]", "render"],
  ["async def", "def", "render"],
  ["register(render)", "", "<module>"],
  ["import os", "import re", "<module>"],
])("%j written as %j changes %s", async (old, now, symbol) => {
  expect(await changedSites(before, edit(old, now))).toEqual(sites(symbol));
});

test("other files, and Python past the limits, change as a whole", async () => {
  const after = treeOf({ "rates.csv": null, [file]: "x = 1\n".repeat(100_000) }, before);
  expect(await changedSites(before, after)).toEqual([{ file: "rates.csv" }, { file }]);
});

test("default sites are the existing definitions, then new code, then prose", async () => {
  const prose = { "README.md": "New\n" };
  const supporting = { ...prose, "helper.py": "import re\ndef helper(): ...\n" };
  expect(await defaultSites(before, edit("//", "/", supporting))).toEqual(sites("Splitter.allocate"));
  expect(await defaultSites(before, treeOf(supporting, before))).toEqual([
    { file: "helper.py", symbol: "<module>" },
    { file: "helper.py", symbol: "helper" },
  ]);
  expect(await defaultSites(before, treeOf(prose, before))).toEqual([{ file: "README.md" }]);
});

test("a site covers what is inside it, and nothing else", () => {
  const method = { file, symbol: "Splitter.allocate" };
  expect(covers({ file }, method)).toBe(true);
  expect(covers({ file, symbol: "Splitter" }, method)).toBe(true);
  expect(covers({ file, symbol: "Split" }, method)).toBe(false);
  expect(covers(method, { file, symbol: "Splitter" })).toBe(false);
  expect(covers({ file: "other.py" }, method)).toBe(false);
});

test("coverage is the share of sites touched, with the edits outside them", async () => {
  const after = edit("//", "/", { "rates.csv": "a,2\n" });
  expect(await rootCauseCoverage(sites("Splitter", "render"), before, after)).toEqual({
    coverage: 0.5,
    sites: [
      { file, symbol: "Splitter", touched: true },
      { file, symbol: "render", touched: false },
    ],
    outside: [{ file: "rates.csv" }],
  });
  expect((await rootCauseCoverage([], before, after)).coverage).toBeNull();
});

test("sites are listed with their lines, signatures and docstrings", async () => {
  const listed = await listSites(before, [file, "rates.csv", "missing.py"]);
  expect(listed.map((s) => [s.symbol, s.kind, s.startLine, s.endLine, s.signature, s.docstring])).toEqual([
    ["LIMIT", "variable", 4, 4, "LIMIT", undefined],
    ["Splitter", "class", 7, 18, "class Splitter(Base)", "Splits totals."],
    ["Splitter.scale", "variable", 10, 10, "scale: int", undefined],
    ["Splitter.allocate", "function", 12, 18, "def allocate(self, total, parts) -> list", undefined],
    ["Splitter.allocate.share", "function", 14, 15, "def share()", undefined],
    ["render", "function", 21, 22, "async def render(rows)", undefined],
  ]);
});
