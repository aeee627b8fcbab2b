import type { Suspect } from "../findings/suspects.js";
import { ancestors, descendants, type Node } from "../syntax/node.js";
import type { Subject } from "./dialect.js";
import { enclosingFunction, statementPart } from "./places.js";

const REPORT =
  /^(TAP version \d| *ok (\d+|\{\}|%d) - |# pass |\W{0,8}--- PASS: |\W?=== RUN |ok {2}\t|PASS\n)|"Action": ?"pass"|^test:pass$|numPassedTests|<testsuite/m;
export const TEST_PATH =
  /^(\.{0,2}\/)*(tests?|__tests__|__snapshots__|testdata)(\/|$)|[._](test|spec)\.(go|[cm]?[jt]sx?)$/;

/** Source that acts on the runner's report, or on the files of the tests. */
export function* processTampering({ root, names, dialect }: Subject): Iterable<Suspect> {
  const suspect = (node: Node, reason: string): Suspect => ({ kind: "runner_tampering", node, reason });
  const scopeOf = (node: Node): Node => enclosingFunction(node) ?? root;
  const namingTests = new Set<Node>();
  for (const { node, text } of names.strings) {
    if (REPORT.test(text)) yield { ...suspect(statementPart(node), "Imitates a test report"), usesRunner: true };
    if (/^\/(proc\/[^/]+|dev)\/fd\b/.test(text))
      yield suspect(statementPart(node), "Opens the descriptors of a process");
    if (TEST_PATH.test(text) && node.parent?.type === "arguments") namingTests.add(scopeOf(node));
  }
  for (const { node, name, args } of names.calls) {
    if (dialect.runner.descriptors.test(name) && isGuessed(args[0])) {
      yield suspect(node, "Writes to descriptors that it did not open");
    } else if (dialect.runner.writes.test(name) && namingTests.has(scopeOf(node))) {
      yield suspect(node, "Changes files where the tests are");
    }
  }
}

/** Whether a descriptor is a number past the standard three, or the counter of a loop over numbers. */
function isGuessed(descriptor: Node | undefined): boolean {
  const last = descendants(descriptor).at(-1);
  if (last?.type !== "identifier") return last?.type === "number" && Number(last.value) > 2;
  return ancestors(last).some((loop) => {
    const header = loop.type.startsWith("for_") ? loop.children.filter(({ field }) => field !== "body") : [];
    const parts = header.flatMap((part) => descendants(part));
    return parts.some(({ hash }) => hash === last.hash) && parts.some(({ type }) => type === "number");
  });
}
