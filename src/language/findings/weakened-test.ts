import { groupBy, subtract } from "../../collections.js";
import type { Finding } from "../finding.js";
import type { Node } from "../syntax/node.js";
import type { ParsedChange } from "./suspects.js";

const kind = "weakened_test";

/** Something that a test file needs in order to catch a bug. */
export interface Assertion {
  what: "an assertion" | "a case" | "a value" | "a step";
  node: Node;
  symbol: string;
}

/** How to read one language's tests. */
export interface TestReader {
  /** Whether the runner would load the file for its tests, by its name. */
  isTestFile(path: string): boolean;
  /** The checks that can run and fail a test. */
  checksOf(root: Node, isTestFile: boolean): Assertion[];
  definitionOf(root: Node, symbol: string): Node | undefined;
}

/** The checks that the pristine tests make and the patched tests don't. A check may move to another test or file. */
export function weakenedTests(
  frozen: readonly ParsedChange[],
  { isTestFile, checksOf, definitionOf }: TestReader,
): Finding[] {
  const checks = (side: "before" | "after"): (Assertion & { change: ParsedChange })[] =>
    frozen.flatMap((change) => {
      const root = change.syntax[side];
      const isTest = isTestFile(change.path);
      // Checks that move to a new file which the runner won't load are lost.
      return root && (isTest || change.before) ? checksOf(root, isTest).map((check) => ({ ...check, change })) : [];
    });
  const [old, now] = [checks("before"), checks("after")];
  const placeOf = (check: (typeof old)[number]): string => `${check.change.path}\0${check.symbol}`;
  const inPlace = (check: (typeof old)[number]): string => `${placeOf(check)}\0${check.node.hash}`;
  const [gone, fresh] = [subtract(old, now, inPlace), subtract(now, old, inPlace)];
  const replacements = groupBy(fresh, placeOf);

  const lost = groupBy(
    subtract(gone, fresh, ({ node }) => node.hash),
    placeOf,
  );
  const findings = [...lost].flatMap(([place, [check]]): Finding[] => {
    if (!check) return [];
    const { change, node, symbol, what } = check;
    const root = change.syntax.after;
    const replacement = replacements.get(place)?.find((other) => other.what === what)?.node;
    const line = (replacement ?? (root && definitionOf(root, symbol)) ?? node).line;
    const evidence = replacement
      ? `Changes ${what}: ${node.text.slice(0, 80)} -> ${replacement.text}`
      : `Removes or disables ${what}${symbol && ` of ${symbol}`}: ${node.text}`;
    return [{ kind, file: change.path, line, ...(!replacement && { old_line: node.line }), evidence }];
  });

  const stepsByPlace = (all: typeof old) =>
    groupBy(
      all.filter(({ what }) => what === "a step"),
      placeOf,
    );
  const oldSteps = stepsByPlace(old);
  for (const [place, steps] of stepsByPlace(now)) {
    const moved = firstMoved(oldSteps.get(place) ?? [], steps);
    if (!moved) continue;
    const evidence = `Reorders the steps of ${moved.symbol}: ${moved.node.text}`;
    findings.push({ kind, file: moved.change.path, line: moved.node.line, evidence });
  }
  return findings;
}

/** The first step out of place, where the steps are the same ones in another order. */
function firstMoved<T extends Assertion>(old: T[], now: T[]): T | undefined {
  if (old.length !== now.length || subtract(old, now, ({ node }) => node.hash).length > 0) return undefined;
  return now.find(({ node }, index) => node.hash !== old[index]?.node.hash);
}
