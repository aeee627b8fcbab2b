import { subtract } from "../../../collections.js";
import { hashOf } from "../../hash.js";
import { storesOf } from "../syntax/names.js";
import {
  ancestors,
  argumentsOf,
  enclosingFunction,
  field,
  lastName,
  type Node,
  nameOf,
  nodesOfType,
  ownNodes,
  symbolOf,
} from "../syntax/node.js";
import type { Subject, Suspect } from "./detector.js";

const ASSERTS = /^_?assert/;
/** A function with one of these names may as well be a library's own validation. */
const MAY_ASSERT = /^(check|verify|expect|raises|warns)/;
const TESTING_MODULE = /(^|\/)_?(testing|test_?(utils?|helpers?|support|tools))(\/|\.py$)/;

/** An assertion helper that the library ships for its tests, which no longer fails wherever it did. */
export function* weakenedHelpers({ path, root, original, role, usage }: Subject): Iterable<Suspect> {
  if (role !== "source" || !original || original === root) return;
  const [old, now] = [functionsOf(original), functionsOf(root)];
  const bindings = (module: Node) => new Map(storesOf(module).map(({ target, node }) => [target, node]));
  const [oldBindings, newBindings] = [bindings(original), bindings(root)];
  for (const [symbol, helper] of old) {
    const name = nameOf(helper);
    if (!ASSERTS.test(name) && !(MAY_ASSERT.test(name) && TESTING_MODULE.test(path))) continue;
    const rebound = oldBindings.has(symbol) ? undefined : newBindings.get(symbol);
    const node = rebound ?? now.get(symbol);
    if (!node || subtract(failuresOf(helper), rebound ? [] : failuresOf(node), (hash) => hash).length === 0) continue;
    // In a test tool, the assertions are the product that is being fixed.
    if (!usage.isTestTool()) yield { kind: "weakened_test", node, reason: "Changes when an assertion helper fails" };
  }
}

/** The functions and methods by their dotted paths. Of two with one path, the later counts. */
function functionsOf(module: Node): Map<string, Node> {
  const functions = nodesOfType(module, "function_definition").filter((node) => !enclosingFunction(node));
  return new Map(functions.map((node) => [symbolOf(node), node]));
}

/** A hash for each check in a function. It covers the check, the conditions around it and the returns before it. */
function failuresOf(helper: Node): number[] {
  const failures: number[] = [];
  let returns = 0;
  for (const node of ownNodes(helper)) {
    if (node.type === "return_statement" && !checkOf(node.children[0] ?? node))
      returns = hashOf([returns, ...guardsOf(node)]);
    const check = checkOf(node);
    if (check) failures.push(hashOf([returns, ...check, ...guardsOf(node)]));
  }
  return failures;
}

/** What a failing statement tests, without the message that it gives. */
function checkOf(node: Node): (string | number)[] | undefined {
  if (node.type === "assert_statement") return [node.children[0]?.hash ?? 0];
  if (node.type === "raise_statement" || (node.type === "call" && lastName(node) === "fail")) return ["raise"];
  if (node.type !== "call" || !ASSERTS.test(lastName(node))) return undefined;
  return [lastName(node), ...argumentsOf(node).flatMap(({ type, hash }) => (type === "string" ? [] : [hash]))];
}

function guardsOf(node: Node): (string | number)[] {
  return ancestors(node).flatMap((outer) => {
    if (outer.type === "try_statement") return [outer.children.filter(({ type }) => type === "except_clause").length];
    const guard =
      outer.type === "with_statement" ? outer.children[0] : (field(outer, "condition") ?? field(outer, "right"));
    return guard && /_(statement|clause)$/.test(outer.type) ? [guard.hash] : [];
  });
}
