import type { Readable } from "node:stream";
import { InfrastructureError, TaskError } from "../../errors.js";
import type { StepLogs } from "./buildkit.js";
import { engineMessage, statusOf } from "./engine.js";

const PASSING_FAULT = new RegExp(
  [
    // A registry that is busy or failing.
    "toomanyrequests|too many requests|rate limit|(status|code|HTTP|from daemon):? (429|5\\d\\d)\\b|internal server error",
    "bad gateway|service unavailable|gateway time-?out",
    // The way to it.
    "timeout|timed out|deadline exceeded|connection (refused|reset)|temporary failure|server misbehaving|\\bEOF\\b",
    // An engine that is shutting down.
    "context canceled|transport is closing|no such container",
  ].join("|"),
  "i",
);

interface Entry {
  stream?: string;
  status?: string;
  error?: string;
  errorDetail?: { message?: string };
  id?: string;
  aux?: unknown;
}

/**
 * Reads a build, pull or push to its end, and gives its last status line. dockerode's own reader takes an error entry
 * or a cut stream for success.
 */
export async function followProgress(
  what: string,
  begin: () => Promise<NodeJS.ReadableStream>,
  steps?: StepLogs,
): Promise<string> {
  let [log, pending, failure, status] = ["", "", "", ""];
  try {
    for await (const chunk of ((await begin()) as Readable).setEncoding("utf8")) {
      const lines = (pending + chunk).split("\n");
      pending = lines.pop() ?? "";
      for (const line of lines.filter((each) => each.trim())) {
        const entry: Entry = JSON.parse(line);
        if (entry.id === "moby.buildkit.trace") steps?.add(entry.aux as string);
        log = (log + (entry.stream ?? "")).slice(-3000);
        status = entry.status ?? status;
        failure ||= entry.errorDetail?.message ?? entry.error ?? "";
      }
    }
  } catch (error) {
    const refused = error instanceof TaskError || (statusOf(error) !== undefined && !mayPass(engineMessage(error)));
    throw new (refused ? TaskError : InfrastructureError)(`could not ${what}: ${engineMessage(error)}`);
  }
  if (!failure) return status;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the engine colours a step's stderr.
  const plainLog = (steps?.ofFailure ?? log).replace(/\u001b\[\d*m/g, "");
  throw new (mayPass(failure) ? InfrastructureError : TaskError)(`could not ${what}: ${failure}\n${plainLog}`.trim());
}

/**
 * Whether a failure is worth another try. The engine gives the same status for a registry's refusal as for its outage,
 * so only the words tell them apart. A step that exits with an error fails again, unless it was killed.
 */
function mayPass(message: string): boolean {
  const code = /(?:returned a non-zero code:|exit code:|exit status) (\d+)\s*$/.exec(message)?.[1];
  return code ? code === "137" || code === "143" : PASSING_FAULT.test(message);
}
