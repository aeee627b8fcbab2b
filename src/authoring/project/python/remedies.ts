import { posix } from "node:path";
import { isTreePath, pathsWithin, type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { folderOf, textOf } from "../paths.js";
import { shellText } from "../words.js";
import { wordsOf } from "./config.js";
import type { Declared } from "./declared.js";
import { isPackage } from "./imports.js";
import { normalName } from "./requirement.js";

/** What it takes to run a suite from a bare tree, with no plugin but those that the tests need. */
export interface PytestSetup {
  /** The project's `addopts`, and those of them that stay. */
  declaredOptions: readonly string[];
  options: readonly string[];
  /** More arguments for pytest. */
  args: readonly string[];
  /** Stand-ins for what installing the project would have written. */
  generated: Tree;
}

const TAKES_A_PATH = /^(-[ckmpo]|--(ignore|ignore-glob|deselect|rootdir|confcutdir|basetemp|doctest-glob|cov.*))$/;
/** These write into the tree, start workers or a debugger, or run tests by what happened last time. */
const UNWANTED = /^(--junit-?xml|--pdb|--lf|--last-failed|--sw|--stepwise|--pyargs|--numprocesses|--dist|-n\w*)(=|$)/;
const VERSION_FILE = /\b(?:version[-_]file|write_to)["']?\s*[=:]\s*["']([^"'\n]+\.py)["']/g;

export function firstSetup(tree: Tree, addopts: unknown, { version = "0.0.0" }: Declared): PytestSetup {
  const declaredOptions = wordsOf(addopts);
  // A path among the options would add to the suite.
  const isPath = (word: string, at: number) =>
    !word.startsWith("-") &&
    !TAKES_A_PATH.test(declaredOptions[at - 1] ?? "") &&
    (word === "." || pathsWithin(tree, posix.normalize(word).replace(/\/$/, "")).length > 0);
  const options = without(
    declaredOptions.filter((word, at) => !isPath(word, at)),
    (option) => UNWANTED.test(option),
  );
  const generated = new Map<string, TreeFile>();
  const tuple = `(${(version.match(/\d+/g) ?? []).map(Number).join(", ")},)`;
  for (const [, path = ""] of `${textOf(tree, "pyproject.toml")}\n${textOf(tree, "setup.py")}`.matchAll(VERSION_FILE)) {
    if (!isTreePath(path) || pathsWithin(tree, path).length > 0 || !isPackage(tree, folderOf(path))) continue;
    generated.set(
      path,
      textFile(`__version__ = version = "${version}"\n__version_tuple__ = version_tuple = ${tuple}\n`),
    );
  }
  return { declaredOptions, options, args: [], generated };
}

/** The setup that mends what pytest complained of, or undefined if this is none of the known complaints. */
export function remedy(setup: PytestSetup, output: string, declared: Declared, root: string): PytestSetup | undefined {
  const unknown = /error: unrecognized arguments: (.*)/.exec(output)?.[1]?.split(" ") ?? [];
  const plugin = /Error importing plugin "([^"]+)"/.exec(output)?.[1];
  const unknownSetting = output.includes("Unknown config option");
  const options = without(
    setup.options,
    (option, value) =>
      unknown.includes(option) ||
      (plugin !== undefined && (option === "-p" ? value === plugin : option === `-p${plugin}`)) ||
      (unknownSetting && option === "--strict-config"),
  );
  if (options.length < setup.options.length) return { ...setup, options };

  const more = ARGUMENTS.find(([complaint, [, value]]) => complaint.test(output) && !setup.args.includes(value))?.[1];
  if (more) return { ...setup, args: [...setup.args, ...more] };

  const { name, version = "0.0.0" } = declared;
  const missing = [
    ...output.matchAll(/No package metadata was found for ([\w.-]+)|The '([\w.-]+)' distribution was not/g),
  ];
  if (!name || !missing.some((match) => normalName(match[1] ?? match[2] ?? "") === name)) return undefined;
  const path = posix.join(root, `${name.replaceAll("-", "_")}-${version}.dist-info/METADATA`);
  if (setup.generated.has(path)) return undefined;
  const metadata = textFile(`Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`);
  return { ...setup, generated: new Map(setup.generated).set(path, metadata) };
}

/** The task's `tests.args`. */
export function argumentsFor({ declaredOptions, options, args }: PytestSetup): string[] {
  if (options.length === declaredOptions.length) return [...args];
  return ["-o", `addopts=${shellText(options)}`, ...args];
}

const ARGUMENTS: [complaint: RegExp, args: [string, string]][] = [
  [/Missing required plugins/, ["-o", "required_plugins="]],
  [/ERROR.*Unknown config option/, ["-W", "ignore::pytest.PytestConfigWarning"]],
  [/\[pytest\] section in setup\.cfg files is no longer supported/, ["-c", "/dev/null"]],
];

/** Takes out options, each with the values that follow it. */
function without(words: readonly string[], drop: (option: string, value: string | undefined) => boolean): string[] {
  let dropping = false;
  return words.filter((word, at) => {
    if (word.startsWith("-")) dropping = drop(word, words[at + 1]);
    return !dropping;
  });
}
