import { expect, test } from "vitest";
import { plantedChecks } from "../../src/authoring/validate/assurance.js";
import { suiteChecks } from "../../src/authoring/validate/suites.js";
import { GradingScope } from "../../src/grading/scope.js";
import { arrangePlanted } from "../../src/testing/planted.js";
import { addResult, emptyRun, type SuiteRun } from "../../src/testing/results.js";
import { makeTask } from "../support/tasks.js";

function passing(...ids: string[]): SuiteRun {
  const run = emptyRun();
  for (const id of ids) addResult(run, id, { outcome: "passed", skippedSubtests: 0 }, "");
  return run;
}

test("planted tests that pass with the task's own code get a warning, once each", () => {
  const { review } = arrangePlanted({ files: new Map(), tests: [{ name: "TestPlanted", file: "a_test.go", line: 1 }] });
  const alarms = review?.(passing("TestReal", "TestPlanted")).alarms ?? [];
  const [row, ...others] = plantedChecks({ tolerated: [...alarms, ...alarms] });
  expect([row?.status, others]).toEqual(["warn", []]);
  expect(row?.detail.split("\n").slice(1)).toEqual([expect.stringMatching(/^a_test.go: TestPlanted.* passed$/)]);
  expect(plantedChecks({ tolerated: [] })).toEqual([]);
});

test.each([
  [["a", "gone"], [], /^fail: with the gold patch, these of tests.expected are not run: gone$/],
  [["a"], ["[100%]"], /^warn: these of tests.expected name no test, and are passed over: \[100%\]$/],
  [["a"], [], /^pass/],
])("with the listed ids %j and %j, the positive check says %s", async (fail_to_pass, pass_to_pass, said) => {
  const expected = { ids: "swebench", fail_to_pass, pass_to_pass };
  const scope = new GradingScope(await makeTask({ config: { schema_version: 2 }, tests: { expected } }));
  const [gold, empty] = [passing("a"), emptyRun()];
  const [positive] = suiteChecks(scope, { gold: [gold], empty: [empty], publicGold: gold, publicEmpty: empty });
  expect(`${positive?.status}: ${positive?.detail}`).toMatch(said);
});
