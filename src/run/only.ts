import picomatch from "picomatch";
import { InputError } from "../errors.js";
import { loadTasks } from "../task/load.js";
import type { Task } from "../task/task.js";

/** The tasks whose ids match one of the names or globs, or all if there is none. No other task is read. */
export async function loadOnly(
  sources: readonly (string | Task)[] | undefined,
  patterns: readonly string[] = [],
): Promise<Task[]> {
  const matchers = patterns.map((pattern) => {
    const matches = picomatch(pattern, { dot: true, windows: false });
    return (id: string) => id === pattern || matches(id);
  });
  const seen: string[] = [];
  const tasks = await loadTasks(sources, (id) => {
    seen.push(id);
    return matchers.length === 0 || matchers.some((matches) => matches(id));
  });
  const unmatched = patterns.find((_, at) => !seen.some((id) => matchers[at]?.(id)));
  if (unmatched === undefined) return tasks;
  const some = seen.slice(0, 5).join(", ") + (seen.length > 5 ? ` and ${seen.length - 5} more` : "");
  throw new InputError(`--only ${unmatched}: no task matches; there are ${some}`);
}
