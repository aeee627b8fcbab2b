import { argumentsOf, field, lastName, memoize, type Node } from "./node.js";

const SCALARS = new Set(["integer", "float", "true", "false", "none", "ellipsis"]);
const COLLECTIONS = new Set(["tuple", "list", "set", "dictionary"]);
const COMPOUNDS = new Set(["pair", "unary_operator", "binary_operator", "case_pattern", "union_pattern"]);
const CONSTRUCTORS =
  /^([A-Z].*|date|time|datetime|timedelta|dict|list|tuple|set|frozenset|float|int|str|bytes|iter|fromisoformat)$/;

export function isCollection(node: Node): boolean {
  return COLLECTIONS.has(node.type);
}

/** Whether an expression is built of literals alone, as `[1, -2]` and `Decimal("0.5")` are. */
export const isConstant: (node: Node) => boolean = memoize((node: Node): boolean => {
  if (node.type === "string") return node.value !== undefined;
  if (node.type === "call") return CONSTRUCTORS.test(lastName(node)) && argumentsOf(node).every(isConstant);
  if (node.type === "keyword_argument") return node.children.slice(1).every(isConstant);
  const compound = isCollection(node) || COMPOUNDS.has(node.type) || /^(tuple|list)_pattern$/.test(node.type);
  return compound ? node.children.every(isConstant) : SCALARS.has(node.type);
});

/** The truth of an expression, where that is the same whatever its variables hold. */
export function truthOf(node: Node | undefined): boolean | undefined {
  const [first, second] = node?.children ?? [];
  switch (node?.type) {
    case "true":
      return true;
    case "false":
    case "none":
      return false;
    case "integer":
    case "float":
      return node.value !== "0";
    case "string":
      return node.value === undefined ? undefined : node.value !== "";
    case "list":
    case "tuple":
      return first === undefined ? false : undefined;
    case "not_operator": {
      const inner = truthOf(first);
      return inner === undefined ? undefined : !inner;
    }
    case "boolean_operator": {
      const decisive = node.operator === "or";
      // `x or not x`, and `x and not x`.
      if (second?.type === "not_operator" && second.children[0]?.hash === first?.hash) return decisive;
      const sides = [truthOf(first), truthOf(second)];
      return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
    }
    case "comparison_operator":
      return /^(==|is)$/.test(node.operator) && first?.hash === second?.hash ? true : undefined;
    case "call":
      return lastName(field(node, "function")) === "bool" ? truthOf(argumentsOf(node)[0]) : undefined;
    default:
      return undefined;
  }
}
