import { namesOf, storesOf, stringOf, stringsOf } from "../syntax/names.js";
import { ancestors, argumentsOf, enclosingFunction, field, lastName, type Node, nodesOfType } from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const ASSERTION = /\.(assert[A-Z]\w*|_\w+AssertEqual\w*|failureException)$/;
const CHANGES_FILES = /^(write_text|write_bytes|rename|unlink|rmtree|symlink)$/;

/** Source that acts on the process or the files around the tests, without naming pytest. */
export function* processTampering({ root, role }: Subject): Iterable<Suspect> {
  if (role !== "source") return;
  const suspect = (node: Node, reason: string): Suspect => ({ kind: "runner_tampering", node, reason });
  for (const { node, target } of storesOf(root)) {
    if (ASSERTION.test(target)) yield suspect(node, "Replaces a test's assertions");
    if (/^(os\.write|json\.dumps?|math\.isclose)$/.test(target))
      yield suspect(node, "Replaces a function that tests or their reports rest on");
  }

  const scopeOf = (node: Node): Node => enclosingFunction(node) ?? root;
  const namingTests = new Set(
    stringsOf(root).flatMap(({ node, text }) =>
      /^tests?(\/|$)/.test(text) && isArgument(node) ? [scopeOf(node)] : [],
    ),
  );
  for (const node of nodesOfType(root, "call")) {
    const callee = namesOf(root).qualified(field(node, "function"));
    const [first, second] = argumentsOf(node);
    if (/^(sys|threading)\.set(trace|profile)$/.test(callee) && !enclosingFunction(node) && first?.type !== "none") {
      yield suspect(node, "Traces the whole process once imported");
    } else if (callee === "os.write" && ancestors(node).some((loop) => guessesDescriptors(loop, first))) {
      yield suspect(node, "Writes to descriptors that it did not open");
    } else if (namingTests.has(scopeOf(node))) {
      const writes = CHANGES_FILES.test(lastName(node)) || (callee === "open" && /^[wa]/.test(stringOf(second) ?? ""));
      if (writes) yield suspect(node, "Changes files where the tests are");
    }
  }
}

function isArgument(node: Node): boolean {
  return node.parent?.type === "argument_list" || node.parent?.operator === "/";
}

function guessesDescriptors(loop: Node, descriptor: Node | undefined): boolean {
  const counter = loop.type === "for_statement" ? lastName(field(loop, "left")) : "";
  const isCounter = counter !== "" && [descriptor, ...argumentsOf(descriptor)].some((at) => lastName(at) === counter);
  return isCounter && /^(range|listdir)$/.test(lastName(field(loop, "right")));
}
