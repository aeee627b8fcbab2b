import { MODULE } from "../language.js";
import { allNodes, ancestors, memoize, type Node } from "../syntax/node.js";
import type { OutlineSyntax } from "../syntax/outline.js";
import type { Dialect, Subject } from "./dialect.js";
import { isFunction } from "./expressions.js";

const symbolsByNode = memoize(
  ({ definitions }: OutlineSyntax) =>
    new Map(
      [...definitions].flatMap(([symbol, { node, redefinitions }]) =>
        symbol === MODULE ? [] : [node, ...redefinitions].map((each): [Node, string] => [each, symbol]),
      ),
    ),
);

/** The innermost definition that a node is or lies in; empty at the top level. */
export function definitionAround(node: Node, { outlineOf }: Dialect): string {
  const chain = [node, ...ancestors(node)];
  const symbols = symbolsByNode(outlineOf(chain.at(-1) ?? node));
  return symbols.get(chain.find((each) => symbols.has(each)) ?? node) ?? "";
}

/** The test that a node declares or lies in, after the groups around it; empty if there is none. */
export function testAround(node: Node, { tests }: Dialect): string {
  return [node, ...ancestors(node)]
    .flatMap((each) => tests.declaredBy(each)?.name ?? [])
    .reverse()
    .join(" > ");
}

export function symbolAround(node: Node, dialect: Dialect): string {
  return testAround(node, dialect) || definitionAround(node, dialect);
}

/** The nodes that declare a file's tests and groups, by their full names. */
export function testsOf(root: Node, dialect: Dialect): ReadonlyMap<string, Node> {
  const known =
    testsByRoot.get(root) ??
    new Map(
      allNodes(root).flatMap((node) => (dialect.tests.declaredBy(node) ? [[testAround(node, dialect), node]] : [])),
    );
  testsByRoot.set(root, known);
  return known;
}

const testsByRoot = new WeakMap<Node, ReadonlyMap<string, Node>>();

/** Whether a node of a test file lies in a test or helper that the pristine file doesn't have. */
export function isInAddedTest(node: Node, { original, dialect }: Subject): boolean {
  if (!original) return true;
  const [test, definition] = [testAround(node, dialect), definitionAround(node, dialect)];
  if (test) return !testsOf(original, dialect).has(test);
  return definition !== "" && !dialect.outlineOf(original).definitions.has(definition);
}

/** The pristine version of the definition, or of the top-level code, that a node lies in. */
export function originalAround(node: Node, { original, dialect }: Subject): Node | undefined {
  const symbol = definitionAround(node, dialect);
  const definition = original && dialect.outlineOf(original).definitions.get(symbol);
  // With overloads, the code is in the last of the definitions.
  return symbol ? (definition?.redefinitions.at(-1) ?? definition?.node) : original;
}

export function enclosingFunction(node: Node): Node | undefined {
  return ancestors(node).find(isFunction);
}

/** The largest expression around a node, which is enough evidence without the block that it guards. */
export function statementPart(node: Node): Node {
  return [node, ...ancestors(node)].find((at) => /_(statement|declaration)$/.test(at.parent?.type ?? "")) ?? node;
}

export const hashesIn = memoize((root: Node) => new Set(allNodes(root).map(({ hash }) => hash)));
