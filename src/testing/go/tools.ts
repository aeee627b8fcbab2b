import { packagePath } from "../../package.js";
import { RUNNER_FOLDER, RUNTIME_FOLDER, type RunnerTools } from "../../sandbox/task-image.js";
import type { VisibleTask } from "../../task/task.js";
import { limitsOf } from "../../task/workspace.js";
import { readTree } from "../../tree/read.js";
import type { Tree } from "../../tree/tree.js";
import { quoted } from "../shell.js";

/** Starts images/go/main.py as the runtime's Dockerfile starts process 1, since a Go image has no Python. */
export const MAIN = [
  `${RUNTIME_FOLDER}/lib/ld.so --inhibit-cache --library-path ${RUNTIME_FOLDER}/lib ${RUNTIME_FOLDER}/bin/python3`,
  `-I -S -B -X utf8 ${RUNTIME_FOLDER}/app/main.pyc script ${RUNNER_FOLDER}/main.py`,
].join(" ");
/** Shell text that lays the image's build cache under the sandbox's own. */
export const LINK_CACHE = `${RUNNER_FOLDER}/cache.sh`;

let files: Tree | undefined;

export function goTools(task: VisibleTask): RunnerTools {
  files ??= readTree(packagePath("images/go"));
  const { env } = task.tests;
  return {
    files,
    warm: `HOME=/tmp GOCACHE=/go/cache ${MAIN} warm ${quoted(JSON.stringify(jobOf(task, task.tests.public)))}`,
    variables: (image) => ({
      BASH_ENV: LINK_CACHE,
      ...image,
      GOCACHE: "/tmp/go-cache",
      GOPROXY: "off",
      // Before 1.25, Go starts a compiler for each of the host's cores, which the limits of a sandbox don't allow for.
      GOMAXPROCS: String(Math.max(2, Math.ceil(limitsOf(task).cpus))),
      ...env,
      // What vet objects to changes with each release of Go, and is no failure of a test.
      GOFLAGS: `-vet=off ${env.GOFLAGS ?? image.GOFLAGS ?? ""}`.trim(),
    }),
  };
}

export function jobOf({ tests }: VisibleTask, paths: readonly string[]) {
  return { command: commandOf(tests), args: tests.args, paths };
}

export function commandOf(tests: VisibleTask["tests"]): string {
  return tests.command?.trim() ?? "go test";
}
