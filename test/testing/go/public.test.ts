import { expect, test } from "vitest";
import { hasPassed, isTestCommand, publicCommand, readOutput } from "../../../src/testing/go/public.js";
import { importsOf } from "../../../src/testing/go/source.js";
import { treeOf } from "../../support/tasks.js";
import { GO_MOD } from "./files.js";

const repo = treeOf({
  "go.mod": GO_MOD,
  "a_test.go": "func TestA(t *testing.T) {}\n",
  "slow_test.go": "func TestSlow(t *testing.T) {}\n",
  "lib/b/b_test.go": "func TestB(t *testing.T) {}\n",
  "lib/my tool/go.mod": GO_MOD,
  "lib/my tool/c_test.go": "func TestC(t *testing.T) {}\n",
});
const taskOf = (listed: string[], more = {}) => ({ repo, tests: { public: listed, env: {}, args: [], ...more } });

test.each([
  [["a_test.go", "slow_test.go"], [], "go test ."],
  [["a_test.go"], ["-v"], "go test . '-skip=^(TestSlow)$' -v"],
  [["lib/b"], ["-run", "."], "go test ./lib/b/... -run ."],
  [["lib/b"], ["./...", "-run", "x; rm y"], "go test ./... -run 'x; rm y'"],
  [["lib"], ["lib/b/b_test.go::TestB/one"], "go test ./lib/b '-run=^TestB$/^one$'"],
  [["lib"], [], "(code=0; go test ./lib/... || code=$?; (cd './lib/my tool' && go test ./...) || code=$?; exit $code)"],
])("the public tests %j with the arguments %j", (listed, args, command) => {
  expect(publicCommand(taskOf(listed), args)).toBe(command);
});

test("the task's own command and arguments are used, and the command counts as a run of the tests", () => {
  const task = taskOf(["lib/b"], { command: "richgo test\n", args: ["-race"] });
  expect(publicCommand(task, [])).toBe("richgo test ./lib/b/... -race");
  const commands = ["richgo test .", "cd x && go test", "go -C x test ./...", "go vet ./...", "cargo test"];
  expect(commands.map((command) => isTestCommand(task, command))).toEqual([true, true, true, false, false]);
});

test.each([
  ["ok  \tm/a\t0.01s\n?   \tm/b\t[no test files]\n", true],
  ["ok  \tm/a\t(cached)\nFAIL\tm/b [build failed]\n", false],
  ["ok  \tm/a\t0.01s [no tests to run]\n", undefined],
  ["go: unknown flag\n", undefined],
])("whether %j is a pass", (output, passed) => {
  expect(hasPassed(output)).toBe(passed);
});

test("a failure is named only if the public suite has that test", () => {
  const output = "--- FAIL: TestOfTheAgent (0.00s)\n--- FAIL: TestB (0.00s)\n    --- FAIL: TestB/x (0.00s)\nFAIL\n";
  const failure = { id: "lib/b/b_test.go::TestB", line: undefined };
  expect(readOutput(taskOf(["lib"]), output)).toEqual({ type: "tests_failed", failure });
  expect(readOutput(taskOf(["a_test.go"]), output)).toBeUndefined();
});

test("imports are read through a byte order mark, CRLF and comments, and not from the code after them", () => {
  const source = `\uFEFF// import "no"\npackage a // "no"\nimport"os"\nimport (\n\t/* ) "no" */ . "fmt" // )\n\tqt \`x/y\`; _ "z"\n)
const s = \`\nimport "no"\``;
  expect(importsOf(source.replaceAll("\n", "\r\n"))).toEqual([
    { path: "os" },
    { path: "fmt", alias: "." },
    { path: "x/y", alias: "qt" },
    { path: "z", alias: "_" },
  ]);
});
