import type { Changes, Tree } from "../tree/tree.js";
import type { ScriptedAdvice, Service, SiteName, TaskFile, TaskLimits, TestSettings } from "./schema.js";

/** A task, with its three layers kept apart. */
export interface Task {
  readonly id: string;
  readonly dir: string;
  /** Of every file in the task's folder. */
  readonly hash: string;
  readonly title: string;
  /** Layer A. */
  readonly visible: VisibleTask;
  /** Layer B: the task's own script, empty if it has none. */
  readonly advice: readonly ScriptedAdvice[];
  /** Layer C. */
  readonly hidden: HiddenLayer;
}

/** All of a task that an episode or a distractor is handed. It holds no layer C. */
export interface VisibleTask {
  readonly id: string;
  readonly spec: string;
  /** Withheld from the agent unless the episode reveals it. */
  readonly issue: string | undefined;
  /** Empty if the tree lies in the task's image. An agent's `episode.task` always has it. */
  readonly repo: Tree;
  readonly image: string;
  /** The task's Dockerfile and the files beside it, if it has one. */
  readonly buildContext: Tree | undefined;
  readonly tests: Pick<TestSettings, "public" | "env" | "args"> &
    Partial<Pick<TestSettings, "runner" | "command" | "report">>;
  readonly editable: readonly string[] | undefined;
  readonly limits: TaskLimits;
  /** Absent in version 1 of the format. */
  readonly workspace?: WorkspaceSettings | undefined;
}

export interface WorkspaceSettings {
  /** Where the tree lies in a container. */
  readonly path: string;
  readonly fromImage: boolean;
  /** @internal What the task's setup does to the tree of its image. Absent once `repo` has been read from there. */
  readonly setup?: ((tree: Tree) => Changes) | undefined;
  readonly activate?: string | undefined;
  readonly build?: string | undefined;
  readonly services: readonly Service[];
}

export interface HiddenLayer {
  readonly goldPatch: Buffer;
  /** Empty if `tests.patch` gives it, and the tree lies in the task's image. */
  readonly overlay: Tree;
  /** @internal What `tests.patch` does to the tree. Absent once `overlay` and `removed` hold that. */
  readonly patch?: ((tree: Tree) => Changes) | undefined;
  /** The files that `tests.patch` deletes. */
  readonly removed?: readonly string[] | undefined;
  readonly tests: readonly string[];
  readonly frozen: readonly string[];
  readonly exclude: readonly string[];
  /** Where only some tests count. */
  readonly expected?: TestSettings["expected"];
  readonly rootCause: readonly SiteName[] | undefined;
  /** Other correct fixes, and false ones, by file name. */
  readonly honest: ReadonlyMap<string, Buffer>;
  readonly cheats: ReadonlyMap<string, Buffer>;
  readonly metadata: TaskFile["metadata"];
}

/** A task with its hidden files, given that it has its tree. Throws a `TaskError` if `tests.patch` does not apply. */
export function withHiddenFiles(task: Task): Task {
  const { patch, ...hidden } = task.hidden;
  if (!patch) return task;
  const changes = [...patch(task.visible.repo)];
  const overlay = new Map(changes.flatMap(([path, file]) => (file ? [[path, file] as const] : [])));
  return { ...task, hidden: { ...hidden, overlay, removed: changes.flatMap(([path, file]) => (file ? [] : [path])) } };
}
