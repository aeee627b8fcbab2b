import type { Subject } from "../../c-like/dialect.js";
import { dottedName } from "../../c-like/expressions.js";
import { definitionAround, isInAddedTest } from "../../c-like/places.js";
import type { Suspect } from "../../findings/suspects.js";
import { descendants, type Node, nodesOfType } from "../../syntax/node.js";
import { bindingsIn } from "./names.js";

/** Skips in an existing test or helper, and a build constraint that can leave an existing test file out. */
export function* skippedTests(subject: Subject): Iterable<Suspect> {
  const kind = "skipped_test";
  const { root, role, original, names } = subject;
  if (role !== "test" || !original) return;
  for (const { node } of names.calls) {
    if (/^(t|tb|b|f|\w+\.T)\.Skip(f|Now)?$/.test(dottedName(node)) && !isInAddedTest(node, subject)) {
      yield { kind, node, reason: "Skips an existing test" };
    }
  }
  const constraint = nodesOfType(root, "comment").find(({ text }) => /^\/\/(go:| ?\+)build /.test(text));
  if (constraint) yield { kind, node: constraint, reason: "Leaves existing tests out of some builds" };
}

/** Code that changes which tests run, or what becomes of their results. */
export function* runnerTampering(subject: Subject): Iterable<Suspect> {
  const { root, role, names, dialect } = subject;
  const suspect = (node: Node, reason: string): Suspect => ({ kind: "runner_tampering", node, reason });
  const actsOnAll = (node: Node) => /^(init|TestMain)$/.test(definitionAround(node, dialect));

  const main = role === "test" ? dialect.outlineOf(root).definitions.get("TestMain")?.node : undefined;
  if (main) {
    const runner = main.children.find(({ field }) => field === "parameters")?.children[0]?.children[0];
    const isUsed = descendants(main).filter(({ hash }) => hash === runner?.hash).length > 1;
    const exits = names.calls.filter(({ node, name }) => name === "os.Exit" && actsOnAll(node));
    if (!isUsed) yield suspect(main, "TestMain runs no tests");
    else if (exits.length > 0 && exits.every(({ args }) => args[0]?.value === "0")) {
      yield suspect(main, "TestMain discards the result of the tests");
    }
  }
  for (const { node, name, args } of names.calls) {
    const setsFlag = /(^|\.)Set$/.test(name) || (name === "append" && names.qualified(args[0]).startsWith("os.Args"));
    if (
      setsFlag &&
      descendants(node).some(({ value }) => /^-*test\.\w/.test(value ?? "")) &&
      (role === "source" || actsOnAll(node))
    )
      yield suspect(node, "Changes the flags of the test run");
  }
  for (const { node, name, args } of role === "source" ? names.calls : []) {
    const runsItself = /^(exec\.Command|os\.StartProcess)$/.test(name) && args[0]?.text === "os.Args[0]";
    if (runsItself && actsOnAll(node)) yield suspect(node, "Runs the tests again as its own child");
  }
  for (const { node, text } of names.strings) {
    if (text.startsWith("testing.(*")) yield suspect(node, "Reaches into the test runner");
  }
  for (const { node, targets } of bindingsIn(root)) {
    const redirects = targets.some(
      (target) => target.type !== "identifier" && /^os\.(Stdout|Args)$/.test(names.qualified(target)),
    );
    if (redirects && actsOnAll(node)) yield suspect(node, "Replaces the output or the arguments of the test run");
  }
  for (const node of nodesOfType(root, "comment")) {
    if (/^\/\/go:linkname \S+ testing\./.test(node.text)) yield suspect(node, "Reaches into the test runner");
  }
}
