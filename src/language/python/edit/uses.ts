import { groupBy } from "../../../collections.js";
import { ancestors, descendants, field, memoize, type Node } from "../syntax/node.js";
import { contains } from "./source.js";

/** A variable is bound by `x = 1` or `import x`, and updated by `x += 1`, `x[0] = 1` or a statement `x.add(1)`. */
export type Use = "binds" | "updates" | "reads";

const GROUPS = /^(tuple_pattern|list_pattern|list_splat_pattern|dictionary_splat_pattern|dotted_name)$/;
const BINDERS = /^(parameters|lambda_parameters|typed_parameter|as_pattern_target|import_(from_)?statement)$/;
const UPDATERS = /^(add|append|appendleft|extend|insert|update|setdefault|discard|remove|clear|sort|reverse)$/;

/** What an identifier does to the variable or attribute that it names. */
export function useOf(identifier: Node): Use {
  let node = (identifier.field === "attribute" && identifier.parent) || identifier;
  while (node.parent && GROUPS.test(node.parent.type)) node = node.parent;
  const { parent } = node;
  if (!parent) return "reads";
  if (node.field === "name" || node.field === "alias" || BINDERS.test(parent.type)) return "binds";
  if (node.field === "left" && /^(assignment|for_statement|for_in_clause)$/.test(parent.type)) return "binds";
  const target = node.field === "value" && parent.type === "subscript" ? parent : node;
  if (target.field === "left" && target.parent?.type.endsWith("assignment")) return "updates";
  const isCalled = parent.field === "function" && parent.parent?.parent?.type === "expression_statement";
  return isCalled && UPDATERS.test(field(parent, "attribute")?.text ?? "") ? "updates" : "reads";
}

/** A variable's name, or an attribute's with a dot before it. */
export function keyOf(identifier: Node): string {
  return identifier.field === "attribute" ? `.${identifier.text}` : identifier.text;
}

/** The identifiers below a node in source order, less the keywords of arguments. */
export const identifiersIn = memoize((scope: Node): readonly Node[] =>
  descendants(scope).filter(
    (node) => node.type === "identifier" && !(node.field === "name" && node.parent?.type === "keyword_argument"),
  ),
);

const byKey = memoize((scope: Node) => groupBy(identifiersIn(scope), keyOf));

export function occurrences(scope: Node, key: string): readonly Node[] {
  return byKey(scope).get(key) ?? [];
}

export function isParameter(identifier: Node): boolean {
  const holder = identifier.parent?.type.endsWith("splat_pattern") ? identifier.parent.parent : identifier.parent;
  return /parameters?$/.test(holder?.type ?? "") && identifier.field !== "value";
}

/** Whether a local variable has been given a value on every path to a place. */
export function isBoundAt(name: string, place: Node): boolean {
  const scope = ancestors(place).findLast(({ type }) => type === "function_definition");
  return (scope ? occurrences(scope, name) : []).some((binding) => {
    const holder = ancestors(binding).find(({ type }) => /_statement$|^lambda$|_definition$|_clause$/.test(type));
    if (!holder?.parent || useOf(binding) !== "binds") return false;
    if (isParameter(binding)) return contains(holder, place);
    if (holder.type === "for_statement") return contains(field(holder, "body") ?? binding, place);
    if (holder.endLine >= place.line || holder.type !== "expression_statement") return false;
    return contains(holder.parent, place) && field(holder.children[0], "right") !== undefined;
  });
}
