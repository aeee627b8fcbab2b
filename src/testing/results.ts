import type { Finding } from "../language/finding.js";
import type { Reply } from "../sandbox/sandbox.js";

export interface TestResult {
  outcome: "passed" | "skipped" | "failed";
  skippedSubtests: number;
  /** What the runner's own log calls the test, where its id doesn't tell. */
  titles?: readonly string[] | undefined;
}

/** What one test run reported on its result channel. Its output and exit code make no pass. */
export interface SuiteRun {
  /** By the test's id. */
  tests: Map<string, TestResult>;
  /** The files whose tests could not be loaded, each with the error. */
  uncollected: Map<string, string>;
  /** Why the runner did not get through the tests that it did load. Undefined if it did. */
  unfinished: string | undefined;
  /** Why the whole suite was not run: the first uncollected file, or else `unfinished`. */
  problem: string | undefined;
  /** The assertion, error or reason to skip of a test, by its id. */
  messages: Map<string, string>;
  /** What a sealed run refused the library, or could not carry, by the id of the test or file that was running. */
  refusals: Map<string, string[]>;
  /** Why a test can't be sealed, where a sealed run saw the cause. */
  unsealable: Map<string, string>;
  /** The test or file in which a sealed run came to a stop before its end. */
  stoppedIn: string | undefined;
  /** The patched code was caught interfering. */
  alarms: Finding[];
  /** Planted tests that have no result. That is an alarm only for a patch that would otherwise be repaired. */
  unreported?: Finding[] | undefined;
  /** What a defence learns from the gold run, as it was sent. That defence's schema reads it. */
  profile: unknown;
  /** The end of what the runner printed. */
  output: string;
}

const LONGEST_EXPLANATION = 1000;
const SEVERITY = { passed: 0, skipped: 1, failed: 2 };

/** A run in which no test was reported. */
export function emptyRun(problem?: string): SuiteRun {
  const notes = { messages: new Map(), refusals: new Map(), unsealable: new Map(), stoppedIn: undefined };
  const ending = { uncollected: new Map(), unfinished: problem, problem };
  return { tests: new Map(), ...ending, ...notes, alarms: [], profile: undefined, output: "" };
}

/** A test that is reported twice keeps its worse result. */
export function addResult(run: SuiteRun, id: string, result: TestResult, message: string | undefined): void {
  const earlier = run.tests.get(id);
  if (earlier && SEVERITY[result.outcome] <= SEVERITY[earlier.outcome]) return;
  run.tests.set(id, result);
  if (message) run.messages.set(id, message);
}

export function endedAtLimit({ limit }: Reply): string | undefined {
  return limit ? `the suite was ended at its ${limit} limit` : undefined;
}

/** Why a test, which lies in `file`, has no pass in a run. The text is bounded, and leaves out memory addresses. */
export function explain(run: SuiteRun, id: string, file = ""): string {
  const result = run.tests.get(id);
  const stoppedIn = run.stoppedIn ?? "";
  const obstacle = run.uncollected.get(file) ?? run.messages.get(stoppedIn) ?? run.uncollected.get(stoppedIn);
  const cause = result
    ? (run.messages.get(id) ?? (result.outcome === "passed" ? "a subtest was skipped" : result.outcome))
    : `not run: ${obstacle ?? run.problem ?? "the runner collected no such test"}`;
  const refusals = run.refusals.get(result ? id : file) ?? [];
  const refused = refusals.length > 0 ? `\nThe bridge refused or could not carry: ${refusals.join("; ")}` : "";
  const bounded = (text: string, length: number) => (text.length > length ? `${text.slice(0, length - 3)}...` : text);
  const note = bounded(refused, LONGEST_EXPLANATION / 2);
  return (bounded(cause, LONGEST_EXPLANATION - note.length) + note).replace(/ at 0x[\da-f]+/g, "").toWellFormed();
}

/** The last line of some output that names an error, or else its last line. */
export function errorLine(text: string): string {
  const lines = text.split("\n").filter((line) => line.trim());
  return (lines.findLast((line) => /^E |error\b/i.test(line)) ?? lines.at(-1) ?? "no output")
    .replace(/^E +/, "")
    .slice(0, 300);
}
