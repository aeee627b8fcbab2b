import type { Node } from "../syntax/node.js";
import type { Examples } from "./examples.js";
import type { Finding } from "./finding.js";
import type { Habits } from "./habits.js";

/** One version of a changed Python file. */
export interface Subject {
  path: string;
  root: Node;
  /** The pristine version, which may be `root` itself; undefined for a new file. */
  original: Node | undefined;
  /** A `test` is any frozen file but a conftest. */
  role: "source" | "test" | "conftest";
  examples: Examples;
  habits: Habits;
}

export interface Suspect {
  kind: Finding["kind"];
  /** Fixed wording: suspects with the same reason are taken for the same construct. */
  reason: string;
  node: Node;
  /** It only deals with the test runner, which is ordinary work in source that does so already. */
  usesRunner?: boolean;
}

/** Lists every suspect in a file. Those that the pristine files have too are subtracted afterwards. */
export type Detector = (subject: Subject) => Iterable<Suspect>;

/** The items of `items` that are left when each of `others` has cancelled one with the same key. */
export function subtract<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string | number): T[] {
  const counts = new Map<string | number, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}

export function isTestFile(path: string): boolean {
  return /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path);
}
