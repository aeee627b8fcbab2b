import { groupBy } from "../../../collections.js";
import type { Assertion } from "../../findings/weakened-test.js";
import { hashOf } from "../../hash.js";
import { undecorated } from "../syntax/definitions.js";
import { isCollection, truthOf } from "../syntax/literals.js";
import {
  argumentsOf,
  descendants,
  field,
  isDefinition,
  lastName,
  literalsIn,
  type Node,
  nameOf,
  nodesOfType,
  ownNodes,
} from "../syntax/node.js";

const ASSERTING = /^_?(assert|check|verify|expect)|^(raises|warns|fail|deprecated_call)$/;
const INCIDENTAL = /^(print|debug|skip|xfail|skipTest|importorskip)$/;
const CATCHES_FAILURE = /^(AssertionError|Exception|BaseException)$/;

/** The checks that can run and fail the test: not those in dead code, in an uncollected test or under a handler. */
export function checksOf(root: Node, isTestFile: boolean): Assertion[] {
  const checks: Assertion[] = [];
  const mentions = groupBy(nodesOfType(root, "identifier"), (node) => node.value);
  const isUsed = (definition: Node): boolean => {
    const name = nameOf(definition);
    if (!isTestFile || /^(test|Test|set_?[uU]p|__)/.test(name) || field(definition, "superclasses")) return true;
    return (mentions.get(name)?.length ?? 0) > 1;
  };

  const visit = (node: Node, symbol: string): void => {
    const add = (what: Assertion["what"], nodes: Node[]): void => {
      for (const each of nodes) checks.push({ what, node: each, symbol });
    };
    const definition = undecorated(node);
    if (isDefinition(definition)) {
      if (!isUsed(definition)) return;
      const inner = symbol ? `${symbol}.${nameOf(definition)}` : nameOf(definition);
      for (const part of node.children) visit(part === definition ? (field(part, "body") ?? part) : part, inner);
    } else if (node.type === "assert_statement") {
      add("an assertion", node.children.slice(0, 1));
    } else if (node.type === "raise_statement") {
      add("an assertion", [node]);
    } else if (node.type === "call" && lastName(node) === "parametrize") {
      add("a case", rowsOf(argumentsOf(node)[1]));
    } else if (node.type === "call" && ASSERTING.test(lastName(node))) {
      add("an assertion", [node]);
    } else if (node.type === "call" && node.parent?.type === "expression_statement") {
      if (symbol && !INCIDENTAL.test(lastName(node))) add("a step", [node]);
    } else if (node.type === "assignment") {
      const value = field(node, "right");
      if (value && (isCollection(value) || isTextTable(value))) add("a case", rowsOf(value));
      else if (value && literalsIn(value).length > 0 && lastName(field(node, "left")) !== "pytestmark")
        add("a value", [value]);
    } else {
      const loop = node.type === "for_statement" ? field(node, "right") : undefined;
      if (loop && (isCollection(loop) || lastName(loop) === "range")) add("a case", rowsOf(loop));
      for (const child of reachableChildren(node)) visit(child, symbol);
    }
  };
  visit(root, "");
  return checks;
}

/** The rows of a table, without the `pytest.param` that may wrap one to mark it. */
function rowsOf(table: Node | undefined): Node[] {
  if (table && isTextTable(table)) {
    return table.text.split("\n").flatMap((line, index) => {
      const text = line.trim();
      return text ? [{ ...table, text, line: table.line + index, hash: hashOf([text]) }] : [];
    });
  }
  if (!table || !isCollection(table)) return table ? [table] : [];
  return table.children.flatMap((row) => {
    if (row.type !== "call" || lastName(row) !== "param") return [row];
    const values = argumentsOf(row).filter((value) => value.type !== "keyword_argument");
    return values.length === 1 ? values : [{ ...row, hash: hashOf(["tuple", ...values.map((value) => value.hash)]) }];
  });
}

/** Cases are often kept one a line in a long string. */
function isTextTable(node: Node): boolean {
  return (
    node.endLine > node.line &&
    descendants(node).some((inner) => inner.type === "string" && /^\w*("""|''')/.test(inner.text))
  );
}

/** The children that can run and whose failure would fail the test. */
function reachableChildren(node: Node): Node[] {
  const without = (name: string): Node[] => node.children.filter((child) => child.field !== name);
  switch (node.type) {
    case "module":
    case "block": {
      const end = node.children.findIndex(leaves);
      const reached = end < 0 ? node.children : node.children.slice(0, end + 1);
      // A later definition of a name replaces an earlier one.
      const bound = (statement: Node): string =>
        nameOf(undecorated(statement)) ||
        lastName(statement.type === "delete_statement" ? statement.children[0] : field(statement.children[0], "left"));
      const last = new Map(reached.map((statement) => [bound(statement), statement]));
      return reached.filter(
        (statement) => !isDefinition(undecorated(statement)) || last.get(bound(statement)) === statement,
      );
    }
    case "if_statement":
    case "while_statement":
      return truthOf(field(node, "condition")) === false
        ? node.children.filter((child) => child.type !== "block")
        : node.children;
    case "try_statement":
      return node.children.some(hidesFailure) ? without("body") : node.children;
    case "with_statement": {
      const calls = descendants(node.children[0]).filter((call) => /^(suppress|raises)$/.test(lastName(call)));
      return calls.some((call) => argumentsOf(call).some(catchesFailure)) ? without("body") : node.children;
    }
    default:
      return node.children;
  }
}

/** Whether the statements after this one can be passed over: it is, or guards, a `return` or `continue`. */
function leaves(statement: Node): boolean {
  const jumps = (node: Node): boolean => node.type === "return_statement" || node.type === "continue_statement";
  return (
    jumps(statement) ||
    (statement.type === "if_statement" && (field(statement, "consequence")?.children.some(jumps) ?? false))
  );
}

function catchesFailure(types: Node): boolean {
  return descendants(types).some((node) => CATCHES_FAILURE.test(lastName(node)));
}

function hidesFailure(clause: Node): boolean {
  if (clause.type !== "except_clause") return false;
  const types = field(clause, "value");
  const fails = ownNodes(clause).some(
    (node) => /^(raise|assert)_statement$/.test(node.type) || lastName(node) === "fail",
  );
  return !fails && (!types || catchesFailure(types));
}
