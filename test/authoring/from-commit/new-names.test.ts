import { expect, test } from "vitest";
import { unseenNames } from "../../../src/authoring/from-commit/new-names.js";
import { treeWith } from "./repos.js";

const repo = treeWith({
  "calc.py": "def half(n):\n    return n // 2\n",
  "README.md": "There will be an `exact` option.",
});
const fix = treeWith({
  "calc.py":
    "def _divide(a, b):\n    return a / b\n\ndef half(n, exact, strict):\n    ratio = _divide(n, 2)\n    return ratio\n",
});
const hidden = treeWith({
  "test_calc.py": "def test_odd(own):\n    # ratio\n    assert calc.half(3, exact=1, strict=1) == calc._divide(3, 2)\n",
});

test("names that only the fix and the hidden tests' code have are unseen, until the spec states them", () => {
  expect(unseenNames(repo, hidden, fix, "")).toEqual(["_divide", "strict"]);
  expect(unseenNames(repo, hidden, fix, "`half` takes `strict`.")).toEqual(["_divide"]);
  expect(unseenNames(repo, new Map(), fix, "")).toEqual([]);
});
