import { groupBy } from "../../collections.js";

/** A node of a syntax tree as plain data, less comments, empty statements and redundant parentheses. */
export interface Node {
  /** The grammar's name for it. */
  type: string;
  /** Its role in its parent, such as "body". */
  field: string | undefined;
  text: string;
  /** Where `text` starts in the decoded source. */
  start: number;
  line: number;
  endLine: number;
  parent: Node | undefined;
  children: Node[];
  /** Its own keywords and operators, joined by spaces. */
  operator: string;
  /** A name, the decoded text of a string with no interpolation, or a number in one spelling. */
  value: string | undefined;
  /** In Python, on a block or module that starts with one. Elsewhere, the comment just above the node. */
  docstring: string | undefined;
  /** Equal for two nodes that differ in formatting alone. */
  hash: number;
}

/** Trees are cut off at this depth, so recursion over one is safe. */
export const MAX_DEPTH = 100;

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.children.find((child) => child.field === name);
}

/** The node and all below it in source order, not looking inside those below it that `enter` refuses. */
export function descendants(root: Node | undefined, enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const visit = (node: Node): void => {
    found.push(node);
    if (node === root || enter(node)) node.children.forEach(visit);
  };
  if (root) visit(root);
  return found;
}

/** Nearest first. */
export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let at = node.parent; at; at = at.parent) found.push(at);
  return found;
}

export function argumentsOf(call: Node | undefined): Node[] {
  return field(call, "arguments")?.children ?? [];
}

/** The numbers and strings in an expression, as text, so that `1.5` and `"1.5"` are one. Signs are dropped. */
export function literalsIn(node: Node | undefined): string[] {
  return descendants(node).flatMap((inner) =>
    inner.value !== undefined && /^(string|integer|float|number)$/.test(inner.type) ? [inner.value] : [],
  );
}

/** Remembers a function of one object for as long as that object lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

export const allNodes = memoize((root: Node): readonly Node[] => descendants(root));

const nodesByType = memoize((root: Node) => groupBy(allNodes(root), (node) => node.type));

export function nodesOfType(root: Node, ...types: string[]): Node[] {
  return types.flatMap((type) => nodesByType(root).get(type) ?? []);
}
