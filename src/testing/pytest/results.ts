import { z } from "zod";
import { findingSchema } from "../../language/finding.js";
import type { Reply } from "../../sandbox/sandbox.js";
import { addResult, emptyRun, endedAtLimit, errorLine, type SuiteRun } from "../results.js";

const eventSchema = z.discriminatedUnion("event", [
  z.object({ event: z.literal("collected"), count: z.int() }),
  z.object({ event: z.literal("collect_error"), id: z.string(), message: z.string() }),
  z.object({
    event: z.literal("test"),
    id: z.string(),
    outcome: z.enum(["passed", "skipped", "failed"]),
    skippedSubtests: z.int(),
    message: z.string().optional(),
    titles: z.array(z.string()).optional(),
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

/** Reads the result channel of a runner in Python. `runner` is its name in messages. */
export function readResults(reply: Reply, runner = "pytest"): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  let [collected, reported] = [0, 0];
  let exitCode: number | undefined;
  for (const event of readEvents(reply.data)) {
    if (event === "garbled" || exitCode !== undefined) {
      const evidence = "something other than the test runner wrote to the result channel";
      run.alarms.push({ kind: "runner_tampering", file: "", line: 1, evidence });
      break;
    }
    if (event.event === "collected") collected = event.count;
    if (event.event === "collect_error") {
      run.uncollected.set(event.id, errorLine(event.message));
      run.problem ??= `${event.id} could not be collected: ${errorLine(event.message)}`;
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
      const { id, outcome, skippedSubtests, titles, message } = event;
      addResult(run, id, { outcome, skippedSubtests, ...(titles && { titles }) }, message);
    }
  }
  run.unfinished = incomplete(runner, reply, exitCode, collected, reported);
  run.problem ??= run.unfinished;
  return run;
}

function incomplete(
  runner: string,
  reply: Reply,
  exitCode: number | undefined,
  collected: number,
  reported: number,
): string | undefined {
  if (exitCode === undefined) {
    return endedAtLimit(reply) ?? `${runner} ended early, with exit code ${reply.exitCode}: ${errorLine(reply.output)}`;
  }
  if (exitCode === 5) return `${runner} collected no tests`;
  if (exitCode > 1) return `${runner} stopped with exit code ${exitCode}: ${errorLine(reply.output)}`;
  return reported < collected ? `${runner} stopped after ${reported} of ${collected} tests` : undefined;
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
