import type { Definition, Span } from "../language.js";
import type { Node } from "../syntax/node.js";

const MAX_SIGNATURE = 400;

/** A definition's lines. Its header is the first line after any decorators. */
export function spansOf(first: Node, others: readonly Node[]): Definition["spans"] {
  const spanOf = (node: Node): Span => ({
    startLine: node.line,
    headerLine: node.children.find(({ type }) => type !== "decorator")?.line ?? node.line,
    endLine: node.endLine,
  });
  return [spanOf(first), ...others.map(spanOf)];
}

/** A node's text up to where its last part, such as a body, starts. It is given as one line, without comments. */
export function textBefore(node: Node, last: Node | undefined): string {
  const end = last ? last.start - node.start : node.text.length;
  return node.text
    .slice(0, Math.min(end, 10 * MAX_SIGNATURE))
    .replace(/\/\*[\s\S]*?\*\/|(^|\s)\/\/.*/g, " ")
    .replace(/\s+/g, " ")
    .replace(/(?<=\() |,? (?=\))/g, "")
    .replace(/ ?(=>|[=:;])? ?$/, "")
    .slice(0, MAX_SIGNATURE);
}
