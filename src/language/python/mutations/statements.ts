import { type Lines, linesOf, removeLines, replaceLines, textOf, withComments } from "../edit/lines.js";
import { type Edit, replace, type Source } from "../edit/source.js";
import { ancestors, descendants, enclosingFunction, field, lastName, type Node, nameOf } from "../syntax/node.js";
import { isMovable } from "./off-limits.js";
import type { Candidate, Operator } from "./operator.js";
import { identifiersIn, keyOf, occurrences, useOf } from "./uses.js";

const JUMP = /^(return|raise|break|continue)_statement$/;
const LOOP = /^(for|while)_statement$/;
/** A longer branch is a feature, and not a special case that someone could forget. */
const MOST_LINES = 8;

function* droppedStatements(node: Node, source: Source): Iterable<Candidate> {
  if (node.parent?.type !== "block" || node.parent.children.length < 2) return;
  if (node.type === "break_statement" || node.type === "continue_statement") {
    if (!endsWhile(node)) yield { kind: `dropped ${node.text}`, plausibility: 0.75, edits: remove(source, node) };
  }
  if (!isSimple(node) || stepsWhile(node)) return;
  const [expression] = node.children;
  const target = expression?.type === "assignment" ? field(expression, "left") : undefined;
  const scope = enclosingFunction(node);
  if (target?.type === "attribute" && /^__(init|new|post_init|setstate)__$/.test(nameOf(scope))) return;
  if (target?.type.endsWith("_pattern") || expression?.type === "yield" || lastName(expression) === "__init__") return;
  if (target?.type === "identifier" && scope) {
    // Another branch may bind the name too, but only a binding in an enclosing block has surely run.
    const blocks = ancestors(node);
    const isRebinding = occurrences(scope, target.text).some((other) => {
      const holder = ancestors(other).find(({ type }) => type === "block" || type === "function_definition");
      return other.start < node.start && useOf(other) === "binds" && holder !== undefined && blocks.includes(holder);
    });
    if (!isRebinding) return;
  }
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
    if (node.parent && node.parent.children.length > 1) yield { kind, plausibility, edits: remove(source, node), at };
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
  if (node.type === "break_statement" && loop?.type === "for_statement" && loop.endLine > node.endLine) {
    yield { kind: "continue for break", plausibility: 0.75, edits: [replace(node, "continue")] };
  }
}

/** Makes two tests exclude each other, or lets both hold. */
function* chains(node: Node, source: Source): Iterable<Candidate> {
  const previous = neighbour(node, -1);
  const branch = node.type === "elif_clause" && previous?.type === "block" ? previous : field(previous, "consequence");
  if (!previous || !branch || JUMP.test(branch.children.at(-1)?.type ?? "")) return;
  const at = branch.children[0];
  if (node.type === "elif_clause" && node.parent && isMovable(node.parent) && !neighbour(node, 1)) {
    yield {
      kind: "if for elif",
      plausibility: 0.75,
      edits: [{ start: node.start, end: node.start + 2, text: "" }],
      at,
    };
  }
  if (node.type !== "if_statement" || previous.type !== "if_statement" || field(previous, "alternative")) return;
  const last = linesOf(source, previous)?.last;
  if (!last || !isMovable(node) || !isMovable(previous) || source.isComment(node.line - 1)) return;
  const edits = [{ start: source.startOf(last + 1), end: node.start, text: `${source.indentOf(node.line)}el` }];
  const isAdjacent = !source.hasComment(edits[0] ?? { start: 0, end: 0 });
  if (isAdjacent) yield { kind: "elif for if", plausibility: 0.85, edits, at: field(node, "consequence")?.children[0] };
}

/** Swaps two statements where one changes what the other reads. */
function* order(node: Node, source: Source): Iterable<Candidate> {
  const next = node.parent?.type === "block" ? neighbour(node, 1) : undefined;
  const isShort = (one: Node): boolean => isSimple(one) || (one.type === "if_statement" && one.endLine - one.line < 4);
  if (!next || !isShort(node) || !isShort(next) || !isMovable(node) || !isMovable(next)) return;
  const scope = enclosingFunction(node);
  const changes = (one: Node, other: Node): Node[] =>
    identifiersIn(one).filter((name) => useOf(name) !== "reads" && occurrences(other, keyOf(name)).length > 0);
  const isFirstBinding = (name: Node): boolean => scope !== undefined && occurrences(scope, keyOf(name))[0] === name;
  const [forward, backward] = [changes(node, next), changes(next, node)];
  if (forward.length + backward.length === 0 || forward.some(isFirstBinding)) return;
  const [first, second] = [linesOf(source, node), linesOf(source, next)];
  if (!first || !second || !textOf(source, second).endsWith("\n")) return;
  const [upper, lower] = [withComments(source, first), withComments(source, second)];
  if (upper.first < first.first && lower.first === second.first) return;
  const edits = [
    replaceLines(source, upper, textOf(source, lower)),
    replaceLines(source, lower, textOf(source, upper)),
  ];
  yield { kind: "swapped statements", plausibility: 0.7, edits };
}

