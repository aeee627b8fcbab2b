import { expect, test } from "vitest";
import { readDocs } from "../../../src/authoring/spec/index.js";
import { treeOf } from "../../support/tasks.js";
import { CORE, FILES, open, reachOf, SOURCE } from "./project.js";

const SUM = ["total", "_apply"];
const TESTS: Record<string, [body: string, runs: string[]]> = {
  test_discount: ["assert total([10], discount=10) == 9", SUM],
  test_total: ["assert total([1, 2]) == 3", SUM],
  test_prices: ["assert total([1000]) == 999", SUM],
  test_empty: ["assert total([]) == 0", SUM],
  test_items: ['with raises(ValueError, match="too much"):\n        total([1], discount=200)', SUM],
  test_percentage: ["with raises(ValueError):\n        total([1], discount=200)", SUM],
  test_private: ["assert core._apply(10, 10) == 9", ["_apply"]],
  test_mock: ['with patch("builtins.sum"):\n        total([1])', SUM],
  test_unknown: ["assert total([1]) and not undescribed()", [...SUM, "undescribed"]],
  test_long: ["assert label(1)\n    ".repeat(20), []],
  test_total_of_many_large_negative_prices: ["assert total([]) == 0", []],
  test_label: ['assert [label(0), label(-1)] == ["free", "refund due"]', ["label"]],
};
const id = (name: string) => `tests/test_all.py::${name}`;
const code = Object.entries(TESTS).map(([name, [body]]) => `def ${name}():\n    ${body}\n`);
const { tree, project } = open({ ...FILES, "tests/test_all.py": code.join("\n\n") });
const reach = reachOf(Object.fromEntries(Object.entries(TESTS).map(([name, [, runs]]) => [id(name), runs])));
const docs = await readDocs(tree, project, reach);

/** Judges the first of the failing tests. */
function judge([old, wrong]: readonly [string, string], failure: string, ...failing: string[]): string {
  const changes = treeOf({ [CORE]: SOURCE.replace(old, wrong) });
  const failures = new Map(failing.map((name) => [id(name), failure]));
  const support = docs.support(id(failing[0] as string), {
    sites: [{ file: CORE, symbol: "_apply" }],
    changes,
    failures,
  });
  return support.supported ? "supported" : support.reason;
}

const SIGN = ["100 - discount", "100 + discount"] as const;
const SCALE = ["/ 100", "/ 10"] as const;
const NO_CHECK = ['    if discount > 100:\n        raise ValueError("too much off")\n', ""] as const;
const NOT_RAISED = "Failed: DID NOT RAISE <class 'ValueError'>";

test("a function is documented if a test that keeps to the docs runs it", () => {
  const documented = ["total", "_apply", "undescribed", "tax"].filter((symbol) =>
    docs.isDocumented({ file: CORE, symbol }),
  );
  expect(documented).toEqual(["total", "_apply"]);
});

test("a bug in a documented option is supported, and so is one that most tests notice", () => {
  expect(judge(SIGN, "assert 11 == 9", "test_discount")).toBe("supported");
  expect(judge(SCALE, "assert 30 == 3", "test_total", "test_discount", "test_prices")).toBe("supported");
});

test.each([
  ["test_private", /private name _apply/],
  ["test_mock", /mock/],
  ["test_unknown", /don't name undescribed/],
  ["test_absent", /not found/],
])("%s is unsupported, however plain the bug", (name, reason) => {
  expect(judge(SCALE, "assert 30 == 3", name, "test_total", "test_discount", "test_prices")).toMatch(reason);
});

test("a bug that shows only on special input is unsupported", () => {
  expect(judge([">= 1000", "> 1000"], "assert 1000 == 999", "test_prices")).toMatch(/at a limit/);
  expect(judge(["sum(items)", "sum(items or [1])"], "assert 1 == 0", "test_empty")).toMatch(/corner/);
  expect(judge(["sum(items)", "sum(set(items))"], "assert 1 == 2", "test_total")).toMatch(/don't single out/);
});

test("an error or a wording must be one that the docs give", () => {
  expect(judge(NO_CHECK, NOT_RAISED, "test_items")).toMatch(/text of a message/);
  expect(judge(NO_CHECK, NOT_RAISED, "test_percentage")).toMatch(/don't name the error/);
  const without = (words: string) => [`return "${words}"`, "pass"] as const;
  expect(judge(without("refund due"), "assert '-1' == 'refund due'", "test_label")).toMatch(/wording "refund due"/);
  expect(judge(without("free"), "assert '0' == 'free'", "test_label")).toBe("supported");
});

test("a test is more particular if it is long, or its name singles out a case", () => {
  expect(docs.particularity(id("test_total"))).toBeLessThan(1);
  expect(docs.particularity(id("test_empty"))).toBeGreaterThan(1);
  expect(docs.particularity(id("test_total_of_many_large_negative_prices"))).toBe(Infinity);
  expect(docs.particularity(id("test_long"))).toBe(Infinity);
});
