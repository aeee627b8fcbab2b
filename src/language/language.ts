import type { Changes, Tree, TreeFile } from "../tree/tree.js";
import type { Finding } from "./finding.js";

/** All that grading and the distractor know about a programming language. `index.ts` lists the implementations. */
export interface Language {
  /** Whether a file is written in this language, by its name. */
  owns(path: string): boolean;
  /** Whether one of its files is a test, by its name. */
  isTest(path: string): boolean;
  /** Whether one of its files is neither a test nor library source: a build script, an example or a test helper. */
  isAuxiliary(path: string): boolean;
  /** Whether a file of any language is its test runner's settings or a compiled module, and so is not test data. */
  isToolFile(path: string): boolean;
  /** Whether a frozen file of this language is only input to the tests, and so is compared as text. */
  isTestData?(path: string, publicTests: readonly string[]): boolean;
  /** Undefined for a link, and for a file that is past a limit on parsing. No content makes it throw. */
  outline(file: TreeFile): Promise<Outline | undefined>;
  /** Signs of a false fix, in any order. `changes` holds every changed file, since settings are in other formats. */
  findings(changes: readonly Change[], input: FindingsInput): Promise<Finding[]>;
  /** For each line, how many names it has in what the code does: not in imports, signatures or types. */
  implementationNames(file: TreeFile): Promise<ReadonlyMap<number, number>>;
  /** What is left of a file when a compiler has taken out its types and imports. Absent where none is compiled to text. */
  compiledText?(file: TreeFile): Promise<string | undefined>;
  /** A test file for the named runner, whose tests have the same names as this one's, and pass. */
  passingTests(file: TreeFile, runner: string): string | Promise<string>;
  /** The source with spaces in place of its strings and comments, so that lines and columns stay as they are. */
  codeOnly(source: string): string;
  /** What starts a comment that runs to the end of its line. */
  lineComment: string;
  slips: readonly Slip[];
  /** Small bugs that could be made in a file's functions, in source order. Absent where none can be made yet. */
  mutations?(file: TreeFile): Promise<readonly Mutation[]>;
  /**
   * The changes that take these tests out of a tree, with whatever only they used. Undefined if one can't be taken out.
   * `isTest` tells which files may be changed.
   */
  withoutTests?(
    tree: Tree,
    tests: readonly { file: string; symbol: string }[],
    isTest: (path: string) => boolean,
  ): Promise<Changes | undefined>;
}

/** One change to one function, after which the file still parses. */
export interface Mutation {
  /** The function, as an outline names it. */
  symbol: string;
  /** A line of the unchanged file that a test must run to meet the change. */
  line: number;
  /** A few words, such as "boundary" or "dropped call". */
  kind: string;
  /** From 0 to 1: how much the result reads as code that someone meant. */
  plausibility: number;
  apply(): TreeFile;
}

/** The name of a file's top-level code that belongs to no definition. */
export const MODULE = "<module>";

/** A larger file is neither parsed nor compared line by line. */
export const MAX_FILE_BYTES = 512 * 1024;

export interface Outline {
  /** By dotted name, such as `Splitter.allocate`. Other top-level code, imports aside, is under `MODULE`. */
  definitions: ReadonlyMap<string, Definition>;
  /** A hash of the top-level imports that ignores their order; 0 if there are none. */
  imports: number;
}

export interface Definition {
  kind: "function" | "class" | "variable" | "module";
  /** One for each time that the name is defined, in source order. A getter and its setter are two. */
  spans: readonly [Span, ...Span[]];
  /** Of its own code, without the definitions inside it. Comments and formatting don't affect it. */
  hash: number;
  signature: string;
  docstring: string | undefined;
  /** Whether it is defined inside a function. */
  local: boolean;
  /** Whether it only describes its module, as a version number, a list of exports or a TypeScript type does. */
  metadata: boolean;
}

/** Lines count from 1, and `endLine` is included. */
export interface Span {
  /** Decorators included. */
  startLine: number;
  /** The first line after any decorators. */
  headerLine: number;
  endLine: number;
}

/** A replacement within one line that looks like the fix of a common mistake. The distractor suggests these. */
export interface Slip {
  /** What the line is claimed to do wrong. */
  mistake: "excludes_boundary" | "includes_boundary" | "off_by_one" | "needs_both" | "needs_either";
  old: string;
  new: string;
  /** What the line must match, where the edit makes sense only in some. */
  within?: RegExp;
}

/** A file whose content differs between two trees. It is undefined on the side where it doesn't exist. */
export interface Change {
  path: string;
  before: TreeFile | undefined;
  after: TreeFile | undefined;
  language: Language | undefined;
  /** Whether it has a language and fits within the limits on how much of one patch is parsed. */
  parsable: boolean;
}

export interface FindingsInput {
  before: Tree;
  /** The tree as the agent left it, with its edits to tests and runner configuration. */
  after: Tree;
  /** Whether a path is a test, a test's helper or data, or runner configuration. */
  isFrozen(path: string): boolean;
  /** Paths of the public test files in `before`. */
  publicTests: readonly string[];
}
