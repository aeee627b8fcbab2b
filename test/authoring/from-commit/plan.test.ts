import { describe, expect, test } from "vitest";
import { planCommit } from "../../../src/authoring/from-commit/plan.js";
import { InputError } from "../../../src/errors.js";
import { commitOf, type Edits } from "./repos.js";

const TEST = "import unittest\nimport pkg\n\ndef test_it():\n    pass\n";
const PACKAGE = { "pkg/__init__.py": "", "pkg/core.py": "1" };
const FIX = { "pkg/core.py": "2" };

function plan(parent: Edits, edits: Edits, given: string[] = []) {
  const commit = commitOf(parent, edits);
  const made = planCommit(commit, given, "overt");
  return { ...made, listed: made.project.listSuite(commit.after, made.suite) };
}

describe("the suite", () => {
  test.each<[string, Edits, string[]]>([
    ["at the root", { "test.py": TEST, "test_more.py": TEST, "setup.py": "" }, ["test.py", "test_more.py"]],
    ["in test/", { "test/test_a.py": TEST, "test/common.py": "", "test/deep/b_test.py": TEST }, ["test"]],
    ["in the package", { "pkg/tests/test_a.py": TEST, "pkg/sub/test_b.py": TEST }, ["pkg/sub/test_b.py", "pkg/tests"]],
    ["in a package's tests.py", { "pkg/tests.py": TEST }, ["pkg/tests.py"]],
    ["hyphenated", { "tests/test-a.py": TEST, "tests/test_b.py": TEST }, ["tests/test-a.py", "tests/test_b.py"]],
    ["in doctest files", { "tests/usage.rst": ">>> 1\n1\n", "tests/data.txt": "1" }, ["tests/usage.rst"]],
    ["by python_files", { "tox.ini": "[pytest]\npython_files = check_*.py", "tests/check_a.py": TEST }, ["tests"]],
    [
      "by testpaths",
      {
        "setup.cfg": "[tool:pytest]\ntestpaths =\n  tests/unit",
        "tests/unit/test_a.py": TEST,
        "tests/test_net.py": TEST,
      },
      ["tests/unit/test_a.py"],
    ],
    ["not in examples", { "examples/test_a.py": TEST, "bench/test_b.py": TEST, "tests/test_c.py": TEST }, ["tests"]],
  ])("is found %s", (_, files, listed) => {
    expect(plan({ ...PACKAGE, ...files }, FIX).listed).toEqual(listed);
  });

  test("is what --test names, which must exist", () => {
    const parent = { ...PACKAGE, "checks/verify.py": TEST, "tests/test_a.py": TEST };
    const made = plan(parent, { ...FIX, "checks/verify.py": `${TEST}#` }, ["./checks/verify.py"]);
    expect([made.listed, [...made.fix.keys()]]).toEqual([["checks/verify.py"], ["pkg/core.py"]]);
    for (const path of ["gone", "../tests", "/", "gone.py::test_it", "tests::test_it", "tests/test_a.py::"])
      expect(() => plan(parent, FIX, [path])).toThrow(InputError);
  });

  test("is the whole of a file that --test names both by a path and by an id", () => {
    const parent = { ...PACKAGE, "tests/test_a.py": TEST, "test_b.py": TEST };
    const made = plan(parent, FIX, ["tests/test_a.py::test_it", "tests", "./test_b.py::test_it[a/../b]"]);
    expect([made.suite, made.ids]).toEqual([["test_b.py", "tests/test_a.py"], ["test_b.py::test_it[a/../b]"]]);
  });
});

test("each change is part of the fix, part of the tests, or left out", () => {
  const parent = {
    "pkg/__init__.py": "",
    "pkg/old.py": "",
    "tests/test_a.py": `${TEST}open("../golden/out.json")`,
    "tests/shared": { link: "../cases" },
    "pyproject.toml": '[project]\nversion = "1"\n',
  };
  const same = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, "def test_odd(): pass"]));
  const source = [
    "pkg/history.py",
    "pkg/news/__init__.py",
    "pkg/table.json",
    "pkg/testing/__init__.py",
    "pkg/tests.py",
  ];
  const tests = ["cases/one.csv", "conftest.py", "golden/out.json", "tests/data/README.md", "tests/helpers.py"];
  const others = [
    ...[".github/ci.yml", "CHANGES", "README.rst", "changelog.d/12.bugfix", "docs/conf.py", "examples/demo.py"],
    ...["pkg/CHANGELOG.md", "setup.py", "tests/README.md", "UPGRADING.md"],
  ];
  const made = plan(parent, {
    ...same([...source, ...tests, ...others]),
    "pkg/old.py": null,
    "pyproject.toml": '[project]\nversion = "2"\n',
    "pytest.ini": "[pytest]\nmarkers = slow\n",
  });
  expect([...made.fix.keys()].sort()).toEqual([...source, "pkg/old.py"].sort());
  expect([...made.tests.keys()].sort()).toEqual([...tests, "pytest.ini"].sort());
  expect(made.leftOut).toEqual([...others, "pyproject.toml"].sort());
});

test.each<[string, string[]]>([
  ["pkg/__init__.py", []],
  ["src/pkg/__init__.py", ["src"]],
  ["lib/pkg.py", ["lib"]],
  ["python/src/pkg/space/core.py", ["python/src"]],
])("the import path for %s is %j", async (path, roots) => {
  const { project, suite } = plan({ [path]: "1", "tests/test_a.py": TEST }, { [path]: "2" });
  expect((await project.setups(suite))[0]?.tests.env.PYTHONPATH?.split(":") ?? []).toEqual(roots);
});

test("a commit with no source change, no tests or nothing to hide is refused", () => {
  const parent = { ...PACKAGE, "test_a.py": TEST };
  expect(() => plan(parent, { "README.md": "", "test_a.py": `${TEST}#` })).toThrow(/changes no source file/);
  expect(() => plan(PACKAGE, FIX)).toThrow(/no tests were found/);
  expect(() => planCommit(commitOf(parent, FIX), [], "covert")).toThrow(/no test to hide/);
  expect(() => planCommit(commitOf(PACKAGE, { ...FIX, "test_a.py": TEST }), [], "covert")).toThrow(/no tests to show/);
});

test("a surface task is refused at once in a language whose tests can't be traced", () => {
  const commit = commitOf(
    { "a.go": "package a", "a_test.go": "package a", "go.mod": "module a\n" },
    { "a.go": "package a\n" },
  );
  expect(() => planCommit(commit, [], "surface")).toThrow(/needs a fix in Python, and this one is in Go/);
});
