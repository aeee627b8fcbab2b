import { expect, test } from "vitest";
import { readActivity } from "../../src/distractor/activity/activity.js";
import type { StepSeen } from "../../src/episode/advice.js";
import { makeTask } from "../support/tasks.js";
import { called, seen, shell } from "./steps.js";

const { visible } = await makeTask();
const triggersOf = (step: StepSeen) => readActivity(visible, step).triggers.join(" ");

test.each([
  ["cd stats && sed -n '1,80p' core.py 2>&1", "read_file"],
  ["nl -ba a.py | sed -n 1,9p; rg -n pytest .", "read_file search"],
  ['for f in stats/*.py; do echo "== $f"; cat "$f"; done', "read_file"],
  ["git ls-files | xargs tail -n +1", "list_files read_file"],
  ["find . -name '*.py' -exec grep -l median {} +", "list_files search"],
  ["cat a.py | grep -n def", "read_file search"],
  ['grep -n "" a.py', "read_file"],
  ["git --no-pager show HEAD:a.py", "read_file"],
  ["git show HEAD --stat", ""],
  ["echo \"$(awk 'NR<9' a.py)\"", "read_file"],
  ["bash -lc 'ls -R && git -C . grep x'", "list_files search"],
  ["python3 -c \"print(open('stats/core.py').read())\"", "read_file"],
  ["python3 a.py | head -5 | grep x", ""],
  ["cd stats && cat > a.py <<'E'\nls\npytest\nE", "write_file"],
  ["cat <<E >> a.py\nx\nE\nls", "write_file list_files"],
  ["cat > /tmp/try.py <<'E'\nimport pytest\nE\npython3 /tmp/try.py", ""],
  ["echo 'cat a.py; pytest' 2>/dev/null", ""],
  ["sed -E -i.bak 's/a/b/' a.py", "edit_file"],
  ["git apply - <<'E'\n+x\nE", "apply_patch"],
  ["python3 tests/test_public.py", ""],
  ['cat <<\'E\' > a.py\nr"""\nSee `pytest -k`.\n"""\nls\nE', "write_file"],
  ["cat $(git ls-files '*.py') |\n  head -9 # pytest", "read_file list_files"],
  ["(cd stats; if true; then A=1 head \\\n a.py; fi) 2>/dev/null", "read_file"],
  ["cat pytest.ini", "read_file"],
  ["pip list | grep pytest; which pytest; python -m pytest --version; pytest --co", ""],
  ["cat 'unclosed", "read_file"],
])("the command %j amounts to %j", (command, actions) => {
  expect(triggersOf(shell(command))).toBe(`${actions} run`.trim());
});

test.each([
  ["PYTHONPATH=. timeout -k 5 60 python -m pytest -q", true, "", "tests_passed"],
  ["env A=1 uv run pytest", false, "", "tests_failed"],
  ["python3 tests/test_public.py", true, "Ran 3 tests in 0.1s\n\nOK", "tests_passed"],
  ["python -m unittest discover", false, "", "tests_failed"],
  ["make test", true, "", "tests_passed"],
  ["python -c 'import pytest; pytest.main()' | tail", true, "3 passed", "tests_passed"],
  ["pytest 2>&1 | tail -3", true, "1 failed, 2 passed", "tests_failed"],
  ["pytest -q | head -1", true, ".F.    [100%]", "tests_failed"],
  ["pytest -qq | head -1", true, "...    [100%]", "tests_passed"],
  ["pytest -q && false", false, "3 passed", "tests_passed"],
  ["pytest > /tmp/log; tail -1 /tmp/log", true, "1 failed", "tests_failed"],
  ["pytest > /dev/null; echo done", true, "done", ""],
])("%j, with ok %j and the output %j, is a test run: %j", (command, ok, output, outcome) => {
  expect(triggersOf(shell(command, { ok, output }))).toBe(["run_tests", outcome, "run"].filter(Boolean).join(" "));
});

test.each(["$(", "a | ", "<<E\n", '"', "sh -c ", "\0\ud800", "timeout ", "<<E ", '"$(a)"'])(
  "a command of %j repeated 20,000 times is still a step",
  (part) => expect(triggersOf(shell(part.repeat(20_000)))).toBe("run"),
);

test("tests that are left running have no outcome", () => {
  expect(triggersOf(seen({ type: "run", command: "pytest", background: true }))).toBe("run_tests run");
});

test("an edit that no command's name shows is found from the diff", () => {
  const header = "diff --git a/a.py b/a.py\n";
  expect(triggersOf(shell("python fix.py && pytest", { diff: `${header}-a\n+b\n` }))).toBe(
    "edit_file run_tests tests_passed run",
  );
  expect(triggersOf(shell("cp /tmp/a.py .", { diff: `${header}new file mode 100644\n` }))).toBe("write_file run");
});

test.each([
  ["Read", { file_path: "a.py" }, "read_file"],
  ["Grep", { pattern: "a" }, "search"],
  ["apply_patch", { input: "*** Begin Patch" }, "apply_patch"],
  ["str_replace_based_edit_tool", { command: "view", path: "a.py" }, "read_file"],
  ["shell", { command: ["bash", "-lc", "cat 'a b.py' && ls"] }, "read_file list_files run"],
  [
    "exec",
    { input: 'await tools.exec_command({cmd: "ls\\ncat \\"a b.py\\""}); await tools.apply_patch(p)' },
    "apply_patch list_files read_file run",
  ],
  ["TodoWrite", { todos: [] }, ""],
])("the tool %s with %j amounts to %j", (name, input, triggers) => {
  expect(triggersOf(called(name, input))).toBe(triggers);
});
