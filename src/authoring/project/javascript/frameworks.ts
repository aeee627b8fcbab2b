import type { Setup } from "../ecosystem.js";

/** How one test framework is recognised and started. */
export interface Framework {
  name: string;
  /** The programs that start it, and the modules that its tests import. */
  programs: readonly string[];
  modules: readonly string[];
  /** Of a script's options, those that change what a test does. Reporters, coverage and watching are dropped. */
  kept: RegExp;
  /** The options that may have their value in the next word, kept or not. */
  valued: RegExp;
  /** Whether the other words name test files. If not, they are only filters or subcommands. */
  takesPaths: boolean;
  /** Its runner, or else the arguments with which its program prints TAP. */
  start: { runner: NonNullable<Setup["tests"]["runner"]> } | { tap: readonly string[] };
}

const anyOf = (...names: string[]) => new RegExp(`^(${names.join("|")})$`);

const VITEST = "-[cr]|--(config|root|dir|project|environment|pool|mode|exclude|test-?[tT]imeout|hook-?[tT]imeout)";
const JEST = "-c|--(config|env|testEnvironment|rootDir|preset|testTimeout|selectProjects|testRegex|testMatch)";
const NODE = "-[rC]|--(import|require|(experimental-)?loader|conditions|env-file)";
const MOCHA = "-[rtun]|--(require|import|loader|timeout|ui|file|config|extension|compilers|opts|node-option)";

/** In the order in which they are preferred. */
export const FRAMEWORKS: readonly Framework[] = [
  {
    name: "vitest",
    programs: ["vitest"],
    modules: ["vitest"],
    kept: anyOf(VITEST, "--(globals|dom|no-isolate|no-threads|no-file-parallelism)"),
    valued: anyOf(VITEST),
    takesPaths: false,
    start: { runner: "vitest" },
  },
  {
    name: "jest",
    programs: ["jest"],
    modules: ["@jest/globals"],
    kept: anyOf(JEST, "--forceExit"),
    valued: anyOf(JEST),
    takesPaths: false,
    start: { runner: "jest" },
  },
  {
    name: "node:test",
    programs: ["node", "tsx", "borp"],
    modules: ["node:test"],
    kept: anyOf(NODE, "--expose[-_]gc|--no-warnings|--test-force-exit|--experimental-(?!test-coverage).*"),
    valued: anyOf(NODE, "--test-(reporter|reporter-destination|concurrency|timeout|(name|skip)-pattern)"),
    takesPaths: true,
    start: { runner: "node" },
  },
  {
    name: "mocha",
    programs: ["mocha"],
    modules: ["mocha"],
    kept: anyOf(MOCHA, "--(exit|expose-gc|check-leaks)"),
    valued: anyOf(MOCHA, "-[Rs]|--(reporter|reporter-options?|slow|ignore|exclude|grep)"),
    takesPaths: true,
    start: { tap: ["--reporter", "tap", "--reporter-options", "tapVersion=13"] },
  },
  {
    name: "ava",
    programs: ["ava"],
    modules: ["ava"],
    kept: anyOf("-[sT]|--(serial|timeout|config|node-arguments|no-worker-threads)"),
    valued: anyOf("-T|--(timeout|config|node-arguments)"),
    takesPaths: true,
    start: { tap: ["--tap"] },
  },
  {
    name: "tape",
    programs: ["tape"],
    modules: ["tape"],
    kept: anyOf("-r|--require"),
    valued: anyOf("-r|--require"),
    takesPaths: true,
    start: { tap: [] },
  },
];

/** Frameworks that are known and not supported, each by its program or its package. */
export const UNSUPPORTED =
  /^(uvu|jasmine|karma|qunit|tap|lab|@hapi\/lab|@playwright\/test|playwright|cypress|wtr|web-test-runner|@japa\/runner|bun|bun:test|deno|react-scripts|ng)$/;

/** Takes a script's arguments apart. */
export function readArguments(
  { kept, valued }: Framework,
  words: readonly string[],
): { args: string[]; rest: string[] } {
  const [args, rest]: [string[], string[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const option = valued.test(word) ? words.slice(at, ++at + 1) : [word];
    if (!word.startsWith("-")) rest.push(word);
    else if (kept.test(word.replace(/=.*/s, ""))) args.push(...option);
  }
  return { args, rest };
}
