import { groupBy } from "../../../collections.js";

/** A node of a Python syntax tree as plain data, less comments, docstrings, `pass` and redundant parentheses. */
export interface Node {
  /** The grammar's name for it. */
  type: string;
  /** Its role in its parent, such as "body". */
  field: string | undefined;
  text: string;
  line: number;
  endLine: number;
  parent: Node | undefined;
  children: Node[];
  /** Its own keywords and operators, joined by spaces. */
  operator: string;
  /** A name, the decoded text of a string with no interpolation, or a number in one spelling. */
  value: string | undefined;
  /** On a block or module that starts with one. */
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

/** What runs as part of the node itself: nested functions, lambdas and classes are not entered. */
export function ownNodes(root: Node | undefined): Node[] {
  return descendants(root, (node) => !isDefinition(node) && node.type !== "lambda");
}

/** Nearest first. */
export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let at = node.parent; at; at = at.parent) found.push(at);
  return found;
}

export function isDefinition(node: Node): boolean {
  return node.type === "function_definition" || node.type === "class_definition";
}

export function nameOf(definition: Node | undefined): string {
  return field(definition, "name")?.value ?? "";
}

export function enclosingFunction(node: Node): Node | undefined {
  return ancestors(node).find((outer) => outer.type === "function_definition");
}

/** The dotted path of the definition that the node is, decorates or lies in; empty at the top level. */
export function symbolOf(node: Node): string {
  const names: string[] = [];
  for (let at: Node | undefined = node, from = node; at; from = at, at = at.parent) {
    if (isDefinition(at)) names.unshift(nameOf(at));
    else if (at.type === "decorated_definition" && !isDefinition(from)) names.unshift(nameOf(at.children.at(-1)));
  }
  return names.join(".");
}

export function argumentsOf(call: Node | undefined): Node[] {
  return field(call, "arguments")?.children ?? [];
}

/** The last name of `a.b.c`, or of the function in a call. */
export function lastName(node: Node | undefined): string {
  if (node?.type === "call") return lastName(field(node, "function"));
  if (node?.type === "attribute") return field(node, "attribute")?.value ?? "";
  return node?.type === "identifier" ? (node.value ?? "") : "";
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
