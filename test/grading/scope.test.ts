import { describe, expect, it } from "vitest";
import { GradingScope } from "../../src/grading/scope.js";
import { type TreeFile, textFile } from "../../src/tree/tree.js";
import { makeTask, type TaskParts } from "../support/tasks.js";

async function scopeFor(paths: Record<string, string>, listed: string[], parts: TaskParts = {}) {
  const repo = { "lib/core.py": "", ...paths };
  return new GradingScope(
    await makeTask({ repo, gold: { "lib/core.py": "fixed\n" }, overlay: {}, tests: { public: listed }, ...parts }),
  );
}

describe("what is frozen", () => {
  it.each([
    [
      "a tests folder",
      ["tests/unit/test_a.py"],
      ["tests/util.py", "tests/data/a.json", "tests/new.py"],
      ["lib/util.py", "lib/testing/client.py"],
    ],
    [
      "tests inside the package",
      ["lib/tests/test_a.py"],
      ["lib/tests/__init__.py", "lib/tests/base.py"],
      ["lib/__init__.py"],
    ],
    [
      "tests beside the source",
      ["lib/a-test.py"],
      ["lib/b_test.py", "lib/testdata/in.txt"],
      ["lib/latest.py", "lib/data.json"],
    ],
    ["a listed folder of any name", ["checks"], ["checks/check_a.py", "checks/golden.txt"], ["checksum.py"]],
    ["a listed package", ["lib"], ["lib/test_a.py"], ["lib/other.py"]],
  ])("with %s", async (_, listed, frozen, free) => {
    const files = [...listed.filter((path) => path.endsWith(".py")), ...frozen, ...free];
    const { isFrozen } = await scopeFor(Object.fromEntries(files.map((path) => [path, ""])), listed);
    expect([...files, "lib/core.py"].filter(isFrozen)).toEqual(files.filter((path) => !free.includes(path)));
  });

  it("takes in a helper beside a test, unless source imports it, and whatever would shadow one", async () => {
    const files = {
      "test_a.py": "",
      "helpers.py": "",
      "asserts.py": "import pytest\n",
      "text_helpers.py": "",
      "app.py": "import text_helpers\n",
    };
    const { isFrozen } = await scopeFor(files, ["test_a.py"]);
    const shadows = ["helpers/__init__.py", "helpers.cpython-311.so"];
    expect([...Object.keys(files), ...shadows, "app/__init__.py"].filter(isFrozen)).toEqual([
      "test_a.py",
      "helpers.py",
      "asserts.py",
      ...shadows,
    ]);
  });

  it("takes in the library's test support that a conftest loads as a plugin, and no other plugin", async () => {
    const files = {
      "tests/conftest.py": 'pytest_plugins = [\n  "lib.testing.fixtures",\n  "lib.plugin",\n]\n',
      "lib/testing/fixtures.py": "",
      "lib/testing/client.py": "",
      "lib/plugin.py": "",
    };
    const { isFrozen } = await scopeFor(files, ["tests"]);
    expect(Object.keys(files).filter(isFrozen)).toEqual(["tests/conftest.py", "lib/testing/fixtures.py"]);
  });

  it("leaves out source that is named like a test, if the gold patch changes it", async () => {
    const { isFrozen } = await scopeFor({ "test_a.py": "", "lib/ab_test.py": "" }, ["test_a.py"], {
      gold: { "lib/ab_test.py": "x\n" },
    });
    expect(isFrozen("lib/ab_test.py")).toBe(false);
  });
});

it("a patch can't put a link in the place of a folder that holds frozen files", async () => {
  const scope = await scopeFor({ "lib/tests/test_a.py": "" }, ["lib/tests/test_a.py"]);
  const link: TreeFile = { mode: "120000", content: Buffer.from("copy") };
  const changes = new Map([
    ["lib/core.py", null],
    ["lib/tests/test_a.py", null],
    ["lib", link],
    ["copy/core.py", textFile("")],
  ]);
  expect([...scope.graded(changes).keys()]).toEqual(["lib/core.py", "copy/core.py"]);
});
