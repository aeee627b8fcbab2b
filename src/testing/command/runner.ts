import { posix } from "node:path";
import { messageOf } from "../../errors.js";
import { isSourceFile } from "../../language/source-files.js";
import type { Reply } from "../../sandbox/sandbox.js";
import type { TestSettings } from "../../task/schema.js";
import type { VisibleTask } from "../../task/task.js";
import { addResult, emptyRun, endedAtLimit, errorLine, type SuiteRun } from "../results.js";
import type { TestRunner } from "../runner.js";
import { quoted } from "../shell.js";
import { type ReportedTests, readJestLog, readJunit, readMochaJson, readTap } from "./reports.js";

type Report = NonNullable<TestSettings["report"]>;

const READERS = {
  junit: readJunit,
  tap: readTap,
  "jest-log": readJestLog,
  "mocha-json": readMochaJson,
} satisfies Record<Report["format"], unknown>;

/** Any command that reports its tests as JUnit XML, as TAP, or in a log of a known format. */
export const commandRunner: TestRunner = {
  tools: (task) => ({ files: new Map(), variables: (image) => ({ ...image, ...task.tests.env }) }),
  conventions: {
    isTestFile: () => true,
    looksLikeTest: () => false,
    isConfiguration: () => false,
    isCode: isSourceFile,
    affectsOtherTests: () => true,
    // A script that the command names decides what is reported.
    helpersIn: (task, tree) => wordsOf(task).filter((word) => tree.has(word)),
  },

  publicCommand: (task, args) => ({ command: forAgent(task, args) }),
  shellCommand: (task) => forAgent(task, []),
  isTestCommand: (task, command) => wordsOf(task).some((word) => task.repo.has(word) && command.includes(word)),
  readOutput: () => undefined,
  hasPassed: () => undefined,

  suiteCommand(task, { paths }) {
    const { path, format } = task.tests.report as Report;
    // The command gets neither the job nor the result channel, only a way to the latter if it reports on stdout.
    const run = `(${commandFor(task, [...new Set(paths)], [])}\n) 3<&-`;
    if (!path) return { command: `${run} >&4 ${format === "jest-log" ? "2>&4 " : ""}4>&-` };
    const report = quoted(`./${path}`);
    return { command: `rm -rf ${report} || exit; ${run} 4>&-; code=$?; cat ${report} >&4; exit $code` };
  },
  readResults,
  fileOf: () => undefined,
  // One of SWE-bench's parsers leaves a title as it stands in the JSON.
  asLogged: (run, id) => ({
    names: [JSON.stringify(id).slice(1, -1)],
    status: run.tests.get(id)?.outcome === "passed" ? "passed" : "failed",
  }),
  buildsTests: true,
};

/** A command with no {tests}, on a task with no public tests, would tell the agent where the hidden ones are. */
function forAgent(task: VisibleTask, args: readonly string[]): string {
  const { public: paths, command = "" } = task.tests;
  if (paths.length > 0 || command.includes("{tests}")) return commandFor(task, paths, args);
  return "echo \"This task's tests can't be run by name. Use run, with the project's own test command.\"; exit 1";
}

function commandFor({ tests }: VisibleTask, paths: readonly string[], args: readonly string[]): string {
  const listed = paths.map((path) => quoted(path.startsWith("-") ? `./${path}` : path)).join(" ");
  const command = (tests.command as string).trim().replaceAll("{tests}", () => listed);
  return [command, ...[...tests.args, ...args].map(quoted)].join(" ");
}

function wordsOf({ tests }: Pick<VisibleTask, "tests">): string[] {
  return (tests.command?.match(/[^\s'"<>|;&()=]+/g) ?? []).map((word) => posix.normalize(word));
}

function readResults(task: VisibleTask, reply: Reply): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  let report: ReportedTests;
  try {
    report = READERS[(task.tests.report as Report).format](reply.data.toString());
  } catch (error) {
    report = { tests: [], unfinished: `its report can't be read: ${messageOf(error).slice(0, 200)}` };
  }
  for (const { id, outcome, message } of report.tests) addResult(run, id, { outcome, skippedSubtests: 0 }, message);
  const cause = report.unfinished ?? (run.tests.size === 0 ? "it reported no test" : undefined);
  const ending = `the test command ended with exit code ${reply.exitCode}`;
  run.unfinished =
    endedAtLimit(reply) ??
    (cause && `${ending}, and ${cause}: ${errorLine(reply.output || reply.data.subarray(-3000).toString())}`);
  run.problem = run.unfinished;
  return run;
}
