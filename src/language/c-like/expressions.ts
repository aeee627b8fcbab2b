import { argumentsOf, field, memoize, type Node } from "../syntax/node.js";

// This folder holds what JavaScript and Go share. Their grammars give the same names to the nodes that it reads.

const MAX_NAME = 200;
const SCALARS = new Set(["string", "number", "true", "false", "null", "undefined", "nil"]);
const COLLECTIONS = new Set(["array", "object", "literal_value"]);
const COMPOUNDS = new Set(["unary_expression", "binary_expression", "expression_list", "arguments"]);
const CONSTRUCTORS = /^([A-Z]\w*|Object\.freeze|errors\.New|time\.Date|u?int\d*|float\d+|string|byte|rune)$/;

/** The names in `a.b["c"]`, joined by dots. A call stands for what it calls. Empty if there is no such name. */
export function dottedName(node: Node | undefined): string {
  if (node?.type === "identifier") return node.value ?? "";
  if (node?.type === "this" || node?.type === "meta_property") return node.text;
  if (node?.type === "call_expression") return dottedName(field(node, "function"));
  const name = lastName(node);
  const base = name && dottedName(field(node, "object"));
  return base ? `${base}.${name}`.slice(0, MAX_NAME) : "";
}

/** The last name of `a.b.c`, or of the function in a call. */
export function lastName(node: Node | undefined): string {
  if (node?.type === "call_expression") return lastName(field(node, "function"));
  if (node?.type === "member_expression") return field(node, "property")?.value ?? "";
  if (node?.type === "subscript_expression") return stringOf(field(node, "index")) ?? "";
  return node?.type === "identifier" ? (node.value ?? "") : "";
}

/** The text of a string, or of strings joined by `+`. */
export function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === "string") return node.value;
  if (node?.type !== "binary_expression" || node.operator !== "+") return undefined;
  const [left, right] = node.children.map(stringOf);
  return left === undefined || right === undefined ? undefined : left + right;
}

export function isFunction(node: Node | undefined): boolean {
  return /^(function_(declaration|expression)|arrow_function|method_(definition|declaration))$/.test(node?.type ?? "");
}

/** The items of an array, an object or a composite literal. Undefined for any other node. */
export function itemsOf(node: Node | undefined): Node[] | undefined {
  const literal = node?.type === "composite_literal" ? field(node, "body") : node;
  return literal && COLLECTIONS.has(literal.type) ? literal.children : undefined;
}

/** The statements of a block, or the one statement that stands in a block's place. */
export function statementsOf(node: Node | undefined): Node[] {
  return node?.type === "block" ? node.children : node ? [node] : [];
}

/** Whether an expression is built of literals alone, as `[1, -2]` and `new Date("2024-06-17")` are. */
export const isConstant: (node: Node) => boolean = memoize((node: Node): boolean => {
  if (node.type === "pair" || node.type === "type_conversion_expression")
    return node.children.slice(1).every(isConstant);
  if (node.type === "call_expression" || node.type === "new_expression") {
    const name = dottedName(node.children[0]);
    return (CONSTRUCTORS.test(name) || name === "Promise.resolve") && argumentsOf(node).every(isConstant);
  }
  const parts = itemsOf(node) ?? (COMPOUNDS.has(node.type) ? node.children : undefined);
  return parts ? parts.every(isConstant) : SCALARS.has(node.type);
});

/** The truth of an expression, where that is the same whatever its variables hold. */
export function truthOf(node: Node | undefined): boolean | undefined {
  if (!node) return undefined;
  if (SCALARS.has(node.type)) return node.type === "true" || Boolean(node.value && node.value !== "0");
  if (!/^(!|&&|\|\|)$/.test(node.operator)) return undefined;
  const [first, second] = node.children.map(truthOf);
  if (node.operator === "!") return first === undefined ? undefined : !first;
  const decisive = node.operator === "||";
  if (first === decisive || second === decisive) return decisive;
  return first === undefined || second === undefined ? undefined : !decisive;
}

/** What a function returns before it does anything else. */
export function firstAnswerOf(definition: Node): Node | undefined {
  const body = field(definition, "body");
  if (body?.type !== "block") return body;
  const [first] = body.children;
  return first?.type === "return_statement" ? first.children[0] : undefined;
}
