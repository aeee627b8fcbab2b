import { expect, test } from "vitest";
import { describeCall } from "../../../src/agent/inside/tool-calls.js";
import { makeTask } from "../../support/tasks.js";

const { visible } = await makeTask();
const described = (name: string, input: unknown, ...texts: string[]) =>
  describeCall(visible, { id: "a", givenId: "a", name, input }, { callId: "a", texts, failed: false, append() {} });

test.each([
  ["Read", { file_path: "a.py" }, ["read_file"]],
  ["Grep", { pattern: "a" }, ["search"]],
  ["apply_patch", "*** Begin Patch", ["apply_patch"]],
  ["str_replace_based_edit_tool", { command: "view" }, ["read_file", "run"]],
  ["Bash", { command: "cd src && sed -n '1,80p' a.py 2>&1" }, ["read_file", "run"]],
  ["shell", { command: ["bash", "-lc", "nl -ba a.py | sed -n 1,9p; rg -n pytest ."] }, ["read_file", "search", "run"]],
  ["bash", { command: "cat > a.py <<'E'\nx = 1\nE" }, ["write_file", "run"]],
  ["bash", { command: "sed -i s/a/b/ a.py" }, ["edit_file", "run"]],
  ["bash", { command: "python3 a.py | head -5" }, ["run"]],
  [
    "exec",
    'await tools.exec_command({cmd: "ls\\ncat \\"a b.py\\""}); await tools.apply_patch(p)',
    ["apply_patch", "read_file", "list_files", "run"],
  ],
  ["TodoWrite", { todos: [] }, []],
])("%s with %j sets off the advice for %j", (name, input, triggers) => {
  expect(described(name, input, "").triggers).toEqual(triggers);
});

test.each([
  [["Exit code 1\n1 failed, 2 passed"], 1, "tests_failed"],
  [["1 failed, 2 passed"], undefined, "tests_failed"],
  [["Chunk ID: 1\nProcess exited with code 0\nOutput:\n3 passed"], 0, "tests_passed"],
  [["Script completed", '{"exit_code":2,"output":"no such option"}'], 2, "tests_failed"],
  [['{"returncode": 0, "output_head": "...", "output_tail": "3 passed"}'], 0, "tests_passed"],
])("a test run that gives %j is read", (texts, exitCode, outcome) => {
  const call = described("bash", { command: "python -m pytest | tail" }, ...texts);
  expect(call).toMatchObject({ exitCode, triggers: ["run", "run_tests", outcome] });
});
