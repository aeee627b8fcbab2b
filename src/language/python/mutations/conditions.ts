import { removeItems } from "../edit/lines.js";
import { rangeOf, replace, type Source } from "../edit/source.js";
import { isParameter, occurrences } from "../edit/uses.js";
import { argumentsOf, enclosingFunction, field, lastName, type Node } from "../syntax/node.js";
import { type Candidate, isAtom, isCondition, isName, keepOnly, type Operator, withOperator } from "./operator.js";

const BOUNDARIES = new Map([
  ["<", "<="],
  ["<=", "<"],
  [">", ">="],
  [">=", ">"],
]);

function* comparisons(node: Node, source: Source): Iterable<Candidate> {
  if (node.type !== "comparison_operator") return;
  for (const [index, operator] of (node.operator.match(/is not|not in|\S+/g) ?? []).entries()) {
    const [left, right] = node.children.slice(index);
    if (!left || !right) continue;
    const to = (text: string) => withOperator(source, left, right, text);
    const boundary = BOUNDARIES.get(operator);
    // A length is never negative, so `len(x) >= 0` is nothing that a person writes.
    const isAgainstEmpty = lastName(left) === "len" && right.text === "0";
    if (boundary && !isAgainstEmpty) yield { kind: "boundary", plausibility: 0.9, edits: to(boundary) };
    if (operator === ">=" || operator === "<=")
      yield { kind: "narrowed comparison", plausibility: 0.5, edits: to("==") };
    if (operator === "!=" && right.type === "integer" && !isAgainstEmpty) {
      yield { kind: "narrowed comparison", plausibility: 0.75, edits: to(">") };
    }
    if (operator === "==" && lastName(left) === "len" && !isAgainstEmpty) {
      yield { kind: "widened comparison", plausibility: 0.55, edits: to(">=") };
    }
    const isSpaced = source.text[source.outer(left).end] === " " && source.text[source.outer(right).start - 1] === " ";
    if (/^[=!]=$/.test(operator) && isName(left) && isName(right) && isSpaced) {
      yield { kind: "identity for equality", plausibility: 0.45, edits: to(operator === "==" ? "is" : "is not") };
    }
  }
}

/** These are wrong for most inputs, but they do show a line that no test checks. */
function* inversions(node: Node, source: Source): Iterable<Candidate> {
  if (node.type === "not_operator") {
    yield { kind: "inverted", plausibility: 0.25, edits: keepOnly(source, node, node.children[0]) };
  }
  if (
    (node.type === "true" || node.type === "false") &&
    /^(return_statement|assignment)$/.test(node.parent?.type ?? "")
  ) {
    yield {
      kind: "inverted",
      plausibility: 0.3,
      edits: [replace(node, node.type === "true" ? "False" : "True")],
      at: node.parent,
    };
  }
}

function* noneForFalse(node: Node, source: Source): Iterable<Candidate> {
  const [left, right] = node.children;
  if (node.type === "comparison_operator" && right?.type === "none" && left && isCondition(node)) {
    const kind = "truth for None";
    if (node.operator === "is not") yield { kind, plausibility: 0.95, edits: keepOnly(source, node, left) };
    if (node.operator === "is" && node.parent?.type !== "not_operator") {
      yield { kind, plausibility: 0.95, edits: [replace(node, `not ${source.slice(source.outer(left))}`)] };
    }
  }
  const tested = node.type === "not_operator" ? left : node;
  if (tested && isName(tested) && isCondition(node) && node.parent?.type !== "not_operator" && mayBeNone(tested)) {
    const text = `${tested.text} ${tested === node ? "is not" : "is"} None`;
    yield { kind: "None for truth", plausibility: 0.85, edits: [replace(node, text)] };
  }
}

/** Whether a variable of this name starts as `None`, as a default or by assignment. */
function mayBeNone(name: Node): boolean {
  const scope = enclosingFunction(name);
  if (!scope) return false;
  return occurrences(scope, lastName(name)).some((other) => {
    const value = field(other.parent, isParameter(other) ? "value" : "right");
    return value?.type === "none" || (value?.type === "call" && lastName(value) === "get");
  });
}

