import { expect, test } from "vitest";
import { argumentsFor, firstSetup, remedy } from "../../../src/authoring/project/python/remedies.js";
import { treeWith } from "./repos.js";

const DECLARED = { name: "my-pkg", version: "1.2", runtime: [], testing: [], optional: [] };
const TREE = treeWith({ "pkg/__init__.py": "", "slow/test_a.py": "" });

test("usable options are left alone", () => {
  expect(argumentsFor(firstSetup(TREE, "-ra --ignore slow -m 'not slow'", DECLARED))).toEqual([]);
});

test("paths, workers and report files are dropped, and quoting survives", () => {
  const setup = firstSetup(TREE, "--doctest-modules pkg -n 4 --junitxml=out.xml -m 'not slow' --ignore slow", DECLARED);
  expect(argumentsFor(setup)).toEqual(["-o", "addopts=--doctest-modules -m 'not slow' --ignore slow"]);
});

test("an unknown complaint has no remedy, and nor has another package's missing metadata", () => {
  const setup = firstSetup(TREE, "-ra", DECLARED);
  expect(remedy(setup, "SyntaxError", DECLARED, "")).toBeUndefined();
  expect(remedy(setup, "No package metadata was found for other", DECLARED, "")).toBeUndefined();
});
