import { dottedName, isFunction, stringOf } from "../c-like/expressions.js";
import { argumentsOf, field, type Node } from "../syntax/node.js";
import { boundedName } from "../syntax/values.js";

export const COMMON_JS = "module.exports";

/** An expression without the casts around it, which have no effect when the code runs. */
export function uncast(node: Node | undefined): Node | undefined {
  if (node?.type === "type_assertion") return uncast(node.children.at(-1));
  return node && /^(as|satisfies|non_null)_expression$/.test(node.type) ? uncast(node.children[0]) : node;
}

/** The name that a declaration, a member or a variable is given in its own syntax. */
export function ownName(node: Node | undefined): string {
  const name = field(node, "name") ?? field(node, "key") ?? field(node, "property");
  return boundedName(name?.value ?? stringOf(name?.children[0]) ?? name?.text.replace(/\s+/g, "") ?? "");
}

/** The symbol behind the target of an assignment: `exports.f` is `f`, and `A.prototype.m` is `A.m`. */
export function targetName(target: Node | undefined): string {
  const name = dottedName(uncast(target));
  if (name === "exports") return COMMON_JS;
  if (!name && target?.type === "subscript_expression") return targetName(field(target, "object"));
  return name.replace(/^((module\.)?exports|this)\.|\.prototype(?=\.|$)/g, "");
}

/** The module that an expression loads, as `require("a")`, `require("a").b` and `await import("a")` do. */
export function requiredModule(expression: Node | undefined): string | undefined {
  const node = uncast(expression);
  if (node?.type === "member_expression" || node?.type === "await_expression") return requiredModule(node.children[0]);
  if (node?.type !== "call_expression") return undefined;
  return /^(require|import)$/.test(node.children[0]?.text ?? "") ? stringOf(argumentsOf(node)[0]) : undefined;
}

/**
 * The functions of a call that only wrap a module's code: one that is called at once, the factory that a UMD header is
 * given, or the argument of AMD's `define`.
 */
export function wrappersIn(call: Node): Node[] {
  const callee = field(call, "function");
  const invoked = /^(call|apply)$/.test(field(callee, "property")?.value ?? "") ? field(callee, "object") : callee;
  const factories = argumentsOf(call).filter(isFunction);
  if (invoked && isFunction(invoked)) return factories.length > 0 ? factories : [invoked];
  return callee?.value === "define" ? factories : [];
}