function* logic(node: Node, source: Source): Iterable<Candidate> {
  const isInner = node.parent?.type === node.type && node.parent.operator === node.operator;
  if (node.type !== "boolean_operator" || (isInner && source.outer(node).start === node.start)) return;
  const operands = operandsOf(node, source);
  const kind = isCondition(node) || node.operator === "and" ? "dropped condition" : "dropped fallback";
  for (const [index, operand] of operands.entries()) {
    if (kind === "dropped fallback" && index === 0) continue;
    const edits =
      operands.length === 2 ? keepOnly(source, node, operands[1 - index]) : removeItems(source, operands, [operand]);
    yield { kind, plausibility: mayGuard(operand) && index === 0 ? 0.6 : 0.9, edits, at: operand };
  }
  const [left, right] = operands;
  if (
    left &&
    right &&
    operands.length === 2 &&
    !mayGuard(left) &&
    isCondition(node) &&
    node.parent?.type !== node.type
  ) {
    const edits = withOperator(source, left, right, node.operator === "and" ? "or" : "and");
    yield { kind: "and for or", plausibility: 0.45, edits };
  }
}

/** Whether a test is of the sort that keeps the next one from raising, so that weakening it gives a crash. */
function mayGuard(operand: Node): boolean {
  return isName(operand) || /None$|^(not )?(isinstance|hasattr)\(/.test(operand.text);
}

function operandsOf(node: Node, source: Source): Node[] {
  return node.children.flatMap((child) => {
    const continues = child.type === node.type && child.operator === node.operator;
    return continues && source.outer(child).start === child.start ? operandsOf(child, source) : [child];
  });
}

function* specialCases(node: Node, source: Source): Iterable<Candidate> {
  if (node.type === "conditional_expression") {
    for (const kept of [node.children[0], node.children[2]]) {
      const isLiteral = kept?.children.length === 0 ? kept.type !== "identifier" : kept?.value !== undefined;
      yield { kind: "dropped special case", plausibility: isLiteral ? 0.5 : 0.8, edits: keepOnly(source, node, kept) };
    }
  }
  const previous =
    node.type === "if_clause" ? node.parent?.children[node.parent.children.indexOf(node) - 1] : undefined;
  // With no filter, `[x for x in xs]` is a copy that no one would write so.
  if (previous?.type === "for_in_clause" && field(previous, "left")?.text !== field(node.parent, "body")?.text) {
    const edits = [{ start: rangeOf(previous).end, end: rangeOf(node).end, text: "" }];
    yield { kind: "dropped filter", plausibility: 0.85, edits, at: previous };
  }
}

/** Drops one alternative of `isinstance(x, (A, B))`, `except (A, B)`, `x.startswith((a, b))` or `x in (a, b)`. */
function* alternatives(node: Node, source: Source): Iterable<Candidate> {
  const { parent, children } = node;
  if (!/^(tuple|list|set)$/.test(node.type) || !parent || children.length < 2 || children.length > 8) return;
  const isCaught = (parent.type === "as_pattern" ? parent.parent : parent)?.type === "except_clause";
  const isArgument =
    /^(isinstance|issubclass|startswith|endswith)$/.test(lastName(parent.parent)) &&
    argumentsOf(parent.parent).at(-1) === node;
  const isSearched = /^(not )?in$/.test(parent.operator) && parent.type === "comparison_operator";
  if (!isCaught && !isArgument && !(isSearched && parent.children[1] === node)) return;
  for (const [index, item] of children.entries()) {
    const other = children[1 - index];
    let edits = children.length > 2 ? removeItems(source, children, [item]) : undefined;
    if (!edits && other && isAtom(other) && !other.text.includes("\n")) {
      const [left = node] = parent.children;
      const equality = other.type === "none" ? ["is", "is not"] : ["==", "!="];
      const operator = equality[Number(parent.operator !== "in")] ?? "";
      const isSpaced = source.text[node.start - 1] === " ";
      if (isSearched && isSpaced) edits = [...withOperator(source, left, node, operator), replace(node, other.text)];
      else if (isArgument || isSpaced) edits = [replace(node, other.text)];
    }
    const at = isCaught ? (parent.type === "as_pattern" ? parent.parent : parent) : parent;
    yield { kind: isCaught ? "narrowed except" : "dropped alternative", plausibility: isCaught ? 0.7 : 0.9, edits, at };
  }
}

export const conditionOperators: Operator[] = [
  comparisons,
  inversions,
  noneForFalse,
  logic,
  specialCases,
  alternatives,
];
