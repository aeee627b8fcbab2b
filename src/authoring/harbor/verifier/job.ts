import type { Expected } from "../../../grading/expected.js";
import type { HiddenLayer, VisibleTask } from "../../../task/task.js";
import type { TreeFile } from "../../../tree/tree.js";

// An exported task holds the code that reads these files, so their format never has to outlast a release.

/** How every command is started. */
export interface Shell {
  workspace: string;
  activate: string;
  env: Record<string, string>;
}

/** shell.json, for the build of the image. */
export interface BuildJob extends Shell {
  /** The test runner's own steps, which run as root before and after the build. */
  prepare: string | undefined;
  warm: string | undefined;
  build: string | undefined;
  timeoutS: number;
}

/** tests/job.json. Beside it lie gold.patch and overlay/, in which a link is a file that holds its target. */
export interface VerifyJob {
  hash: string;
  shell: Shell;
  visible: Omit<VisibleTask, "repo" | "buildContext" | "spec" | "issue">;
  hidden: Pick<HiddenLayer, "tests" | "frozen" | "exclude" | "expected" | "removed" | "metadata">;
  /** The files of the workspace that are the tree. The others are build output. */
  tree: string[];
  overlay: [path: string, mode: TreeFile["mode"]][];
  expected: Expected;
}
