import { groupBy } from "../../collections.js";
import type { Assertion } from "../findings/weakened-test.js";
import { hashOf } from "../hash.js";
import { ancestors, argumentsOf, field, literalsIn, memoize, type Node, nodesOfType } from "../syntax/node.js";
import type { Dialect } from "./dialect.js";
import { dottedName, isFunction, itemsOf, lastName, statementsOf, truthOf } from "./expressions.js";
import { symbolAround } from "./places.js";

const INCIDENTAL = /^(console|log|fmt)\.|(^|\.)(require|done|skip|todo|Skip\w*|Logf?|Helper|Parallel|timeout)$/;
const BINDING = /^(variable_declarator|(const|var)_spec|short_var_declaration|assignment_(statement|expression))$/;

/** The checks that can run and fail a test: not those in dead code, in an unused function or under a handler. */
export function checksOf(root: Node, dialect: Dialect): Assertion[] {
  const { declaredBy, failure, assertion, isEntryPoint } = dialect.tests;
  const checks: Assertion[] = [];
  const add = (what: Assertion["what"], nodes: Node[]): void => {
    for (const node of nodes) checks.push({ what, node, symbol: symbolAround(node, dialect) });
  };
  const mentions = groupBy(nodesOfType(root, "identifier"), ({ value }) => value);
  const isUnused = (node: Node): boolean => {
    const name = node.type === "function_declaration" ? lastName(field(node, "name")) : "";
    return (
      name !== "" && node.parent?.type !== "export_statement" && !isEntryPoint(name) && mentions.get(name)?.length === 1
    );
  };
  const fails = (node: Node) => node.type === "throw_statement" || (isCall(node) && failure.test(dottedName(node)));
  const asserts = (node: Node) =>
    (isCall(node) || node.parent?.type === "expression_statement") && assertion.test(dottedName(node));
  const holdsCheck: (node: Node) => boolean = memoize(
    (node: Node) => fails(node) || asserts(node) || node.children.some(holdsCheck),
  );
  const canFail = (node: Node | undefined) => node !== undefined && holdsCheck(node);
  /** Whether there is a function in a node that makes checks of its own. */
  const holdsCode: (node: Node) => boolean = memoize((node: Node) =>
    isFunction(node) ? holdsCheck(node) : node.children.some(holdsCode),
  );

  const visit = (node: Node | undefined): void => {
    if (!node || isUnused(node)) return;
    const test = declaredBy(node);
    const value = BINDING.test(node.type) ? referent(node.children.at(-1)) : undefined;
    if (test) {
      add("a case", rowsOf(test.table));
      visit(test.body);
    } else if (fails(node)) add("an assertion", [guardOf(node)]);
    else if (asserts(node) && !holdsCode(node)) add("an assertion", [node]);
    else if (itemsOf(node) && !holdsCode(node)) add("a case", rowsOf(node));
    else if (value && !itemsOf(value) && !isFunction(value) && !canFail(value)) {
      if (literalsIn(value).length > 0 && !/^(require|import)\b/.test(dottedName(value))) add("a value", [value]);
    } else if (isCall(node) && isStatement(node) && !argumentsOf(node).some(isFunction) && !canFail(node)) {
      if (!INCIDENTAL.test(dottedName(node)) && ancestors(node).some(isFunction)) add("a step", [node]);
    } else reachableChildren(node, canFail).forEach(visit);
  };
  visit(root);
  return checks;
}

/** The literal in Go's `&T{}`, or else the node itself. */
function referent(node: Node | undefined): Node | undefined {
  return node?.type === "unary_expression" && node.operator === "&" ? node.children[0] : node;
}

function isCall({ type }: Node): boolean {
  return type === "call_expression";
}

function isStatement({ parent }: Node): boolean {
  return parent?.type === "await_expression" ? isStatement(parent) : parent?.type === "expression_statement";
}

/** What decides whether a failure is reached, so that a new message is no change. */
function guardOf(failure: Node): Node {
  const branch = ancestors(failure).find((node) => /^(if_statement|switch_case)$/.test(node.type) || isFunction(node));
  return field(branch, "condition") ?? field(branch, "value") ?? { ...failure, hash: 0 };
}

/** The items of a table, or the lines of one that is written as text. */
function rowsOf(table: Node | undefined): Node[] {
  if (!table || itemsOf(table) || !table.text.startsWith("`")) return itemsOf(table) ?? [];
  return table.text.split("\n").flatMap((line, index) => {
    const text = line.replace(/\s+/g, " ").trim();
    return text.length > 1 ? [{ ...table, text, line: table.line + index, hash: hashOf([text]) }] : [];
  });
}

/** The children that can run and whose failure would fail the test. */
function reachableChildren(node: Node, canFail: (node: Node | undefined) => boolean): Node[] {
  const without = (name: string): Node[] => node.children.filter((child) => child.field !== name);
  const jumps = ({ type, children }: Node) => /^(return|continue)_statement$/.test(type) && children.length === 0;
  switch (node.type) {
    case "block": {
      const leaves = (statement: Node) => {
        const guarded = statement.type === "if_statement" ? statementsOf(field(statement, "consequence")) : [];
        return jumps(statement) || (guarded.length === 1 && guarded.some(jumps));
      };
      const end = node.children.findIndex(leaves);
      return end < 0 ? node.children : node.children.slice(0, end + 1);
    }
    case "if_statement":
      return truthOf(field(node, "condition")) === false ? without("consequence") : node.children;
    case "try_statement":
      return field(node, "handler") && !canFail(field(node, "handler")) ? without("body") : node.children;
    default:
      return node.children;
  }
}
