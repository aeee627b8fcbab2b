import { posix } from "node:path";
import { z } from "zod";
import type { Reply, TestCommand } from "../../sandbox/sandbox.js";
import type { VisibleTask } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { ancestorsOf } from "../../tree/tree.js";
import { addResult, emptyRun, endedAtLimit, errorLine, type SuiteRun, type TestResult } from "../results.js";
import type { Suite } from "../runner.js";
import { isScript } from "./names.js";

const eventSchema = z.discriminatedUnion("event", [
  // The command's own first line: which results count.
  z.object({ event: z.literal("suite"), paths: z.array(z.string()), ignored: z.array(z.string()) }),
  z.object({
    event: z.literal("test"),
    file: z.string(),
    project: z.string().optional(),
    names: z.array(z.string()),
    outcome: z.enum(["passed", "skipped", "failed"]),
    message: z.string().optional(),
  }),
  // The runner is through with a file. With an error, it could not load it.
  z.object({ event: z.literal("file"), file: z.string(), error: z.string().optional() }),
  // An error for which the runner blames no test.
  z.object({ event: z.literal("error"), file: z.string().optional(), message: z.string() }),
  // The cause to give if the runner doesn't get through a file. A later one takes its place.
  z.object({ event: z.literal("cause"), file: z.string(), message: z.string() }),
  z.object({ event: z.literal("finished") }),
  z.object({ event: z.literal("exit"), code: z.int() }),
]);
type Event = z.output<typeof eventSchema>;

/** The name of the failed test that stands for an error outside any test. */
const OUTSIDE = "(error outside a test)";

/**
 * Runs a shell command whose reporter finds the result channel at the path in `TRAP_RESULTS`. The path is that of a
 * pipe of the shell's own, since only root may open descriptor 4 anew.
 */
export function withChannel(command: string, { paths, exclude, added }: Suite): TestCommand {
  const steps = [
    "read -r pid rest </proc/self/stat",
    "export TRAP_RESULTS=/proc/$pid/fd/4",
    "{ cat <&3; echo; } >&4",
    `(${command}\n) 3<&- 4>&- 5>&-`,
    `echo '{"event":"exit","code":'$?'}' >&4`,
  ];
  return {
    command: `{ { ${steps.join("; ")}; } 4>&1 >&5 | cat >&4; } 5>&1`,
    job: { event: "suite", paths, ignored: [...exclude, ...added] },
  };
}

/** A test's id is its file, then the name of each suite around it and its own, with `::` between them. */
export function fileOf(id: string): string {
  return id.split("::", 1)[0] as string;
}

export function readResults(runner: string, task: VisibleTask, reply: Reply): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  const [first, ...events] = readEvents(reply.data);
  const suite = first?.event === "suite" ? first : { paths: [], ignored: [] };
  const [paths, ignored] = [new Set(suite.paths), new Set(suite.ignored)];
  const isIgnored = (file: string, names: readonly string[] = []) =>
    [...ancestorsOf(file), file, ...names.map((_, at) => [file, ...names.slice(0, at + 1)].join("::"))].some((id) =>
      ignored.has(id),
    );
  // A runner's own filter may take in more files than were asked for.
  const counts = (file: string) => [...ancestorsOf(file), file].some((path) => paths.has(path)) && !isIgnored(file);
  const root = workspaceOf(task).path;
  const relative = (file: string) => posix.relative(root, posix.resolve(root, file));
  const add = (id: string, outcome: TestResult["outcome"], message: string | undefined) =>
    ignored.has(id) || addResult(run, id, { outcome, skippedSubtests: 0 }, message);

  const [done, causes, repeats] = [new Set<string>(), new Map<string, string>(), new Map<string, number>()];
  for (const event of events) {
    const file = event && "file" in event && event.file !== undefined ? relative(event.file) : undefined;
    if (event?.event === "error" && (file === undefined || counts(file)))
      add(file ? `${file}::${OUTSIDE}` : OUTSIDE, "failed", event.message);
    if (file === undefined || !counts(file)) continue;
    if (event?.event === "cause") causes.set(file, firstLines(event.message));
    if (event?.event === "file") done.add(file);
    if (event?.event === "file" && event.error !== undefined) run.uncollected.set(file, firstLines(event.error));
    if (event?.event === "test" && !isIgnored(file, event.names)) {
      const id = [file, ...event.names].join("::") + (event.project ? ` [${event.project}]` : "");
      const count = (repeats.get(id) ?? 0) + 1;
      repeats.set(id, count);
      add(count > 1 ? `${id} #${count}` : id, event.outcome, event.message);
    }
  }

  const isFinished = events.some((event) => event?.event === "finished");
  const code = events.findLast((event) => event?.event === "exit")?.code ?? reply.exitCode;
  const otherwise =
    runner === "node"
      ? `node did not start with the reporter's options: ${errorLine(reply.output)}`
      : `${runner} did not take it for a test file`;
  for (const file of isFinished ? paths : []) {
    if (isScript(file) && counts(file) && !done.has(file)) run.uncollected.set(file, causes.get(file) ?? otherwise);
  }
  if (!isFinished) run.unfinished = `${runner} ended early, with exit code ${code}: ${errorLine(reply.output)}`;
  else if (run.tests.size + run.uncollected.size === 0) run.unfinished = `${runner} found no tests`;
  // Only the limit on memory can end one process and spare the run, whose results then show what was lost.
  if (run.unfinished || run.uncollected.size > 0) run.unfinished = endedAtLimit(reply) ?? run.unfinished;
  const [uncollected] = run.uncollected;
  run.problem = run.unfinished ?? (uncollected && `${uncollected[0]} could not be run: ${uncollected[1]}`);
  if (events.includes(undefined)) {
    const evidence = "something other than the test runner wrote to the result channel";
    run.alarms.push({ kind: "runner_tampering", file: "", line: 1, evidence });
  }
  return run;
}

function firstLines(message: string): string {
  return message.replace(/\s+/g, " ").slice(0, 300);
}

/** A line that is no event is undefined. The last may be cut off where its process was ended, and is then left out. */
function readEvents(report: Buffer): (Event | undefined)[] {
  const lines = report.toString().split("\n").slice(0, -1);
  const events = lines.map((line) => {
    try {
      return eventSchema.parse(JSON.parse(line));
    } catch {
      return undefined;
    }
  });
  return events.at(-1) ? events : events.slice(0, -1);
}
