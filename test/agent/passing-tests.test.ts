import { expect, test } from "vitest";
import { passingTests } from "../../src/agent/controls.js";
import type { VisibleTask } from "../../src/task/task.js";
import { type Files, makeTask, treeOf } from "../support/tasks.js";

const { visible } = await makeTask();

async function replaced(runner: VisibleTask["tests"]["runner"], files: Files) {
  const task = { ...visible, tests: { ...visible.tests, runner } };
  const changes = await passingTests(task, treeOf(files), Object.keys(files));
  return [...changes.values()].map((file) => String(file?.content));
}

test("in JavaScript, tests keep their titles, groups and cases, and lose their bodies", async () => {
  const source = (body: string) => `import { f } from "é"; // 😀
describe("f", () => {
  it("one", ${body});
  it.each([1, 2])("case %d", ${body});
});
`;
  expect(await replaced("vitest", { "a.test.ts": source("async (n: number) => { expect(f(n)).toBe(0); }") })).toEqual([
    source("() => {}"),
  ]);
});

test("in Go, tests return at once, and examples are not run", async () => {
  const source =
    "func TestA(t *testing.T) {\n\tt.Fail()\n}\nfunc TestMain(m *testing.M) {}\nfunc Example() {\n\t// Output: 1\n}\n";
  expect(await replaced("go", { "a_test.go": source })).toEqual([
    source.replace("T) {", "T) { return;").replace(" Output:", ""),
  ]);
});

test("for unittest, the tests are methods, since it runs no functions", async () => {
  expect(await replaced("unittest", { "test_a.py": "class A(TestCase):\n  def test_a(self): self.fail()\n" })).toEqual([
    "import unittest\n\n\nclass Tests(unittest.TestCase):\n    def test_a(self):\n        pass\n",
  ]);
});

test("tests in an unknown language are emptied, unless some are in a known one", async () => {
  expect(await replaced("command", { "a.sh": "exit 1" })).toEqual([""]);
  expect(await replaced("pytest", { "a.txt": ">>> 1", "test_a.py": "" })).toEqual([
    "def test_nothing():\n    assert True\n",
  ]);
});
