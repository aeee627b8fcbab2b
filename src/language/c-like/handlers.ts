import { descendants, field, type Node } from "../syntax/node.js";
import { dottedName, isConstant } from "./expressions.js";

const REPORTING = /(^|\.)(console|log|logger|slog|debug)(\.|$)|^(fmt\.F?[pP]rint\w*|print(ln)?)$|(^|\.)(warn|log)$/i;

/** Whether a handler hands the error in this variable to something other than a log. */
export function usesError(handler: Node | undefined, variable: string, ignores?: (node: Node) => boolean): boolean {
  const isDiscard = (node: Node) => node.operator === "void" || field(node, "left")?.value === "_";
  const isAssigned = (node: Node) => node.field === "left" && node.parent?.type !== "binary_expression";
  return descendants(handler, (node) => !isReport(node) && !isDiscard(node) && !ignores?.(node)).some(
    (node) => node.type === "identifier" && node.value === variable && !isAssigned(node),
  );
}

function isReport(node: Node): boolean {
  return node.type === "call_expression" && REPORTING.test(dottedName(node));
}

/** Whether a statement does no more than log, skip ahead, or return or assign a constant. */
export function isInert(statement: Node): boolean {
  const inner = /^(return|expression)_statement$/.test(statement.type) ? statement.children[0] : statement;
  if (!inner || /^(continue|break)_statement$/.test(inner.type)) return true;
  const value = inner.type.startsWith("assignment_") ? field(inner, "right") : inner;
  return value !== undefined && (isReport(value) || isConstant(value) || value.value === "NaN");
}
