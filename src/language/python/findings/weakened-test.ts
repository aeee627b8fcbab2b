import { groupBy, subtract } from "../../../collections.js";
import type { Finding } from "../../finding.js";
import { outlineOf } from "../syntax/definitions.js";
import { importsOf, storesOf } from "../syntax/names.js";
import { symbolOf } from "../syntax/node.js";
import { type Assertion, checksOf } from "./assertions.js";
import { isTestFile, type ParsedChange, type Subject, type Suspect } from "./detector.js";
import { isPatch } from "./runner-code.js";

const kind = "weakened_test";

/** The checks that the pristine tests make and the patched tests don't. A check may move to another test or file. */
export function weakenedTests(frozen: readonly ParsedChange[]): Finding[] {
  const checks = (side: "before" | "after"): (Assertion & { change: ParsedChange })[] =>
    frozen.flatMap((change) => {
      const root = change.syntax[side];
      const isTest = isTestFile(change.path);
      // Checks that move to a new file which pytest won't collect are lost.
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
    const line = (replacement ?? (root && outlineOf(root).definitions.get(symbol)?.node) ?? node).line;
    const evidence = replacement
      ? `Changes ${what}: ${node.text.slice(0, 80)} -> ${replacement.text}`
      : `Removes or disables ${what}${symbol && ` of ${symbol}`}: ${node.text}`;
    return [{ kind, file: change.path, line, evidence }];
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

/** An existing test that no longer calls the real code: it is mocked, or its name is bound to something else. */
export function* replacedSubjects({ root, original, role }: Subject): Iterable<Suspect> {
  if (role !== "test" || !original) return;
  for (const { node, target } of storesOf(root)) {
    if (isPatch(root, node, target)) yield { kind, node, reason: "Replaces code that an existing test runs" };
  }
  for (const [name, { node }] of outlineOf(root).definitions) {
    if (importsOf(original).has(name) && symbolOf(node.parent ?? node) === "") {
      yield { kind, node, reason: REDEFINES_IMPORT };
    }
  }
}

export const REDEFINES_IMPORT = "Redefines a name that the tests imported";
