import { z } from "zod";
import type { Reply } from "../../sandbox/sandbox.js";
import { addResult, emptyRun, endedAtLimit, errorLine, type SuiteRun } from "../results.js";

/** The lines that images/go writes to the result channel. */
const recordSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("test"),
    file: z.string(),
    name: z.string(),
    outcome: z.enum(["passed", "skipped", "failed"]),
    skippedSubtests: z.int(),
    message: z.string(),
  }),
  /** A package's process ended in the middle of its tests, and not by a panic that Go pins on one of them. */
  z.object({ type: z.literal("crash"), file: z.string(), message: z.string() }),
  /** A package didn't compile, or its process ended before any test had begun. */
  z.object({ type: z.literal("unloaded"), folder: z.string(), files: z.array(z.string()), error: z.string() }),
  z.object({ type: z.literal("end") }),
]);

export function readResults(reply: Reply): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  let ended = false;
  for (const record of reply.data.toString().split("\n").flatMap(readRecord)) {
    if (record.type === "test") {
      const { file, name, outcome, skippedSubtests, message } = record;
      addResult(run, `${file}::${name}`, { outcome, skippedSubtests }, message);
    } else if (record.type === "crash") {
      const message = `the package's test process ended early: ${record.message || "it printed nothing"}`;
      addResult(run, `${record.file}::TestMain`, { outcome: "failed", skippedSubtests: 0 }, message);
    } else if (record.type === "unloaded") {
      for (const file of record.files) run.uncollected.set(file, record.error);
      const name = record.folder === "." ? "the root package" : record.folder;
      const cause = record.error.split("\n").find((line) => !line.startsWith("# ")) ?? "";
      run.problem ??= `no test of ${name} was run: ${cause.slice(0, 300)}`;
    } else ended = true;
  }
  const early = `the test runner ended early, with exit code ${reply.exitCode}: ${errorLine(reply.output)}`;
  run.unfinished = endedAtLimit(reply) ?? (ended ? undefined : early);
  run.problem ??= run.unfinished;
  return run;
}

/** A test's id is its file, `::`, and its name as Go gives it. */
export function fileOf(id: string): string {
  return id.split("::", 1)[0] as string;
}

/** A run that is ended at a limit can leave half a line. */
function readRecord(line: string): z.output<typeof recordSchema>[] {
  try {
    return [recordSchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
