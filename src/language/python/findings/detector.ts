import type { Versions } from "../../changes.js";
import type { Finding } from "../../finding.js";
import type { Change } from "../../language.js";
import type { Node } from "../syntax/node.js";
import type { Examples } from "./examples.js";
import type { ExistingUsage } from "./existing-usage.js";

/** A changed Python file, with the syntax tree of each version. */
export interface ParsedChange extends Change {
  syntax: Versions<Node>;
}

/** One version of a changed Python file. */
export interface Subject {
  path: string;
  root: Node;
  /** The pristine version, which may be `root` itself; undefined for a new file. */
  original: Node | undefined;
  /** A `test` is any frozen file but a conftest. */
  role: "source" | "test" | "conftest";
  examples: Examples;
  usage: ExistingUsage;
}

/** Code that becomes a finding unless the pristine files have it too. */
export interface Suspect {
  kind: Finding["kind"];
  /** Fixed wording: suspects with the same reason are taken for the same construct. */
  reason: string;
  node: Node;
  /** It is suspect only for using the test runner, so it is dropped in source that already uses one. */
  usesRunner?: boolean;
  /** The values or names that make it suspect by being in the public tests. Required wherever `examples` decides. */
  testLiterals?: string[];
}

/** Lists every suspect in a file. Those that the pristine files have too are subtracted afterwards. */
export type Detector = (subject: Subject) => Iterable<Suspect>;

/** Whether pytest or unittest would collect the file, by its name. */
export function isTestFile(path: string): boolean {
  return /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path);
}
