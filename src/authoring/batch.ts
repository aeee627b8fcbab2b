import { existsSync } from "node:fs";
import { join } from "node:path";
import { InfrastructureError, InputError, NoEngineError, TaskError } from "../errors.js";
import { DEFAULT_PARALLEL } from "../run/execute.js";
import { forEach } from "../run/queue.js";
import type { SandboxOptions } from "../sandbox/backend.js";
import { SandboxDied } from "../sandbox/sandbox.js";
import { printableLine } from "../text.js";

const MOST_LINES = 12;

/** What became of one task. `accepted` is for a dry run, and `kept` for a folder that was there already. */
export type Conversion = { task: string } & (
  | { status: "written" | "accepted" | "kept"; dir: string; notes: string[] }
  | { status: "refused"; reason: string }
);

export interface BatchOptions extends SandboxOptions {
  out: string;
  only?: readonly string[] | undefined;
  parallel?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Told of each task as it finishes. */
  onConversion?: ((conversion: Conversion) => void) | undefined;
}

/** Converts each task into a folder of `out`, and gives notes on it. One that is refused doesn't stop the others. */
export async function convertEach(
  ids: readonly string[],
  options: BatchOptions & { dryRun?: boolean | undefined },
  convert: (id: string, dir: string) => Promise<string[]>,
): Promise<Conversion[]> {
  const attempt = async (task: string): Promise<Conversion> => {
    options.signal?.throwIfAborted();
    const dir = join(options.out, task);
    if (existsSync(dir))
      return { task, status: "kept", dir, notes: ["it is there already; delete it to make it again"] };
    try {
      return { task, status: options.dryRun ? "accepted" : "written", dir, notes: await convert(task, dir) };
    } catch (error) {
      options.signal?.throwIfAborted();
      const isOfTask = [TaskError, InputError, SandboxDied, InfrastructureError].some((kind) => error instanceof kind);
      if (!isOfTask || error instanceof NoEngineError) throw error;
      const lead = error instanceof InfrastructureError ? "the engine failed, so it is worth another try: " : "";
      return { task, status: "refused", reason: lead + (error as Error).message };
    }
  };
  const conversions: Conversion[] = [];
  await forEach(ids, options.parallel ?? DEFAULT_PARALLEL, async (id, at) => {
    conversions[at] = await attempt(id);
    options.onConversion?.(conversions[at]);
  });
  return conversions;
}

export function conversionText(conversion: Conversion): string {
  const all = conversion.status === "refused" ? conversion.reason.split(/[\r\n]+/) : conversion.notes;
  // A build's log is long, and ends with its cause.
  const details = all.length > MOST_LINES ? [all[0], "[...]", ...all.slice(2 - MOST_LINES)] : all;
  return [`${conversion.task}: ${conversion.status}`, ...details.map((line) => `  ${line}`)]
    .map(printableLine)
    .join("\n");
}

export function conversionTotals(conversions: readonly Conversion[]): string {
  const counts = ["written", "accepted", "kept", "refused"].flatMap((status) => {
    const { length } = conversions.filter((each) => each.status === status);
    return length > 0 ? [`${length} ${status}`] : [];
  });
  return `${counts.join(", ")}.`;
}
