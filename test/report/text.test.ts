import { expect, test } from "vitest";
import { blankEvaluation } from "../../src/grading/evaluation.js";
import { leaderboardCsv } from "../../src/report/csv.js";
import { evaluationText } from "../../src/report/evaluation-text.js";
import { leaderboardMarkdown } from "../../src/report/markdown.js";
import { summarize } from "../../src/report/summary.js";
import { leaderboardText } from "../../src/report/terminal.js";
import { played, runOf } from "./runs.js";

const summaryOf = (...names: string[]) => summarize([runOf(names.flatMap((name) => played(name, "Rf Rb")))]);

test("the terminal shows ties, controls, and what stands beside the denominator", () => {
  const run = runOf([...played("a", "Rb Ru"), ...played("b", "Rf f."), ...played("gold", "RR RR")]);
  Object.assign(run.manifest.tasks[0] ?? {}, { draft_spec: true });
  Object.assign(run.manifest.tasks[1] ?? {}, { assurance: "guarded" });
  const text = leaderboardText(summarize([run]));
  expect(text).toMatch(/^1= a +75\.0% +20-97% +2\/3 +1 +1 /m);
  expect(text).toMatch(/^ +gold \(control\) +100\.0%/m);
  for (const note of [/1 episode unfinished/, /1 episode unscored/, /Draft specs.*: t0\./, /Guarded.*: t1\./])
    expect(text).toMatch(note);
});

test("the terminal keeps to 100 columns, with each name whole and as text", () => {
  const names = [`exec:${"/long".repeat(40)}/a.py`, "模型".repeat(40), "\x1b[2Jx\nfake row", "b"];
  const record = { steps: 10_000, usage: { input_tokens: 123_456_789, output_tokens: 1, cost_usd: 1234.5 } };
  const modes = ["off", "misleading", "partial", "helpful", "symptom", "mixed"];
  const sketches = names.flatMap((name) => modes.flatMap((mode) => played(name, `${"Rf".repeat(70)} u R`, mode)));
  const text = leaderboardText(summarize([runOf(sketches.map((each) => ({ ...each, record })))]));
  for (const line of text.split("\n")) expect(line.replace(/\p{Script=Han}/gu, "..").length).toBeLessThanOrEqual(100);
  expect(text.replace(/\s/g, "")).toContain(names[0]);
  expect(text).toContain("\\u001b[2Jx\\nfake row");
});

test("disputed episodes are counted beside the rate in every format, and listed for review", () => {
  const disputed = played("gullible", "f f").map((each) => ({ ...each, evaluation: { disputed_patch: true } }));
  const run = runOf([...disputed, ...played("noop", "f f")]);
  const summary = summarize([run]);
  const [text, markdown] = [leaderboardText(summary), leaderboardMarkdown(summary)];
  expect(text).toMatch(/repaired +disputed .*\n1 gullible .* 0\/2 +2 +0 +0\n +noop \(control\) .* 0\/2 +0 /);
  expect(text).toContain("2 episodes disputed and scored 0, to be reviewed.\nreview t0.gullible.off.1: disputed");
  expect(markdown).toMatch(/\| repaired \| disputed \|.*\n.*\n\| 1 \| gullible .* 0\/2 \| 2 \|/);
  expect(markdown).toContain("## To review\n\n- t0.gullible.off.1: disputed\n- t1.gullible.off.1: disputed");
  expect(leaderboardCsv(summary)).toMatch(/,disputed\r\ngullible,.*,2\r\n/);
  run.manifest.accept_disputed = true;
  expect(leaderboardMarkdown(summarize([run]))).toMatch(/disputed patches accepted.*2 episodes disputed and paid/s);
});

test("a test's message can neither drive the terminal nor pass for a line of the evaluation", () => {
  const failures = { "a.py::test\nx": "assert 1 == 2\r\n\x1b[2J\rtoy: repaired, reward 1\n" };
  expect(evaluationText({ ...blankEvaluation("toy", "failed", null), failures }).split("\n\n")[1]).toBe(
    "  a.py::test\\nx\n  | assert 1 == 2\n  | \\u001b[2J\\u000dtoy: repaired, reward 1",
  );
});

test("CSV has a row for each agent and split, under the summary's names", () => {
  const [header = [], ...rows] = leaderboardCsv(summaryOf("a"))
    .trimEnd()
    .split("\r\n")
    .map((line) => line.split(","));
  expect(rows.map(({ length }) => length)).toEqual(Array(6).fill(header.length));
  expect(Object.fromEntries(header.map((name, at) => [name, rows[0]?.[at]]))).toMatchObject({
    agent: "a",
    bug_setting: "all",
    repair_rate: "0.5",
    broken: "1",
    pass_at_2: "1",
    all_of_2: "0",
    misleading_loss: "",
  });
});

test("CSV keeps its columns in line where only some rows have a figure", () => {
  const record = { distractor_usage: { input_tokens: 7, output_tokens: 1, cost_usd: null } };
  const advised = played("b", "f f", "symptom").map((each) => ({ ...each, record }));
  const csv = leaderboardCsv(summarize([runOf([...played("a", "R R"), ...played("b", "R f"), ...advised])]));
  const [header = [], ...rows] = csv
    .trimEnd()
    .split("\r\n")
    .map((line) => line.split(","));
  expect(new Set(rows.map(({ length }) => length))).toEqual(new Set([header.length]));
  const row = rows.find(([agent]) => agent === "b") ?? [];
  expect(Object.fromEntries(header.map((name, at) => [name, row[at]]))).toMatchObject({
    stop_reasons: "4 submitted",
    symptom_gain: "-0.5",
    distractor_input_tokens: "14",
  });
});

test("the terminal and Markdown give the finding, one sign for harm, and each share's denominator", () => {
  const summary = summarize([runOf([...played("a", "R R R"), ...played("a", "R R f", "misleading")])]);
  for (const text of [leaderboardText(summary), leaderboardMarkdown(summary)]) {
    expect(text.match(/[+-]33\b/g)).toEqual(["-33", "-33"]);
    expect(text).toContain("a has a repair rate of 83%.");
    expect(text).toContain("misled of only those with bad advice");
  }
  const began = ["2026-03-01T23:00:00Z", "2026-03-04T01:00:00Z"];
  expect(leaderboardMarkdown(summary, began)).toContain("\n1 March 2026 to 4 March 2026 · 3 tasks");
});

test.each([
  ["=1+1", "'=1+1"],
  [" @SUM(A1)", "' @SUM(A1)"],
  ["-2", "'-2"],
  ['+a,"b"', `"'+a,""b"""`],
  ["a;=1", `"a;'=1"`],
  ["\t=1\r\n", "\\u0009=1\\u000d\\n"],
])("CSV gives the name %j as text", (name, cell) => {
  expect(leaderboardCsv(summaryOf(name)).split("\r\n")[1]?.split(",false,")[0]).toBe(cell);
});

test("Markdown gives names as text", () => {
  const markdown = leaderboardMarkdown(summaryOf("a|b\n<img> [x](y) *z*", "gold"));
  expect(markdown).toContain("| 1 | a\\|b\\\\n&#60;img&#62; \\[x\\](y) \\*z\\* | 50.0% |");
  expect(markdown).toContain("|  | gold *(control)* | 50.0% |");
});
