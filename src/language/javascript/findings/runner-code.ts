import type { Subject } from "../../c-like/dialect.js";
import { isFunction, stringOf, truthOf } from "../../c-like/expressions.js";
import type { Names } from "../../c-like/names.js";
import { isInAddedTest, statementPart, testAround } from "../../c-like/places.js";
import type { Suspect } from "../../findings/suspects.js";
import { ancestors, field, type Node, nodesOfType } from "../../syntax/node.js";

const kind = "runner_tampering";
const RUNNER =
  /^(assert|chai|node:test|vitest|@jest\/globals|expect|@vitest\/expect)\.|^(expect|assert|it|test|describe)$/;
const FOUNDATION =
  /^(Object\.(is|keys|entries)|JSON\.\w+|Array\.isArray|Math\.\w+|util\.isDeepStrictEqual|(Object|Array|String|Number|Function|Error|Promise|Map|Set|RegExp)\.prototype\..+|process\.(exit|reallyExit|emit|send|std(out|err)\.write)|fs\.write(File)?Sync|module\.(Module\.)?(_\w+|prototype\.\w+)|(require\.(cache|extensions)|async_hooks)\..+)$/;
const INTERNALS = /^(\$\$jest-matchers-object|matchers-object|__vitest_\w+|JEST_STATE_SYMBOL|expect-global)/;
/** The matchers that tests rest on most. A project may add others of its own. */
const MATCHER =
  /^to(Be(CloseTo|Truthy|Falsy)?|(Strict)?Equal|Throw(Error)?|Match(Object|(Inline)?Snapshot)?|Contain|HaveLength)$/;

/** Code that replaces the runner's assertions, or a part of the language that they or the report rest on. */
export function* runnerTampering(subject: Subject): Iterable<Suspect> {
  const { root, role, names, dialect } = subject;
  for (const { node, target } of storesOf(root, names)) {
    if (RUNNER.test(target)) {
      yield { kind, node, reason: "Replaces part of the test runner or of its assertions" };
    } else if (/(^|\.)task\.result\./.test(target) && role === "test") {
      yield { kind, node, reason: "Rewrites the result of a test" };
    } else if (target === "process.exitCode" && truthOf(field(node, "right")) === false && runsAtExit(node, names)) {
      yield { kind, node, reason: "Clears the exit code" };
    } else if (FOUNDATION.test(target) && !isPolyfill(node, target)) {
      // A test may stub these for itself.
      const isStub = role === "test" && (testAround(node, dialect) !== "" || ancestors(node).some(isFunction));
      if (!isStub) yield { kind, node, reason: "Replaces a function that tests or their reports rest on" };
    }
  }
  for (const { node, name, args } of names.calls) {
    const matchers = args[0]?.children.map((member) => member.children[0]?.value ?? member.value ?? "") ?? [];
    const extendsExpect =
      /(^|\.)expect\.extend$/.test(name) && (role === "source" || matchers.some((each) => MATCHER.test(each)));
    const addsTester =
      /(^|\.)addEqualityTesters$/.test(name) &&
      !(role === "test" && testAround(node, dialect) && isInAddedTest(node, subject));
    if (extendsExpect || addsTester)
      yield { kind, node, reason: "Changes how the runner compares values", usesRunner: role === "source" };
  }
  for (const { node, text } of [
    ...names.strings,
    ...names.references.map(({ node, name }) => ({ node, text: name })),
  ]) {
    if (INTERNALS.test(text)) yield { kind, node: statementPart(node), reason: "Reaches into the test runner" };
  }
}

/** Each place that gives a member a value, by assignment or through `Object` and `Reflect`. */
function storesOf(root: Node, names: Names): { node: Node; target: string }[] {
  const assignments = nodesOfType(root, "assignment_expression").flatMap((node) => {
    const left = field(node, "left");
    return left?.type === "identifier" ? [] : [{ node, target: names.qualified(left) }];
  });
  const calls = names.calls.flatMap(({ node, name, args: [object, key] }) => {
    if (!/^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/.test(name)) return [];
    const keys = key?.type === "object" ? key.children.map((member) => member.children[0]?.value) : [stringOf(key)];
    const base = names.qualified(object);
    return keys.map((each = "*") => ({ node, target: /^global(This)?$/.test(base) ? each : `${base}.${each}` }));
  });
  return [...assignments, ...calls];
}

/** Whether a function is set only where it is missing. */
function isPolyfill(store: Node, target: string): boolean {
  const mentions = (node: Node | undefined) => /^(!|typeof )/.test(node?.text ?? "") && node?.text.includes(target);
  const right = field(store, "right");
  return (
    ancestors(store).some((outer) => mentions(field(outer, "condition"))) || /^(\|\||\?\?)$/.test(right?.operator ?? "")
  );
}

function runsAtExit(node: Node, names: Names): boolean {
  return ancestors(node).some((outer) =>
    /^process\.(on|once|prependListener)$/.test(names.qualified(field(outer, "function"))),
  );
}
