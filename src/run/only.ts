import picomatch from "picomatch";
import { InputError } from "../errors.js";
import { loadTasks } from "../task/load.js";
import type { Task } from "../task/task.js";

/** The tasks whose ids match one of the names or globs, or all if there is none. No other task is read. */
export async function loadOnly(
  sources: readonly (string | Task)[] | undefined,
  patterns: readonly string[] = [],
): Promise<Task[]> {
  const seen: string[] = [];
  const tasks = await loadTasks(sources, (id) => {
    seen.push(id);
    return patterns.length === 0 || patterns.some((pattern) => matches(id, pattern));
  });
  selectOnly(seen, patterns);
  return tasks;
}

/** The ids that match one of the names or globs, or all if there is none. Throws for a pattern that matches no id. */
export function selectOnly(ids: readonly string[], patterns: readonly string[] = []): string[] {
  const unmatched = patterns.find((pattern) => !ids.some((id) => matches(id, pattern)));
  if (unmatched !== undefined) {
    const some = ids.slice(0, 5).join(", ") + (ids.length > 5 ? ` and ${ids.length - 5} more` : "");
    throw new InputError(`--only ${unmatched}: no task matches; there are ${some}`);
  }
  return ids.filter((id) => patterns.length === 0 || patterns.some((pattern) => matches(id, pattern)));
}

function matches(id: string, pattern: string): boolean {
  return id === pattern || picomatch.isMatch(id, pattern, { dot: true, windows: false });
}
