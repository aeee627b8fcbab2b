import { posix } from "node:path";
import type { VisibleTask } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { holds, isFolder } from "../../tree/folders.js";
import { isWithin, pathsWithin, type Tree, withChanges } from "../../tree/tree.js";
import type { TestConventions } from "../frozen.js";
import type { TestRunner } from "../runner.js";
import { type Commands, jestCommands, nodeCommands, vitestCommands } from "./commands.js";
import { conventionsFor } from "./conventions.js";
import { isScript } from "./names.js";
import { hasPassed, readOutput } from "./output.js";
import { plantTests } from "./planted/plant.js";
import { fileOf, readResults, withChannel } from "./results.js";
import { javascriptTools } from "./tools.js";

const TEST_COMMAND =
  /\b(npm|pnpm|yarn)( run| run-script)? (test|t)\b|\b(node|tsx)\b.*(\s--test\b|[._-]test\.[cm]?[jt]s)|\b(vitest|jest)(?![\w.@/-])/;

export const nodeRunner = runnerFor(
  "node",
  nodeCommands,
  conventionsFor(/[._-](test|spec)$|(^|\/)test(-[^/]+)?$/, /(^|\/)(tests?|__tests__)\//),
);
export const vitestRunner = runnerFor("vitest", vitestCommands, conventionsFor(/\.(test|spec)$/));
export const jestRunner = runnerFor("jest", jestCommands, conventionsFor(/(^|[./])(test|spec)$/, /(^|\/)__tests__\//));

function runnerFor(name: string, commands: Commands, conventions: TestConventions): TestRunner {
  /** What the runner is given for a list of test files and folders. */
  const targetsIn = (tree: Tree, paths: readonly string[]) => {
    const expands = (path: string) => !commands.findsFiles && isFolder(tree, path);
    return [
      ...new Set(
        paths.flatMap((path) => (expands(path) ? pathsWithin(tree, path).filter(conventions.isTestFile) : path)),
      ),
    ];
  };
  const forAgent = (task: VisibleTask, args: readonly string[]) => {
    const namesTests = args.some((arg) => !arg.startsWith("-") && (isScript(arg) || holds(task.repo, tidy(arg))));
    const paths = namesTests ? [] : targetsIn(task.repo, task.tests.public);
    const needsRoot = (path: string) => path.startsWith("-") || /\bcd\s/.test(task.tests.command ?? "");
    return commands.forAgent(
      task,
      paths.map((path) => (needsRoot(path) ? absolute(task, path) : path)),
      args,
    );
  };

  return {
    tools: javascriptTools,
    conventions,

    publicCommand: (task, args) => ({ command: forAgent(task, args) }),
    shellCommand: (task) => forAgent(task, []),
    isTestCommand: (_task, command) => TEST_COMMAND.test(command),
    readOutput,
    hasPassed,

    suiteCommand(task, suite) {
      const isExcluded = (path: string) => suite.exclude.some((id) => isWithin(path, id));
      const paths = targetsIn(task.repo, suite.paths).filter((path) => !isExcluded(path));
      const excluded = suite.exclude.filter((id) => !id.includes("::") && paths.some((path) => isWithin(id, path)));
      const all = (relative: readonly string[]) => relative.map((path) => absolute(task, path));
      // Given no path, a runner would run all that it finds.
      const command =
        paths.length > 0 ? commands.forGrading(task, all(paths), all(excluded)) : "echo no test file is listed";
      return withChannel(command, { ...suite, paths });
    },
    readResults: (task, reply) => readResults(name, task, reply),
    fileOf,
    buildsTests: false,
    async plant(_task, plan) {
      // Only here are the hidden files of a folder known.
      const paths = targetsIn(withChanges(plan.repo, plan.overlay), plan.paths);
      return { ...(await plantTests(commands.module, { ...plan, paths })), paths };
    },
  };
}

function absolute(task: VisibleTask, path: string): string {
  return posix.join(workspaceOf(task).path, path);
}

function tidy(path: string): string {
  return posix.normalize(path).replace(/\/$/, "");
}