/** Moves the last statement of a branch or loop out of it, or the statement after one into it. */
function* nesting(node: Node, source: Source): Iterable<Candidate> {
  const lines = node.parent?.type === "block" && isSimple(node) ? linesOf(source, node) : undefined;
  if (!lines || stepsWhile(node)) return;
  const moved = withComments(source, lines);
  const holder = node.parent?.parent?.type.endsWith("_clause") ? node.parent.parent.parent : node.parent?.parent;
  const previous = neighbour(node, -1);
  if (holder && previous && !neighbour(node, 1) && /^(if|for)_statement$/.test(holder.type) && isMovable(holder)) {
    const text = linesOf(source, holder)?.last === lines.last && reindented(source, moved, node, holder);
    // What the branch itself bound may be unbound outside it.
    const needsBranch = identifiersIn(node).some((name) => {
      const first = occurrences(enclosingFunction(node) ?? node, name.text)[0];
      return holder.type === "if_statement" && first && first.start > holder.start && useOf(first) === "binds";
    });
    const edits = text && !needsBranch ? [replaceLines(source, moved, text)] : undefined;
    yield { kind: "moved out of block", plausibility: 0.7, edits, at: holder };
  }
  const lastClause = previous?.children.at(-1);
  const inner = (lastClause?.type === "block" ? lastClause : lastClause?.children.at(-1))?.children.at(-1);
  if (!previous || !inner || !/^(if|for)_statement$/.test(previous.type) || JUMP.test(inner.type)) return;
  const end = linesOf(source, previous)?.last;
  const text = linesOf(source, inner) && isMovable(previous) && reindented(source, moved, node, inner);
  const isFirstBinding = identifiersIn(node).some(
    (name) =>
      useOf(name) === "binds" &&
      occurrences(enclosingFunction(node) ?? node, keyOf(name))[0] === name &&
      (name.field !== "attribute" || nameOf(enclosingFunction(node)) === "__init__"),
  );
  if (!end || !text || isFirstBinding || textOf(source, { first: end + 1, last: moved.first - 1 }).trim() !== "")
    return;
  const edits = [replaceLines(source, { first: end + 1, last: moved.last }, text)];
  yield { kind: "moved into block", plausibility: previous.type === "if_statement" ? 0.8 : 0.55, edits };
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

function isSimple(node: Node): boolean {
  return (node.type === "expression_statement" || node.type === "delete_statement") && isMovable(node);
}

function neighbour(node: Node, step: 1 | -1): Node | undefined {
  return node.parent?.children[node.parent.children.indexOf(node) + step];
}

function bindsVariable(block: Node): boolean {
  return identifiersIn(block).some((name) => name.field !== "attribute" && useOf(name) === "binds");
}

/** Whether a statement changes what a `while` around it tests. Without it, the loop may never end. */
function stepsWhile(statement: Node): boolean {
  const condition = field(
    ancestors(statement).find(({ type }) => type === "while_statement"),
    "condition",
  );
  if (!condition) return false;
  return identifiersIn(statement).some(
    (name) => name.text !== "self" && occurrences(condition, keyOf(name)).length > 0,
  );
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

/** Lines moved from the depth of one statement to that of another. Undefined if that would change a string. */
function reindented(source: Source, lines: Lines, from: Node, to: Node): string | undefined {
  const [text, before, after] = [textOf(source, lines), source.indentOf(from.line), source.indentOf(to.line)];
  const all = text.split("\n");
  if (/"""|'''|\\\n/.test(text) || all.some((line) => line.trim() !== "" && !line.startsWith(before))) return undefined;
  return all.map((line) => (line.trim() === "" ? line : after + line.slice(before.length))).join("\n");
}

export const statementOperators: Operator[] = [
  droppedStatements,
  droppedBranches,
  jumps,
  chains,
  order,
  nesting,
  cleanUp,
];
