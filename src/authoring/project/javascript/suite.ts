import { posix } from "node:path";
import { TaskError } from "../../../errors.js";
import { matcher } from "../../../tree/globs.js";
import { type Changes, isWithin, type Tree } from "../../../tree/tree.js";
import { textOf } from "../paths.js";
import { FRAMEWORKS, type Framework, readArguments, UNSUPPORTED } from "./frameworks.js";
import { importsOf, isCode } from "./imports.js";
import type { Layout } from "./layout.js";
import { dependenciesOf, foldersFrom, readManifest } from "./manifest.js";
import { type Command, commandsOf } from "./scripts.js";

/** How the project itself runs the tests of the packages that a commit changes. */
export interface SuiteCommand {
  framework: Framework;
  /** The package in which the runner starts. */
  folder: string;
  args: string[];
  env: Record<string, string>;
  /** Whether the project's script builds before it tests. */
  buildsFirst: boolean;
  /** The files that its scripts name one by one. They may make their tests from data, and so not look like tests. */
  files: string[];
  /** Whether a file that holds tests is one of those that it runs. */
  runs(path: string): boolean;
}

const TITLE = /(?<![.\w])(?:test|it)(?:\.\w+)*\s*\(\s*(["'`])((?:\\.|(?!\1)[^\\\n])+)\1/g;

/**
 * `tests` are the test files that the commit changes or the user names, and `fix` are its other changes. The scripts of
 * the nearest package around them decide. If none names a framework, the tests' imports do, and then the dependencies.
 */
export function findSuiteCommand(
  tree: Tree,
  layout: Layout,
  tests: readonly string[],
  fix: readonly string[],
): SuiteCommand {
  const touched = [...new Set([...tests, ...fix].map((path) => layout.packageOf(path)))];
  const folders = foldersFrom(touched[0] ?? "").filter((folder) => layout.packages.includes(folder));
  const own = (path: string) => touched.includes(layout.packageOf(path));
  const all = [...tree.keys()].filter((path) => layout.holdsTests(path));
  // Some repositories keep the tests of all their packages in one place.
  const isWanted = all.some(own) ? own : () => true;
  const samples = tests.length > 0 ? tests : all.filter(isWanted);
  const imported = samples.flatMap((path) => importsOf(tree, path));
  const usedByTests = FRAMEWORKS.find(({ modules }) => modules.some((name) => imported.includes(name)));

  const scripted = folders
    .flatMap((folder) => scriptedCommands(tree, folder))
    .filter(({ framework }) => framework === (usedByTests ?? framework));
  const found = scripted.find(({ runs }) => samples.some(runs));
  if (found) {
    const alike = scripted.filter(({ framework, folder }) => framework === found.framework && folder === found.folder);
    const files = alike.flatMap((each) => each.files);
    return { ...found, files, runs: (path) => isWanted(path) && alike.some(({ runs }) => runs(path)) };
  }

  const declared = folders.flatMap((folder) => dependenciesOf(readManifest(tree, folder)));
  const programs = folders.flatMap((folder) => commandsOf(readManifest(tree, folder).scripts ?? {}, "test"));
  const foreign = [...imported, ...programs.map(({ program }) => program)].find((name) => UNSUPPORTED.test(name));
  const framework = usedByTests ?? (foreign ? undefined : FRAMEWORKS.find(({ name }) => declared.includes(name)));
  if (!framework) throw unsupported(foreign ?? declared.find((name) => UNSUPPORTED.test(name)), tree, folders);
  const folder = folders.find((each) => dependenciesOf(readManifest(tree, each)).includes(framework.name)) ?? "";
  const settings = scripted.find((each) => each.framework === framework) ?? { args: [], env: {}, buildsFirst: false };
  return { folder, ...settings, framework, files: [], runs: (path) => isWanted(path) && isWithin(path, folder) };
}

/** Tells the tests whose titles these changes add, and the files that they change. */
export function ownTests(before: Tree, after: Tree, changed: Changes): (id: string) => boolean {
  const titlesIn = (tree: Tree, path: string) =>
    [...textOf(tree, path).matchAll(TITLE)].map((match) => (match[2] as string).replace(/\\(.)/g, "$1"));
  const paths = [...changed.keys()];
  const old = new Set(paths.flatMap((path) => titlesIn(before, path)));
  const added = paths.flatMap((path) =>
    titlesIn(after, path).flatMap((title) => (old.has(title) ? [] : { path, title })),
  );
  const mayLieIn = (id: string, path: string) => id.startsWith(`${path}::`) || !after.has(id.split("::")[0] as string);
  return (id) => changed.has(id) || added.some(({ path, title }) => id.endsWith(title) && mayLieIn(id, path));
}

/** Those of the script `test` come first, and then those of others with such a name. */
function scriptedCommands(tree: Tree, folder: string): SuiteCommand[] {
  const { scripts = {} } = readManifest(tree, folder);
  const isPlain = (name: string) => /^(test|unit|specs?)\b/.test(name) && !/watch|browser|e2e|update|only/.test(name);
  return [...new Set(["test", ...Object.keys(scripts).filter(isPlain)])].flatMap((name) => {
    const commands = commandsOf(scripts, name);
    return commands.flatMap((command, at) => {
      const buildsFirst = commands
        .slice(0, at)
        .some((each) => each.scripts.some((one) => /^(build|compile)/.test(one)));
      const framework = frameworkOf(command);
      return framework ? { ...readCommand(framework, command, folder), buildsFirst } : [];
    });
  });
}

function frameworkOf({ program, args }: Command): Framework | undefined {
  if (/^(node|tsx)$/.test(program) && !args.includes("--test")) return undefined;
  if (program === "vitest" && /^(bench|typecheck)$/.test(args[0] ?? "")) return undefined;
  return FRAMEWORKS.find(({ programs }) => programs.includes(program));
}

function readCommand(framework: Framework, command: Command, folder: string): Omit<SuiteCommand, "buildsFirst"> {
  const { args, rest } = readArguments(framework, command.args);
  const paths = framework.takesPaths ? rest.map((word) => posix.join(folder, word)) : [];
  const isNamed = paths.length > 0 && !paths.some((path) => /^\.\/?$/.test(path)) ? matcher(paths) : () => true;
  return {
    framework,
    folder,
    args: command.program === "tsx" ? ["--import", "tsx", ...args] : args,
    env: command.env,
    files: paths.filter(isCode),
    runs: (path) => isWithin(path, folder) && isNamed(path),
  };
}

function unsupported(name: string | undefined, tree: Tree, folders: readonly string[]): TaskError {
  const script = folders.map((folder) => readManifest(tree, folder).scripts?.test).find(Boolean);
  const cause = name
    ? `its tests run with ${name}`
    : `it names no known test framework${script ? ` (its test script is ${JSON.stringify(script)})` : ""}`;
  return new TaskError(`${cause}, and only these are supported: ${FRAMEWORKS.map((each) => each.name).join(", ")}`);
}
