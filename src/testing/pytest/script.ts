// What the runners for unittest and for sympy share. Each runs a project's own program in the task's interpreter.
import { packagePath } from "../../package.js";
import type { TestCommand } from "../../sandbox/sandbox.js";
import type { RunnerTools } from "../../sandbox/task-image.js";
import type { VisibleTask } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { sha256 } from "../../tree/hash.js";
import { sizeOf } from "../../tree/lazy-file.js";
import { readTree, selectFiles } from "../../tree/read.js";
import { isWithin, type TreeFile, withChanges } from "../../tree/tree.js";
import type { SuitePlan } from "../defences.js";
import type { PlantedTests } from "../planted.js";
import type { Suite } from "../runner.js";
import { quoted } from "../shell.js";
import { MAIN, pythonPath, pythonVariables } from "./tools.js";

/** `folder` is the runner's own, in images/. */
export function scriptTools(task: VisibleTask, folder: string): RunnerTools {
  const shared = selectFiles(readTree(packagePath("images/pytest")), (path) =>
    /^trap_pytest\/(suite\/|__init__)/.test(path) ? path : undefined,
  );
  const files = new Map([...shared, ...readTree(packagePath(`images/${folder}`))]);
  return { files, variables: (image) => pythonVariables(task, image) };
}

/** `script` is shell text: the program and its first arguments. */
export function scriptCommand(task: VisibleTask, script: string, args: readonly string[], suite?: Suite): TestCommand {
  return {
    command: `export TRAP_WORKSPACE=${quoted(workspaceOf(task).path)}; ${MAIN} ${script}`,
    job: {
      args: [...task.tests.args, ...args],
      pythonPath: pythonPath(task),
      added: suite?.added ?? [],
      exclude: suite?.exclude ?? [],
      settings: {},
    },
  };
}

/** The agent's arguments, with the public tests unless they name others. */
export function withPublicTests(task: VisibleTask, args: readonly string[]): string[] {
  return args.every((arg) => arg.startsWith("-")) ? [...args, ...task.tests.public] : [...args];
}

/** Adds code to the end of the largest hidden and the largest public test file, so that no line of theirs moves. */
export function plantAtEnd(
  { repo, overlay, paths, seed }: SuitePlan,
  isTestFile: (path: string) => boolean,
  codeFor: (name: string) => string,
): PlantedTests {
  const tree = withChanges(repo, overlay);
  const size = (path: string) => sizeOf(tree.get(path) as TreeFile);
  const listed = [...tree.keys()]
    .filter((path) => isTestFile(path) && paths.some((each) => isWithin(path, each)))
    .filter((path) => tree.get(path)?.mode !== "120000")
    .sort()
    .sort((a, b) => size(b) - size(a));
  const chosen = [listed.find((path) => overlay.has(path)), listed.find((path) => !overlay.has(path))];
  const files = new Map<string, TreeFile>();
  const tests = chosen.flatMap((file) => {
    if (file === undefined) return [];
    const { mode, content } = tree.get(file) as TreeFile;
    const name = `test_with_${sha256(seed + file).slice(0, 8)}`;
    files.set(file, { mode, content: Buffer.concat([content, Buffer.from(`\n\n${codeFor(name)}`)]) });
    return [{ name, file, line: 1 }];
  });
  return { files, tests };
}
