import { linesOf, replaceLines, textOf, withComments } from "../edit/lines.js";
import type { Source } from "../edit/source.js";
import { identifiersIn, isBoundAt, keyOf, occurrences, useOf } from "../edit/uses.js";
import { enclosingFunction, field, type Node, nameOf } from "../syntax/node.js";
import { isSimple, JUMP, neighbour, reindented, stepsWhile } from "./blocks.js";
import { isMovable } from "./off-limits.js";
import type { Candidate, Operator } from "./operator.js";

/** Makes two branches exclude each other, or lets both be taken. */
function* chains(node: Node, source: Source): Iterable<Candidate> {
  const previous = neighbour(node, -1);
  const earlier = previous?.type === "block" ? node.parent : previous;
  const branch = field(earlier, "consequence");
  if (!earlier || !branch || !node.parent || JUMP.test(branch.children.at(-1)?.type ?? "")) return;
  if (!/^(if_statement|elif_clause)$/.test(node.type) || areExclusive(earlier, node)) return;
  if (node.type === "elif_clause" && isMovable(node.parent) && !neighbour(node, 1)) {
    const edits = [{ start: node.start, end: node.start + 2, text: "" }];
    yield { kind: "if for elif", plausibility: 0.75, edits, at: branch.children[0] };
  }
  if (node.type !== "if_statement" || earlier !== previous || field(earlier, "alternative")) return;
  const last = linesOf(source, earlier)?.last;
  if (!last || !isMovable(node) || !isMovable(earlier) || !field(node, "consequence")) return;
  const edit = { start: source.startOf(last + 1), end: node.start, text: `${source.indentOf(node.line)}el` };
  // Where the second test reads what only the first branch binds, the two can't be alternatives.
  if (source.hasComment(edit) || !keepsBindings(branch, earlier, node)) return;
  yield { kind: "elif for if", plausibility: 0.85, edits: [edit], at: branch.children[0] };
}

/** Whether two branches compare one value with different constants, and the first leaves that value as it is. */
function areExclusive(first: Node, second: Node): boolean {
  const [a, b] = [first, second].map((branch) => field(branch, "condition"));
  const subject = a?.children[0];
  const isCase = (test: Node | undefined): boolean => /^(==|in|is)$/.test(test?.operator ?? "");
  if (!subject || !isCase(a) || !isCase(b) || subject.hash !== b?.children[0]?.hash) return false;
  return changedBy(field(first, "consequence") ?? first, subject).length === 0;
}

/** Swaps two statements where one changes what the other uses. */
function* swapped(node: Node, source: Source): Iterable<Candidate> {
  const next = node.parent?.type === "block" ? neighbour(node, 1) : undefined;
  const isShort = (one: Node): boolean => isSimple(one) || (one.type === "if_statement" && one.endLine - one.line < 4);
  if (!next || !isShort(node) || !isShort(next) || !isMovable(node) || !isMovable(next)) return;
  if (changedBy(node, next).length + changedBy(next, node).length === 0 || !keepsBindings(node, node, next)) return;
  const [first, second] = [linesOf(source, node), linesOf(source, next)];
  if (!first || !second || !textOf(source, second).endsWith("\n")) return;
  const [upper, lower] = [withComments(source, first), withComments(source, second)];
  if (upper.first < first.first && lower.first === second.first) return;
  const [above, below] = [textOf(source, upper), textOf(source, lower)];
  const edits = above === below ? undefined : [replaceLines(source, upper, below), replaceLines(source, lower, above)];
  yield { kind: "swapped statements", plausibility: 0.7, edits };
}

/** Moves the last statement of a branch or loop to after it. */
function* movedOut(node: Node, source: Source): Iterable<Candidate> {
  const block = node.parent;
  const holder = block?.parent?.type.endsWith("_clause") ? block.parent.parent : block?.parent;
  if (block?.type !== "block" || !holder || !/^(if|for)_statement$/.test(holder.type)) return;
  if (!neighbour(node, -1) || neighbour(node, 1) || !isSimple(node) || !isMovable(holder) || stepsWhile(node)) return;
  const lines = linesOf(source, node);
  const isLoop = holder.type === "for_statement";
  if (
    !lines ||
    linesOf(source, holder)?.last !== lines.last ||
    !keepsBindings(isLoop ? (field(holder, "left") ?? block) : block, holder, node)
  )
    return;
  const moved = withComments(source, lines);
  const text = reindented(source, moved, node, holder);
  const edits = text ? [replaceLines(source, moved, text)] : undefined;
  yield { kind: "moved out of block", plausibility: isLoop ? 0.45 : 0.75, edits, at: holder };
}

/** Moves the statement after a branch or loop to its end. */
function* movedIn(node: Node, source: Source): Iterable<Candidate> {
  const previous = node.parent?.type === "block" ? neighbour(node, -1) : undefined;
  if (!previous || !/^(if|for)_statement$/.test(previous.type) || !isSimple(node) || stepsWhile(node)) return;
  const lastClause = previous.children.at(-1);
  const inner = (lastClause?.type === "block" ? lastClause : lastClause?.children.at(-1))?.children.at(-1);
  const [lines, end] = [linesOf(source, node), linesOf(source, previous)?.last];
  if (!inner || !lines || !end || JUMP.test(inner.type) || !linesOf(source, inner) || !isMovable(previous)) return;
  const moved = withComments(source, lines);
  const text = reindented(source, moved, node, inner);
  const isAdjacent = textOf(source, { first: end + 1, last: moved.first - 1 }).trim() === "";
  if (!text || !isAdjacent || !keepsBindings(node, node)) return;
  const edits = [replaceLines(source, { first: end + 1, last: moved.last }, text)];
  yield { kind: "moved into block", plausibility: previous.type === "if_statement" ? 0.8 : 0.55, edits };
}

/** Sets a variable once before a loop and not at the start of each turn, so that one turn's value leaks into the next. */
function* hoisted(node: Node, source: Source): Iterable<Candidate> {
  const loop = node.parent?.parent;
  const [left, right] = node.children[0]?.type === "assignment" ? node.children[0].children : [];
  if (loop?.type !== "for_statement" || left?.type !== "identifier" || !right || !node.parent) return;
  const isChangedLater = occurrences(node.parent, left.text).some((name) => name !== left && useOf(name) !== "reads");
  const lines = linesOf(source, node);
  if (
    !lines ||
    !isChangedLater ||
    neighbour(node, -1) ||
    !/^(\[\]|\{\}|set\(\)|None|True|False|0|""|'')$/.test(right.text)
  )
    return;
  if (source.isComment(node.line - 1) || source.isBlank(lines.last + 1)) return;
  const text = reindented(source, lines, node, loop);
  const before = { first: loop.line, last: loop.line - 1 };
  const edits = text ? [replaceLines(source, before, text), replaceLines(source, lines, "")] : undefined;
  yield { kind: "moved out of block", plausibility: 0.85, edits };
}

function changedBy(statement: Node, user: Node): Node[] {
  return identifiersIn(statement).filter(
    (name) => useOf(name) !== "reads" && occurrences(user, keyOf(name)).length > 0,
  );
}

/** Whether all that `code` binds, or all of that which `user` names, already has a value at `place`. */
function keepsBindings(code: Node, place: Node, user = code): boolean {
  const isConstructor = nameOf(enclosingFunction(code)) === "__init__";
  return changedBy(code, user).every((name) => {
    if (useOf(name) !== "binds") return true;
    return name.field === "attribute" ? !isConstructor : isBoundAt(name.text, place);
  });
}

export const orderOperators: Operator[] = [chains, swapped, movedOut, movedIn, hoisted];
