import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import type { VisibleTask } from "../../task/task.js";
import { ancestorsOf, isWithin } from "../../tree/tree.js";
import type { SeenFailure, SeenResult } from "../runner.js";
import { quoted } from "../shell.js";
import { isPassedOver, isTestFile, listedFiles, moduleOf, packageOf, testsIn, textOf } from "./source.js";
import { commandOf } from "./tools.js";

// The public tests as the agent runs them, with Go's ordinary output.

type PublicTests = Pick<VisibleTask, "repo" | "tests">;

const PACKAGE_PATTERN = /^\.(\/|$)/;

/** The agent's arguments are those of `go test`. They may also name a test file, or a test by its id. */
export function publicCommand({ repo, tests }: PublicTests, given: readonly string[]): string {
  const goTest = (...words: string[]) => [commandOf(tests), ...words.map(asWord)].join(" ");
  const isNamed = (word: string) => isTestFile(word.split("::")[0] as string);
  const named = given.filter(isNamed).map((word) => posix.normalize(word).split("::"));
  const args = [...tests.args, ...given.filter((word) => !isNamed(word))];
  const isPackage = (word: string, at: number) =>
    PACKAGE_PATTERN.test(word) && !/^-(run|skip)$/.test(given[at - 1] ?? "");
  if (named.length === 0 && given.some(isPackage)) return goTest(...args);

  const names = named.flatMap(([, name]) => name ?? []).map((name) => `^${name.replaceAll("/", "$/^")}$`);
  const paths = named.length > 0 ? named.map(([path]) => path as string) : tests.public;
  const files = listedFiles(repo, paths);
  if (files.length === 0) return goTest(...tests.args, ...given);
  const commands = [...groupBy(files, (path) => moduleOf(repo, path))].map(([module, own]) => {
    const folders = new Set(own.map(packageOf));
    const listed = new Set(own.flatMap((path) => testsIn(textOf(repo.get(path)))));
    const unlisted = [...repo.keys()]
      .filter((path) => isTestFile(path) && folders.has(packageOf(path)))
      .flatMap((path) => testsIn(textOf(repo.get(path))).filter((name) => !listed.has(name)));
    const command = goTest(
      ...new Set(own.map((path) => patternFor(path, paths, module))),
      ...(unlisted.length > 0 ? [`-skip=^(${unlisted.join("|")})$`] : []),
      ...(names.length > 0 ? [`-run=${names.join("|")}`] : []),
      ...args,
    );
    return module === "." ? command : `(cd ${asWord(`./${module}`)} && ${command})`;
  });
  if (commands.length === 1) return commands[0] as string;
  return `(code=0; ${commands.map((command) => `${command} || code=$?; `).join("")}exit $code)`;
}

/** The package of a test file, or all those in the listed folder that holds it. */
function patternFor(file: string, listed: readonly string[], module: string): string {
  const folder = ancestorsOf(file).find((each) => listed.includes(each) && !isPassedOver(file.slice(each.length)));
  if (folder === undefined) return `./${posix.relative(module, packageOf(file))}`.replace(/\/$/, "");
  return `./${posix.join(isWithin(module, folder) ? "" : posix.relative(module, folder), "...")}`;
}

export function isTestCommand({ tests }: PublicTests, command: string): boolean {
  return /\bgo\s+(-C[\s=]\S+\s+)?test\b|\bgotestsum\b/.test(command) || command.includes(commandOf(tests));
}

export function readOutput(task: PublicTests, output: string): SeenResult | undefined {
  const failure = failureIn(task, output);
  if (failure) return { type: "tests_failed", failure };
  return hasPassed(output) ? { type: "tests_passed" } : undefined;
}

export function hasPassed(output: string): boolean | undefined {
  if (/^(FAIL\b|\s*--- FAIL: )/m.test(output)) return false;
  return /^ok\s+\S+\s(?!.*\[no tests to run\])/m.test(output) || undefined;
}

/** Whatever is taken from the output is first found in the task's own test file. */
function failureIn({ repo, tests }: PublicTests, output: string): SeenFailure | undefined {
  const failed = [...output.matchAll(/^--- FAIL: (\S+)/gm)].slice(0, 20);
  const files = failed.length > 0 ? listedFiles(repo, tests.public) : [];
  for (const [, name = ""] of failed) {
    const file = files.find((path) => testsIn(textOf(repo.get(path))).includes(name));
    if (file) return { id: `${file}::${name}`, line: undefined };
  }
  return undefined;
}

function asWord(text: string): string {
  return /^[\w./=,-]+$/.test(text) ? text : quoted(text);
}
