import type { Subject, TestDeclaration } from "../../c-like/dialect.js";
import { dottedName, isFunction, lastName, stringOf, truthOf } from "../../c-like/expressions.js";
import { isInAddedTest, testAround } from "../../c-like/places.js";
import type { Suspect } from "../../findings/suspects.js";
import { argumentsOf, field, memoize, type Node } from "../../syntax/node.js";
import { requiredModule } from "../bindings.js";

const DECLARING =
  /^([xf]?(it|test|describe)|suite|context|specify|t\.test)(\.(only|skip|todo|each|for|concurrent|sequential|serial|fails|failing|skipIf|runIf))*$/;
const SKIPPING = /^x|\.(skip|todo|fails|failing|skipIf|runIf)\b/;
const FOCUSING = /^f|\.only\b/;
const MOCKING = /(^|\.)((vi|jest)\.(mock|doMock|unstable_mockModule|spyOn|stubGlobal)|mock\.(module|method))$/;

/** The test or group that a call declares, in the style that Node's runner, Vitest, Jest and Mocha share. */
export const declaredBy = memoize((node: Node): TestDeclaration | undefined => {
  const isOuterCall = node.type === "call_expression" && node.field !== "function";
  const [title, ...rest] = isOuterCall && DECLARING.test(dottedName(node)) ? argumentsOf(node) : [];
  if (!title) return undefined;
  const callee = field(node, "function");
  const cases = /^(each|for)$/.test(lastName(callee)) ? field(callee, "arguments") : undefined;
  return {
    name: (stringOf(title) ?? (isFunction(title) ? "" : title.text)).slice(0, 100),
    body: [title, ...rest].find(isFunction),
    table: cases?.type === "arguments" ? cases.children[0] : cases,
  };
});

/** Marks, options and calls that keep an existing test from running or from failing. */
export function* skippedTests(subject: Subject): Iterable<Suspect> {
  const kind = "skipped_test";
  if (subject.role !== "test" || !subject.original) return;
  for (const { node, args } of subject.names.calls) {
    const name = dottedName(node);
    const isTest = declaredBy(node) !== undefined;
    const options = isTest ? args.flatMap((arg) => (arg.type === "object" ? arg.children : [])) : [];
    const isSet = (pattern: RegExp) =>
      options.some(({ children: [key, value] }) => pattern.test(key?.value ?? "") && truthOf(value) !== false);
    if (isTest && (FOCUSING.test(name) || isSet(/^only$/))) {
      yield { kind, node, reason: "Runs some tests and leaves out the others" };
    }
    const skips = isTest
      ? SKIPPING.test(name) || isSet(/^(skip|todo|fails|expectFailure)$/)
      : /^((t|this|ctx|context)\.(skip|todo)|skip|pending)$/.test(name);
    if (skips && !isInAddedTest(node, subject)) yield { kind, node, reason: "Skips an existing test" };
  }
}

/** An existing test that no longer calls the real code: it is mocked, or its name is bound to something else. */
export function* replacedSubjects(subject: Subject): Iterable<Suspect> {
  const kind = "weakened_test";
  const { root, original, role, names, dialect } = subject;
  if (role !== "test" || !original) return;
  const old = dialect.namesOf(original);
  const imported = new Set([
    ...old.imports.flatMap(({ names }) => names.map(([local]) => local)),
    ...requiredNames(old.imports),
  ]);
  for (const { node, name, args } of names.calls) {
    // A spy on something else, such as the console or the clock, leaves the code under test as it is.
    const isOwn = stringOf(args[0])?.startsWith(".") || imported.has(dottedName(args[0]).replace(/\..*/, ""));
    if (MOCKING.test(name) && isOwn && !isInAddedTest(node, subject)) {
      yield { kind, node, reason: "Replaces code that an existing test runs" };
    }
  }
  for (const [name, { node, kind: what }] of dialect.outlineOf(root).definitions) {
    if (what !== "variable" && imported.has(name) && !testAround(node, dialect)) {
      yield { kind, node, reason: "Redefines a name that the tests imported" };
    }
  }
}

/** The names that `const a = require("a")` and `const { b } = require("a")` bind. */
function requiredNames(imports: readonly { node: Node }[]): string[] {
  return imports.flatMap(({ node }) => {
    const target = requiredModule(node) === undefined ? undefined : field(node.parent, "name");
    return (target?.type === "object_pattern" ? target.children : [target])
      .map((part) => lastName(field(part, "value") ?? part))
      .filter(Boolean);
  });
}
