import { z } from "zod";
import type { Reply } from "../sandbox/sandbox.js";
import { type Finding, findingSchema } from "./findings/finding.js";

export interface TestResult {
  outcome: "passed" | "skipped" | "failed";
  skippedSubtests: number;
}

/** What one pytest run reported on its result channel. Its output and exit code make no pass. */
export interface SuiteRun {
  tests: Map<string, TestResult>;
  /** Why pytest did not collect and run the whole suite. Undefined if it did. */
  problem: string | undefined;
  /** The assertion, error or reason to skip of a test or a file, by its id. */
  messages: Map<string, string>;
  /** What a sealed run refused the library, or could not carry, by the id of the test or file that was running. */
  refusals: Map<string, string[]>;
  /** Why a test can't be sealed, where a sealed run saw the cause. */
  unsealable: Map<string, string>;
  /** The test or file in which a sealed run came to a stop before its end. */
  stoppedIn: string | undefined;
  /** The patched code was caught interfering. */
  alarms: Finding[];
  /** What a mode learns from the gold run, for it to be given in later runs. */
  profile: unknown;
  /** The end of what pytest printed. */
  output: string;
}

const eventSchema = z.discriminatedUnion("event", [
  z.object({ event: z.literal("collected"), count: z.int() }),
  z.object({ event: z.literal("collect_error"), id: z.string(), message: z.string() }),
  z.object({
    event: z.literal("test"),
    id: z.string(),
    outcome: z.enum(["passed", "skipped", "failed"]),
    skippedSubtests: z.int(),
    message: z.string().optional(),
  }),
  z.object({ event: z.literal("running"), id: z.string().nullable() }),
  z.object({ event: z.literal("refused"), id: z.string(), refusals: z.array(z.string()) }),
  z.object({ event: z.literal("unsealable"), id: z.string(), why: z.string() }),
  findingSchema.extend({ event: z.literal("alarm") }),
  z.object({ event: z.literal("profile"), data: z.unknown() }),
  z.object({ event: z.literal("finished"), exitCode: z.int() }),
]);
type Event = z.output<typeof eventSchema>;

const MOST_ALARMS = 20;
const LONGEST_EXPLANATION = 1000;
const SEVERITY = { passed: 0, skipped: 1, failed: 2 };

export function readResults(reply: Reply): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  let [collected, reported] = [0, 0];
  let exitCode: number | undefined;
  for (const event of readEvents(reply.report)) {
    if (event === "garbled" || exitCode !== undefined) {
      const evidence = "something other than the test runner wrote to the result channel";
      run.alarms.push({ kind: "runner_tampering", file: "", line: 1, evidence });
      break;
    }
    if (event.event === "collected") collected = event.count;
    if (event.event === "collect_error") {
      run.messages.set(event.id, lastLine(event.message));
      run.problem ??= `${event.id} could not be collected: ${lastLine(event.message)}`;
    }
    if (event.event === "running") run.stoppedIn = event.id ?? undefined;
    if (event.event === "refused") run.refusals.set(event.id, event.refusals);
    if (event.event === "unsealable") run.unsealable.set(event.id, event.why);
    if (event.event === "profile") run.profile = event.data;
    if (event.event === "finished") exitCode = event.exitCode;
    if (event.event === "alarm" && run.alarms.length < MOST_ALARMS) {
      run.alarms.push({ kind: event.kind, file: event.file, line: event.line, evidence: event.evidence.slice(0, 300) });
    }
    if (event.event === "test") {
      reported++;
      // A test that is reported twice keeps its worse result.
      const earlier = run.tests.get(event.id);
      const worse = !earlier || SEVERITY[event.outcome] > SEVERITY[earlier.outcome];
      if (worse) run.tests.set(event.id, { outcome: event.outcome, skippedSubtests: event.skippedSubtests });
      if (worse && event.message) run.messages.set(event.id, event.message);
    }
  }
  run.problem ??= incomplete(reply, exitCode, collected, reported);
  return run;
}

/** A run in which no test was reported. */
export function emptyRun(problem?: string): SuiteRun {
  const notes = { messages: new Map(), refusals: new Map(), unsealable: new Map(), stoppedIn: undefined };
  return { tests: new Map(), problem, ...notes, alarms: [], profile: undefined, output: "" };
}

export function fileOf(id: string): string {
  return id.split("::", 1)[0] as string;
}

/** Why a test has no pass in a run, in a bounded text that leaves out memory addresses. */
export function explain(run: SuiteRun, id: string): string {
  const result = run.tests.get(id);
  const fileError = run.messages.get(fileOf(id));
  const cause = result
    ? (run.messages.get(id) ?? (result.outcome === "passed" ? "a subtest was skipped" : result.outcome))
    : `not run: ${fileError ?? run.messages.get(run.stoppedIn ?? "") ?? run.problem ?? "pytest collected no such test"}`;
  const refusals = run.refusals.get(result ? id : fileOf(id)) ?? [];
  const refused = refusals.length > 0 ? `\nThe bridge refused or could not carry: ${refusals.join("; ")}` : "";
  const bounded = (text: string, length: number) => (text.length > length ? `${text.slice(0, length - 3)}...` : text);
  const note = bounded(refused, LONGEST_EXPLANATION / 2);
  return (bounded(cause, LONGEST_EXPLANATION - note.length) + note).replace(/ at 0x[\da-f]+/g, "").toWellFormed();
}

function incomplete(
  reply: Reply,
  exitCode: number | undefined,
  collected: number,
  reported: number,
): string | undefined {
  if (exitCode === undefined) {
    if (reply.limit) return `the suite was ended at its ${reply.limit} limit`;
    return `pytest ended early, with exit code ${reply.exitCode}: ${lastLine(reply.output)}`;
  }
  if (exitCode === 5) return "pytest collected no tests";
  if (exitCode > 1) return `pytest stopped with exit code ${exitCode}: ${lastLine(reply.output)}`;
  return reported < collected ? `pytest stopped after ${reported} of ${collected} tests` : undefined;
}

function* readEvents(report: Buffer): Generator<Event | "garbled"> {
  // What follows the last newline was cut off when the process was ended.
  for (let start = 0, end = report.indexOf(0x0a); end >= 0; start = end + 1, end = report.indexOf(0x0a, start)) {
    try {
      yield eventSchema.parse(JSON.parse(report.toString("utf8", start, end)));
    } catch {
      yield "garbled";
    }
  }
}

/** The line that names the error, if there is one. */
function lastLine(text: string): string {
  const lines = text.split("\n").filter((line) => line.trim());
  return (lines.findLast((line) => /^E |error\b/i.test(line)) ?? lines.at(-1) ?? "no output")
    .replace(/^E +/, "")
    .slice(0, 300);
}
