import type { z } from "zod";
import type { taskSchemaV2 } from "../../task/schema.js";

type TaskFields = z.input<typeof taskSchemaV2>;

/** How an instance's tests are run: its part of task.yaml. */
export interface Setup {
  workspace: Pick<NonNullable<TaskFields["workspace"]>, "activate" | "build">;
  tests: TaskFields["tests"];
}

/** The files that an instance's patches leave changed or new. */
export interface Changed {
  fix: readonly string[];
  tests: readonly string[];
}
