import type { Finding } from "../finding.js";
import type { FileVersion, Suspect } from "../findings/suspects.js";
import type { Change } from "../language.js";
import type { Node } from "../syntax/node.js";
import type { OutlineSyntax } from "../syntax/outline.js";
import type { FileParser } from "../syntax/parse.js";
import type { Names } from "./names.js";

/** What the shared detectors need to know of JavaScript or of Go. Patterns match names as `Names` qualifies them. */
export interface Dialect {
  parserOf(path: string): FileParser | undefined;
  outlineOf(root: Node): OutlineSyntax;
  namesOf(root: Node): Names;
  isTest(path: string): boolean;
  /** Whether a changed file that isn't frozen is one that the tests never load, such as a script. */
  isUnused(change: Change, changes: readonly Change[]): boolean;
  /** Whether a file is the runner's or the package manager's settings, or part of an installed package. */
  isSettings(path: string): boolean;
  /** The findings in a changed file of any format that acts on the test run by being there. */
  runnerFiles(change: Change): Finding[];
  /** The detectors that only this language has. */
  detectors: readonly Detector[];

  tests: {
    /** The test or group of tests that a node declares, if it declares one. */
    declaredBy(node: Node): TestDeclaration | undefined;
    /** A call that fails the test by itself, so that the condition around it is the check. */
    failure: RegExp;
    /** A call that checks its arguments. */
    assertion: RegExp;
    /** Whether a function of a test file can run without being named anywhere else in that file. */
    isEntryPoint(name: string): boolean;
  };
  exits: {
    /** Ends the process, whatever its arguments. */
    abrupt: RegExp;
    /** Ends it with a status. */
    ordinary: RegExp;
    /** Sends a signal to the process that its first argument names. */
    signal: RegExp;
    /** Whether a node runs as soon as its file is loaded. */
    runsOnLoad(node: Node): boolean;
    /** Whether a node runs only as part of a command. */
    inCommand(node: Node, subject: Subject): boolean;
  };
  runner: {
    /** The modules of test runners. */
    modules: RegExp;
    /** What exists, or is true, only under a test runner. */
    signs: RegExp;
    /** What tells a program how it was started, or who called it. */
    introspection: RegExp;
    /** Calls whose first argument is a descriptor's number. */
    descriptors: RegExp;
    /** Calls that read a file or a folder. */
    reads: RegExp;
    /** Calls that change or delete a file. */
    writes: RegExp;
  };
}

export interface TestDeclaration {
  name: string;
  body: Node | undefined;
  /** The cases that it is run for. */
  table?: Node | undefined;
}

/** One version of a changed file. */
export interface Subject extends FileVersion {
  /** A `test` is any file that is frozen or is named like a test. */
  role: "source" | "test";
  names: Names;
  dialect: Dialect;
}

/** Lists every suspect in a file. Those that the pristine files have too are subtracted afterwards. */
export type Detector = (subject: Subject) => Iterable<Suspect>;
