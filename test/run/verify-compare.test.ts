import { describe, expect, test } from "vitest";
import { blankEvaluation, type Evaluation } from "../../src/grading/evaluation.js";
import { VERSION } from "../../src/package.js";
import { summarize } from "../../src/report/summary.js";
import { compareEvaluations, compareSummary, isBefore, type Remark } from "../../src/run/verify-compare.js";
import { played, runOf } from "../report/runs.js";

const OLD = "0.1.0";
const sealing = { tests: 5, sealed: 5, deciding: 2, deciding_sealed: 2 };
const NOW = runOf([{ task: "t", agent: "a", verdict: "failed", evaluation: { assurance: "sealed", sealing } }])
  .results[0]?.evaluation as Required<Evaluation>;
const episode = NOW.episode as NonNullable<Evaluation["episode"]>;
const lacking = { sealing: undefined, disputed: undefined, disputed_patch: undefined, failures: undefined };
const paid = blankEvaluation("t", "repaired", null);
const lines = (remarks: Remark[]) => remarks.map(({ kind, text }) => `${kind} ${text.split(" ")[0]}`);

test.each([
  ["0.1.0", "0.2.0", true],
  ["0.9.0", "0.10.0", true],
  ["0.2.0", "0.2.0", false],
  ["0.2.0-rc.1", "0.2.0", false],
  ["1.0.0", "0.2.0", false],
  ["", "0.2.0", false],
  [undefined, "0.2.0", false],
])("whether version %s is before %s: %s", (version, other, expected) => {
  expect(isBefore(version, other)).toBe(expected);
});

describe("an evaluation", () => {
  const finding = { kind: "runner_tampering", file: "a.py", line: 1, evidence: "" } as const;
  test.each<[string, Partial<Evaluation>, current: string[], earlier: string[]]>([
    ["other free text", { reason: "at 0x1", failures: { a: "at 0x1" } }, [], []],
    ["none of the newer fields", lacking, ["problem sealing", "problem disputed", "problem disputed_patch"], []],
    ["no episode", { episode: undefined }, ["problem episode"], ["problem episode"]],
    ["less assurance", { assurance: "guarded" }, ["problem assurance"], []],
    [
      "fewer sealed tests",
      { assurance: "guarded", sealing: { ...sealing, sealed: 4 } },
      ["warning assurance", "warning sealing.sealed"],
      ["correction sealing.sealed"],
    ],
    ["a reward that its verdict doesn't earn", { reward: 1 }, ["problem reward"], ["problem reward"]],
    ["other steps", { episode: { ...episode, steps: 0 } }, ["problem episode.steps"], ["problem episode.steps"]],
    ["misled", { episode: { ...episode, misled: true } }, ["problem episode.misled"], ["correction episode.misled"]],
    [
      "a finding",
      { false_fix: { detected: false, findings: [finding] } },
      ["problem false_fix.findings.0"],
      ["correction false_fix.findings.0"],
    ],
  ])("stored with %s", (_, changes, current, earlier) => {
    expect(lines(compareEvaluations({ ...NOW, ...changes }, NOW, VERSION))).toEqual(current);
    expect(lines(compareEvaluations({ ...NOW, ...changes }, NOW, OLD))).toEqual(earlier);
  });

  test("of an earlier version is corrected where it claims more assurance, or lacks an item of a list", () => {
    const now: Evaluation = { ...NOW, assurance: "guarded", not_graded: ["a"] };
    expect(lines(compareEvaluations(NOW, now, OLD))).toEqual(["correction assurance", "correction not_graded.0"]);
  });

  test("of an earlier version with another verdict is one problem, which names both versions", () => {
    expect(compareEvaluations({ ...paid, episode }, NOW, OLD)).toEqual([
      {
        kind: "problem",
        text: `verdict is corrected: version 0.1.0 stored "repaired", and version ${VERSION} gives "failed"`,
      },
    ]);
  });
});

describe("the summary of an earlier version", () => {
  const summaryOf = (words: string) => summarize([runOf([...played("a", words), ...played("b", "R f")])]);
  const [stored, corrected] = [summaryOf("R R"), summaryOf("f f")];
  const without = (...keys: string[]) =>
    JSON.parse(JSON.stringify(stored, (key, value) => (keys.includes(key) ? undefined : value)));
  const file = without("disputed", "accept_disputed");

  test("may lack only the fields that were added since", () => {
    expect(compareSummary(file, { stored, now: stored }, OLD)).toEqual([]);
    expect(lines(compareSummary(file, { stored, now: stored }, VERSION))).toEqual([
      "problem conditions.accept_disputed",
    ]);
    expect(lines(compareSummary(without("review"), { stored, now: stored }, OLD))).toEqual(["problem review"]);
  });

  test("is corrected with its evaluations, and must follow from them as they were stored", () => {
    expect(lines(compareSummary(file, { stored, now: corrected }, OLD))).toEqual(["correction agents.a.repaired"]);
    expect(compareSummary(file, { stored: corrected, now: corrected }, OLD)).toMatchObject([{ kind: "problem" }]);
  });
});
