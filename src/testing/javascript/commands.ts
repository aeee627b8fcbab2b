import { posix } from "node:path";
import { RUNNER_FOLDER } from "../../sandbox/task-image.js";
import type { VisibleTask } from "../../task/task.js";
import { workspaceOf } from "../../task/workspace.js";
import { isWithin } from "../../tree/tree.js";
import { quoted } from "../shell.js";
import { workersOf } from "./tools.js";

/** How one runner is started. Each is given test files, and folders too if it `findsFiles`. */
export interface Commands {
  findsFiles: boolean;
  /** Where a test file imports the runner's functions from. */
  module: string;
  /** With output for the agent to read. */
  forAgent(task: VisibleTask, paths: readonly string[], args: readonly string[]): string;
  /** With the reporter, to the end of the suite, and with no snapshot written. All paths are absolute. */
  forGrading(task: VisibleTask, paths: readonly string[], excluded: readonly string[]): string;
}

/** Options of a task's own that would take the place of those given here, or write snapshots. */
const OVERRULED = /\s--(test|watch|test-update-snapshots|test-reporter(-destination)?[= ]\S+)(?!\S)/g;

export const nodeCommands: Commands = {
  findsFiles: false,
  module: "node:test",
  forAgent(task, paths, args) {
    const reporter = args.some((arg) => arg.startsWith("--test-reporter")) ? [] : ["--test-reporter=spec"];
    return startNode(task, ["--test", `--test-concurrency=${workersOf(task)}`, ...reporter, ...args, ...paths]);
  },
  // Under `--test`, a file that ends early with exit code 0 has passed, and a test that a helper declares is reported
  // as the helper's. So each file is run by itself, as `--test` would start it.
  forGrading(task, paths) {
    const reporter = `${RUNNER_FOLDER}/node.cjs`;
    const start = startNode(task, [`--require=${reporter}`, `--test-reporter=${reporter}`]);
    const run = `export TRAP_TEST_FILE; (${start} "$TRAP_TEST_FILE"\n)`;
    return `${join("for TRAP_TEST_FILE in", paths)}; do ${run}; done; echo '{"event":"finished"}' >"$TRAP_RESULTS"`;
  },
};

export const vitestCommands: Commands = {
  findsFiles: true,
  module: "vitest",
  forAgent: (task, paths, args) => startVitest(task, paths, ["--no-color", ...args]),
  forGrading(task, paths, excluded) {
    // Some versions match a pattern with the whole path, and others with the path from the project's root.
    const patterns = excluded
      .flatMap((path) => [path, posix.relative(workspaceOf(task).path, path)])
      .map((path) => path.replace(/[\\*?()[\]{},!+@|]/g, "\\$&"));
    return startVitest(task, paths, [
      `--reporter=${RUNNER_FOLDER}/vitest.mjs`,
      ...unlessGiven(task, /--bail\b/, "--bail=0"),
      // Vitest 1 takes the option only once.
      ...(patterns.length > 0 ? [`--exclude={${patterns.join()}}`] : []),
    ]);
  },
};

export const jestCommands: Commands = {
  findsFiles: true,
  module: "@jest/globals",
  forAgent: (task, paths, args) => startJest(task, paths.map(escapePattern), args),
  forGrading(task, paths, excluded) {
    const within = (path: string) => `${escapePattern(path)}($|/)`;
    const patternFor = (path: string) => {
      const exceptions = excluded.filter((each) => isWithin(each, path)).map((each) => `(?!${within(each)})`);
      return `^${exceptions.join("")}${within(path)}`;
    };
    const options = [`--reporters=${RUNNER_FOLDER}/jest.cjs`, "--ci", "--no-updateSnapshot", "--no-bail"];
    return startJest(task, paths.map(patternFor), options);
  },
};

function startNode({ tests }: VisibleTask, args: readonly string[]): string {
  return join(join(tests.command ?? "node", tests.args).replace(OVERRULED, ""), args);
}

function startVitest(task: VisibleTask, paths: readonly string[], args: readonly string[]): string {
  const run = unlessGiven(task, /\s--run\b/, "--run", args);
  const coverage = unlessGiven(task, /--coverage(\.enabled|\s|=|$)/, "--coverage.enabled=false", args);
  return join(task.tests.command ?? "vitest", [...run, ...coverage, ...paths, ...task.tests.args, ...args]);
}

function startJest(task: VisibleTask, patterns: readonly string[], args: readonly string[]): string {
  const count = workersOf(task);
  const own = count > 1 ? `--maxWorkers=${count}` : "--runInBand";
  const workers = unlessGiven(task, /\s(-[iw]|--max-?workers|--run-?in-?band)\b/i, own, args);
  // With no workers to end, a handle that a test leaves open would keep Jest running. An option comes before the
  // patterns, since the command may end in one that takes a list.
  const options = ["--forceExit", "--no-coverage", "--no-watch", "--no-watchAll", "--no-watchman", ...workers];
  return join(task.tests.command ?? "jest", [...options, ...patterns, ...task.tests.args, ...args]);
}

/** For an option that the runner refuses to be given twice. */
function unlessGiven({ tests }: VisibleTask, given: RegExp, option: string, args: readonly string[] = []): string[] {
  return given.test([tests.command, ...tests.args, ...args].join(" ")) ? [] : [option];
}

function escapePattern(path: string): string {
  return path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function join(command: string, words: readonly string[]): string {
  return [command.trim(), ...words.map((word) => (/^[\w./=-]+$/.test(word) ? word : quoted(word)))].join(" ");
}
