import { posix } from "node:path";
import { DEFAULT_WORKSPACE } from "../../../task/workspace.js";
import type { Tree } from "../../../tree/tree.js";
import type { EnvironmentChoice, Setup } from "../ecosystem.js";
import { shellText } from "../words.js";
import { buildCommand, buildTools, importsBuildOutput, inFolder } from "./build.js";
import { findInstalls, type Install } from "./install.js";
import type { Layout } from "./layout.js";
import { nodeNote } from "./node-version.js";
import type { SuiteCommand } from "./suite.js";

/** A compiler and a runner's workers need more than the default. */
const LIMITS = { memory_mb: 2048, processes: 512 };
/** What decides the report of a framework that has no runner of its own. */
const RUNNER_FILES = ["**/node_modules/**", "**/package.json", "**/.mocharc*", "**/mocha.opts", "**/ava.config.*"];
const LACKS_BUILD = /Cannot find (module|package)|MODULE_NOT_FOUND|Failed to (resolve (entry|import)|load url)|ENOENT/;

export interface SetupInput {
  /** With the dependencies that are to be installed. */
  tree: Tree;
  date: Date;
  layout: Layout;
  command: SuiteCommand;
  suite: readonly string[];
  choice: EnvironmentChoice;
  note: string | undefined;
}

/** The first is the project's own way. Each of the others is tried only after a failure that it may mend. */
export function nodeSetups(input: SetupInput): Setup[] {
  const { tree, layout, command, suite, choice } = input;
  const [first, ...others] = findInstalls(tree, command.folder, input.date, choice) as [Install, ...Install[]];
  const build = buildCommand(tree, layout, command.folder, first);
  const mustBuild = importsBuildOutput(tree, layout, suite);
  const activate = activation(command, first.root);
  const toolsFor = (builds: boolean) => [command.framework.name, ...(builds ? buildTools(tree, layout) : [])];
  const nodeNoteFor = (builds: boolean) =>
    choice.image || choice.dockerfile ? undefined : nodeNote(tree, command.folder, toolsFor(builds));
  const setupFor = ({ buildFiles, step, note, mends }: Install, builds: boolean): Setup => ({
    image: "node",
    buildFiles,
    workspace: { ...(activate && { activate }), ...(builds && build && { build }) },
    ...testSettings(command),
    limits: LIMITS,
    generated: new Map(),
    step,
    notes: [input.note, note, nodeNoteFor(builds)].filter((each) => each !== undefined),
    mends,
    lacksPackages: (complaints) => LACKS_BUILD.test(complaints),
  });
  const withBuild = { ...first, step: `Building with ${build}`, mends: LACKS_BUILD };
  return [
    setupFor(first, mustBuild),
    ...(build && !mustBuild ? [setupFor(withBuild, true)] : []),
    ...(choice.dockerfile ? [] : others).map((install) => setupFor(install, mustBuild || command.buildsFirst)),
  ];
}

function testSettings({ framework, folder, args, env }: SuiteCommand): Pick<Setup, "tests" | "frozen"> {
  const { start, name } = framework;
  if ("runner" in start) {
    const { runner } = start;
    return { tests: { runner, ...(folder && { command: inFolder(folder, [runner]) }), env, args } };
  }
  const program = inFolder(folder, [name, ...args, ...start.tap]);
  // The listed tests are named from the root, so in another folder each gets the root's path before it.
  const command = folder ? `set -- {tests} && ${program} "\${@/#/$OLDPWD/}"` : `${program} {tests}`;
  return { tests: { runner: "command", command, report: { format: "tap" }, env, args: [] }, frozen: RUNNER_FILES };
}

/** Puts the installed programs on the path, as npm does for a script. The named runners see to those of the root. */
function activation({ framework, folder }: SuiteCommand, root: string): string | undefined {
  if (folder === "" && "runner" in framework.start) return undefined;
  const folders = [...new Set([folder, root])].map((each) =>
    posix.join(DEFAULT_WORKSPACE.path, each, "node_modules/.bin"),
  );
  return `export PATH=${shellText([folders.join(":")])}:"$PATH"`;
}
