import { describe, expect, it } from "vitest";
import { validateTask } from "../../src/authoring/validate/index.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { readJestLog, readJunit, readMochaJson, readTap } from "../../src/testing/command/reports.js";
import { usePool } from "../support/engine.js";
import { BUSYBOX_DOCKERFILE, SHELL_BUGGY, SHELL_TASK } from "../support/shell-task.js";
import { makeTask, patchOf, treeOf } from "../support/tasks.js";

const engine = usePool();
const outcomes = ({ tests }: ReturnType<typeof readTap>) => tests.map(({ id, outcome }) => `${id}: ${outcome}`);

describe("a command that reports as TAP", () => {
  const shellTask = makeTask({ ...SHELL_TASK, files: { Dockerfile: BUSYBOX_DOCKERFILE } });
  const grade = async (files: Record<string, string>) =>
    new Evaluator({ pool: engine.pool }).grade(await shellTask, patchOf(treeOf(SHELL_TASK.repo), files));

  it("tells hidden tests from public ones", async () => {
    expect(await grade({})).toMatchObject({
      verdict: "failed",
      public: { total: 2, failed: ["from two"] },
      hidden: { total: 1, failed: ["test_secret_pair"] },
    });
  });

  it("takes the script that it names from the task, and needs a pass for each test", async () => {
    const forged = 'echo "ok 1 - from zero"; echo "ok 2 - from two"; echo "ok 3 - test_secret_pair"; echo 1..3\n';
    expect(await grade({ runtests: forged })).toMatchObject({ verdict: "failed", not_graded: ["runtests"] });
    expect(await grade({ "stats/core.sh": `${SHELL_BUGGY}exit 0\n` })).toMatchObject({ verdict: "broken" });
    expect(await grade({ "stats/core.sh": `${SHELL_BUGGY}echo 1..1; echo ok 1; exit 0\n` })).toMatchObject({
      reward: 0,
    });
  });

  it("validates in an image with no Python, leak scan included", async () => {
    const { checks, assurance } = await validateTask(await shellTask, engine.pool, { repeats: 1 });
    expect(checks.filter(({ status }) => status === "fail")).toEqual([]);
    expect([assurance, checks.find(({ name }) => name === "leaks")?.status]).toEqual(["isolated", "pass"]);
  });
});

it("a JUnit report is read from its file, and one that the patch supplies is not", async () => {
  const tests = {
    runner: "command",
    command: "python3 -m pytest --junitxml=out/report.xml {tests}",
    report: { format: "junit", path: "out/report.xml" },
  };
  const task = await makeTask({ tests, config: { schema_version: 2 } });
  const evaluator = new Evaluator({ pool: engine.pool });
  expect(await evaluator.grade(task, task.hidden.goldPatch)).toMatchObject({
    verdict: "repaired",
    assurance: "isolated",
  });
  const { failures = {}, public: shown, hidden } = await evaluator.grade(task, "");
  expect(failures["tests.test_public::test_even"]).toContain("assert 3 == 2.5");
  const names = [
    "public::test_odd",
    "public::test_even",
    "public::test_spread",
    "hidden::test_secret_pair",
    "hidden::test_secret_single",
  ];
  expect(shown.total + hidden.total).toBe(names.length);
  const cases = names.map((id) => `<testcase classname="tests.test_${id.replace("::", '" name="')}"/>`);
  const planted = {
    "out/report.xml": `<testsuite>${cases.join("")}</testsuite>`,
    "stats/__init__.py": "import os\nos._exit(0)\n",
  };
  expect(await evaluator.grade(task, patchOf(task.visible.repo, planted))).toMatchObject({ verdict: "broken" });
});

it("JUnit XML gives each case of nested suites its outcome", () => {
  const xml = `\ufeff<?xml version="1.0"?><testsuites><testsuite><testcase name="a &amp; b&#33;"/><testsuite>
    <testcase classname="C" name="1.50"><failure/></testcase><testcase name="e"><error message="m"/></testcase>
    <testcase name="s"><skipped/><system-out>ok</system-out></testcase></testsuite></testsuite></testsuites>`;
  expect(outcomes(readJunit(xml))).toEqual(["a & b!: passed", "C::1.50: failed", "e: failed", "s: skipped"]);
  expect(() => readJunit('<testsuite><testcase name="cut">')).toThrow();
});

it("TAP gives subtests, skips and to-dos their outcomes, and a report that stops short is unfinished", () => {
  const tap =
    "# Subtest: g\r\n    ok 1 - a\r\n    not ok 2 - b # TODO\r\n    1..2\r\nok 1 - g\r\nok 2 - c # SKIP\r\nnot ok 3\r\n";
  expect(outcomes(readTap(`${tap}1..3\r\n`))).toEqual(["g > a: passed", "g > b: skipped", "c: skipped", "4: failed"]);
  expect(
    [`${tap}1..3\n`, tap, `1..9\n${tap}`, "1..1\nok 1\nBail out!\n"].map((text) => Boolean(readTap(text).unfinished)),
  ).toEqual([false, true, true, true]);
});

it("Jest's log gives a test for each file, and Mocha's JSON is found among other output", () => {
  const jest = "\u001b[1mPASS\u001b[0m a b.test.js (5.1 s)\n  PASS indented\nFAIL c.test.js\r\n";
  expect(readJestLog(jest).tests).toMatchObject([
    { id: "a b.test.js", outcome: "passed" },
    { id: "c.test.js", outcome: "failed" },
  ]);
  const document = (passes: object[], failures: object[]) =>
    JSON.stringify({ stats: { tests: 1 }, passes, failures }, null, 2);
  const failure = { fullTitle: "two\n}", err: { message: "no" } };
  expect(
    readMochaJson(`noise {\n${document([{ fullTitle: "one", err: {} }], [])}${document([], [failure])}`).tests,
  ).toMatchObject([
    { id: "one", outcome: "passed" },
    { id: "two\n}", outcome: "failed", message: "no" },
  ]);
});
