import { withComments } from "../edit/lines.js";
import { contains, type Edit, rangeOf, type Source } from "../edit/source.js";
import { identifiersIn, isParameter, keyOf, occurrences, useOf } from "../edit/uses.js";
import { ancestors, field, type Node } from "../syntax/node.js";

/** What is left of a mutation's plausibility where a comment stands by the changed code, and so may contradict it. */
const BESIDE_COMMENT = 0.7;

/**
 * A factor for the plausibility of edits to `node`. It is 0 if they leave a sign of what was there: a name that is
 * unused or unbound, a comment about what is gone, or a line that is too long.
 */
export function traceFactor(source: Source, node: Node, edits: readonly Edit[]): number {
  const functions = ancestors(node).filter((outer) => outer.type === "function_definition");
  const [innermost] = functions;
  if (!innermost || edits.some((edit) => splitsComment(source, edit) || overflows(source, edit))) return 0;
  const lost = identifiersIn(innermost).filter((name) => isLost(source, name, edits));
  if (lost.some((name) => strands(name, lost, functions, source.root))) return 0;
  if (lost.some((name) => strandsDeclaration(name, lost, innermost))) return 0;
  const comments = commentsBy(source, node, edits);
  if (comments === "") return 1;
  const words = new Set(comments.toLowerCase().match(/\w{3,}/g));
  return lost.some(({ text }) => text !== "self" && words.has(text.toLowerCase())) ? 0 : BESIDE_COMMENT;
}

/** Whether an identifier is in text that is replaced, and is not written again. */
function isLost(source: Source, { start, line, text }: Node, edits: readonly Edit[]): boolean {
  const edit = edits.find((each) => each.start <= start && start < each.end);
  if (!edit) return false;
  const written = edits.map((each) => each.text).join(" ");
  if (edit.text.endsWith("\n")) return !written.includes(source.line(line).trim());
  const keptAt = edit.text && edits.length === 1 ? source.slice(edit).lastIndexOf(edit.text) : -1;
  if (keptAt >= 0) return start < edit.start + keptAt || start >= edit.start + keptAt + edit.text.length;
  return !written.split(/[^\p{L}\p{N}_]+/u).includes(text);
}

/** Whether losing an identifier leaves its variable, import or private attribute with no use or no value. */
function strands(name: Node, lost: readonly Node[], functions: readonly Node[], root: Node): boolean {
  const key = keyOf(name);
  if (key === "self" || key === "cls") return false;
  const isAttribute = key.startsWith(".");
  const binds = (node: Node): boolean => useOf(node) === "binds";
  const scope = isAttribute ? undefined : functions.find((outer) => occurrences(outer, key).some(binds));
  const members = isAttribute ? occurrences(root, name.text).filter(binds) : [];
  const all = [...occurrences(scope ?? root, key), ...members];
  const left = all.filter((node) => !lost.includes(node));
  if (!all.some(binds) || left.length === 0) return false;
  if (!left.some(binds)) return true;
  if (!scope) return left.every(binds) && (!isAttribute || /^\._(?!_.*__$)/.test(key));
  if (binds(name) && !left.some((node) => binds(node) && node.start <= firstUse(left))) return true;
  if (
    useOf(name) === "updates" &&
    !left.some((node) => useOf(node) === "updates") &&
    left.filter(binds).every(isEmpty)
  ) {
    return true;
  }
  return left
    .filter(binds)
    .some((node) => [isRead, isUsedInLoop].some((holds) => holds(node, all) && !holds(node, left)));
}

/** Whether a `global` or `nonlocal` statement is left naming a variable that its function no longer sets. */
function strandsDeclaration({ text }: Node, lost: readonly Node[], scope: Node): boolean {
  const left = occurrences(scope, text).filter((node) => !lost.includes(node));
  const isSet = (node: Node): boolean => useOf(node) === "binds" || node.parent?.type === "augmented_assignment";
  return left.some(({ parent }) => /^(global|nonlocal)_statement$/.test(parent?.type ?? "")) && !left.some(isSet);
}

function firstUse(names: readonly Node[]): number {
  const uses = names.filter((node) => useOf(node) !== "binds");
  const first = uses.find((node) => !ancestors(node).some((outer) => /comprehension|generator/.test(outer.type)));
  return first?.start ?? Number.POSITIVE_INFINITY;
}

/** Whether a variable starts as a number or an empty collection, and so is there to be updated. */
function isEmpty(binding: Node): boolean {
  return /^(\[\]|\{\}|""|''|\d+|[\w.]+\((list|set|int)?\))$/.test(field(binding.parent, "right")?.text ?? "");
}

/** Whether the value given by one binding can reach a read. */
function isRead(binding: Node, names: readonly Node[]): boolean {
  const outers = ancestors(binding);
  const assignment = outers.find((outer) => outer.type === "assignment");
  const repeated = outers.findLast((outer) => /^(for|while)_statement$|comprehension|generator/.test(outer.type));
  const from = assignment ? rangeOf(assignment).end : binding.start;
  // The caller sees an update to an argument, and so does the owner of an object that a variable only points to.
  const isShared = isParameter(binding) || !isEmpty(binding);
  return names.some((node) => {
    const counts = useOf(node) === "reads" || (useOf(node) === "updates" && isShared);
    return counts && (node.start >= from || (repeated !== undefined && contains(repeated, node)));
  });
}

function isUsedInLoop(binding: Node, names: readonly Node[]): boolean {
  const loop = ancestors(binding).find(({ type }) => type.endsWith("_statement") || type === "for_in_clause");
  const body = loop?.type === "for_in_clause" ? loop.parent : loop?.type === "for_statement" ? loop : undefined;
  return body !== undefined && names.some((node) => node !== binding && contains(body, node));
}

/** An edit of whole lines takes their comments along. Any other must not reach into one. */
function splitsComment(source: Source, edit: Edit): boolean {
  return source.hasComment(edit) && edit.start !== source.startOf(source.lineAt(edit.start));
}

function overflows(source: Source, { start, end, text }: Edit): boolean {
  const [from, to] = [source.startOf(source.lineAt(start)), source.startOf(source.lineAt(end) + 1)];
  const width = (lines: string): number => Math.max(...lines.split("\n").map((line) => line.length));
  const after = source.text.slice(from, start) + text + source.text.slice(end, to);
  return width(after) > Math.max(88, width(source.text.slice(from, to)) + 2);
}

/** The comments that stay on the node's line, above its statement, and first in the branch that the statement opens. */
function commentsBy(source: Source, node: Node, edits: readonly Edit[]): string {
  const statement = [node, ...ancestors(node)].find((at) => at.parent?.type === "block" || at.type === "elif_clause");
  let first = statement?.line ?? node.line;
  // A comment may describe the whole paragraph below it.
  for (const earlier of statement?.parent?.children.toReversed() ?? []) {
    if (earlier.endLine === first - 1 && earlier.line === earlier.endLine) first = earlier.line;
  }
  first = withComments(source, { first, last: first }).first;
  let last = node.line;
  while (source.isComment(last + 1) && source.indentOf(last + 1).length > source.indentOf(first).length) last++;
  let comments = "";
  for (let at = source.startOf(first); at < source.startOf(last + 1); at++) {
    if (source.text[at] === source.code[at] && (source.text[at] !== " " || comments === "")) continue;
    if (!edits.some((edit) => edit.start <= at && at < edit.end && edit.text === "")) comments += source.text[at];
  }
  return comments.trim();
}
