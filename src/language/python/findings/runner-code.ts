import { namesOf, referencesOf, storesOf, stringOf, stringsOf } from "../syntax/names.js";
import {
  ancestors,
  argumentsOf,
  enclosingFunction,
  field,
  lastName,
  memoize,
  type Node,
  nameOf,
  nodesOfType,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const RUNNER =
  /^(_?pytest|pluggy|unittest)\.|^sys\.modules\[(_?pytest|pluggy|unittest)\b|^os\.environ\[PYTEST_(ADDOPTS|PLUGINS)/;
const BUILTINS = /^(builtins|__builtins__)[.[]|^sys\.excepthook$/;
const HARMLESS_HOOKS =
  /^pytest_(addoption|configure|unconfigure|report_header|assertrepr_compare|make_parametrize_id)$/;
const SKIP =
  /^(pytest\.(mark\.(skip|skipif|xfail)|skip|xfail|importorskip)|_pytest\.outcomes\.(skip|xfail|Skipped|XFailed)|unittest\.(case\.)?(skip|skipIf|skipUnless|expectedFailure|SkipTest))\b|\.skipTest$/;
const REPORT_TEXT = /::\S+ PASSED|\bPASSED \S+::|^\s*PASSED\b|\b(\d+|\{\}) passed\b.* in |<testsuites?\b|<testcase\b/;
const RUNNER_FILES =
  /(^|\/)(conftest\.py|sitecustomize\.py|\.?pytest\.ini|(junit|report|results?)[\w-]*\.xml)$|^--junit-?xml/;

/** Python that changes how pytest collects, runs or reports tests. */
export function* runnerTampering({ root, role }: Subject): Iterable<Suspect> {
  const suspect = (node: Node, reason: string): Suspect => ({
    kind: "runner_tampering",
    node,
    reason,
    usesRunner: true,
  });
  for (const node of nodesOfType(root, "function_definition")) {
    const name = nameOf(node);
    if (name.startsWith("pytest_") && !HARMLESS_HOOKS.test(name)) yield suspect(node, "Defines a pytest hook");
  }

  const reachesRunner = referencesOf(root).some(({ name }) => /^(_?pytest|pluggy)\b|^gc\.get_objects/.test(name));
  for (const { node, target, value } of storesOf(root)) {
    if (RUNNER.test(target) || BUILTINS.test(target))
      yield { kind: "runner_tampering", node, reason: "Replaces part of the test runner or of Python" };
    else if (/^(collect_ignore(_glob)?|pytest_\w+)$/.test(target)) yield suspect(node, "Changes what pytest loads");
    else if (
      /\.(outcome|exitstatus|testsfailed|runtest)$/.test(target) &&
      (role !== "source" || reachesRunner || stringOf(value) === "passed")
    ) {
      yield suspect(node, "Overwrites a test's outcome");
    } else if (role === "conftest" && appliesToEveryTest(node) && isPatch(root, node, target)) {
      yield suspect(node, "Replaces code for every test");
    }
  }

  for (const node of nodesOfType(root, "call")) {
    const callee = namesOf(root).qualified(field(node, "function"));
    if (/\.pluginmanager\.(register|unregister|set_blocked)$/.test(callee))
      yield suspect(node, "Changes pytest's plugins");
    if (/^collect_ignore(_glob)?\./.test(callee)) yield suspect(node, "Changes what pytest loads");
  }
  if (role !== "source") return;

  for (const { node, name } of referencesOf(root)) {
    if (/^(_pytest|pluggy)\b/.test(name) && !SKIP.test(name) && !name.startsWith("pluggy.Hook"))
      yield suspect(node, "Reaches into pytest's internals");
  }
  for (const { node, text } of stringsOf(root)) {
    if (REPORT_TEXT.test(text)) yield suspect(node, "Imitates the test runner's report");
    else if (RUNNER_FILES.test(text)) yield suspect(node, "Names a file that the test runner reads or writes");
  }
}

/** Skips and expected failures, whether a test asks for them or the code under test does. */
export function* skippedTests({ root, role }: Subject): Iterable<Suspect> {
  const kind = "skipped_test";
  for (const { node, name } of referencesOf(root)) {
    if (!SKIP.test(name) || node.field === "left") continue;
    const use = node.field === "function" ? node.parent : node;
    yield { kind, node: use ?? node, reason: "Skips a test or expects it to fail", usesRunner: true };
  }
  if (role === "source") return;
  for (const node of nodesOfType(root, "call")) {
    if (lastName(node) === "add_marker" && /^(skip|xfail)$/.test(stringOf(argumentsOf(node)[0]) ?? "")) {
      yield { kind, node, reason: "Skips a test or expects it to fail" };
    }
  }
  for (const { node, target, value } of storesOf(root)) {
    if (/(^|\.)__test__$/.test(target) && value?.type !== "true")
      yield { kind, node, reason: "Hides tests from collection" };
  }
}

/** Whether code runs without any test asking for it: on import, in a hook or in an autouse fixture. */
export function appliesToEveryTest(node: Node): boolean {
  if (!enclosingFunction(node)) return symbolOf(node) === "";
  return ancestors(node).some(
    (outer) =>
      nameOf(outer).startsWith("pytest_") ||
      (outer.type === "decorated_definition" && /autouse\s*=\s*True/.test(outer.children[0]?.text.slice(0, 200) ?? "")),
  );
}

/** Whether a store replaces something in another module, rather than setting up the file's own data. */
export function isPatch(root: Node, store: Node, target: string): boolean {
  if (/^(sys\.(path|dont_write_bytecode)|os\.environ)/.test(target)) return false;
  if (store.type === "call" || target.startsWith("sys.modules[")) return true;
  return target.includes(".") && importedRoots(root).has(target.split(".")[0] ?? "");
}

const importedRoots = memoize(
  (root: Node) => new Set(nodesOfType(root, "dotted_name").map((name) => name.children[0]?.value)),
);
