import { BUSYBOX_DOCKERFILE, SHELL_FIXED, SHELL_TASK } from "../support/shell-task.js";
import { FIXED, type TaskParts } from "../support/tasks.js";

/** A kind of task that the conformance suite is run on. */
export interface Subject {
  name: string;
  parts: TaskParts;
  source: string;
  fixed: string;
  /** Text that only the fix has. */
  ofTheFix: string;
  /** Part of what the public tests print with no change. */
  failing: string;
  assurance: string;
  /** Whether the image has Python, pytest and git. */
  stock: boolean;
  /** Whether its workspace is on disk, where the limit is measured, and not a mount in memory. */
  onDisk: boolean;
}

const limits = { memory_mb: 512 };

export const IN_MEMORY: Subject = {
  name: "a workspace in memory",
  parts: { config: { limits } },
  source: "stats/core.py",
  fixed: FIXED,
  ofTheFix: "ordered[~middle]",
  failing: "1 failed, 2 passed",
  assurance: "sealed",
  stock: true,
  onDisk: false,
};

export const ON_DISK: Subject = {
  ...IN_MEMORY,
  name: "a workspace on disk",
  parts: { config: { schema_version: 2, limits: { ...limits, disk_mb: 150 } } },
  onDisk: true,
};

export const NO_PYTHON: Subject = {
  name: "an image with no Python and no C library",
  parts: { ...SHELL_TASK, config: ON_DISK.parts.config, files: { Dockerfile: BUSYBOX_DOCKERFILE } },
  source: "stats/core.sh",
  fixed: SHELL_FIXED,
  ofTheFix: "( $1 + $2 )",
  failing: "not ok 2 - from two",
  assurance: "isolated",
  stock: false,
  onDisk: true,
};
