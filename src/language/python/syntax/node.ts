import { ancestors, descendants, field, type Node } from "../../syntax/node.js";

export * from "../../syntax/node.js";

/** What runs as part of the node itself: nested functions, lambdas and classes are not entered. */
export function ownNodes(root: Node | undefined): Node[] {
  return descendants(root, (node) => !isDefinition(node) && node.type !== "lambda");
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

/** The last name of `a.b.c`, or of the function in a call. */
export function lastName(node: Node | undefined): string {
  if (node?.type === "call") return lastName(field(node, "function"));
  if (node?.type === "attribute") return field(node, "attribute")?.value ?? "";
  return node?.type === "identifier" ? (node.value ?? "") : "";
}
