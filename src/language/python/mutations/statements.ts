import { linesOf, removeLines, replaceLines, withComments } from "../edit/lines.js";
import { type Edit, replace, type Source } from "../edit/source.js";
import { identifiersIn, isBoundAt, useOf } from "../edit/uses.js";
import { ancestors, descendants, enclosingFunction, field, lastName, type Node, nameOf } from "../syntax/node.js";
import { isSimple, JUMP, neighbour, reindented, stepsWhile } from "./blocks.js";
import { isMovable, isOffLimits } from "./off-limits.js";
import type { Candidate, Operator } from "./operator.js";

const LOOP = /^(for|while)_statement$/;
/** A longer branch is a feature, and not a special case that someone could forget. */
const MOST_LINES = 8;

function* droppedStatements(node: Node, source: Source): Iterable<Candidate> {
  if (node.parent?.type !== "block" || !canGo(node)) return;
  if (node.type === "break_statement" || node.type === "continue_statement") {
    const loop = ancestors(node).find(({ type }) => LOOP.test(type));
    // A loop's `else` has no purpose without a `break`.
    if (!endsWhile(node) && !field(loop, "alternative"))
      yield { kind: `dropped ${node.text}`, plausibility: 0.75, edits: remove(source, node) };
  }
  if (!isSimple(node) || stepsWhile(node)) return;
  const [expression] = node.children;
  const target = expression?.type === "assignment" ? field(expression, "left") : undefined;
  const scope = enclosingFunction(node);
  if (target?.type === "attribute" && /^__(init|new|post_init|setstate)__$/.test(nameOf(scope))) return;
  if (target?.type.endsWith("_pattern") || expression?.type === "yield" || lastName(expression) === "__init__") return;
  if (target?.type === "identifier" && !isBoundAt(target.text, node)) return;
  const kind = expression?.type === "call" || expression?.type === "await" ? "dropped step" : "dropped update";
  yield { kind, plausibility: 0.8, edits: remove(source, node) };
}

function* droppedBranches(node: Node, source: Source): Iterable<Candidate> {
  const body = field(node, "consequence") ?? field(node, "body");
  const clauses = node.children.filter((child) => child.field === "alternative");
  const [at, last] = [body?.children[0], body?.children.at(-1)];
  if (!at || !body || body.endLine - node.line > MOST_LINES) return;
  const kind = last?.type === "raise_statement" ? "dropped guard" : "dropped special case";
  const plausibility = kind === "dropped guard" ? 0.7 : 0.9;
  if (node.type === "elif_clause" && node.parent && isMovable(node.parent)) {
    yield { kind, plausibility, edits: remove(source, node), at };
  }
  if (node.type === "else_clause" && node.parent?.type === "if_statement" && isMovable(node.parent)) {
    if (!bindsVariable(body) && last?.type !== "return_statement" && !endsWhile(node)) {
      yield { kind, plausibility: 0.65, edits: remove(source, node), at };
    }
  }
  if (node.type !== "if_statement" || !isMovable(node) || endsWhile(node)) return;
  const [next] = clauses;
  if (!next) {
    if (canGo(node)) yield { kind, plausibility, edits: remove(source, node), at };
    return;
  }
  const [whole, kept] = [linesOf(source, node), linesOf(source, next)];
  if (!whole || !kept || source.isComment(next.line - 1)) return;
  const { first } = withComments(source, whole);
  if (next.type === "elif_clause") {
    const edits = [{ start: source.startOf(first), end: next.start + 2, text: source.indentOf(node.line) }];
    yield { kind, plausibility, edits, at };
  } else {
    const inner = field(next, "body")?.children[0];
    const text =
      inner && inner.line > next.line && reindented(source, { first: next.line + 1, last: kept.last }, inner, node);
    if (text) yield { kind, plausibility: 0.8, edits: [replaceLines(source, { first, last: whole.last }, text)], at };
  }
}

function* jumps(node: Node): Iterable<Candidate> {
  const loop = ancestors(node).find(({ type }) => LOOP.test(type));
  if (node.type === "continue_statement") {
    yield { kind: "break for continue", plausibility: 0.75, edits: [replace(node, "break")] };
  }
  // A `continue` that ends the loop's body would do nothing, and no one would write it.
  if (
    node.type === "break_statement" &&
    loop?.type === "for_statement" &&
    loop.endLine > node.endLine &&
    !field(loop, "alternative")
  ) {
    yield { kind: "continue for break", plausibility: 0.75, edits: [replace(node, "continue")] };
  }
}

/** Lets the clean-up of `try`/`finally` run only when nothing was raised. */
function* cleanUp(node: Node, source: Source): Iterable<Candidate> {
  const [body, clause] = node.children;
  if (node.type !== "try_statement" || clause?.type !== "finally_clause" || !isMovable(node)) return;
  const [first, second, whole] = [body?.children[0], clause.children[0]?.children[0], linesOf(source, node)];
  if (!first || !second || !whole || first.line === node.line || second.line === clause.line) return;
  if (descendants(body).some(({ type }) => JUMP.test(type))) return;
  const parts = [
    reindented(source, { first: node.line + 1, last: clause.line - 1 }, first, node),
    reindented(source, { first: clause.line + 1, last: whole.last }, second, node),
  ];
  if (parts.includes(undefined)) return;
  yield {
    kind: "dropped finally",
    plausibility: 0.8,
    edits: [replaceLines(source, whole, parts.join(""))],
    at: second,
  };
}

/** Whether a block still has a purpose without a statement. A lone message, or a guard with nothing after it, has none. */
function canGo(statement: Node): boolean {
  const others = statement.parent?.children.filter((other) => other !== statement) ?? [];
  if (others.every((other) => isOffLimits(other) && other.type !== "raise_statement")) return false;
  const exit = field(neighbour(statement, -1), "consequence")?.children.at(-1);
  return neighbour(statement, 1) !== undefined || !/^(return|continue)$/.test(exit?.text ?? "");
}

function bindsVariable(block: Node): boolean {
  return identifiersIn(block).some((name) => name.field !== "attribute" && useOf(name) === "binds");
}

/** Whether a statement holds a way out of the `while True` around it. */
function endsWhile(statement: Node): boolean {
  const loop = ancestors(statement).find(({ type }) => LOOP.test(type));
  const exits = descendants(statement).some(({ type }) => JUMP.test(type) && type !== "continue_statement");
  return exits && /^(True|1)$/.test(field(loop, "condition")?.text ?? "");
}

function remove(source: Source, node: Node): Edit[] | undefined {
  const lines = linesOf(source, node);
  return lines && removeLines(source, [withComments(source, lines)]);
}

export const statementOperators: Operator[] = [
  droppedStatements,
  droppedBranches,
  jumps,

  cleanUp,
];
