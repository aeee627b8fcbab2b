import { type Lines, textOf } from "../edit/lines.js";
import type { Source } from "../edit/source.js";
import { identifiersIn, keyOf, occurrences } from "../edit/uses.js";
import { ancestors, field, type Node } from "../syntax/node.js";
import { isMovable } from "./off-limits.js";

export const JUMP = /^(return|raise|break|continue)_statement$/;

export function isSimple(node: Node): boolean {
  return (node.type === "expression_statement" || node.type === "delete_statement") && isMovable(node);
}

export function neighbour(node: Node, step: 1 | -1): Node | undefined {
  return node.parent?.children[node.parent.children.indexOf(node) + step];
}

/** Whether a statement changes what a `while` around it tests. Without it, the loop may never end. */
export function stepsWhile(statement: Node): boolean {
  const condition = field(
    ancestors(statement).find(({ type }) => type === "while_statement"),
    "condition",
  );
  if (!condition) return false;
  return identifiersIn(statement).some(
    (name) => name.text !== "self" && occurrences(condition, keyOf(name)).length > 0,
  );
}

/** Lines moved from the depth of one statement to that of another. Undefined if that would change a string. */
export function reindented(source: Source, lines: Lines, from: Node, to: Node): string | undefined {
  const [text, before, after] = [textOf(source, lines), source.indentOf(from.line), source.indentOf(to.line)];
  const all = text.split("\n");
  if (/"""|'''|\\\n/.test(text) || all.some((line) => line.trim() !== "" && !line.startsWith(before))) return undefined;
  return all.map((line) => (line.trim() === "" ? line : after + line.slice(before.length))).join("\n");
}
