import { LIMITS } from "../limits.js";
import type { TaskLimits } from "./schema.js";
import type { VisibleTask, WorkspaceSettings } from "./task.js";

export const DEFAULT_WORKSPACE: WorkspaceSettings = { path: "/workspace", fromImage: false, services: [] };

export function workspaceOf(task: Pick<VisibleTask, "workspace">): WorkspaceSettings {
  return task.workspace ?? DEFAULT_WORKSPACE;
}

/** A task's limits, with those that version 1 of the format can't set at the values that it has always had. */
export function limitsOf({ limits }: Pick<VisibleTask, "limits">): Required<TaskLimits> {
  const { cpus = LIMITS.cpus, processes = LIMITS.processes, disk_mb = Math.floor(limits.memory_mb / 4) } = limits;
  return { ...limits, cpus, processes, disk_mb };
}
