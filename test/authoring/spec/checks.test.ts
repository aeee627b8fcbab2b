import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { fixDescribedIn } from "../../../src/authoring/spec/issue.js";
import { contentChecks } from "../../../src/authoring/validate/contents.js";
import { GradingScope } from "../../../src/grading/scope.js";
import { packagePath } from "../../../src/package.js";
import { loadTask } from "../../../src/task/load.js";
import type { Task } from "../../../src/task/task.js";
import { makeTask, treeOf } from "../../support/tasks.js";
import { CORE, FILES, SOURCE } from "./project.js";

async function row(task: Task, name: string): Promise<string | undefined> {
  const found = (await contentChecks(new GradingScope(task))).find((check) => check.name === name);
  return found && `${found.status}: ${found.detail}`;
}

const TESTS = { "tests/test_a.py": "def test_a():\n    total([], round_up=True)\n" };
const FIXED = SOURCE.replace("discount=0", "discount=0, round_up=False").replace(
  "amount -= 1",
  "amount -= bulk_rebate",
);
const signs = (issue: string) =>
  fixDescribedIn(issue, treeOf({ ...FILES, ...TESTS }), treeOf({ ...FILES, ...TESTS, [CORE]: FIXED }));

test.each([
  ["Fix large sums in _apply", /names code.*\(_apply\)/],
  ["Large sums lacked the bulk_rebate", /names code.*\(bulk_rebate\)/],
  [
    "Fix large sums\r\n\r\nThey were too high. Replace the constant with the rebate.",
    /says what.*Replace the constant/,
  ],
  ["fix(core): use the rebate for large sums", /says what/],
  ["Large sums were too high\n\nFixed by subtracting the rebate.", /says what/],
])("%j describes the fix", async (issue, sign) => {
  expect((await signs(issue)).join()).toMatch(sign);
});

test.each([
  "`total()` is too high for large sums\n\nAdd a regression test.",
  "`total` has no `round_up` option, and raises TypeError",
  "Sums are wrong\n\n```\nx = 1. Use it\n```\n\nSee https://example.test/_apply",
])("%j describes the symptom", async (issue) => {
  expect(await signs(issue)).toEqual([]);
});

test("validate warns of an issue that describes the fix, and has no row without an issue", async () => {
  const files = { "issue.md": "Even lists\n\nUse the mean of both middle values.\n" };
  expect(await row(await makeTask({ files }), "issue")).toMatch(/^warn: issue.md may describe the fix/);
  expect(await row(await makeTask(), "issue")).toBeUndefined();
});

test.each(readdirSync(packagePath("tasks")))("the issue of %s describes a symptom", async (name) => {
  expect(await row(await loadTask(packagePath(`tasks/${name}`)), "issue")).toMatch(/^pass/);
});

test.each([
  [undefined, /^pass: \d+ words?$/],
  [{ fairness: "unchecked" }, /^warn: its fairness is unchecked/],
  ["README.md", /^warn: its fairness is unchecked/],
  [{ fairness: "checked" }, /^pass: .*marked as checked/],
])("a spec whose source is %j", async (spec_source, expected) => {
  const task = await makeTask({ config: { metadata: { bug_setting: "overt", spec_source } } });
  expect(await row(task, "spec")).toMatch(expected);
});
