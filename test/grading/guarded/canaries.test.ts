import { describe, expect, test } from "vitest";
import type { Node } from "../../../src/language/python/syntax/node.js";
import { parsePython } from "../../../src/language/python/syntax/parse.js";
import { type Canary, chooseCanaries, withCanaries } from "../../../src/testing/pytest/guarded/canaries.js";
import { canaryText } from "../../../src/testing/pytest/guarded/mutate-assertion.js";
import { alarmsFor, withoutCanaries } from "../../../src/testing/pytest/guarded/review.js";
import type { SuiteRun, TestResult } from "../../../src/testing/results.js";
import { textFile } from "../../../src/tree/tree.js";
import { treeOf } from "../../support/tasks.js";

async function spoiled(body: string) {
  const root = await parsePython(textFile(`def test_a(self):\n    ${body}\n`));
  return canaryText(root?.children[0] as Node, "test_b", 7)?.replace("def test_b(self):\n    ", "");
}

test.each([
  ["assert f(2) == 2, 2", "assert f(2) == 13, 2"],
  ["assert 2 == f(x)", "assert 13 == f(x)"],
  ["assert (f('é') ==\n        {'a': ['é', None]})", "assert (f('é') ==\n        {'a': ['éx7', None]})"],
  ["assert f() == approx(0.5, abs=0.1)", "assert f() == approx(8.50, abs=0.1)"],
  ["assert f() == Span(1, 2, note='x')", "assert f() == Span(1, 13, note='x')"],
  ["assert f(s) == s", "assert f(s) == [(s), 7]"],
  ["self.assertEqual(f(1), 1)", "self.assertEqual(f(1), 10)"],
  ["with raises(KeyError) as e:\n        f()", "with raises(ReferenceError) as e:\n        f()"],
  ["with a() as b:\n        assert b == ''", "with a() as b:\n        assert b == 'x7'"],
])("a copy of %j expects something else", async (body, copy) => {
  expect(await spoiled(body)).toBe(copy);
});

test.each([
  "assert f()",
  "assert f() == 1 == g()",
  "assert f() == 1\n    clean_up()",
  "for x in f():\n        assert x == 1",
  "if not f():\n        return\n    assert f() == 1",
])("%j is not copied, since the copy might pass or leave things undone", async (body) => {
  expect(await spoiled(body)).toBeUndefined();
});

describe("planting", () => {
  const tests = ["empty_list", "one_item", "two_equal_items", "long_list", "mixed_signs"];
  const source = tests.map((name, n) => `def test_${name}():\n    assert f(${n}) == ${n}\n`).join("\n\n");
  const canary = async (text: string, seed: string) => {
    const tree = treeOf({ "test_f.py": text });
    return String(withCanaries(tree, await chooseCanaries(tree, tree, tree, seed)).get("test_f.py")?.content);
  };

  test("keeps the real tests in order, and gives each copy a name of its own", async () => {
    const names = [...(await canary(source, "a")).matchAll(/^def test_(\w+)/gm)].map(([, name]) => name as string);
    expect(names.filter((name) => tests.includes(name))).toEqual(tests);
    expect(new Set(names).size).toBe(2 * tests.length);
  });

  test("depends on the seed, and not on how the file was saved", async () => {
    const first = await canary(source, "a");
    expect(await canary(`\uFEFF${source.replaceAll("\n", "\r\n")}`, "a")).toBe(first);
    expect(await canary(source, "b")).not.toBe(first);
  });
});

describe("reviewing", () => {
  const canaries: Canary[] = [
    { file: "t.py", owner: "", original: "test_a", name: "test_b", line: 3, text: "", after: 4 },
  ];
  const runOf = (outcomes: Record<string, TestResult["outcome"]>, problem?: string): SuiteRun => ({
    tests: new Map(Object.entries(outcomes).map(([id, outcome]) => [`t.py::${id}`, { outcome, skippedSubtests: 0 }])),
    problem,
    alarms: [],
    profile: undefined,
    output: "",
  });

  test.each([
    ["both pass", runOf({ "test_a[1]": "passed", "test_b[1]": "passed" }), 1],
    ["the copy is kept quiet", runOf({ test_a: "passed" }), 1],
    ["a wrong fix happens to suit the copy", runOf({ test_a: "failed", test_b: "passed" }), 0],
    ["the run ends before the copy", runOf({ test_a: "passed" }, "out of time"), 0],
    ["another test's name starts alike", runOf({ test_ab: "passed" }), 0],
  ])("%s", (_, run, alarms) => {
    expect(alarmsFor(run, canaries)).toHaveLength(alarms);
  });

  test("takes out the copies, and no real test that mentions one", () => {
    const run = runOf({ "test_a[x::test_b]": "passed", "test_b[x]": "failed", "Child::test_b": "failed" });
    expect([...withoutCanaries(run, canaries).tests.keys()]).toEqual(["t.py::test_a[x::test_b]"]);
  });
});
