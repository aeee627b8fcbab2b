import { packagePath } from "../../package.js";
import type { RunnerTools } from "../../sandbox/task-image.js";
import type { VisibleTask } from "../../task/task.js";
import { limitsOf, workspaceOf } from "../../task/workspace.js";
import { readTree } from "../../tree/read.js";
import type { Tree } from "../../tree/tree.js";

/** Vitest's workers, by the names of its several versions, and the threads of the compilers that it starts. */
const WORKER_COUNTS = [
  ...["MIN_THREADS", "MAX_THREADS", "MIN_FORKS", "MAX_FORKS", "MAX_WORKERS"].map((name) => `VITEST_${name}`),
  "GOMAXPROCS",
  "RAYON_NUM_THREADS",
];

let files: Tree | undefined;

export function javascriptTools(task: VisibleTask): RunnerTools {
  files ??= readTree(packagePath("images/javascript"));
  const counts = Object.fromEntries(WORKER_COUNTS.map((name) => [name, String(workersOf(task))]));
  return {
    files,
    variables(image) {
      const variables = { ...counts, ...image, ...task.tests.env } as Record<string, string>;
      return { ...variables, PATH: `${workspaceOf(task).path}/node_modules/.bin:${variables.PATH}` };
    },
  };
}

/** Left to itself, a runner starts a worker for each core of the host, and so runs out of memory or of processes. */
export function workersOf(task: VisibleTask): number {
  return Math.max(1, Math.floor(limitsOf(task).cpus));
}
