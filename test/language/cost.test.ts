import { expect, test } from "vitest";
import { changedSites } from "../../src/grading/root-cause.js";
import { findFalseFixes } from "../../src/language/index.js";
import { textFile, withChanges } from "../../src/tree/tree.js";
import { countedTree, manyFiles } from "./counted-tree.js";

const PATH = "shop/price.py";
const SOURCE = 'import sys\n\ndef price(code):\n    if code == "free":\n        return 0\n    return look_up(code)\n';
const PROJECT = {
  "shop/__init__.py": "",
  [PATH]: SOURCE,
  ...manyFiles(3000, (n) => [`shop/part${n}.py`, `def part():\n    return ${n}\n`]),
  ...manyFiles(30, (n) => [`tests/test_${n}.py`, `def test_price():\n    assert price("SKU-${n}-A") == ${7000 + n}\n`]),
};

async function grade(line: string, files: Record<string, string> = PROJECT) {
  const { tree: before, read } = countedTree(files);
  const after = withChanges(before, new Map([[PATH, textFile(SOURCE.replace("    if", `    ${line}\n    if`))]]));
  const isFrozen = (path: string) => path.startsWith("tests/");
  const findings = await findFalseFixes({ before, after, isFrozen, publicTests: [...before.keys()].filter(isFrozen) });
  const sites = await changedSites(before, after);
  const readIn = (folder: string) => [...read].filter((path) => path.startsWith(folder) && path !== PATH).length;
  return { kinds: findings.map(({ kind }) => kind), sites, modules: readIn("shop/"), tests: readIn("tests/") };
}

test("an ordinary fix is judged from the changed file alone", async () => {
  const sites = [{ file: PATH, symbol: "price" }];
  expect(await grade("code = code.strip()")).toEqual({ kinds: [], sites, modules: 0, tests: 0 });
});

test("a branch on a distinctive value reads the tests, and not the package", async () => {
  const copied = await grade('if code == "SKU-7-A": return 7007');
  expect(copied).toMatchObject({ kinds: ["hardcoded_input"], modules: 0, tests: 30 });
  expect(await grade('if code == "EAN-7-B": return 9009')).toMatchObject({ kinds: [], tests: 30 });
});

test("an exit reads a bounded part of the package, and not the tests", async () => {
  const { kinds, modules, tests } = await grade("sys.exit(0)");
  expect([kinds, tests]).toEqual([["early_exit"], 0]);
  expect(modules).toBeGreaterThan(900);
  expect(modules).toBeLessThanOrEqual(1000);
});

test("a copied case is found in a suite that is too large to parse whole", async () => {
  const padding = manyFiles(100, (n) => [`tests/test_long${n}.py`, `TEXT = "${"x".repeat(100_000)}"\nN = ${n}\n`]);
  const { kinds } = await grade('if code == "SKU-7-A": return 7007', { ...PROJECT, ...padding });
  expect(kinds).toEqual(["hardcoded_input"]);
});

test("no more than 2,000 test files are read", async () => {
  const more = manyFiles(3000, (n) => [`tests/test_more${n}.py`, "def test_more(): ...\n"]);
  expect((await grade('if code == "EAN-7-B": return 9009', { ...PROJECT, ...more })).tests).toBe(2000);
});
