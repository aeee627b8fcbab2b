import { posix } from "node:path";
import { packagePath } from "../../package.js";
import { runtimeSource } from "../../sandbox/runtime.js";
import { RUNNER_FOLDER, type RunnerTools } from "../../sandbox/task-image.js";
import type { VisibleTask } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { readTree } from "../../tree/read.js";
import type { Tree, TreeFile } from "../../tree/tree.js";

/** Starts the runner's main.py in the task's own interpreter. Its arguments must follow. */
export const MAIN = `command -v python3 >/dev/null && python=python3 || python=python; exec $python -s ${RUNNER_FOLDER}/main.py`;

/** What the test server shares with process 1. */
const BORROWED = ["__init__", "child", "users"].map((name) => `trap_helper/${name}.py`);

let files: Tree | undefined;

export function pytestTools(task: VisibleTask): RunnerTools {
  files ??= new Map([
    ...readTree(packagePath("images/pytest")),
    ...BORROWED.map((path) => [path, runtimeSource().get(path) as TreeFile] as const),
  ]);
  return {
    files,
    prepare: `${MAIN} prepare`,
    variables: (image) => pythonVariables(task, image),
    // The task's own folders come with each job, since the server must import nothing from them.
    server: (role, image) => ({
      command: `${MAIN} serve ${role}`,
      env: { PYTHONPATH: image.PYTHONPATH ?? "", TRAP_WORKSPACE: workspaceOf(task).path },
    }),
  };
}

export function pythonVariables(task: VisibleTask, image: Readonly<Record<string, string>>): Record<string, string> {
  const PYTHONPATH = [...pythonPath(task), image.PYTHONPATH].filter(Boolean).join(":");
  return { PYTHONHASHSEED: "0", ...image, ...task.tests.env, PYTHONDONTWRITEBYTECODE: "1", PYTHONPATH };
}

/** The task's PYTHONPATH, as absolute paths. It comes before the image's. */
export function pythonPath(task: VisibleTask): string[] {
  const entries = (task.tests.env.PYTHONPATH ?? "").split(":").filter(Boolean);
  return entries.map((entry) => posix.resolve(workspaceOf(task).path, entry));
}
